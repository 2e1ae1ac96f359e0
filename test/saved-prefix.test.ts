import { truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { HUB, SMALL_GENERATOR } from "../src/models/catalogue.ts";
import { openDecoder } from "../src/models/onnx-decoder.ts";
import { nodeSessions } from "../src/models/ort-node.ts";
import { prepare } from "../src/models/prepare.ts";
import { generatorRecipe } from "../src/models/recipes.ts";
import { holdPrefix } from "../src/models/saved-prefix.ts";
import { MODEL_CACHE, modelFiles } from "../src/node/paths.ts";
import { diskFiles } from "../src/storage/disk-files.ts";
import { scratch } from "./fixtures.ts";

test("a saved prefix gives the same logits without being computed, unless it is another's or cut short", async () => {
  const [folder, prepared] = [scratch(), await prepare(modelFiles, HUB, generatorRecipe(SMALL_GENERATOR))];
  const opened = [];
  async function start(prefix, files = diskFiles(folder)) {
    let computed = 0;
    const decoder = await openDecoder(modelFiles, prepared, async (...call) => {
      opened[0] ??= await nodeSessions(MODEL_CACHE, 1)(...call);
      return (feeds) => {
        computed += feeds.ids.data.length;
        return opened[0](feeds);
      };
    });
    await holdPrefix(files, prepared, decoder, prefix);
    const [logits] = await decoder.logits([...prefix, 900], 1);
    return { computed, logits: logits.slice(0, 500) };
  }
  const prefix = Array.from({ length: 40 }, (_, i) => 1000 + 7 * i);
  const first = await start(prefix);
  expect(first.computed).toBe(41);
  expect(await start(prefix)).toEqual({ ...first, computed: 1 });
  truncateSync(join(folder, prepared.folder, "prefix"), 100_001);
  expect(await start(prefix)).toEqual(first);
  expect((await start(prefix.with(20, 5))).computed).toBe(41);
  expect(await start(prefix, { ...diskFiles(folder), writer: () => Promise.reject(new Error("full")) })).toEqual(first);
});
