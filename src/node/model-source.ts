import { openAsBlob } from "node:fs";
import { basename } from "node:path";
import { GainfulError, messageOf } from "../core/errors.ts";
import { HUB, MODEL_FILES } from "../models/catalogue.ts";
import type { ModelSource } from "../models/download.ts";
import { filesUnder } from "./walk.ts";

export async function findSource(location = HUB): Promise<ModelSource> {
  if (/^https?:\/\//.test(location)) return location.replace(/\/+$/, "");
  const paths = await filesUnder(location).catch((cause: unknown) => {
    throw new GainfulError("not-found", `Could not read the model folder (${messageOf(cause)}).`, cause);
  });
  const wanted = paths.filter((path) => MODEL_FILES.some((name) => name === basename(path)));
  return Promise.all(wanted.map((path) => openAsBlob(path)));
}
