import type { Memo } from "../collection/memo.ts";
import { type Evidence, type Hit, type Passage, titled } from "../core/documents.ts";
import { at, ranked } from "../core/lists.ts";
import type { Adapter, Located, Selector, SelectorInput } from "../core/models.ts";
import { shareIn, terms } from "../core/terms.ts";

/** The documents behind some evidence. The model's memory has none. */
export function documentsOf(evidence: Pick<Evidence[number], "passage">[]): string[] {
  return evidence.map(({ passage }) => passage.document).filter(Boolean);
}

interface Described<Input = SelectorInput> {
  evidence: Pick<Evidence[number], "passage">[];
  input: Input;
}

function isOtherScript(question: string): boolean {
  return 2 * (question.match(/\p{sc=Latin}/gu)?.length ?? 0) < (question.match(/\p{L}/gu)?.length ?? 0);
}

/** Stands in for a relevance logit. With under a quarter of the question's terms, a text is about something else. */
function byWords(question: string, text: string): number {
  return 12 * shareIn(new Set(terms(question)), new Set(terms(text))) - 6;
}

/** The selector's three jobs for one question. Each score is computed once and stored. */
export class Scorer {
  private readonly selector: Selector;
  private readonly memo: Memo;
  readonly question: string;

  constructor(selector: Selector, memo: Memo, question: string) {
    this.selector = selector;
    this.memo = memo;
    this.question = question;
  }

  async relevance(texts: Described<string>[]): Promise<number[]> {
    if (!this.selector.anyScript && isOtherScript(this.question))
      return texts.map(({ input }) => byWords(this.question, input));
    return this.stored("relevance", texts, (inputs) => this.selector.relevance(this.question, inputs));
  }

  locate(adapter: Adapter, readings: Described[]): Promise<Located[]> {
    return this.stored(adapter.fingerprint, readings, (inputs) => this.selector.locate(adapter, this.question, inputs));
  }

  gain(adapter: Adapter, proposals: Described[]): Promise<number[]> {
    return this.stored(adapter.fingerprint, proposals, (inputs) => this.selector.gain(adapter, this.question, inputs));
  }

  /** The passages with their relevance, best first. */
  async rerank(passages: Passage[]): Promise<Hit[]> {
    const scores = await this.relevance(
      passages.map((passage) => ({ evidence: [{ passage }], input: titled(passage) })),
    );
    return ranked(
      passages.map((passage, i) => ({ passage, score: at(scores, i) })),
      ({ score }) => score,
    );
  }

  private stored<Input, Value>(job: string, texts: Described<Input>[], compute: (inputs: Input[]) => Promise<Value[]>) {
    const scope = [job, this.selector.fingerprint, this.question];
    const items = texts.map(({ input, evidence }) => ({ scope, content: input, documents: documentsOf(evidence) }));
    return this.memo.values(items, (missing) => compute(missing.map(({ content }) => content)));
  }
}
