import { at } from "../../src/core/lists.ts";
import { sum } from "../../src/core/numbers.ts";
import { GENERATOR } from "../../src/models/catalogue.ts";
import { PEER_MODELS } from "../peer/set-up.ts";
import { OPERATIONS, shareRow } from "./ceiling.ts";
import { milliseconds, type Race, THREADINGS, tokenizerOf } from "./track.ts";

const ANSWERS = 3;
/** A peer warms up on this many tokens. */
const WARM_UP = 48;

/** Every side reads the same prompt afresh, and a peer writes as many tokens as we did. */
export const generate: Race = async function* (track) {
  await PEER_MODELS.generator();
  await PEER_MODELS.gguf();
  const [{ api }, tokenizer] = [await track.ours(), await tokenizerOf(GENERATOR)];
  const runs: Awaited<ReturnType<typeof api.timeGenerate>>[] = [];
  for (const [i, { question }] of track.questions.slice(0, track.scaled(ANSWERS)).entries()) {
    runs.push(await api.timeGenerate(question, i));
  }
  const total = (part: (run: (typeof runs)[number]) => number) => sum(runs.map(part));
  const [read, written, ours] = [
    total(({ prompt }) => prompt.length),
    total(({ tokens }) => tokens),
    total(({ ms }) => ms),
  ];
  const promptOf = (ids: number[]) => ({ ids, text: tokenizer.decode(ids) });
  const time = (name: "transformers" | "wllama", threads?: number) =>
    track.withPeer(name, async (page) => {
      await page.open(threads);
      await page.generate(promptOf(at(runs, 0).prompt.slice(-WARM_UP)), 4);
      return milliseconds(async () => {
        for (const { prompt, tokens } of runs) {
          const done = await page.generate(promptOf(prompt), tokens);
          if (Math.abs(done - prompt.length - tokens) > 2) throw new Error(`${name} did other work: ${done} tokens`);
        }
      });
    });
  for (const { suffix, threads } of THREADINGS) {
    const [transformers, wllama] = [await time("transformers", threads), await time("wllama", threads)];
    const peer = Math.min(transformers, wllama);
    yield {
      name: `generate${suffix}`,
      ours,
      peer,
      ratio: peer / ours,
      unit: "ms",
      transformers,
      wllama,
      read,
      written,
    };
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
