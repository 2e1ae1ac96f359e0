import * as fc from "fast-check";
import { expect, test } from "vitest";
import { rotate, transposed } from "../src/graphs/matrices.ts";
import { readSafetensors, writeSafetensors } from "../src/graphs/safetensors.ts";
import "./fixtures.ts";

const values = (length) => fc.float32Array({ minLength: length, maxLength: length, min: -4, max: 4, noNaN: true });
const matrix = fc
  .tuple(fc.integer({ min: 1, max: 40 }), fc.integer({ min: 1, max: 5 }))
  .chain((shape) => values(shape[0] * shape[1]).map((data) => ({ shape, data })));

test("safetensors round-trip, and any shorter file is refused", async () => {
  await fc.assert(
    fc.property(matrix, matrix, fc.nat(), async (a, b, cut) => {
      const file = writeSafetensors({ a, b });
      expect(await (await readSafetensors(file)).read("b")).toEqual(b);
      const short = readSafetensors(file.slice(0, cut % file.size)).then((weights) => weights.read("b"));
      await expect(short).rejects.toMatchObject({ code: "model" });
    }),
  );
});

test.each([
  ["F16", [0x3e00, 0xc000, 0x0001], [1.5, -2, 2 ** -24]],
  ["BF16", [0x3fc0, 0xc000, 0x3e80], [1.5, -2, 0.25]],
])("%s is widened exactly", async (dtype, words, expected) => {
  const header = JSON.stringify({ x: { dtype, shape: [3], data_offsets: [0, 6] } });
  const file = new Blob([BigUint64Array.of(BigInt(header.length)), header, Uint16Array.from(words)]);
  expect([...(await (await readSafetensors(file)).read("x")).data]).toEqual(expected);
});

test("rotation keeps dot products and spreads an outlier", async () => {
  const dot = (a, b) => a.reduce((total, x, i) => total + x * b[i], 0);
  await fc.assert(
    fc.property(values(128), values(128), (a, b) => {
      expect(dot(rotate(a.slice()), rotate(b.slice()))).toBeCloseTo(dot(a, b), 2);
    }),
  );
  expect(Math.max(...rotate(new Float32Array(64).fill(8, 0, 1)))).toBeCloseTo(1);
});

test("transposing swaps rows and columns", async () => {
  await fc.assert(
    fc.property(matrix, ({ shape: [rows, columns], data }) => {
      const result = transposed({ shape: [rows, columns], data }).data;
      expect(data.map((_, i) => result[(i % columns) * rows + Math.floor(i / columns)])).toEqual(data);
    }),
  );
});
