import type { Languages } from "../core/models.ts";
import { sum } from "../core/numbers.ts";

export const HUB = "https://huggingface.co";
export const MODEL_FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"] as const;
export type ModelFile = (typeof MODEL_FILES)[number];

export interface FileSpec {
  size: number;
  /** Absent for a small file of a model outside the catalogue, where the hub gives none. */
  sha256?: string;
}

export interface ModelSpec {
  id: string;
  /** A commit on the hub. */
  revision: string;
  files: Record<ModelFile, FileSpec>;
  /** What PyTorch computes in fp32 for the self-test's input. */
  known?: number[];
}

const file = (size: number, sha256: string): FileSpec => ({ size, sha256 });

export const EMBEDDER: ModelSpec = {
  id: "sentence-transformers/all-MiniLM-L6-v2",
  revision: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
  files: {
    "config.json": file(612, "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"),
    "tokenizer.json": file(466247, "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037"),
    "tokenizer_config.json": file(350, "acb92769e8195aabd29b7b2137a9e6d6e25c476a4f15aa4355c233426c61576b"),
    "model.safetensors": file(90868376, "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"),
  },
  known: [0.51, 0.039],
};

export const RERANKER: ModelSpec = {
  id: "cross-encoder/ms-marco-MiniLM-L6-v2",
  revision: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
  files: {
    "config.json": file(794, "380e02c93f431831be65d99a4e7e5f67c133985bf2e77d9d4eba46847190bacc"),
    "tokenizer.json": file(711396, "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66"),
    "tokenizer_config.json": file(1330, "a5c2e5a7b1a29a0702cd28c08a399b5ecc110c263009d17f7e3b415f25905fd8"),
    "model.safetensors": file(90870598, "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae"),
  },
  known: [6.299, -11.116],
};

const MULTILINGUAL_EMBEDDER: ModelSpec = {
  id: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
  revision: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
  files: {
    "config.json": file(645, "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e"),
    "tokenizer.json": file(9081518, "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8"),
    "tokenizer_config.json": file(526, "5036ea374ffedd706e3bef33e2e0d6953cb868ef8a490e76e32ba0faa37a6b9b"),
    "model.safetensors": file(470641600, "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"),
  },
  known: [0.473, -0.051],
};

const MULTILINGUAL_RERANKER: ModelSpec = {
  id: "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
  revision: "1427fd652930e4ba29e8149678df786c240d8825",
  files: {
    "config.json": file(891, "cc2cfe51aa3fd759d21d21acf5dfd6994aa67a3c9210636d22e143699d336c77"),
    "tokenizer.json": file(17082660, "62c24cdc13d4c9952d63718d6c9fa4c287974249e16b7ade6d5a85e7bbb75626"),
    "tokenizer_config.json": file(435, "e7fbfbfa6347b4e414c1cee50d142e2c2f9a895dad68b068ae83a8b564c3837e"),
    "model.safetensors": file(470592698, "5daeca2481a76b5976a2bdc32f0a78532b6716da4f8cd3ff59460ef8d2f359b4"),
  },
  known: [4.646, -9.569],
};

export const JUDGE: ModelSpec = {
  id: "cross-encoder/nli-MiniLM2-L6-H768",
  revision: "b95119ce93d3e065de6214e38cd4a97b0f2f2c6d",
  files: {
    "config.json": file(875, "8b0e41caff7567c0f53e6983f35591c3dec59507c9173ab125c5823394fb57f3"),
    "tokenizer.json": file(1356048, "82139106e603ee4e1d5bc99d056ccbed5a92bc24848b1b5a7137c26e00d0dbf6"),
    "tokenizer_config.json": file(330, "e06f5c3c435fc0255b08b5574cd574eec685390f60c85b27f83d785eb8ecaaa1"),
    "model.safetensors": file(328499560, "ec9c5b6a08b60d7a01b465c7ed44b496244dfd1bed3274c95875a74cea89ab35"),
  },
  known: [0.964, 0.998],
};

export const EXTRACTOR: ModelSpec = {
  id: "deepset/tinyroberta-squad2",
  revision: "12b287c9df677e28b07f0a023850dba68c997dbf",
  files: {
    "config.json": file(835, "7ce4cd7a367750fda5a31ac623632463a07f853fc65b1079c27ff4e8bb52ad67"),
    "tokenizer.json": file(1355881, "33465117406b9007673e8ba283f7f1383d9b5094df947481af60eec94ed7d7bd"),
    "tokenizer_config.json": file(383, "3b77521115e4231e4f4c7f7786ddc1e14710c90aae66ca2d8c92f5e1b0ca516c"),
    "model.safetensors": file(326133904, "39955cbf5f636762a2ef642b718c8c6e172d153c94a13de40b37efd00822cd80"),
  },
  known: [8.546, -21.681],
};

export const ENCODERS: Record<Languages, { embedder: ModelSpec; reranker: ModelSpec }> = {
  english: { embedder: EMBEDDER, reranker: RERANKER },
  multilingual: { embedder: MULTILINGUAL_EMBEDDER, reranker: MULTILINGUAL_RERANKER },
};

const SMOLLM2_TOKENIZER = {
  "tokenizer.json": file(2104556, "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c"),
  "tokenizer_config.json": file(3764, "4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df"),
};

export const GENERATOR: ModelSpec = {
  id: "HuggingFaceTB/SmolLM2-360M-Instruct",
  revision: "a10cc1512eabd3dde888204e902eca88bddb4951",
  files: {
    ...SMOLLM2_TOKENIZER,
    "config.json": file(846, "224f72354f10d617a359cc82ad15a3c96e866b9b2ffadb81997eeea9e88e22ee"),
    "model.safetensors": file(723674912, "e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e"),
  },
  known: [-4.803, -4.411, -0.592, -3.428, -3.377, -0.566],
};

export const SMALL_GENERATOR: ModelSpec = {
  id: "HuggingFaceTB/SmolLM2-135M-Instruct",
  revision: "12fd25f77366fa6b3b4b768ec3050bf629380bac",
  files: {
    ...SMOLLM2_TOKENIZER,
    "config.json": file(861, "8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a"),
    "model.safetensors": file(269060552, "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c"),
  },
  known: [-4.005, -2.453, -1.33, -3.358, -1.899, -0.732],
};

export const GENERATORS = [GENERATOR, SMALL_GENERATOR];
export const CATALOGUE = [...new Set([...modelsFor(["english", "multilingual"], GENERATOR), ...GENERATORS])];

/** All that collections of these kinds need on a machine with no GPU. */
export function modelsFor(languages: Languages[], generator: ModelSpec): ModelSpec[] {
  const searching = languages.flatMap((kind) => Object.values(ENCODERS[kind]));
  return [...new Set([...searching, RERANKER, EXTRACTOR, JUDGE, generator])];
}

/** A file's place in the hub's layout, which self-hosted copies and our downloads follow. */
export function hubPath({ id, revision }: Pick<ModelSpec, "id" | "revision">, name: string): string {
  return `${id}/resolve/${revision}/${name}`;
}

export function shortName({ id }: Pick<ModelSpec, "id">): string {
  return id.slice(id.lastIndexOf("/") + 1);
}

export function modelBytes(spec: ModelSpec): number {
  return sum(Object.values(spec.files).map(({ size }) => size));
}
