import { execFileSync } from "node:child_process";
import { answerPrompt, STYLES } from "../../src/answer/prompts.ts";
import { at } from "../../src/core/lists.ts";
import type { Generator } from "../../src/core/models.ts";
import { mean, sum } from "../../src/core/numbers.ts";
import { ALPHA, perplexityMeter } from "../../src/gain/signal.ts";
import { GENERATOR } from "../../src/models/catalogue.ts";
import { sharedPrefix } from "../../src/models/prefix.ts";
import { nodeModels } from "../../src/node/models.ts";
import { checkpointOf, python } from "../peer/set-up.ts";
import { nativeCeiling, OPERATIONS } from "./ceiling.ts";
import { CORES, milliseconds, type Race } from "./track.ts";

const [QUESTIONS, PASSAGES] = [2, 10];

interface PeerRun {
  rate: number;
  threads: number;
  logPerplexities: number[];
}

/** `label` uses our own prompt, whose examples only we can cache. `label-bare-prompt` has none, like the paper's. */
const PROMPTS: Record<string, (generator: Generator, question: string, text: string) => number[]> = {
  label: (generator, question, text) => answerPrompt(generator, "short", question, text),
  "label-bare-prompt": (generator, question, text) =>
    generator.prompt([
      { role: "user", content: `${text && `${text}\n\n`}${STYLES.short.instruction}\nQuestion: ${question}` },
    ]),
};

/** Both sides score the same tokens, and `difference` is the mean gap between their log perplexities. */
export const label: Race = async function* ({ questions, texts, scaled }) {
  const [interpreter, generator] = [await python(), await nodeModels().generator()];
  for (const [name, prompt] of Object.entries(PROMPTS)) {
    const jobs = questions.slice(0, scaled(QUESTIONS)).map(({ question, answers }, i) => ({
      answer: generator.tokenize(at(answers, 0)),
      without: prompt(generator, question, ""),
      prompts: texts.slice(i * PASSAGES, (i + 1) * PASSAGES).map((text) => prompt(generator, question, text)),
    }));
    const warmUp = prompt(generator, "Who?", "");
    await generator.logits(warmUp, 1);
    const found: number[] = [];
    const ms = await milliseconds(async () => {
      for (const { answer, without, prompts } of jobs) {
        const meter = await perplexityMeter(generator, without, [answer], [ALPHA]);
        found.push(...(await meter(prompts)).flat().map(Math.log));
      }
    });
    const ours = (1000 * found.length) / ms;
    const input = JSON.stringify({ checkpoint: checkpointOf(GENERATOR), alpha: ALPHA, cores: CORES, questions: jobs });
    const output = execFileSync(interpreter, ["bench/peer/label.py"], { input, encoding: "utf8" });
    const { precision, batch, ...runs } = JSON.parse(output);
    for (const [setting, { rate: peer, threads, logPerplexities }] of Object.entries<PeerRun>(runs)) {
      const difference = mean(found.map((value, i) => Math.abs(value - at(logPerplexities, i))));
      const details = { unit: "labels/s", precision, batch, threads, difference, of: found.length };
      yield { name: setting === "tuned" ? `${name}-tuned-threads` : name, ours, peer, ratio: ours / peer, ...details };
    }
    if (name !== "label") continue;
    const costs = jobs.flatMap(({ answer, without, prompts }) =>
      [without, ...prompts].map((tokens) => {
        const fresh = tokens.length - sharedPrefix(tokens, warmUp, Infinity) + answer.length - 1;
        return fresh * OPERATIONS.generator + answer.length * OPERATIONS.vocabulary;
      }),
    );
    const rate = (1000 * sum(costs)) / ms;
    yield { name: "share-label", gigaOperations: rate / 1e9, share: rate / (await nativeCeiling()) };
  }
};
