import { at } from "../../src/core/lists.ts";
import { mean, sum } from "../../src/core/numbers.ts";
import { holdsAnswer } from "../../src/core/scoring.ts";
import { EMBEDDER, RERANKER } from "../../src/models/catalogue.ts";
import { PEER_MODELS } from "../peer/set-up.ts";
import { OPERATIONS, shareRow } from "./ceiling.ts";
import { bestBatch, milliseconds, type Race, THREADINGS, type Track, tokenizerOf } from "./track.ts";

/** Passages in the trial of each batch size. */
const TRIAL = 32;
const [SELECTED, ASKED] = [5, 8];

/** The peer's vectors, kept from `embed` for `ask`. */
let peerIndex: string | undefined;

export const embed: Race = async function* (track) {
  await PEER_MODELS.embedder();
  const [{ texts }, { embedMs }] = [track, await track.ours()];
  const ours = (1000 * texts.length) / embedMs;
  for (const { suffix, threads } of THREADINGS) {
    yield await track.withPeer("transformers", async (page) => {
      await page.open(threads);
      const batch = await bestBatch((size) => page.embed(texts.slice(0, TRIAL), size));
      const peer = (1000 * texts.length) / (await milliseconds(() => page.embed(texts, batch)));
      peerIndex = await page.exportIndex();
      return { name: `embed${suffix}`, ours, peer, ratio: ours / peer, unit: "passages/s", batch, of: texts.length };
    });
  }
  const tokenizer = await tokenizerOf(EMBEDDER);
  const tokens = sum(texts.map((text) => tokenizer.pair(256, text).ids.length));
  yield await shareRow(track, "embed", tokens * OPERATIONS.miniLm, embedMs);
};

/** A warm-up question and then `count`, which no other race uses if it starts from the other end. */
function questionsFor({ questions, scaled }: Track, count: number, end: "first" | "last") {
  const wanted = Math.min(1 + scaled(count), questions.length >> 1);
  const [warmUp, ...timed] = end === "first" ? questions.slice(0, wanted) : questions.slice(-wanted);
  return { warmUp: warmUp!.question, timed };
}

/** `select` is the whole of choosing evidence. `rerank` is the peer's own work: the relevance of all 100. */
export const select: Race = async function* (track) {
  await PEER_MODELS.reranker();
  const [{ api }, { warmUp, timed }] = [await track.ours(), questionsFor(track, SELECTED, "last")];
  await api.timeSelect(warmUp, {});
  const runs: { question: string; texts: string[]; select: number; rerank: number }[] = [];
  for (const { question } of timed) {
    const [{ ms }, { ms: rerank, texts }] = [await api.timeSelect(question, {}), await api.timeRerank(question)];
    runs.push({ question, texts, select: ms, rerank });
  }
  for (const { suffix, threads } of THREADINGS) {
    const { batch, peer } = await track.withPeer("transformers", async (page) => {
      await page.open(threads);
      const batch = await bestBatch((size) => page.rerank(warmUp, at(runs, 0).texts.slice(0, TRIAL), size));
      const times = [];
      for (const { question, texts } of runs) times.push(await milliseconds(() => page.rerank(question, texts, batch)));
      return { batch, peer: mean(times) };
    });
    for (const name of ["select", "rerank"] as const) {
      const ours = mean(runs.map((run) => run[name]));
      yield { name: name + suffix, ours, peer, ratio: peer / ours, unit: "ms", batch, of: runs.length };
    }
  }
  const tokenizer = await tokenizerOf(RERANKER);
  const pairs = runs.flatMap(({ question, texts }) => texts.map((text) => tokenizer.pair(512, question, text)));
  // In the last of the six layers, all tokens but the first need only their keys and values: a sixth of its work.
  const operations = sum(pairs.map(({ ids }) => ids.length)) * OPERATIONS.miniLm * (31 / 36);
  yield await shareRow(track, "rerank", operations, sum(runs.map(({ rerank }) => rerank)));
};

export const ask: Race = async function* (track) {
  for (const name of ["embedder", "reranker", "generator"] as const) await PEER_MODELS[name]();
  const [{ api }, { warmUp, timed }] = [await track.ours(), questionsFor(track, ASKED, "first")];
  const race = async (answer: (question: string) => Promise<string>) => {
    await answer(warmUp);
    let right = 0;
    const ms = await milliseconds(async () => {
      for (const { question, answers } of timed) right += Number(holdsAnswer(await answer(question), answers));
    });
    return { ms: ms / timed.length, right };
  };
  const ours = await race(async (question) => (await api.timeAsk(question)).text);
  for (const { suffix, threads } of THREADINGS) {
    yield await track.withPeer("transformers", async (page) => {
      await page.open(threads);
      const batch = await bestBatch((size) => page.rerank(warmUp, track.texts.slice(0, 20), size));
      await (peerIndex ? page.importIndex(peerIndex) : page.embed(track.texts, 1));
      peerIndex ??= await page.exportIndex();
      const peer = await race((question) => page.ask(question, batch));
      const rights = { of: timed.length, oursRight: ours.right, peerRight: peer.right };
      return {
        name: `ask${suffix}`,
        ours: ours.ms,
        peer: peer.ms,
        ratio: peer.ms / ours.ms,
        unit: "ms",
        batch,
        ...rights,
      };
    });
  }
};
