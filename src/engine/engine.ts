import { type AnswerLength, checkQuestion } from "../answer/prompts.ts";
import type { Source } from "../answer/quotes.ts";
import type { Answer } from "../answer/reply.ts";
import type { Collection, DocumentSummary, EmbedProgress, Scope } from "../collection/collection.ts";
import { type Added, type AddTask, addFiles } from "../collection/importing.ts";
import { type View, viewOf } from "../collection/view.ts";
import { type Evidence, evidenceText, type Hit, type Passage, type Span } from "../core/documents.ts";
import { GainfulError } from "../core/errors.ts";
import { at } from "../core/lists.ts";
import { turnsOf } from "../core/marks.ts";
import type { Adapter, Extract, Models } from "../core/models.ts";
import { topicOf } from "../core/question-forms.ts";
import type { InputFile, Readers } from "../core/reading.ts";
import type { Task } from "../core/task.ts";
import { Coverage } from "../gain/coverage.ts";
import { PSEUDO_DECODING, pseudoPassage, pseudoPrompt } from "../gain/pseudo-passage.ts";
import { ALPHA } from "../gain/signal.ts";
import { reply } from "./answering.ts";
import { Checker } from "./checker.ts";
import { type Measured, type Measurement, measure } from "./measure.ts";
import { RETRIEVED, rank } from "./ranker.ts";
import { documentsOf, Scorer } from "./scorer.ts";
import { followsPaper, type Ranking, type Selection } from "./selection.ts";
import { type Surveying, survey } from "./survey.ts";
import { type Candidate, gatherEvidence, weigh } from "./weigh.ts";
import { write } from "./write.ts";

export interface AskOptions extends Scope {
  /** Default `gain`. */
  select?: Selection;
  /** Default `short`. With `auto`, the question's wording decides. */
  length?: AnswerLength | "auto";
  /** Default true. False always gives a best guess. */
  decline?: boolean;
  /** How many passages `retrieval` and `relevance` hand over. */
  passages?: number;
  /** A gain adapter to use in place of the collection's own or the shipped one. */
  selector?: Adapter;
  /** For long answers: an adapter for the generator in place of the collection's own, or false for none. */
  adapter?: Adapter | false;
}

/** The model's memory as a candidate. */
export interface Recalled extends Candidate {
  relevance: number;
}

/** Adding, searching, ranking, answering and measuring. The page, the command and the library all run this. */
export class Engine {
  readonly collection: Collection;
  readonly models: Models;
  private readonly readers: Readers;

  constructor(collection: Collection, models: Models, readers: Readers) {
    this.collection = collection;
    this.models = models;
    this.readers = readers;
  }

  /** Stores each good file and names the cause for each bad one. `embed` then completes the index. */
  add(files: InputFile[], task: AddTask = {}): Promise<Added[]> {
    return addFiles(this.collection, this.readers, files, task);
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

  /** One part of a document, with the places of some stretches of its text. */
  view(name: string, highlights: Span[] = [], part?: number): View {
    return viewOf(this.collection.record(name), highlights, part);
  }

  /** A PNG of one page of a PDF or an image, with its writing upright. */
  async draw(name: string, page: number, password?: string): Promise<Blob> {
    const { layout } = this.collection.details(name);
    const turns = layout ? turnsOf(layout.marks, page) : 0;
    return this.readers.draw(name, await this.collection.original(name), { page, turns }, password);
  }

  /** BM25 alone, which needs no model. */
  searchKeywords(query: string, top = RETRIEVED, scope: Scope = {}): Hit[] {
    return this.collection.index(scope).search(checkQuestion(query), top);
  }

  /** BM25 and vectors, fused. */
  async search(query: string, { top = RETRIEVED, ...scope }: Scope & { top?: number } = {}): Promise<Hit[]> {
    const checked = checkQuestion(query);
    if (!this.list().length) throw new GainfulError("empty", "There are no documents yet. Add some first.");
    const embedder = await this.models.embedder();
    this.collection.dropVectorsUnlessFrom(embedder);
    const vector = at(await embedder.embed([checked]), 0);
    const hits = this.collection.index(scope).search(checked, top, vector);
    if (scope.within && !hits.length) {
      throw new GainfulError("not-found", "None of the given passages is in the collection.");
    }
    return hits;
  }

  /** Scores a question's candidates as far as `select` needs, and reports the ranking after each stage. */
  rank(question: string, options: AskOptions = {}, task: Task<Ranking> = {}): Promise<Ranking> {
    return rank(this, question, options, task);
  }

  /** A pseudo-passage for each question, or nothing where the generator says that it does not know. */
  async imagine(questions: string[], task: Task<string> = {}): Promise<(Passage | undefined)[]> {
    const generator = await this.models.generator();
    const requests = questions.map((question) => ({ prompt: generator.prompt(pseudoPrompt(question)), evidence: [] }));
    const drafts = await write(this.collection.memo, generator, requests, PSEUDO_DECODING, task);
    return drafts.map(({ text }) => pseudoPassage(text));
  }

  /** Has the generator write a pseudo-passage, and scores it like any candidate. Nothing, if it does not know. */
  async recall({ question, relevant }: Ranking, task: Task<string> = {}): Promise<Recalled | undefined> {
    const [memory] = await this.imagine([question], task);
    if (!memory) return undefined;
    const [scorer, locator] = [await this.scorer(question), await this.models.adapter("locator")];
    const { proposals, reached } = await gatherEvidence(scorer, locator, this.coverage(question), relevant, memory);
    const relevance = reached.find(({ passage }) => passage === memory)!.score;
    return { ...at(await weigh(scorer, await this.adapterFor({}), proposals), 0), relevance };
  }

  /** Answers from a ranking, and reports the text so far as it is written. */
  async answer(ranking: Ranking, options: AskOptions = {}, task: Task<string> = {}): Promise<Answer> {
    const started = performance.now();
    return { ...(await reply(this, ranking, options, task)), ms: Math.round(performance.now() - started) };
  }

  /** An answer that needs whole documents or tables read, if the question is of that kind. Reports the progress. */
  async survey(question: string, options: AskOptions = {}, task: Task<Surveying> = {}): Promise<Answer | undefined> {
    const started = performance.now();
    const found = await survey(this, checkQuestion(question), options, task);
    return found && { ...found, ms: Math.round(performance.now() - started) };
  }

  /** `survey`, or else `rank` and then `answer`. */
  async ask(question: string, options: AskOptions = {}, task: Task<string> = {}): Promise<Answer> {
    const [started, quietly] = [performance.now(), { signal: task.signal }];
    const answer =
      (await this.survey(question, options, quietly)) ??
      (await this.answer(await this.rank(question, options, quietly), options, task));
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

  async scorer(question: string): Promise<Scorer> {
    return new Scorer(await this.models.selector(), this.collection.memo, topicOf(question));
  }

  async checker(question: string, sources: Source[]): Promise<Checker> {
    return new Checker(await this.models.judge(), this.collection.memo, question, sources);
  }

  /** What the reading model makes of each piece of evidence. */
  async extract(question: string, pieces: Evidence[]): Promise<Extract[]> {
    const extractor = await this.models.extractor();
    const scope = ["extract", extractor.fingerprint, question];
    const items = pieces.map((piece) => ({ scope, content: evidenceText(piece), documents: documentsOf(piece) }));
    const contentOf = ({ content }: { content: string }) => content;
    return this.collection.memo.values(items, (missing) => extractor.extract(question, missing.map(contentOf)));
  }

  coverage(question: string, scope?: Scope): Coverage {
    return new Coverage(question, this.collection.index(scope));
  }

  /** The adapter that predicts gain. The ablations that rank by relevance have none. */
  async adapterFor({ select = "gain", selector }: AskOptions): Promise<Adapter | undefined> {
    if (select === "relevance-plus" || select === "paper-undistilled") return undefined;
    if (selector) return selector;
    if (followsPaper(select)) return this.models.adapter("paper");
    return (await this.collection.learned.selector()) ?? this.models.adapter("gain");
  }
}
