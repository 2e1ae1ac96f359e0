import { byPassage, type Evidence, headingOf, titled } from "../core/documents.ts";
import { isClosed, offersChoice } from "../core/question-forms.ts";
import { shareIn, terms } from "../core/terms.ts";

/**
 * The text that a short answer should be quoted from. Small models like to repeat a title that the question names.
 * Such a title is left out, unless the question offers a choice: then it is one of the options.
 */
export function quotable(question: string, evidence: Evidence): string {
  if (isClosed(question)) return "yes\nno";
  const asked = new Set(terms(question));
  const parts = byPassage(evidence).map(({ passage, text }) => {
    const name = headingOf(passage.title) || (passage.text.split(/[.:\n]/, 1)[0] ?? "");
    const isNamed = shareIn(new Set(terms(name.replace(/ \([^()]*\)$/, ""))), asked) > 0.6;
    return { name, isNamed, text: isNamed ? text : titled({ title: passage.title, text }) };
  });
  const options = parts.filter(({ isNamed }) => isNamed).map(({ name }) => name);
  if (!offersChoice(question)) return parts.map(({ text }) => text).join("\n");
  return options.length ? options.join("\n") : question;
}
