import type { Files } from "../core/storage.ts";
import { BertConfig } from "../graphs/bert.ts";
import { readSafetensors, writeSafetensors } from "../graphs/safetensors.ts";
import { RERANKER } from "../models/catalogue.ts";
import type { ModelSource } from "../models/download.ts";
import { loadTrunk } from "../models/load.ts";
import { openEncoder } from "../models/onnx-encoder.ts";
import { obtainModel, parseConfig, prepare } from "../models/prepare.ts";
import { selectorRecipe } from "../models/recipes.ts";
import type { OpenSession } from "../models/session.ts";
import { createStudent } from "./student.ts";

/** The reranker split for training: frozen layers in ONNX, and the layers above them in the autodiff library. */
export async function openTrainer(files: Files, source: ModelSource, open: OpenSession) {
  const reranker = await obtainModel(files, source, RERANKER, {});
  const config = await parseConfig(BertConfig, reranker["config.json"]);
  const untrained = await prepare(files, source, selectorRecipe("cpu", writeSafetensors({})));
  return {
    student: await createStudent(await readSafetensors(reranker["model.safetensors"]), config),
    trunk: await loadTrunk(files, untrained, await openEncoder(untrained, open)),
  };
}
