import { afterEach, describe, expect, it, vi } from "vitest";
import type { Decoder } from "../src/core/models.ts";
import type { Task } from "../src/core/task.ts";
import type { ModelProgress } from "../src/models/prepare.ts";
import { openWebLlmDecoder } from "../src/models/webllm-decoder.ts";
import { decoderContract, sampleTokens } from "./generator-contract.ts";
import { type Faults, StandInEngine, trueLogits } from "./stand-ins/web-llm.ts";
import { installHost, MODEL, SOURCE } from "./stand-ins/webllm-host.ts";

vi.mock("@mlc-ai/web-llm", async () => ({ MLCEngine: (await import("./stand-ins/web-llm.ts")).StandInEngine }));

function open(faults: Faults = {}, task: Task<ModelProgress> = {}): Promise<Decoder> {
  installHost();
  StandInEngine.faults = faults;
  return openWebLlmDecoder(MODEL, SOURCE, task);
}

/** The passes that a call takes, once its rows have been found right. */
async function passesOf(decoder: Decoder, tokens: number[], count: number): Promise<number[]> {
  StandInEngine.latest.passes = [];
  const expected = Array.from({ length: count }, (_, i) => trueLogits(tokens.slice(0, tokens.length - count + i + 1)));
  expect(await decoder.logits(tokens, count)).toEqual(expected);
  return StandInEngine.latest.passes;
}

const backEnd = (cause: string) => ({ code: "back-end", message: `WebLLM failed (${cause})` });
const prompt = sampleTokens(1, 100);
const branch = [...prompt.slice(0, 60), ...sampleTokens(2, 30)];

afterEach(() => void vi.useRealTimers());

decoderContract("WebLLM", () => open(), 0);
decoderContract("WebLLM without rollback", () => open({ rollBack: "ignored" }), 0);
decoderContract("WebLLM with a broken append", () => open({ append: true }), 0);
decoderContract("WebLLM with neither shortcut", () => open({ rollBack: "throws", append: true }), 0);

describe("reusing the cache", () => {
  it("computes a shared prefix once", async () => {
    const decoder = await open();
    expect(await passesOf(decoder, prompt, 3)).toEqual([98, 1, 1]);
    expect(await passesOf(decoder, [...prompt, 5], 1)).toEqual([1]);
    expect(await passesOf(decoder, branch, 2)).toEqual([29, 1]);
  });

  it.each(["absent", "throws", "ignored"] as const)("starts afresh when the rollback is %s", async (rollBack) => {
    const decoder = await open({ rollBack });
    await decoder.logits(prompt, 1);
    expect(await passesOf(decoder, [...prompt, 5, 6], 1)).toEqual([2]);
    expect(await passesOf(decoder, branch, 1)).toEqual([90]);
  });

  it("starts afresh when a rollback fails after passing its check", async () => {
    const decoder = await open();
    await decoder.logits(prompt, 1);
    StandInEngine.faults = { rollBack: "throws" };
    expect(await passesOf(decoder, branch, 1)).toEqual([90]);
  });

  it("takes the cheaper of single steps and a fresh pass when appending is broken", async () => {
    const decoder = await open({ append: true });
    await decoder.logits(prompt, 1);
    expect(await passesOf(decoder, [...prompt.slice(0, 97), 5, 6, 7], 1)).toEqual([1, 1, 1]);
    expect(await passesOf(decoder, branch, 1)).toEqual([90]);
  });

  it("never lets WebLLM cut up a long pass when appending is broken", async () => {
    const long = sampleTokens(3, 1027);
    expect(await passesOf(await open(), long, 1)).toEqual([1024, 3]);
    expect(await passesOf(await open({ append: true }), long, 1)).toEqual([1024, 1, 1, 1]);
  });
});

describe("loading", () => {
  it("reports progress that never goes back", async () => {
    const events: ModelProgress[] = [];
    await open({}, { report: (event) => events.push(event) });
    for (const stage of ["download", "convert"]) {
      const done = events.filter((event) => event.stage === stage).map((event) => event.done);
      expect(done).toEqual(done.toSorted((a, b) => a - b));
      expect(done.at(-1)).toBe(MODEL.bytes);
    }
  });

  it("frees the GPU when it is stopped", async () => {
    const stop = new AbortController();
    const report = ({ stage }: ModelProgress) => stage === "convert" && stop.abort();
    await expect(open({}, { signal: stop.signal, report })).rejects.toMatchObject({ code: "aborted" });
    expect(StandInEngine.latest.loadedModelIdToPipeline.size).toBe(0);
  });

  it("names the cause of a failure briefly", async () => {
    await expect(open({ load: "throws" })).rejects.toMatchObject(backEnd("Out of memory"));
    await expect(open({ pass: "throws" })).rejects.toMatchObject(backEnd("Model not loaded"));
  });

  it("gives up on a load that hangs", async () => {
    const reload = vi.spyOn(StandInEngine.prototype, "reload");
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    const failure = open({ load: "hangs" }).catch((error: unknown) => error);
    await vi.waitFor(() => expect(reload).toHaveBeenCalled());
    await vi.runAllTimersAsync();
    expect(await failure).toMatchObject(backEnd("the GPU stopped responding"));
  });
});

describe("failures in use", () => {
  it("refuses more than the context, and goes on working", async () => {
    const decoder = await open();
    await expect(decoder.logits(sampleTokens(1, MODEL.contextTokens + 1), 1)).rejects.toMatchObject({ code: "limit" });
    expect(await passesOf(decoder, sampleTokens(1, MODEL.contextTokens), 1)).toEqual([1024, 1024]);
  });

  it("fails the pass under way, and those waiting, when the device is lost", async () => {
    const decoder = await open();
    StandInEngine.faults = { pass: "hangs" };
    const calls = Promise.allSettled([decoder.logits(prompt, 1), decoder.logits(branch, 1)]);
    setTimeout(StandInEngine.latest.loseDevice, 5);
    const rejected = { status: "rejected", reason: backEnd("the GPU was lost") };
    expect(await calls).toMatchObject([rejected, rejected]);
  });

  it("fails the next call when the device is lost while idle", async () => {
    const decoder = await open();
    await decoder.logits(prompt, 1);
    StandInEngine.latest.loseDevice();
    await expect(decoder.logits(branch, 1)).rejects.toMatchObject(backEnd("the GPU was lost"));
  });

  it("gives up for good on a pass that hangs", async () => {
    const decoder = await open();
    vi.useFakeTimers();
    StandInEngine.faults = { pass: "hangs" };
    const failure = decoder.logits(prompt, 1).catch((error: unknown) => error);
    await vi.runAllTimersAsync();
    expect(await failure).toMatchObject(backEnd("the GPU stopped responding"));
    expect(StandInEngine.latest.loadedModelIdToPipeline.size).toBe(0);
    StandInEngine.faults = {};
    await expect(decoder.logits(prompt, 1)).rejects.toBe(await failure);
  });
});
