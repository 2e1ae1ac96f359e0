import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { SMALL_GENERATOR } from "../src/models/catalogue.ts";

/** The built command under `fault-hook.mjs`. It gives how the command ended, its count of writes and its peak memory. */
export async function gainful(store, args, env = {}) {
  const started = performance.now();
  const line = ["--import", "./test/fault-hook.mjs", "dist/node/gainful.js", ...args];
  const child = spawn("node", [...line, "--store", store, "--generator", SMALL_GENERATOR.id, "--threads", "1"], {
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "pipe", "pipe"],
  });
  const [[status, signal], stdout, stderr, usage] = await Promise.all([
    once(child, "exit"),
    ...child.stdio.slice(1).map(text),
  ]);
  return {
    status,
    signal,
    stdout,
    stderr,
    ...JSON.parse(usage || "{}"),
    seconds: (performance.now() - started) / 1000,
  };
}
