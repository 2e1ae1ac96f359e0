import { serve } from "../src/browser/bridge.ts";
import type { TrainerService } from "../src/browser/network-services.ts";
import type { Student } from "../src/core/models.ts";
import { RERANKER } from "../src/models/catalogue.ts";
import { WASM_RUNTIME } from "../src/models/ort-wasm.ts";
import { webGraphs } from "../src/models/ort-web.ts";
import { obtainModel } from "../src/models/prepare.ts";
import { browserFiles } from "../src/storage/browser-files.ts";
import { openStudent } from "../src/train/student.ts";

let student: Student;

serve<TrainerService>({
  async open(source, threads) {
    student = await openStudent(
      await obtainModel(browserFiles, source, RERANKER, {}),
      webGraphs(WASM_RUNTIME, threads),
    );
  },
  start: (...call) => student.start(...call),
  learn: (...call) => student.learn(...call),
});
