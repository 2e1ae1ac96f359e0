import { createWorker, OEM, PSM, type Worker } from "tesseract.js";
import { GainfulError, messageOf } from "../../core/errors.ts";
import type { Platform } from "../reader.ts";

type Setting = Awaited<ReturnType<Platform["ocr"]>>;

/** Starts Tesseract with English and the added languages. It reads and keeps nothing but what it is given. */
export async function startTesseract({ paths, languages }: Setting): Promise<Worker> {
  let worker: Worker | undefined;
  // tesseract.js keeps this very array as its list of the languages that it need not fetch.
  const loaded = ["eng"];
  try {
    // A failure to start reaches only the error handler.
    worker = await new Promise<Worker>((resolve, errorHandler) => {
      createWorker(loaded, OEM.LSTM_ONLY, { ...paths, cacheMethod: "none", errorHandler }).then(resolve, errorHandler);
    });
    if (languages.size) {
      // tesseract.js can only fetch languages by name, so these are put where Tesseract itself looks for further ones.
      for (const [code, data] of languages) {
        await worker.FS("writeFile", [`${code}.traineddata`, new Uint8Array(await data.arrayBuffer())]);
        if (!loaded.includes(code)) loaded.push(code);
      }
      await worker.reinitialize(loaded.join("+"));
    }
    await worker.setParameters({ tessedit_pageseg_mode: PSM.AUTO, user_defined_dpi: "300", debug_file: "/dev/null" });
    return worker;
  } catch (cause) {
    await worker?.terminate();
    throw new GainfulError("download", `It needs OCR, which could not start (${messageOf(cause)}). Try again.`, cause);
  }
}
