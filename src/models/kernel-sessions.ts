import { blobReader, type Files } from "../core/storage.ts";
import { WEIGHTS_FILE } from "../graphs/builder.ts";
import { openProgram } from "../kernels/program.ts";
import type { Team } from "../kernels/team.ts";
import { readGraph, readPrepared } from "./prepare.ts";
import type { OpenSession, Session, Space } from "./session.ts";

/** Opens int8 graphs on our own WASM kernels. */
export function kernelSessions(team: Team, files: Files): OpenSession {
  const { heap } = team;
  const space: Space = {
    take: (length) => heap.floats(heap.allocate(4 * length), length),
    giveBack: (values) => heap.free(values.byteOffset),
  };
  return async (prepared, graph, edited) => {
    const name = `${graph}/${WEIGHTS_FILE}`;
    const model = edited ?? (await readGraph(files, prepared, graph));
    const weights =
      (await files.reader?.(`${prepared.folder}/${name}`)) ?? blobReader(await readPrepared(files, prepared, name));
    const run = await openProgram(team, model, weights).finally(weights.close);
    return Object.assign<Session, object>(async (feeds) => run(feeds), { space });
  };
}
