import { modelVersion, prebuiltAppConfig } from "@mlc-ai/web-llm";
import { describe, expect, it, vi } from "vitest";
import { distinct } from "../src/core/lists.ts";
import { HUB } from "../src/models/catalogue.ts";
import { chooseWebLlmModels, findGpu, type Gpu, LIBRARIES } from "../src/models/webllm-catalogue.ts";

const LIMITS = {
  maxBufferSize: 2 ** 31,
  maxStorageBufferBindingSize: 2 ** 30,
  maxComputeWorkgroupStorageSize: 32768,
  maxStorageBuffersPerShaderStage: 10,
};
const choose = (changes: Partial<Gpu>) => chooseWebLlmModels({ shaderF16: true, ...LIMITS, ...changes });

const CHOICES: [Partial<Gpu>, string[]][] = [
  [{}, ["Qwen3-1.7B-q4f16_1-MLC", "Qwen2.5-1.5B-Instruct-q4f32_1-MLC"]],
  [{ shaderF16: false }, ["Qwen3-1.7B-q4f32_1-MLC", "Qwen2.5-1.5B-Instruct-q4f32_1-MLC"]],
  [{ maxStorageBufferBindingSize: 2 ** 29 }, ["Qwen2.5-1.5B-Instruct-q4f16_1-MLC"]],
  [{ maxStorageBufferBindingSize: 2 ** 27, shaderF16: false }, ["Qwen2.5-1.5B-Instruct-q4f32_1-MLC"]],
  [{ maxStorageBufferBindingSize: 2 ** 26 }, []],
  [{ maxBufferSize: 2 ** 27 }, []],
  [{ maxComputeWorkgroupStorageSize: 16384 }, []],
  [{ maxStorageBuffersPerShaderStage: 8 }, []],
];

describe("the choice of model", () => {
  it.each(CHOICES)("for %j is %j", (changes, ids) => {
    expect(choose(changes).map(({ id }) => id)).toEqual(ids);
  });

  const offered = CHOICES.flatMap(([changes]) => choose(changes));
  it.each(distinct(offered, ({ id }) => id))("lists $id as the installed WebLLM does", (model) => {
    const record = prebuiltAppConfig.model_list.find(({ model_id }) => model_id === model.id);
    expect(record?.model).toBe(`${HUB}/mlc-ai/${model.id}`);
    expect(record?.model_lib).toBe(`${LIBRARIES.replace(/\/[0-9a-f]{40}\//, "/main/")}/${model.library.file}`);
    // A hybrid model would set its history's size here too.
    expect(record?.overrides).toEqual({ context_window_size: model.contextTokens });
    expect(LIBRARIES.endsWith(modelVersion)).toBe(true);
    expect(model.library.file).toContain("_cs1k-");
    expect(model.revision).toMatch(/^[0-9a-f]{40}$/);
    expect(structuredClone(model)).toEqual(model);
  });
});

describe("finding a GPU", () => {
  function offer(adapter: object): void {
    const requestAdapter = async () => ({ features: new Set(["shader-f16"]), limits: LIMITS, ...adapter });
    vi.stubGlobal("navigator", { gpu: { requestAdapter } });
  }

  it("describes a real adapter", async () => {
    offer({ info: { isFallbackAdapter: false, architecture: "metal-3" } });
    expect(await findGpu()).toEqual({ shaderF16: true, ...LIMITS });
  });

  it.each([{ info: { isFallbackAdapter: true } }, { isFallbackAdapter: true }, { info: { description: "llvmpipe" } }])(
    "takes %j only when software is allowed",
    async (adapter) => {
      offer(adapter);
      expect(await findGpu()).toBeUndefined();
      expect(await findGpu(true)).toBeDefined();
    },
  );

  it.each([
    ["no navigator", undefined],
    ["no WebGPU", {}],
    ["no adapter", { gpu: { requestAdapter: async () => null } }],
    ["a refusal", { gpu: { requestAdapter: () => Promise.reject(new Error("blocked")) } }],
  ])("finds none with %s", async (_, navigator) => {
    vi.stubGlobal("navigator", navigator);
    expect(await findGpu(true)).toBeUndefined();
  });
});
