import { expect, test } from "vitest";
import { mean, sum } from "../src/core/numbers.ts";
import { seeded } from "../src/core/random.ts";
import { toAdapter } from "../src/graphs/adapter.ts";
import { SMALL_GENERATOR } from "../src/models/catalogue.ts";
import { nodeModels } from "../src/node/models.ts";

const SAMPLING = { samples: 2, maxTokens: 10, temperature: 0.8, seed: 1 };
const OBJECTIVE = { advantages: [1, -0.5], temperature: 0.8, clip: 100, klWeight: 0.3 };

const models = nodeModels({ generator: SMALL_GENERATOR.id, threads: 1 });
const [generator, policy] = [await models.generator(), await models.policy()];
const fresh = await policy.start();
const random = seeded(2);
const disturbed = ([name, { shape, data }]) => [
  name,
  { shape, data: name.includes("lora_B") ? data.map(() => 0.6 * (random() - 0.5)) : data },
];
const adapter = await toAdapter(Object.fromEntries(Object.entries(fresh).map(disturbed)));
const prompts = ["Describe a harbour.", "Why do boats have keels?"].map((content) =>
  generator.prompt([{ role: "user", content }]),
);
const rollouts = await generator.adaptable.rollOut(adapter, prompts, SAMPLING);

const sampled = ({ samples }) => samples.flatMap(({ choices }) => choices.map((one) => one.logProbability));

test("the sampler and the trainer agree on log-probabilities, which the adapter has moved", async () => {
  for (const rollout of rollouts) {
    const gap = async (tensors) => {
      const { logProbabilities, kl } = await policy.learn(tensors, rollout, OBJECTIVE);
      return { kl, gap: mean(sampled(rollout).map((value, i) => Math.abs(value - logProbabilities[i]))) };
    };
    const [same, without] = [await gap(adapter.tensors), await gap(fresh)];
    expect(same.gap).toBeLessThan(0.07);
    expect(without.gap).toBeGreaterThan(3 * same.gap);
    expect(same.kl).toBeGreaterThan(0.01);
    expect(without.kl).toBeCloseTo(0, 5);
  }
});

test.each([
  "22.self_attn.q_proj.lora_B",
  "24.self_attn.k_proj.lora_A",
  "25.mlp.gate_proj.lora_B",
  "29.mlp.down_proj.lora_A",
])("the gradient of %s matches finite differences", async (part) => {
  const name = `base_model.model.model.layers.${part}.weight`;
  const slope = (await policy.learn(adapter.tensors, rollouts[0], OBJECTIVE)).gradients[name];
  const size = Math.sqrt(sum(slope.map((value) => value ** 2)));
  const { shape, data } = adapter.tensors[name];
  const lossAt = async (step) => {
    const moved = { shape, data: data.map((value, i) => value + (step * slope[i]) / size) };
    return (await policy.learn({ ...adapter.tensors, [name]: moved }, rollouts[0], OBJECTIVE)).loss;
  };
  expect(((await lossAt(0.02)) - (await lossAt(-0.02))) / 0.04 / size).toBeCloseTo(1, 1);
});

test("clipping stops a gain that has gone far enough, and never a loss", async () => {
  const rollout = structuredClone(rollouts[0]);
  for (const choice of rollout.samples.flatMap(({ choices }) => choices)) choice.logProbability -= 1;
  const learn = (advantages) =>
    policy.learn(adapter.tensors, rollout, { ...OBJECTIVE, advantages, clip: 0.2, klWeight: 0 });
  const moves = ({ gradients }) => Object.values(gradients).some((slope) => slope.some((value) => value !== 0));
  const gaining = await learn([1, 1]);
  expect(gaining.loss).toBeCloseTo(-1.2 * sampled(rollout).length, 3);
  expect([moves(gaining), moves(await learn([-1, -1]))]).toEqual([false, true]);
});

test("a group that is too long for one pass gives the sum of its samples' gradients", async () => {
  const [sample] = rollouts[0].samples;
  const copies = Math.ceil(720 / sample.states.length);
  const learn = (count) =>
    policy.learn(
      adapter.tensors,
      { ...rollouts[0], samples: new Array(count).fill(sample) },
      { ...OBJECTIVE, advantages: new Array(count).fill(1) },
    );
  const [one, all] = [await learn(1), await learn(copies)];
  const size = ({ gradients }) => sum(Object.values(gradients).map((slope) => sum(slope.map(Math.abs))));
  expect(all.logProbabilities).toHaveLength(copies * sample.choices.length);
  expect([all.loss / one.loss / copies, size(all) / size(one) / copies]).toEqual([
    expect.closeTo(1),
    expect.closeTo(1),
  ]);
});

test("adapters share no keys, values or fingerprint, and leave the plain generator as it was", async () => {
  const read = async (model) => (await model.logits(prompts[1], 1))[0].slice(0, 500);
  const [plain, adapted] = [await read(generator), generator.adaptable.adapted(adapter)];
  const changed = await read(adapted);
  const gap = (a, b) => mean([...a].map((value, i) => Math.abs(value - b[i])));
  expect(gap(changed, plain)).toBeGreaterThan(0.5);
  expect(await read(generator.adaptable.adapted(await toAdapter(fresh)))).toEqual(plain);
  expect(gap(await read(adapted), changed)).toBeLessThan(0.15);
  expect(await read(generator)).toEqual(plain);
  expect(adapted.fingerprint).not.toBe(generator.fingerprint);
});
