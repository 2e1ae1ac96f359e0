/** Sampling that keeps what a trainer needs: each choice, and what the frozen layers gave for each token. */
import { at } from "../core/lists.ts";
import { logSumExp } from "../core/numbers.ts";
import type { Choice, Rollout, Sample, Sampling, Trace, Traced } from "../core/policy.ts";
import { seeded } from "../core/random.ts";
import { type Task, throwIfAborted } from "../core/task.ts";
import { sample, withinRange } from "./sampling.ts";
import type { Tokenizer } from "./tokenizer.ts";

type Tracer = (reads: Trace[]) => Promise<Traced[]>;

function choiceOf(token: number, options: number[], logits: Float32Array, temperature: number): Choice {
  const normaliser = logSumExp(options.map((option) => at(logits, option) / temperature));
  return { token, options, logProbability: at(logits, token) / temperature - normaliser };
}

/** A given reply, as if it had been sampled at a temperature of 1. */
export async function follow(trace: Tracer, tokenizer: Tokenizer, prompt: number[], text: string): Promise<Rollout> {
  const reply = tokenizer.encode(text);
  const tokens = [...prompt, ...reply];
  const { logits, states } = at(await trace([{ tokens, count: reply.length + 1, states: tokens.length }]), 0);
  const choices = [...reply, tokenizer.end].map((token, i) =>
    choiceOf(token, [...new Set([...withinRange(at(logits, i)), token])], at(logits, i), 1),
  );
  return {
    prompt,
    states: states.slice(0, prompt.length),
    samples: [{ text, choices, states: states.slice(prompt.length) }],
  };
}

/** Samples several one-line replies to each prompt, all side by side. It reports after each token. */
export async function rollOut(
  trace: Tracer,
  tokenizer: Tokenizer,
  prompts: number[][],
  { samples, maxTokens, temperature, seed }: Sampling,
  task: Task<void>,
): Promise<Rollout[]> {
  const random = seeded(seed);
  const openings = await trace(prompts.map((tokens) => ({ tokens, count: 1, states: tokens.length })));
  const rollouts = prompts.map((prompt, i) => ({
    prompt,
    states: at(openings, i).states,
    samples: Array.from({ length: samples }, (): Sample => ({ text: "", choices: [], states: [] })),
  }));
  let going = rollouts.flatMap(({ prompt, samples }, i) =>
    samples.map((reply) => ({ reply, tokens: [...prompt], logits: at(at(openings, i).logits, 0) })),
  );
  for (;;) {
    going = going.filter(({ reply, tokens, logits }) => {
      const options = withinRange(logits);
      const choice = choiceOf(sample(logits, options, temperature, random), options, logits, temperature);
      reply.choices.push(choice);
      if (tokenizer.stops.has(choice.token)) return false;
      tokens.push(choice.token);
      const [line = "", next] = tokenizer.decode(tokens.slice(-reply.choices.length)).trimStart().split("\n");
      reply.text = line.trimEnd();
      return next === undefined && reply.choices.length < maxTokens;
    });
    if (!going.length) return rollouts;
    await task.report?.();
    throwIfAborted(task);
    const traced = await trace(going.map(({ tokens }) => ({ tokens, count: 1, states: 1 })));
    for (const [i, branch] of going.entries()) {
      branch.logits = at(at(traced, i).logits, 0);
      branch.reply.states.push(...at(traced, i).states);
    }
  }
}
