import plain from "virtual:kernels/plain";
import relaxed from "virtual:kernels/relaxed";
import { chooseBuild, createMemory } from "../kernels/builds.ts";
import { Heap } from "../kernels/heap.ts";
import { Team } from "../kernels/team.ts";

/** The kernels on this thread and on helpers, which end with it. A helper that cannot start is not waited for. */
export async function startTeam(threads: number): Promise<Team> {
  const memory = createMemory();
  const team = new Team(await chooseBuild({ relaxed, plain }, memory), new Heap(memory));
  for (let i = 1; i < threads; i++) {
    const helper = new Worker(new URL("../../workers/kernel-helper.ts", import.meta.url), { type: "module" });
    helper.onerror = (event) => event.preventDefault();
    helper.postMessage(team.recruit());
  }
  return team;
}
