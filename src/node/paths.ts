import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import envPaths from "env-paths";

const { resolve } = createRequire(import.meta.url);
const user = envPaths("gainful", { suffix: "" });

export const DEFAULT_STORE = user.data;
export const MODEL_CACHE = process.env.GAINFUL_CACHE ?? join(user.cache, "models");
export const GAIN_ADAPTER = join(dirname(resolve("gainful/package.json")), "public/selector/gain.safetensors");
export const CHARACTER_MAPS = join(dirname(resolve("pdfjs-dist/package.json")), "cmaps");
