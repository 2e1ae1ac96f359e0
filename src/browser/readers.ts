import type { Reader } from "../../workers/reader.ts";
import { hasCode } from "../core/errors.ts";
import type { Readers } from "../core/reading.ts";
import { readersFingerprint } from "../documents/ocr/languages.ts";
import { unpack } from "../documents/unpack.ts";
import { browserFiles } from "../storage/browser-files.ts";
import { type Connection, connect } from "./bridge.ts";

/** A worker that starts on first use. One that has crashed or been stopped is replaced, so the next file is still read. */
function readerWorker() {
  let connection: Connection<Reader> | undefined;
  return async <Result>(job: (api: Reader) => Promise<Result>, signal?: AbortSignal): Promise<Result> => {
    const replace = () => (connection = undefined);
    connection ??= connect(
      new Worker(new URL("../../workers/reader.ts", import.meta.url), { type: "module" }),
      replace,
    );
    const { api, stop } = connection;
    const end = () => {
      replace();
      stop();
    };
    signal?.addEventListener("abort", end);
    try {
      return await job(api);
    } catch (error) {
      if (hasCode(error, "back-end")) end();
      throw error;
    } finally {
      signal?.removeEventListener("abort", end);
    }
  };
}

/** The viewer has a worker of its own, so that it never waits for an import. */
export function browserReaders(): Readers {
  const [reading, drawing] = [readerWorker(), readerWorker()];
  return {
    fingerprint: (name) => readersFingerprint(browserFiles, name),
    read: (name, content, options = {}, { signal, report } = {}) =>
      reading((api) => api.read(name, content, options, { report }), signal),
    draw: (...call) => drawing((api) => api.draw(...call)),
    unpack,
  };
}
