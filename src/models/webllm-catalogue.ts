export interface Checksum {
  algorithm: "md5" | "sha256" | "sha384";
  hex: string;
}

export interface WebLlmModel {
  /** WebLLM's name for the build, which is also its repository's under mlc-ai. */
  id: string;
  name: string;
  /** A commit on the hub. */
  revision: string;
  /** The whole download, to the nearest megabyte. */
  bytes: number;
  contextTokens: number;
  tokenizer: Checksum;
  /** The WebAssembly file that holds the build's compiled kernels. */
  library: { file: string; checksum: Checksum };
}

export interface Gpu {
  shaderF16: boolean;
  maxBufferSize: number;
  maxStorageBufferBindingSize: number;
  maxComputeWorkgroupStorageSize: number;
  maxStorageBuffersPerShaderStage: number;
}

/** A library works only with the WebLLM release that it was compiled for. */
export const LIBRARIES =
  "https://raw.githubusercontent.com/mlc-ai/binary-mlc-llm-libs/00fe7a40e57e5e8eb9fef87526a4bf28ad5846c0" +
  "/web-llm-models/v0_2_86/base";

const sha256 = (hex: string): Checksum => ({ algorithm: "sha256", hex });
const sha384 = (hex: string): Checksum => ({ algorithm: "sha384", hex });

const QWEN3 = {
  name: "Qwen3-1.7B",
  bytes: 986e6,
  contextTokens: 4096,
  tokenizer: sha256("aeb13307a71acd8fe81861d94ad54ab689df773318809eed3cbe794b4492dae4"),
};

const QWEN3_F16: WebLlmModel = {
  ...QWEN3,
  id: "Qwen3-1.7B-q4f16_1-MLC",
  revision: "80b3abcec6c3b3f5355dc0cc99cc4fb578f192bc",
  library: {
    file: "Qwen3-1.7B-q4f16_1_cs1k-webgpu.wasm",
    checksum: sha384(
      "365d26db29f3ca4da2da3f97c8af0e83f7408d7db194a7e0ae48ce0b09a14048263a2b75a9b02a72b84acbd5a3134278",
    ),
  },
};

const QWEN3_F32: WebLlmModel = {
  ...QWEN3,
  id: "Qwen3-1.7B-q4f32_1-MLC",
  revision: "bddd4d584cabe19113f7e4ff46fd9e73b4d3dc89",
  library: {
    file: "Qwen3-1.7B-q4f32_1_cs1k-webgpu.wasm",
    checksum: sha384(
      "11c5490b0f7661027c897fbc450e99d81b232cf96e96e734af7fa5e05b4c8a53aae58bef54df6fb6baacce171bcdd66a",
    ),
  },
};

const QWEN2 = {
  name: "Qwen2.5-1.5B-Instruct",
  bytes: 882e6,
  contextTokens: 4096,
  tokenizer: sha256("c0382117ea329cdf097041132f6d735924b697924d6f6fc3945713e96ce87539"),
};

const QWEN2_F16: WebLlmModel = {
  ...QWEN2,
  id: "Qwen2.5-1.5B-Instruct-q4f16_1-MLC",
  revision: "9bd564b064631febf14deadcac492efb761d60c3",
  library: {
    file: "Qwen2-1.5B-Instruct-q4f16_1_cs1k-webgpu.wasm",
    checksum: sha256("436462adad407e0914d2350fd452a5a3d983e0031d77c940c43ea351c8cd3000"),
  },
};

const QWEN2_F32: WebLlmModel = {
  ...QWEN2,
  id: "Qwen2.5-1.5B-Instruct-q4f32_1-MLC",
  revision: "a822ee410075710c9673005eafa017b90136b85d",
  library: {
    file: "Qwen2-1.5B-Instruct-q4f32_1_cs1k-webgpu.wasm",
    checksum: sha256("d66b82a8f97d3510681750dac055c6050b9df3327568c8b7860d2ac61d9906b8"),
  },
};

const MIB = 2 ** 20;

function isSoftware(adapter: GPUAdapter): boolean {
  // Older browsers have no `info`, and keep the flag on the adapter.
  const info: Partial<GPUAdapterInfo> = adapter.info ?? {};
  if (info.isFallbackAdapter || ("isFallbackAdapter" in adapter && adapter.isFallbackAdapter)) return true;
  return /swiftshader|llvmpipe|basic render/i.test(`${info.architecture} ${info.description}`);
}

/** The adapter that WebLLM would use. A software one is far slower than WASM, so only tests allow it. */
export async function findGpu(allowSoftware = false): Promise<Gpu | undefined> {
  const adapter = await globalThis.navigator?.gpu
    ?.requestAdapter({ powerPreference: "high-performance" })
    .catch(() => null);
  if (!adapter || (isSoftware(adapter) && !allowSoftware)) return undefined;
  const { features, limits } = adapter;
  return {
    shaderF16: features.has("shader-f16"),
    maxBufferSize: limits.maxBufferSize,
    maxStorageBufferBindingSize: limits.maxStorageBufferBindingSize,
    maxComputeWorkgroupStorageSize: limits.maxComputeWorkgroupStorageSize,
    maxStorageBuffersPerShaderStage: limits.maxStorageBuffersPerShaderStage,
  };
}

/** The models to try, best first. */
export function chooseWebLlmModels(gpu: Gpu): WebLlmModel[] {
  const runs =
    gpu.maxBufferSize >= 256 * MIB &&
    gpu.maxStorageBufferBindingSize >= 128 * MIB &&
    gpu.maxComputeWorkgroupStorageSize >= 32 * 1024 &&
    gpu.maxStorageBuffersPerShaderStage >= 10;
  if (!runs) return [];
  // WebLLM binds 1 GiB or else 128 MiB, nothing between. Qwen3's embedding table is 148 MiB, and Qwen2.5's is 111.
  if (gpu.maxStorageBufferBindingSize < 1024 * MIB) return [gpu.shaderF16 ? QWEN2_F16 : QWEN2_F32];
  // The second needs less memory and no half precision, so it avoids both likely causes of the first one's failure.
  return [gpu.shaderF16 ? QWEN3_F16 : QWEN3_F32, QWEN2_F32];
}
