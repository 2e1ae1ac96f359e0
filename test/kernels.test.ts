import { Worker } from "node:worker_threads";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { mean } from "../src/core/numbers.ts";
import { seeded } from "../src/core/random.ts";
import { blobReader } from "../src/core/storage.ts";
import { GraphBuilder } from "../src/graphs/builder.ts";
import { storeMatrix } from "../src/graphs/linear.ts";
import { chooseBuild, createMemory } from "../src/kernels/builds.ts";
import { compileKernels } from "../src/kernels/compile.ts";
import { Heap } from "../src/kernels/heap.ts";
import { openProgram } from "../src/kernels/program.ts";
import { Team } from "../src/kernels/team.ts";
import { HUB, SMALL_GENERATOR } from "../src/models/catalogue.ts";
import { kernelSessions } from "../src/models/kernel-sessions.ts";
import { loadEmbedder, loadGenerator, loadSelector } from "../src/models/load.ts";
import { openDecoder } from "../src/models/onnx-decoder.ts";
import { openEncoder } from "../src/models/onnx-encoder.ts";
import { nodeGraphs, nodeSessions } from "../src/models/ort-node.ts";
import { prepare } from "../src/models/prepare.ts";
import { encoderRecipes, generatorRecipe } from "../src/models/recipes.ts";
import { nodeModels } from "../src/node/models.ts";
import { MODEL_CACHE, modelFiles } from "../src/node/paths.ts";
import "./fixtures.ts";

const binaries = { relaxed: await compileKernels("relaxed"), plain: await compileKernels("plain") };

async function startTeam() {
  const memory = createMemory();
  return new Team(await chooseBuild(binaries, memory), new Heap(memory));
}

const random = seeded(1);
const tensor = (...shape) => ({
  shape,
  data: Float32Array.from({ length: shape.reduce((a, b) => a * b) }, () => 2 * random() - 1),
});
const feed = ({ data, shape }) => ({ data, dims: shape });
const gap = (a, b) => mean([...a].map((x, i) => Math.abs(x - b[i])));

async function build(write) {
  const weights = new Uint8Array(1 << 20);
  const graph = new GraphBuilder(async (bytes, position) => weights.set(bytes, position));
  graph.output("y", await write(graph));
  return { model: graph.finish(), weights };
}

test("the heap never hands out overlapping blocks, and merges all that is given back", async () => {
  await fc.assert(
    fc.property(fc.array(fc.tuple(fc.boolean(), fc.nat(100_000)), { maxLength: 40 }), (moves) => {
      const [heap, held] = [new Heap(createMemory()), []];
      for (const [frees, size] of moves) {
        if (frees && held.length) heap.free(held.splice(size % held.length, 1)[0].start);
        else {
          const start = heap.allocate(size);
          expect(held.filter((other) => other.start < start + size && start < other.start + other.size)).toEqual([]);
          expect(start + size).toBeLessThanOrEqual(heap.memory.buffer.byteLength);
          held.push({ start, size });
        }
      }
      for (const { start } of held) heap.free(start);
      expect(heap.allocate(5e6)).toBe(64);
    }),
    { numRuns: 30 },
  );
  expect(() => new Heap(createMemory()).allocate(2 ** 31)).toThrow("out of memory");
});

test("rounding never wraps a row's lowest value round to the highest byte", () => {
  const heap = new Heap(createMemory());
  const module = new WebAssembly.Module(binaries.relaxed);
  const { quantise } = new WebAssembly.Instance(module, { env: { memory: heap.memory } }).exports;
  const [tile, terms] = [heap.allocate(64), heap.allocate(8)];
  for (let zero = 0.5; zero < 255; zero++) {
    const step = random();
    quantise(0, 1, heap.store(Float32Array.of(-zero * step, (255 - zero) * step, 0, 0, 0, 0, 0, 0)), tile, terms, 8);
    const [lowest, highest] = new Uint8Array(heap.memory.buffer, tile);
    expect(highest - lowest).toBeGreaterThanOrEqual(254);
  }
});

describe("a graph", async () => {
  const team = await startTeam();
  const run = async ({ model, weights }, feeds) =>
    (await openProgram(team, model, blobReader(new Blob([weights]))))(feeds).y;
  const reference = async ({ model, weights }, feeds) => (await (await nodeGraphs(1)(model, weights))(feeds)).y;
  const size = fc.integer({ min: 1, max: 19 });

  test("multiplies floats of any shape as ONNX Runtime does", () =>
    fc.assert(
      fc.property(size, size, size, fc.boolean(), async (rows, depth, columns, transposed) => {
        const right = transposed ? tensor(columns, depth) : tensor(depth, columns);
        const given = { left: tensor(rows, depth), right, plus: tensor(rows, columns) };
        const graph = await build((graph) => {
          const inputs = Object.entries(given).map(([name, { shape }]) => graph.input(name, "float", shape));
          return graph.op("Gemm", inputs, { transB: +transposed, alpha: { float: 0.5 } });
        });
        const feeds = Object.fromEntries(Object.entries(given).map(([name, value]) => [name, feed(value)]));
        expect(gap(await run(graph, feeds), await reference(graph, feeds))).toBeLessThan(1e-5);
      }),
      { numRuns: 25 },
    ));

  test("multiplies in int8 to within 1% of each row's length, whatever its scale", () =>
    fc.assert(
      fc.property(size, size, fc.constantFrom("int8", "rotated-int8"), async (rows, panels, precision) => {
        const [x, weight] = [tensor(rows, 128), tensor(8 * panels, 128)];
        // Rows that are all zero, never negative, tiny and huge.
        const forms = [() => 0, Math.abs, (value) => value * 1e-6, (value) => value * 1e6];
        x.data = x.data.map((value, i) => forms[(i >> 7) % forms.length](value));
        const linear = (as) =>
          build(async (graph) =>
            (await storeMatrix(graph, structuredClone(weight), as)).apply(graph.input("x", "float", x.shape)),
          );
        const [found, exact] = [
          await run(await linear(precision), { x: feed(x) }),
          await run(await linear("fp32"), { x: feed(x) }),
        ];
        for (let row = 0; row < rows; row++) {
          const rowOf = (values) => values.subarray((row * values.length) / rows, ((row + 1) * values.length) / rows);
          expect(gap(rowOf(found), rowOf(exact))).toBeLessThanOrEqual(0.01 * Math.hypot(...rowOf(x.data)));
        }
      }),
      { numRuns: 20 },
    ));

  test("is refused by name if it has an operator that no kernel does", async () => {
    const graph = await build((graph) => graph.op("Erf", [graph.input("x", "float", [4])]));
    await expect(run(graph, {})).rejects.toThrow("no kernel for Erf");
  });
});

test("the encoders are as close to fp32 as ONNX Runtime's int8 is", async () => {
  const texts = [
    "Bread is baked daily.",
    "Café\nThe café’s urn was repaired by Zoë Norrell in May. ".repeat(9),
    "Urns",
  ];
  const locator = await nodeModels().adapter("locator");
  const features = Array(locator.tensors["features.weight"].data.length).fill(0);
  const outputs = async (device, open) => {
    const load = async (kind, loader) => {
      const prepared = await prepare(modelFiles, HUB, encoderRecipes(device, "english")[kind]);
      return loader(modelFiles, prepared, await openEncoder(prepared, open));
    };
    const [embedder, selector] = [await load("embedder", loadEmbedder), await load("selector", loadSelector)];
    const inputs = texts.map((text) => ({ text, features }));
    const located = await selector.locate(locator, "Who repaired the urn?", inputs);
    const vectors = (await embedder.embed(texts)).flatMap((vector) => [...vector]);
    return { vectors, scores: located.map(({ score }) => score), span: located[1].spans[0] };
  };
  const native = nodeSessions(MODEL_CACHE, 1);
  const [exact, theirs] = [await outputs("gpu", native), await outputs("cpu", native)];
  const ours = await outputs("cpu", kernelSessions(await startTeam(), modelFiles));
  expect(gap(ours.vectors, exact.vectors)).toBeLessThan(gap(theirs.vectors, exact.vectors));
  expect(gap(ours.scores, exact.scores)).toBeLessThan(0.15);
  expect(ours.span).toEqual({ ...exact.span, probability: expect.closeTo(exact.span.probability, 1) });
});

test("the generator gives the same logits on two threads, split or beside a branch, and leaks no memory", async () => {
  const prepared = await prepare(modelFiles, HUB, generatorRecipe(SMALL_GENERATOR));
  const team = await startTeam();
  const decoder = await openDecoder(modelFiles, prepared, kernelSessions(team, modelFiles));
  const generator = await loadGenerator(modelFiles, prepared, decoder);
  const tokens = generator.tokenize("Bread rises because yeast turns sugar into gas, and an oven sets its shape.");
  const alone = await generator.logits(tokens, tokens.length);

  const script = `const { parentPort, workerData } = require("node:worker_threads");
    const helper = new (require("./src/kernels/team.ts").Helper)(workerData);
    parentPort.postMessage("ready");
    helper.work();`;
  const helper = new Worker(script, { eval: true, workerData: team.recruit() });
  await new Promise((resolve, reject) => helper.on("message", resolve).on("error", reject));
  const freeFrom = () => {
    const address = team.heap.allocate(64e6);
    team.heap.free(address);
    return address;
  };
  const before = freeFrom();
  await generator.logits(tokens.slice(0, 5), 5);
  const reads = [[...tokens.slice(0, 7), 500, 501], tokens].map((all) => ({ tokens: all, count: 2 }));
  const [, beside] = await generator.branches(reads).finally(() => helper.terminate());
  expect(gap(beside[1], alone.at(-1))).toBe(0);
  expect(freeFrom()).toBe(before);
});
