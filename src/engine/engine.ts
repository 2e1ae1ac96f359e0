import { fitContext } from "../answer/context.ts";
import { type AnswerLength, checkQuestion, STYLES } from "../answer/prompts.ts";
import { type DocumentText, type Evidence, type Hit, wholePassage } from "../core/documents.ts";
import { GainfulError } from "../core/errors.ts";
import { at } from "../core/lists.ts";
import type { Models } from "../core/models.ts";
import { type Task, throwIfAborted } from "../core/task.ts";
import { terms } from "../core/terms.ts";
import { PSEUDO_DECODING, pseudoPassage, pseudoPrompt } from "../gain/pseudo-passage.ts";
import { ALPHA } from "../gain/signal.ts";
import { type Answer, checkedReply, declined } from "./answer.ts";
import type { Collection, DocumentSummary, EmbedProgress, Stored } from "./collection.ts";
import { type Measured, type Measurement, measure } from "./measure.ts";
import { type Candidate, gatherEvidence, type Scorer, scoreGain, scoreRelevance } from "./rank.ts";
import { chooseEvidence, documentsAreSilent, type Ranking, type Selection } from "./selection.ts";
import { write } from "./write.ts";

/** Passages that retrieval hands to the cross-encoder. */
const RETRIEVED = 20;

export interface InputFile {
  name: string;
  content: Blob;
  /** Where the file lives, such as its absolute path. A new file from the same place replaces the old one. */
  origin?: string;
}

export interface Added {
  /** The document's name in the collection. */
  file: string;
  status: Stored["status"] | "failed";
  passages: number;
  warnings?: string[];
  error?: string;
}

export interface AskOptions {
  /** Default `gain`. */
  select?: Selection;
  /** Default `short`. */
  length?: AnswerLength;
  /** Default true. False always gives a best guess. */
  decline?: boolean;
  /** How many passages `retrieval` and `relevance` hand over. */
  passages?: number;
  /** Ids of the only passages to consider. */
  within?: string[];
}

/** The model's memory as a candidate. */
export interface Recalled extends Candidate {
  relevance: number;
}

/** Adding, searching, ranking, answering and measuring. The page, the command and the library all run this. */
export class Engine {
  constructor(
    readonly collection: Collection,
    private readonly models: Models,
    private readonly read: (name: string, content: Blob) => Promise<DocumentText>,
  ) {}

  /** Stores each good file and names the cause for each bad one. `embed` then completes the index. */
  async add(files: InputFile[], task: Task<Added> = {}): Promise<Added[]> {
    const results: Added[] = [];
    for (const { name, content, origin } of files) {
      throwIfAborted(task);
      try {
        const document = await this.read(name, content);
        const { name: file, status } = await this.collection.put(name, document, origin);
        const { passages, warnings } = document;
        results.push({ file, status, passages: passages.length, ...(warnings.length > 0 && { warnings }) });
      } catch (error) {
        if (!(error instanceof GainfulError)) throw error;
        results.push({ file: name, status: "failed", passages: 0, error: error.message });
      }
      await task.report?.(at(results, -1));
    }
    return results;
  }

  /** Embeds the passages that have no vector yet. It loads no model when there are none. */
  async embed(task: Task<EmbedProgress> = {}): Promise<void> {
    if (this.collection.unembedded()) await this.collection.embed(await this.models.embedder(), task);
  }

  list(): DocumentSummary[] {
    return this.collection.list();
  }

  remove(name: string): Promise<number> {
    return this.collection.remove(name);
  }

  /** BM25 alone, which needs no model. */
  searchKeywords(query: string, top = RETRIEVED): Hit[] {
    return this.collection.index().search(terms(checkQuestion(query)), top);
  }

  /** BM25 and vectors, fused. */
  async search(query: string, { top = RETRIEVED, within }: { top?: number; within?: string[] } = {}): Promise<Hit[]> {
    const checked = checkQuestion(query);
    if (!this.list().length) throw new GainfulError("empty", "There are no documents yet. Add some first.");
    const embedder = await this.models.embedder();
    this.collection.dropVectorsUnlessFrom(embedder);
    const hits = this.collection.index(within).search(terms(checked), top, at(await embedder.embed([checked]), 0));
    if (within && !hits.length) throw new GainfulError("not-found", "None of the given passages is in the collection.");
    return hits;
  }

  /** Scores a question's candidates as far as `select` needs, and reports the ranking after each stage. */
  async rank(asked: string, { select = "gain", decline = true, within }: AskOptions = {}, task: Task<Ranking> = {}) {
    const question = checkQuestion(asked);
    let ranking: Ranking = { question, retrieved: [], relevant: [], reached: [], candidates: [] };
    const advance = async (stage: Partial<Ranking>) => {
      ranking = { ...ranking, ...stage };
      await task.report?.(ranking);
      throwIfAborted(task);
    };
    if (select === "none") return ranking;
    await advance({ retrieved: await this.search(question, { within }) });
    if (select === "retrieval" && !decline) return ranking;
    const scorer = await this.scorer(question);
    await advance({
      relevant: await scoreRelevance(
        scorer,
        ranking.retrieved.map(({ passage }) => passage),
      ),
    });
    if (select !== "gain") return ranking;
    const { proposals, reached } = await gatherEvidence(scorer, this.collection.index(within), ranking.relevant);
    const offered = proposals.filter(({ stray }) => !stray);
    await advance({ reached, candidates: await scoreGain(scorer, offered) });
    return ranking;
  }

  /** Has the generator write a pseudo-passage, and scores it like any candidate. Nothing, if it does not know. */
  async recall({ question, relevant }: Ranking, task: Task<string> = {}): Promise<Recalled | undefined> {
    const generator = await this.models.generator();
    const request = { prompt: generator.prompt(pseudoPrompt(question)), decoding: PSEUDO_DECODING, evidence: [] };
    const passage = pseudoPassage(await write(this.collection.memo, generator, request, task));
    if (!passage) return undefined;
    const scorer = await this.scorer(question);
    const proposal = { kind: "passage" as const, evidence: [wholePassage(passage)] };
    const { proposals, reached } = await gatherEvidence(scorer, this.collection.index(), relevant, [proposal]);
    return { ...at(await scoreGain(scorer, proposals), 0), relevance: at(reached, 0).score };
  }

  /** Answers from a ranking, and reports the text so far as it is written. */
  async answer(ranking: Ranking, options: AskOptions = {}, task: Task<string> = {}): Promise<Answer> {
    const started = performance.now();
    const { length = "short" } = options;
    const { question } = ranking;
    const chosen = await this.evidenceFor(ranking, options, task);
    if (!chosen) return { ...declined(question), ms: 0 };
    const generator = await this.models.generator();
    const context = fitContext(generator, length, question, chosen);
    const text = await write(this.collection.memo, generator, { ...context, decoding: STYLES[length].decoding }, task);
    return { ...checkedReply(question, text, context.evidence), ms: Math.round(performance.now() - started) };
  }

  /** `rank`, then `answer`. */
  async ask(question: string, options: AskOptions = {}, task: Task<string> = {}): Promise<Answer> {
    const started = performance.now();
    const answer = await this.answer(await this.rank(question, options, { signal: task.signal }), options, task);
    return { ...answer, ms: Math.round(performance.now() - started) };
  }

  /** The measured gain of each piece of evidence, for a question whose answer is known. */
  async measure(
    { question, answer, alpha = ALPHA }: { question: string; answer: string; alpha?: number },
    candidates: Evidence[],
    task: Task<Measured> = {},
  ): Promise<Measurement> {
    const known = { question: checkQuestion(question), answer, alpha };
    return measure(this.collection.memo, await this.models.generator(), known, candidates, task);
  }

  /** The model's memory is consulted only when the documents are silent. Nothing means that it declines. */
  private async evidenceFor(
    ranking: Ranking,
    options: AskOptions,
    { signal }: Task<string>,
  ): Promise<Evidence | undefined> {
    const { select = "gain", length = "short", decline = true, passages } = options;
    const evidence = chooseEvidence(ranking, select, length, passages);
    if (select === "none" || !documentsAreSilent(ranking)) return evidence;
    const memory = select === "gain" ? await this.recall(ranking, { signal }) : undefined;
    if (decline) return memory?.evidence;
    return memory && memory.gain > (ranking.candidates[0]?.gain ?? -Infinity) ? memory.evidence : evidence;
  }

  private async scorer(question: string): Promise<Scorer> {
    return { selector: await this.models.selector(), memo: this.collection.memo, question };
  }
}
