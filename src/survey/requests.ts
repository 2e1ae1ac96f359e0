/** The questions that a few passages cannot answer. The wordings are English. */

const POLITE = "^(?:please |can you |could you |give me |write )*";
const SUMMARY = new RegExp(
  `${POLITE}(?:summari[sz]e|(?:an? )?(?:short |brief )?(?:summary|overview)(?: of|\\W*$)|tl;?dr)|^what(?: is|'s| are) (?:this|these|the (?:documents?|files?)|\\S+\\.\\w{2,5})(?: documents?| files?)? about\\W*$`,
  "i",
);
const LIST = new RegExp(
  `${POLITE}(?:list\\b(?! of)|(?:name|find|show(?: me)?|enumerate|what are) (?:all|every)\\b)(?: (?:all|every|of|the)\\b)*`,
  "i",
);
const FILLER =
  /\b(?:please|briefly|for me|all|every|this|these|that|my|the|whole|entire|documents?|files?|reports?|papers?|text|main points|in|of|it)\b|[?.!]/gi;

const MARKS = /[^\p{L}\p{N}]+/gu;

export interface SurveyRequest {
  kind: "summary" | "list";
  /** What is asked for, once the wording and the documents' names are taken out. A whole summary has none. */
  topic: string;
  /** The documents that it names. */
  named: string[];
}

/** Those of `names` that a question has, with or without their folder and extension, and the question without them. */
export function namedDocuments(question: string, names: string[]): { named: string[]; rest: string } {
  let rest = question;
  const letters = question.toLowerCase().replace(MARKS, "");
  const named = names.filter((name) => {
    const bare = name.replace(/^.*\/|\.[^./]*$/g, "");
    // Compiling a pattern for each of thousands of names would take seconds.
    if (!letters.includes(bare.toLowerCase().replace(MARKS, ""))) return false;
    const stem = bare.replace(MARKS, "[\\W_]*");
    const pattern = new RegExp(`(?<![\\p{L}\\p{N}])${stem}(?:\\W?\\.[a-z]{2,5})?(?![\\p{L}\\p{N}])`, "iu");
    const isNamed = /[\p{L}\p{N}]{3}/u.test(stem) && pattern.test(question);
    if (isNamed) rest = rest.replace(pattern, "");
    return isNamed;
  });
  return { named, rest };
}

export function surveyRequest(question: string, names: string[]): SurveyRequest | undefined {
  const [kind, wording] = SUMMARY.test(question) ? (["summary", SUMMARY] as const) : (["list", LIST] as const);
  if (!wording.test(question)) return undefined;
  const { named, rest } = namedDocuments(question, names);
  const asked = question.replace(wording, "").trim();
  const isWhole = !rest.replace(wording, "").replace(FILLER, "").trim() || !asked;
  return { kind, named, topic: kind === "summary" && isWhole ? "" : asked };
}
