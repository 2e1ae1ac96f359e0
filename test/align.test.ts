import * as fc from "fast-check";
import { expect, test } from "vitest";
import { align } from "../src/align/align.ts";
import { exportAdapter, importAdapter, switchAdapter } from "../src/align/exchange.ts";
import { gauges } from "../src/align/gauges.ts";
import { packAdapter, unpackAdapter } from "../src/align/pack.ts";
import { advantagesOf } from "../src/align/step.ts";
import { exportCollection, importCollection } from "../src/archive/collection-archive.ts";
import { sum } from "../src/core/numbers.ts";
import { seeded } from "../src/core/random.ts";
import { lazy } from "../src/core/task.ts";
import { Engine } from "../src/engine/engine.ts";
import { writeSafetensors } from "../src/graphs/safetensors.ts";
import { SMALL_GENERATOR } from "../src/models/catalogue.ts";
import { open } from "../src/node/open.ts";
import { nodeReaders } from "../src/node/readers.ts";
import { scratch } from "./fixtures.ts";

const NOTES = "The gate is locked at dusk because sheep stray onto the road. The warden opens it again at seven.";
const WHY = "Why is the gate locked at dusk?";
const LONG = { length: "long", decline: false };

const shared = lazy(async () => (await open({ store: scratch(), generator: SMALL_GENERATOR.id, threads: 1 })).models);

/** A store opened afresh, as another process would, over models that are loaded once. */
async function engineAt(store = scratch()) {
  const engine = new Engine((await open({ store })).collection, await shared(), nodeReaders);
  await engine.add([{ name: "notes.md", content: new Blob([NOTES]) }]);
  await engine.embed();
  return engine;
}

/** One matrix's factors, large enough to ruin what the model writes. */
function ruinous() {
  const random = seeded(1);
  const drawn = (...shape) => ({ shape, data: new Float32Array(shape[0] * shape[1]).map(() => 30 * (random() - 0.5)) });
  const name = "base_model.model.model.layers.29.self_attn.o_proj";
  return { [`${name}.lora_A.weight`]: drawn(4, 576), [`${name}.lora_B.weight`]: drawn(576, 4) };
}

test("advantages keep the rewards' order, add up to nothing, and do not depend on the level", async () => {
  const rewards = fc.array(fc.double({ min: 0, max: 1, noNaN: true }), { minLength: 4, maxLength: 4 });
  await fc.assert(
    fc.property(rewards, (group) => {
      const advantages = advantagesOf(group);
      expect(sum(advantages)).toBeCloseTo(0);
      expect((advantages[0] - advantages[1]) * (group[0] - group[1])).toBeGreaterThanOrEqual(-0);
      expect(advantagesOf(group.map((reward) => reward + 3))).toEqual(advantages.map((one) => expect.closeTo(one)));
    }),
  );
});

test("the gauges tell copying and repeating from new words", () => {
  expect(gauges("The warden opens it again at seven.", NOTES)).toEqual({ words: 7, copied: 1, repeated: 0 });
  expect(gauges("Come back after seven, come back after seven.", NOTES)).toEqual({
    words: 8,
    copied: 0,
    repeated: 0.2,
  });
});

test("a run that is stopped within a step goes on in another process, to the same adapter", async () => {
  const options = { steps: 2, warmSteps: 1, questions: [{ question: WHY, answers: ["Sheep stray onto the road."] }] };
  const whole = await engineAt();
  const result = await align(whole, options);
  expect(result).toMatchObject({ questions: 1, warmed: 1, checked: 0, adopted: false });
  expect(result.history.map(({ step, kl }) => [step, kl > 0])).toEqual([1, 2].map((step) => [step, true]));
  expect(Object.keys(result.history[0].buckets)).toEqual(["accuracy", "composition", "safety", "general"]);
  const { adapter, on } = await whole.collection.learned.aligned();
  expect(on).toBe(false);

  const [store, pausing] = [scratch(), new AbortController()];
  let reports = 0;
  const report = ({ history }) => history.length && ++reports > 3 && pausing.abort();
  const stopped = align(await engineAt(store), options, { signal: pausing.signal, report });
  await expect(stopped).rejects.toMatchObject({ code: "aborted" });
  const second = await engineAt(store);
  await second.collection.learned.reset();
  expect((await second.collection.learned.run("aligning")).history).toHaveLength(1);
  expect((await align(second)).history).toEqual(result.history);
  expect((await second.collection.learned.aligned()).adapter.fingerprint).toBe(adapter.fingerprint);
  expect(await second.collection.learned.run("aligning")).toBeUndefined();
});

test("an adapter changes long answers alone, is never served stored ones, and can be switched off", async () => {
  const engine = await engineAt();
  const ask = async (options) => ({ ...(await engine.ask(WHY, options)), ms: 0 });
  const draft = async () => {
    let text: string | undefined;
    const answer = await engine.ask(WHY, LONG, { report: (written) => (text = written) });
    return { text, aligned: answer.aligned };
  };
  const [plain, long, short] = [await draft(), await ask(LONG), await ask({})];
  await importAdapter(engine, { weights: writeSafetensors(ruinous()) });
  const adapted = await draft();
  expect(adapted).toEqual({ text: expect.any(String), aligned: true });
  expect(adapted.text).not.toBe(plain.text);
  await engine.collection.memo.forget("notes.md");
  expect(await ask({})).toEqual(short);
  await switchAdapter(engine, false);
  expect(await ask(LONG)).toEqual(long);

  const held = await engine.collection.learned.aligned();
  await engine.collection.learned.setAligned({ ...held, on: true, base: { id: "another", weights: "0" } });
  expect(await ask(LONG)).toEqual(long);
});

test("it travels as PEFT's files, with their scale, and in an archive", async () => {
  const [from, to, tensors] = [await engineAt(), await engineAt(), ruinous()];
  const held = ({ collection }) => collection.learned.aligned();
  const config = new Blob([JSON.stringify({ peft_type: "LORA", r: 4, lora_alpha: 8 })]);
  await importAdapter(from, { weights: writeSafetensors(tensors), config });
  const [a] = Object.keys(tensors);
  expect((await held(from)).adapter.tensors[a].data).toEqual(tensors[a].data.map((value) => 2 * value));

  const files = await exportAdapter(from);
  expect(JSON.parse(await files.config.text())).toMatchObject({
    base_model_name_or_path: SMALL_GENERATOR.id,
    target_modules: ["model.layers.29.self_attn.o_proj"],
  });
  await importAdapter(to, await unpackAdapter(await packAdapter(files)));
  expect(await held(to)).toEqual(await held(from));

  const archive = await new Response(exportCollection(from.collection)).blob();
  expect(await importCollection(to.collection, archive)).toMatchObject({ keptAdapter: true });
  await to.collection.learned.resetAligned();
  await importCollection(to.collection, archive);
  expect(await held(to)).toEqual(await held(from));
});

test("what does not fit is refused with its cause, and the adapter in use stays", async () => {
  const engine = await engineAt();
  await expect(switchAdapter(engine, true)).rejects.toThrow("has no adapter");
  const weights = writeSafetensors(ruinous());
  await importAdapter(engine, { weights });
  const before = await engine.collection.learned.aligned();
  const [[a, first], [b, second]] = Object.entries(ruinous());
  for (const [files, cause] of [
    [{ weights: new Blob(["hello"]) }, "not a safetensors file"],
    [{ weights: writeSafetensors({ [a]: first }) }, "lacks its other factor"],
    [{ weights: writeSafetensors({ [a.replace("29", "3")]: first }) }, "layers 22 to 29"],
    [{ weights: writeSafetensors({ [a]: first, [b]: { ...second, data: second.data.with(0, NaN) } }) }, "not a number"],
    [{ weights, config: new Blob(['{"peft_type": "LORA", "lora_alpha": 4, "use_dora": true}']) }, "use_dora"],
  ])
    await expect(importAdapter(engine, files)).rejects.toThrow(cause);
  expect(await engine.collection.learned.aligned()).toEqual(before);

  await expect(align(engine, { questions: [{ question: WHY, within: ["absent"] }] })).rejects.toThrow(
    "None of the given",
  );
  expect(await engine.collection.learned.run("aligning")).toBeUndefined();
  const generator = async () => ({ ...(await engine.models.generator()), adaptable: undefined });
  const compiled = new Engine(engine.collection, { ...engine.models, generator }, nodeReaders);
  await expect(align(compiled)).rejects.toThrow("not to WebLLM's compiled models");
});
