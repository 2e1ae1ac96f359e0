import { cpSync, openAsBlob } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { importCollection, open } from "../src/index.ts";
import { scratch } from "./fixtures.ts";

async function storeOf(format) {
  const store = scratch();
  cpSync(`test/stores/format-${format}`, join(store, "default"), { recursive: true });
  return open({ store });
}

const OPENERS = {
  "store of format 3": () => storeOf(3),
  "store of format 4": () => storeOf(4),
  async "archive of format 4"() {
    const engine = await open({ store: scratch() });
    await importCollection(engine.collection, await openAsBlob("test/stores/format-4.gainful"));
    return engine;
  },
};

test.each(Object.keys(OPENERS))("the %s opens whole, and its document can be removed", async (kind) => {
  const engine = await OPENERS[kind]();
  const { collection } = engine;
  const conversed = async (turn) =>
    kind.endsWith("3") || expect((await collection.conversations.get("Gate")).turns).toMatchObject([turn]);
  const text = "The code for the garden gate is 4471. The café’s key is under the pot.";
  expect(engine.list()).toEqual([{ name: "house.md", passages: 1, embedded: 1 }]);
  expect(engine.searchKeywords("cafe keys").map(({ passage }) => passage.text)).toEqual([text]);
  expect(engine.view("house.md").blocks).toMatchObject([{ kind: "heading", level: 1, text: "House" }, { text }]);
  expect(await (await collection.original("house.md")).text()).toBe(`# House\n\n${text}\n`);
  expect(await collection.learned.answers()).toMatchObject([{ answers: ["4471"] }]);
  await conversed({ answer: { answer: "4471" } });
  expect(await collection.store.keys("cache")).not.toEqual([]);

  await engine.remove("house.md");
  await conversed({ erased: true });
  expect(await collection.store.keys("cache")).toEqual([]);
});
