/** The real command, killed, short of room, beside another, and failed by its model source. */
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { STORE_FORMAT, TABLES } from "../src/core/storage.ts";
import { open } from "../src/index.ts";
import { openFolderStore } from "../src/storage/folder-store.ts";
import { gainful } from "./faulty-command.ts";
import { scratch } from "./fixtures.ts";
import { LONG } from "./long.ts";
import { column, drawPdf } from "./pdf-maker.ts";
import { DOWNLOAD_FAULTS, staticHost } from "./static-host.ts";
import { expectWhole, kills, lease } from "./wholeness.ts";

const TENANTS = ["Ann", "Bob", "Cyd", "Dee", "Eve", "Fay"];
const TEXTS = TENANTS.flatMap((tenant) => [900, 950, 1000].map((rent) => lease(tenant, rent)));
const root = scratch();
const [base, leases, archive] = ["base", "leases", "other.gainful"].map((name) => join(root, name));

function writeLeases(folder, tenants, rent) {
  mkdirSync(folder, { recursive: true });
  for (const tenant of tenants) writeFileSync(join(folder, `${tenant}.md`), lease(tenant, rent));
  return folder;
}

function copyOfBase() {
  const store = scratch();
  cpSync(base, store, { recursive: true });
  return store;
}

async function whole(store) {
  const records = await openFolderStore(join(store, "default"));
  const tables = TABLES.map(async (table) => [table, Object.fromEntries(await records.all(table))]);
  expect(readdirSync(join(store, "default")).filter((name) => ![...TABLES, "format", "locks"].includes(name))).toEqual(
    [],
  );
  return expectWhole(Object.fromEntries(await Promise.all(tables)), TEXTS);
}

const everyByte = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => [entry.name, readFileSync(join(entry.parentPath, entry.name), "latin1")]);

/** Four leases that have been asked about. Their files then change, and two more come. */
beforeAll(async () => {
  await gainful(base, ["add", writeLeases(leases, TENANTS.slice(0, 4), 900)]);
  await gainful(base, ["ask", "When does Ann sweep the chimney?", "--conversation", "Rents"]);
  writeLeases(leases, TENANTS, 950);
  const other = scratch();
  await gainful(other, ["add", writeLeases(join(root, "more"), TENANTS, 1000)]);
  await gainful(other, ["export", archive]);
});

const COMMANDS = {
  import: ["add", leases],
  removal: ["remove", "leases/Ann.md", "leases/Bob.md"],
  tuning: ["tune", "--minutes", "0.2"],
  archive: ["import", archive],
};
const uncut = {};

test.each(kills(4).filter(([job]) => LONG || job !== "tuning"))(
  "%s, killed %f of the way through, leaves the store whole and can be finished",
  async (job, share) => {
    if (!uncut[job]) {
      const store = copyOfBase();
      uncut[job] = { ...(await gainful(store, COMMANDS[job])), documents: await whole(store) };
    }
    const [store, before] = [copyOfBase(), await whole(base)];
    // Tuning goes by the clock, so a slower run needs longer for as many writes.
    const command = job === "tuning" ? ["tune", "--minutes", "2"] : COMMANDS[job];
    const killed = await gainful(store, command, { KILL_AT: Math.ceil(share * uncut[job].writes) });
    expect(killed.signal).toBe("SIGKILL");
    const next = await gainful(store, ["list"]);
    const after = await whole(store);
    expect(next.status).toBe(0);
    for (const name of Object.keys({ ...before, ...after }))
      expect([before[name], uncut[job].documents[name]]).toContain(after[name]);
    const isPartial = [before, uncut[job].documents].every((state) => !isDeepStrictEqual(state, after));
    if (isPartial && job !== "removal") expect(next.stderr).toMatch(/cut short.* again for the rest/);

    const again = await gainful(store, job === "tuning" ? ["tune", "--minutes", "0.01"] : COMMANDS[job]);
    if (job !== "removal") expect(again.status).toBe(0);
    expect(await whole(store)).toEqual(uncut[job].documents);
  },
);

test.each(["import", "archive"])(
  "%s with the disk full says so and loses nothing, and removal makes room",
  async (job) => {
    const [store, before] = [copyOfBase(), await whole(base)];
    const full = await gainful(store, COMMANDS[job], { ROOM: 4000 });
    expect(full).toMatchObject({ status: 1, stderr: expect.stringContaining("Storage is full") });
    await gainful(store, ["list"]);
    expect(Object.keys(await whole(store))).toEqual(expect.arrayContaining(Object.keys(before)));
    expect(await gainful(store, ["remove", "leases/Dee.md"], { ROOM: 0 })).toMatchObject({ status: 0 });
    expect(await whole(store)).not.toHaveProperty(["leases/Dee.md"]);
  },
);

test("with the disk full, questions are still answered", async () => {
  const asked = await gainful(copyOfBase(), ["ask", "When does Bob light the lamp?"], { ROOM: 0 });
  expect(asked).toMatchObject({ status: 0, stdout: expect.stringContaining("dusk") });
});

test("a store that cannot be used is named, and one of a newer format is left untouched", async () => {
  const refused = await gainful(archive, COMMANDS.import);
  expect(refused).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^Storage could not be used.*other.gainful/),
  });
  const store = copyOfBase();
  const { collection } = await open({ store });
  writeFileSync(join(store, "default/format"), `${STORE_FORMAT + 1}\n`);
  const before = everyByte(store);
  await expect(collection.remove("leases/Ann.md")).rejects.toThrow("newer Gainful");
  for (const command of [...Object.values(COMMANDS), ["collections", "--delete", "default"]])
    expect(await gainful(store, command)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("Update Gainful"),
    });
  expect(everyByte(store)).toEqual(before);
});

test("a PDF whose page tree is damaged does not end the command", async () => {
  const pdf = await drawPdf([column(["One."]), column(["Two."]), column(["Three."])]);
  const text = Buffer.from(await pdf.save({ useObjectStreams: false })).toString("latin1");
  const pages = pdf.getPages().map(({ ref }) => `\n${ref.objectNumber} 0 obj`);
  const path = join(scratch(), "torn.pdf");
  writeFileSync(
    path,
    pages.reduce((torn, start) => torn.replace(start, start.replace("obj", "job")), text),
    "latin1",
  );
  const store = scratch();
  expect(await gainful(store, ["add", path, leases])).toMatchObject({ stderr: expect.stringMatching(/^torn.pdf: /) });
  expect(Object.keys(await whole(store))).toHaveLength(TENANTS.length);
});

test("commands that write at once keep every document, each under its own name", async () => {
  const store = scratch();
  const folders = [900, 950, 1000].map((rent) => writeLeases(join(scratch(), "leases"), TENANTS, rent));
  const runs = await Promise.all(folders.map((folder) => gainful(store, ["add", folder])));
  expect(runs.map(({ status }) => status)).toEqual([0, 0, 0]);
  expect(Object.values(await whole(store)).sort()).toEqual(TEXTS.toSorted());
});

test("an engine that is out of date loses none of another's turns, and keeps nothing of what that removed", async () => {
  const store = copyOfBase();
  const [one, other] = [await open({ store }), await open({ store })];
  const turn = async (engine, asked) =>
    engine.collection.conversations.record("Both", { asked, answer: await engine.survey(asked) });
  await other.add([{ name: "Eve.md", content: new Blob([lease("Eve", 900)]) }]);
  await Promise.all([turn(other, "Summarise Eve.md"), turn(one, "Summarise leases/Bob.md")]);
  await other.remove("leases/Ann.md");
  await one.rank("What does Ann pay?");
  const { turns } = await turn(one, "Summarise leases/Ann.md");
  expect(turns.map(({ erased }) => !!erased)).toEqual([false, false, true]);
  await whole(store);
});

test("a second training run is refused while the first goes on", async () => {
  const store = copyOfBase();
  const records = await openFolderStore(join(store, "default"));
  const second = await records.exclusively("training", () => gainful(store, ["align"]));
  expect(second).toMatchObject({ status: 1, stderr: expect.stringContaining("Pause that first") });
});

test("a source that fails in each way is named with the remedy, and the documents and the download go on", async () => {
  const [host, store, env] = [await staticHost(), scratch(), { GAINFUL_CACHE: scratch() }];
  onTestFinished(host.close);
  const add = () => gainful(store, ["add", leases, "--models", `${host.origin}/models`], env);
  for (const [message, fault] of DOWNLOAD_FAULTS) {
    host.intercept = fault;
    expect(await add()).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
    expect(Object.keys(await whole(store))).toHaveLength(TENANTS.length);
  }
  host.intercept = undefined;
  expect(await add()).toMatchObject({ status: 0 });
  expect(host.headers.at(-1).range).toBe("bytes=50000-");
});
