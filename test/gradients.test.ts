import { init, nn, numpy as np, valueAndGrad } from "@jax-js/jax";
import { expect, test } from "vitest";
import { seeded } from "../src/core/random.ts";
import { nodeGraphs } from "../src/models/ort-node.ts";
import { type Arrays, compileGradients, type Tensors } from "../src/train/gradients.ts";
import { sizeOf } from "../src/train/views.ts";

type Loss = Parameters<typeof compileGradients>[1];

await init("wasm");
const open = nodeGraphs(1);

function drawn(seed: number, shapes: Record<string, number[]>): Tensors {
  const random = seeded(seed);
  const draw = (shape: number[]) => ({
    shape,
    data: Float32Array.from({ length: sizeOf(shape) }, () => random() - 0.5),
  });
  return Object.fromEntries(Object.entries(shapes).map(([name, shape]) => [name, draw(shape)]));
}

function uploaded(tensors: Tensors): Arrays {
  return Object.fromEntries(
    Object.entries(tensors).map(([name, { data, shape }]) => [name, np.array(data.slice(), { shape })]),
  );
}

async function expectAsJax(loss: Loss, trained: Tensors, fixed: Tensors = {}, batch: Tensors = {}) {
  const found = await (await compileGradients(open, loss, { trained, fixed, batch }))(trained, batch);
  const [value, gradients] = valueAndGrad(loss)(uploaded(trained), uploaded(fixed), uploaded(batch));
  expect(found.loss).toBeCloseTo(value.item(), 4);
  for (const name of Object.keys(trained)) {
    const expected = Array.from(await gradients[name]!.data(), (slope) => expect.closeTo(slope, 4));
    expect([...found.gradients[name]!], name).toEqual(expected);
  }
}

const transformer: Loss = (trained, fixed, batch) => {
  const get = (name: string) => (trained[name] ?? fixed[name] ?? batch[name])!.ref;
  const times = (x: np.Array, name: string) => np.matmul(x, get(name).transpose());
  const byHead = (x: np.Array) => x.reshape([2, 5, 3, 4]).transpose([0, 2, 1, 3]);
  const queries = byHead(
    times(get("x"), "query")
      .add(times(times(get("x"), "a"), "b"))
      .mul(0.5),
  );
  const keys = byHead(times(get("x"), "key")).transpose([0, 1, 3, 2]);
  const shares = nn.softmax(np.matmul(queries, keys).add(get("mask")));
  const mixed = np
    .matmul(shares, byHead(times(get("x"), "value")))
    .transpose([0, 2, 1, 3])
    .reshape([10, 12]);
  const normal = nn
    .standardize(mixed.add(get("x")), -1)
    .mul(get("gain"))
    .add(get("bias"));
  const active = nn.gelu(times(normal, "up"), { approximate: false });
  return nn
    .logSoftmax(np.matmul(np.tanh(active), get("head")))
    .mul(get("target"))
    .sum()
    .neg();
};
const trained = drawn(1, { a: [2, 12], b: [12, 2], key: [12, 12], value: [12, 12], gain: [12], bias: [12], head: [7] });
const fixed = drawn(2, { query: [12, 12], up: [7, 12] });
const BATCH = { x: [10, 12], mask: [2, 1, 5, 5], target: [10] };

test("a transformer layer has the loss and gradients that jax-js gives it", async () => {
  await expectAsJax(transformer, trained, fixed, drawn(3, BATCH));
});

test("gradients match finite differences, on a batch other than the one compiled for", async () => {
  const learn = await compileGradients(open, transformer, { trained, fixed, batch: drawn(3, BATCH) });
  const batch = drawn(4, BATCH);
  const { gradients } = await learn(trained, batch);
  for (const [name, { data, shape }] of Object.entries(trained)) {
    const moved = async (step: number) =>
      (await learn({ ...trained, [name]: { shape, data: data.with(1, data[1]! + step) } }, batch)).loss;
    expect(gradients[name]![1], name).toBeCloseTo(((await moved(0.01)) - (await moved(-0.01))) / 0.02, 3);
  }
});

test.each<[string, (x: np.Array) => np.Array]>([
  ["approximate gelu", (x) => nn.gelu(x)],
  ["sigmoids", (x) => nn.sigmoid(x.ref).add(nn.logSigmoid(x.ref)).mul(nn.softplus(x))],
  ["where", (x) => np.where(x.ref.greater(0.1), np.exp(x.ref), x.mul(-3))],
  ["masks", (x) => x.ref.mul(x.ref.greaterEqual(0.2).add(x.lessEqual(0)).astype(np.float32))],
  ["extremes", (x) => nn.relu(x.ref).add(x.max(0))],
  ["a reshape across a transpose", (x) => x.ref.transpose().reshape([3, 4]).sub(x)],
  ["a constant array", (x) => x.mul(np.array([1, 2, 3, 4]))],
])("%s", async (_, apply) => {
  await expectAsJax(({ x }) => np.square(apply(x!)).mean(), drawn(5, { x: [3, 4], unused: [2] }));
});

test.each([
  { x: [4], y: [4] },
  { x: [4], y: [4, 3] },
  { x: [3, 1], y: [1, 5] },
  { x: [2, 3, 4], y: [4, 5] },
  { x: [3, 4], y: [2, 4, 5] },
  { x: [2, 1, 3, 4], y: [1, 6, 4, 5] },
  { x: [2, 6, 3, 4], y: [2, 1, 4, 5] },
])("the product of $x and $y", async (shapes) => {
  await expectAsJax(({ x, y }) => np.exp(np.matmul(x!, y!)).mean(), drawn(6, shapes));
  await expectAsJax(({ x, y }) => np.exp(np.matmul(x!, y!).reshape([1, -1]).mean(1)).sum(), drawn(7, shapes));
});

test("a product whose gradient is partly broadcast", async () => {
  await expectAsJax(({ x, y }) => np.square(np.matmul(x!, y!).mean(1)).sum(), drawn(8, { x: [2, 3, 4], y: [4, 5] }));
});

test("an unknown primitive is named", async () => {
  const compiling = compileGradients(open, ({ head }) => np.sin(head!).sum(), { trained, fixed: {}, batch: {} });
  await expect(compiling).rejects.toThrow(/primitive "(sin|cos)"/);
});
