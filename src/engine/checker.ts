import type { Source } from "../answer/quotes.ts";
import { type Claim, checkClaims } from "../answer/support.ts";
import type { Memo } from "../collection/memo.ts";
import type { Judge } from "../core/models.ts";

/** The entailment model for one question and its sources. Each verdict is computed once and stored. */
export class Checker implements Pick<Judge, "entailment"> {
  private readonly judge: Judge;
  private readonly memo: Memo;
  readonly question: string;
  readonly sources: Source[];

  constructor(judge: Judge, memo: Memo, question: string, sources: Source[]) {
    this.judge = judge;
    this.memo = memo;
    this.question = question;
    this.sources = sources;
  }

  entailment(pairs: Parameters<Judge["entailment"]>[0]) {
    const scope = ["entailment", this.judge.fingerprint, this.question];
    const documents = this.sources.map(({ document }) => document);
    const items = pairs.map((content) => ({ scope, content, documents }));
    return this.memo.values(items, (missing) => this.judge.entailment(missing.map(({ content }) => content)));
  }

  check(claims: string[]): Promise<Claim[]> {
    return checkClaims(this, claims, this.question, this.sources);
  }
}
