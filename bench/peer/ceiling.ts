import { connect } from "../../src/browser/bridge.ts";
import type { Rates } from "./ceiling-worker.ts";

const { api } = connect<Rates>(new Worker(new URL("./ceiling-worker.ts", import.meta.url), { type: "module" }));
export const { ours, onnxRuntime } = api;
