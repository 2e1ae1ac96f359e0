import { findPackageJSON } from "node:module";
import { dirname, join } from "node:path";
import envPaths from "env-paths";
import type { ShippedAdapter } from "../core/models.ts";
import { diskFiles } from "../storage/disk-files.ts";

const user = envPaths("gainful", { suffix: "" });

export const DEFAULT_STORE = user.data;
export const MODEL_CACHE = process.env.GAINFUL_CACHE ?? join(user.cache, "models");
export const modelFiles = diskFiles(MODEL_CACHE);

export function packageFolder(name: string): string {
  return dirname(findPackageJSON(name, import.meta.url)!);
}

export function adapterFile(name: ShippedAdapter): string {
  return join(packageFolder("gainful"), `public/selector/${name}.safetensors`);
}
