import { beforeAll, describe, expect, it } from "vitest";
import { at } from "../src/core/lists.ts";
import type { Decoder } from "../src/core/models.ts";
import { logSumExp } from "../src/core/numbers.ts";

/** Ids from 100 to 999. Different seeds differ from the first token on. */
export function sampleTokens(seed: number, length: number): number[] {
  return Array.from({ length }, (_, i) => 100 + ((seed * 131 + i * i * 7 + i * 53) % 900));
}

/** The mean difference in log probability over the vocabulary. NaN if either row has one. */
function distance(a: Float32Array, b: Float32Array): number {
  const shift = logSumExp(a) - logSumExp(b);
  return a.reduce((total, value, i) => total + Math.abs(value - at(b, i) - shift), 0) / a.length;
}

/** What every Decoder does. `tolerance` bounds the mean difference in log probability between two routes to a row. */
export function decoderContract(name: string, open: () => Promise<Decoder>, tolerance: number): void {
  describe(`${name} as a Decoder`, { timeout: 120_000 }, () => {
    const text = sampleTokens(1, 48);
    const other = sampleTokens(2, 40);
    let decoder: Decoder;

    beforeAll(async () => {
      decoder = await open();
    }, 300_000);

    /** Unrelated calls push earlier ones out of the cache, even in a decoder that keeps several. */
    async function forget(): Promise<void> {
      for (const first of [11, 12, 13]) await decoder.logits([first], 1);
    }

    async function afresh(tokens: number[], count: number): Promise<Float32Array[]> {
      await forget();
      return decoder.logits(tokens, count);
    }

    function expectSame(found: Float32Array[], expected: Float32Array[]): void {
      expect(found).toHaveLength(expected.length);
      for (const [i, row] of found.entries()) expect(distance(row, at(expected, i))).toBeLessThanOrEqual(tolerance);
    }

    it("gives one finite row over the whole vocabulary for each of the last tokens", async () => {
      for (const [length, count] of [
        [1, 1],
        [6, 1],
        [6, 3],
        [6, 6],
      ] as const) {
        const rows = await decoder.logits(text.slice(0, length), count);
        expect(rows).toHaveLength(count);
        for (const row of rows) {
          expect(row.length).toBeGreaterThanOrEqual(1000);
          expect(row.length).toBe(at(rows, 0).length);
          expect(row.every(Number.isFinite)).toBe(true);
        }
      }
    });

    it("reads the context, and not only the last token", async () => {
      const [a, b] = [await afresh([...text, 500], 1), await afresh([...other, 500], 1)];
      expect(distance(at(a, 0), at(b, 0))).toBeGreaterThan(tolerance);
    });

    it("gives the same rows in a whole pass as in single steps", async () => {
      const whole = await afresh(text, 4);
      const last = await afresh(text, 1);
      await forget();
      const stepped: Float32Array[] = [];
      for (let end = 40; end <= text.length; end++) stepped.push(...(await decoder.logits(text.slice(0, end), 1)));
      expectSame(stepped.slice(-4), whole);
      expectSame(stepped.slice(-1), last);
    });

    it.each([
      ["the same tokens", text],
      ["a longer sequence", [...text, ...other.slice(0, 12)]],
      ["a shorter prefix", text.slice(0, 37)],
      ["a prefix that diverges", [...text.slice(0, 36), ...other.slice(0, 12)]],
      ["a change in the last token", [...text.slice(0, -1), 500]],
      ["a change in the second token", text.with(1, 500)],
    ])("goes on from one call to %s", async (_, tokens) => {
      const expected = await afresh(tokens, 2);
      await afresh(text, 1);
      expectSame(await decoder.logits(tokens, 2), expected);
    });

    it("keeps concurrent calls apart", async () => {
      const calls = [text.slice(0, 40), other.slice(0, 38), text.slice(0, 42), other, text.slice(0, 35)];
      const expected: Float32Array[] = [];
      for (const tokens of calls) expected.push(...(await afresh(tokens, 2)));
      expectSame((await Promise.all(calls.map((tokens) => decoder.logits(tokens, 2)))).flat(), expected);
    });

    it("hands over rows that nothing else writes or reads", async () => {
      const rows = await afresh(text, 2);
      const copies = rows.map((row) => row.slice());
      await decoder.logits([...text, 500], 2);
      expectSame(rows, copies);
      at(rows, 0).fill(Number.NaN);
      expectSame(rows.slice(1), copies.slice(1));
      at(rows, 1).fill(Number.NaN);
      expectSame(await decoder.logits(text, 2), copies);
    });

    it("neither changes nor keeps the caller's tokens", async () => {
      const expected = await afresh(text.with(40, 500), 1);
      const tokens = [...text];
      await afresh(tokens, 1);
      expect(tokens).toEqual(text);
      tokens[40] = 500;
      expectSame(await decoder.logits(tokens, 1), expected);
    });
  });
}
