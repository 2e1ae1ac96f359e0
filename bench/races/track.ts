/** What the races share: the work, our engine in the built app, and pages for the peers. */
import { readFile, rm } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import type { SpeedCalls } from "../../src/browser/host-speed.ts";
import type { CorpusRow } from "../../src/browser/timings.ts";
import { titled } from "../../src/core/documents.ts";
import { at, ranked } from "../../src/core/lists.ts";
import { lazy } from "../../src/core/task.ts";
import { GENERATOR, type ModelSpec } from "../../src/models/catalogue.ts";
import { Tokenizer } from "../../src/models/tokenizer.ts";
import sample from "../../src/ui/sample.json" with { type: "json" };
import { WARM_UP } from "../../src/ui/speed/stages.ts";
import { sampleWorkload, type Workload } from "../../src/ui/speed/workload.ts";
import { chooseModels, launch } from "../../test/chromium.ts";
import { staticHost } from "../../test/static-host.ts";
import type { Peers } from "../peer/page.ts";
import { buildPeerPage, checkpointOf, PEER_FOLDERS } from "../peer/set-up.ts";
import { readSet, WORK } from "../sets.ts";

export const CORES = availableParallelism();
/** Each peer runs with the threads that it chooses, and then with all cores. The second row's name gets the suffix. */
export const THREADINGS = [
  { suffix: "", threads: undefined },
  { suffix: "-tuned-threads", threads: CORES },
];
/** A browser keeps files by origin, so the port is always the same. */
const PORT = 42051;
const BATCHES = [1, 4, 16, 32];
const [PASSAGES, QUESTIONS] = [2000, 40];

/** A line of results. In a race, `ratio` is above 1 where we are faster. */
export type Row = { name: string } & Record<string, string | number | undefined>;
export type Race = (track: Track) => AsyncGenerator<Row>;

/** HotpotQA's first dev questions, in a corpus that starts with their passages. */
async function hotpotWorkload(data: string, count: number): Promise<Workload> {
  const questions = (await readSet(data, "hotpotqa", "dev")).slice(0, QUESTIONS);
  const lines = (await readFile(join(data, "hotpotqa/corpus.jsonl"), "utf8")).trim().split("\n");
  const needed = questions.flatMap(({ candidates = [] }) => candidates).reverse();
  const corpus = ranked(
    lines.map((line): CorpusRow => JSON.parse(line)),
    ({ _id }) => needed.lastIndexOf(_id),
  );
  return { questions, passages: [...corpus.slice(-WARM_UP), ...corpus.slice(0, count)] };
}

export async function workloadOf(data: string | undefined, count: number): Promise<Workload> {
  if (data) return hotpotWorkload(data, count);
  const texts = await Promise.all(sample.files.map((name) => readFile(join("public/sample", name), "utf8")));
  return sampleWorkload(texts.join("\n"), WARM_UP + count);
}

/** The methods of the object that the expression `source` gives in a page. */
function remote<Api extends object>(page: Page, source: string): Api {
  const call =
    (method: string) =>
    (...args: unknown[]) =>
      page.evaluate(`(async () => ${source}.${method}(${args.map((arg) => JSON.stringify(arg) ?? "undefined")}))()`);
  return new Proxy({} as Api, { get: (_, method: string) => (method === "then" ? undefined : call(method)) });
}

/** `scale` is the share of the full work that is done, and `flags` are for Chromium. */
export async function openTrack(data: string | undefined, scale: number, flags: string[] = []) {
  const scaled = (count: number) => Math.max(1, Math.round(count * scale));
  const { passages, questions } = await workloadOf(data, Math.max(100, scaled(PASSAGES)));
  const closers: (() => unknown)[] = [];
  const browser = lazy(async () => {
    await buildPeerPage();
    const [host, profile] = [await staticHost(PEER_FOLDERS, PORT), join(WORK, "bench-profile")];
    // Converted models are kept from run to run. Documents and the stored copy of the app are not.
    for (const part of ["IndexedDB", "Service Worker"]) {
      await rm(join(profile, "Default", part), { recursive: true, force: true });
    }
    closers.push(host.close);
    const context = await launch(profile, flags);
    context.setDefaultTimeout(600_000);
    closers.unshift(() => context.close());
    const page = at(context.pages(), 0);
    await page.goto(host.app);
    await chooseModels(page, GENERATOR.id, "off");
    await page.addLocatorHandler(page.getByRole("button", { name: /^Download/ }), (button) => button.click());
    const failure = page.getByRole("alert");
    await page.getByText("Ready offline", { exact: true }).or(failure).waitFor();
    if (await failure.count()) throw new Error(await failure.innerText());
    return { host, context, page };
  });
  return {
    data,
    scaled,
    questions,
    browser,
    passages,
    texts: passages.slice(WARM_UP).map(titled),
    /** Our engine once it holds the passages, and how long it took to index them. */
    ours: lazy(async () => {
      const { host, page } = await browser();
      await page.goto(`${host.app}speed.html`);
      await page.getByRole("button", { name: "Run the test", disabled: false }).waitFor();
      const api = remote<SpeedCalls>(page, "(await speedEngine()).api");
      await api.timeEmbed("warm-up.jsonl", passages.slice(0, WARM_UP));
      return { api, embedMs: await api.timeEmbed("passages.jsonl", passages.slice(WARM_UP)) };
    }),
    /** Runs a job on a peer, in a fresh page that may use threads. */
    async withPeer<Name extends keyof Peers, Result>(
      name: Name,
      job: (peer: Awaited<ReturnType<Peers[Name]>>) => Promise<Result>,
    ): Promise<Result> {
      const { host, context } = await browser();
      const page = await context.newPage();
      await page.goto(`${host.origin}/peer/`);
      if (!(await page.evaluate("crossOriginIsolated"))) throw new Error("The peer's page has no threads");
      return job(remote(page, `(await PEERS.${name}())`)).finally(() => page.close());
    },
    async close() {
      for (const close of closers) await close();
    },
  };
}
export type Track = Awaited<ReturnType<typeof openTrack>>;

export async function milliseconds(job: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await job();
  return performance.now() - started;
}

/** The fastest batch size for a trial, which is run once beforehand to warm up. */
export async function bestBatch(trial: (batch: number) => Promise<unknown>): Promise<number> {
  await trial(1);
  const times = new Map<number, number>();
  for (const batch of BATCHES) times.set(batch, await milliseconds(() => trial(batch)));
  return at(
    ranked(BATCHES, (batch) => -times.get(batch)!),
    0,
  );
}

export function tokenizerOf(model: ModelSpec): Promise<Tokenizer> {
  return Tokenizer.read(async (name) => new Blob([await readFile(join(checkpointOf(model), name), "utf8")]));
}
