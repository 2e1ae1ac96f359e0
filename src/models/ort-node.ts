import { InferenceSession, Tensor } from "onnxruntime-node";
import { GRAPH_FILE } from "./prepare.ts";
import { type OpenSession, wrapSession } from "./session.ts";

/** Opens graphs under `root` on the CPU, with their weights mapped from disk. */
export function nodeSessions(root: string, threads: number): OpenSession {
  return async ({ folder }, graph) => {
    const session = await InferenceSession.create(`${root}/${folder}/${graph}/${GRAPH_FILE}`, {
      intraOpNumThreads: threads,
      logSeverityLevel: 3,
      extra: {
        session: {
          // Each session has its own threads. Idle ones must not spin while another session runs.
          force_spinning_stop: "1",
          // On x64 without VNNI, products of int8 weights can saturate. This has them stored unsigned there.
          x64quantprecision: "1",
        },
      },
    });
    return wrapSession(Tensor, session);
  };
}
