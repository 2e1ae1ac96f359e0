import { SMALL_GENERATOR } from "../../../src/models/catalogue.ts";
import { loadGenerator } from "../../../src/models/load.ts";
import { openDecoder } from "../../../src/models/onnx-decoder.ts";
import { WASM_RUNTIME } from "../../../src/models/ort-wasm.ts";
import { webSessions } from "../../../src/models/ort-web.ts";
import { prepare } from "../../../src/models/prepare.ts";
import { generatorRecipe } from "../../../src/models/recipes.ts";
import { browserFiles as files } from "../../../src/storage/browser-files.ts";
import { distil } from "../../../src/train/distil.ts";
import { openTrainer } from "../../../src/train/trainer.ts";
import { labelledLesson } from "../../lessons.ts";

async function train() {
  const [source, open] = [`${location.origin}/models`, webSessions(WASM_RUNTIME, files, 1)];
  const prepared = await prepare(files, source, generatorRecipe(SMALL_GENERATOR));
  const lesson = await labelledLesson(await loadGenerator(files, prepared, await openDecoder(files, prepared, open)));
  const { student, trunk } = await openTrainer(files, source, open);
  const losses = [];
  await distil(student, trunk, [lesson], { epochs: 16 }, { report: ({ loss }) => losses.push(loss) });
  return { answered: lesson.labels.answered, losses };
}

train().then(postMessage, (error) => postMessage({ error: String(error) }));
