import { serve } from "../src/browser/bridge.ts";
import type { TrainerService } from "../src/browser/network-services.ts";
import type { Student } from "../src/core/models.ts";
import type { Policy } from "../src/core/policy.ts";
import { GENERATORS, RERANKER } from "../src/models/catalogue.ts";
import { WASM_RUNTIME } from "../src/models/ort-wasm.ts";
import { webGraphs } from "../src/models/ort-web.ts";
import { locate, obtainModel } from "../src/models/prepare.ts";
import { generatorRecipe } from "../src/models/recipes.ts";
import { browserFiles } from "../src/storage/browser-files.ts";
import { openPolicy } from "../src/train/policy.ts";
import { openStudent } from "../src/train/student.ts";

let student: Student;
let policy: Policy;

serve<TrainerService>({
  async open(source, threads) {
    student = await openStudent(
      await obtainModel(browserFiles, source, RERANKER, {}),
      webGraphs(WASM_RUNTIME, threads),
    );
  },
  start: (...call) => student.start(...call),
  learn: (...call) => student.learn(...call),
  async openPolicy(generator, threads) {
    const prepared = await locate(generatorRecipe(GENERATORS.find(({ id }) => id === generator)!));
    policy = await openPolicy(browserFiles, prepared, webGraphs(WASM_RUNTIME, threads));
  },
  startPolicy: () => policy.start(),
  learnPolicy: (...call) => policy.learn(...call),
});
