import { at, ranked } from "../../src/core/lists.ts";
import { sum } from "../../src/core/numbers.ts";
import { GENERATOR } from "../../src/models/catalogue.ts";
import { PEER_MODELS } from "../peer/set-up.ts";
import { OPERATIONS, shareRow } from "./ceiling.ts";
import { CORES, type Race, THREADINGS, tokenizerOf } from "./track.ts";

const ANSWERS = 3;
/** In tokens: what a peer warms up on, and what each of wllama's batch sizes is tried on. */
const [WARM_UP, TRIAL] = [16, 96];
const WLLAMA_BATCHES = [16, 512];
/** If wllama takes this many times as long as transformers.js over the first answer, it is spared the others. */
const OUT_OF_THE_RACE = 2;

type Peer = "transformers" | "wllama";
interface Job {
  prompt: number[];
  tokens: number;
}

/** Every side reads the same prompt afresh, and a peer writes as many tokens as we did. */
export const generate: Race = async function* (track) {
  await PEER_MODELS.generator();
  await PEER_MODELS.gguf();
  const [{ api }, tokenizer] = [await track.ours(), await tokenizerOf(GENERATOR)];
  const runs: Awaited<ReturnType<typeof api.timeGenerate>>[] = [];
  for (const [i, { question }] of track.questions.slice(0, track.scaled(ANSWERS)).entries()) {
    runs.push(await api.timeGenerate(question, i));
  }
  const first = at(runs, 0);
  const total = (part: (run: (typeof runs)[number]) => number) => sum(runs.map(part));
  const [read, written, ours] = [
    total(({ prompt }) => prompt.length),
    total(({ tokens }) => tokens),
    total(({ ms }) => ms),
  ];
  const time = (name: Peer, jobs: Job[], threads?: number, batch?: number) =>
    track.withPeer(name, async (page) => {
      const write = (ids: number[], count: number) => page.generate({ ids, text: tokenizer.decode(ids) }, count);
      await page.open(threads, batch);
      await write(first.prompt.slice(-WARM_UP), 4);
      const times: number[] = [];
      for (const { prompt, tokens } of jobs) {
        const started = performance.now();
        const done = await write(prompt, tokens);
        if (Math.abs(done - prompt.length - tokens) > 2) throw new Error(`${name} did other work: ${done} tokens`);
        times.push(performance.now() - started);
      }
      return times;
    });
  const trials = new Map<number, number>();
  for (const size of WLLAMA_BATCHES) {
    trials.set(size, sum(await time("wllama", [{ prompt: first.prompt.slice(0, TRIAL), tokens: 1 }], CORES, size)));
  }
  const batch = at(
    ranked(WLLAMA_BATCHES, (size) => -trials.get(size)!),
    0,
  );
  for (const { suffix, threads } of THREADINGS) {
    const [transformers, wllama] = [
      await time("transformers", runs, threads),
      await time("wllama", [first], threads, batch),
    ];
    const wllamaOverTransformers = at(wllama, 0) / at(transformers, 0);
    const wllamaGoesOn = wllamaOverTransformers < OUT_OF_THE_RACE;
    if (wllamaGoesOn) wllama.push(...(await time("wllama", runs.slice(1), threads, batch)));
    const peer = Math.min(sum(transformers), wllamaGoesOn ? sum(wllama) : Infinity);
    const details = { unit: "ms", wllamaOverTransformers, batch, read, written, of: runs.length };
    yield { name: `generate${suffix}`, ours, peer, ratio: peer / ours, ...details };
  }
  const reading = total(({ firstMs }) => firstMs);
  yield {
    ...(await shareRow(track, "prefill", read * OPERATIONS.generator, reading)),
    perSecond: (1000 * read) / reading,
  };
  const [later, writing] = [written - runs.length, ours - reading];
  const decoding = later * (OPERATIONS.generator + OPERATIONS.vocabulary);
  yield { ...(await shareRow(track, "decode", decoding, writing)), perSecond: (1000 * later) / writing };
};
