import { expect, test, vi } from "vitest";
import { Ladder, surviving } from "../src/browser/ladder.ts";
import { pooled } from "../src/browser/pool.ts";
import { GainfulError } from "../src/core/errors.ts";

const rung = (name, load, bytes = 0) => ({ name, device: "GPU", missingBytes: async () => bytes, load });
const failing = (code) => () => Promise.reject(new GainfulError(code, `${code} trouble`));

function climb(...rungs) {
  const states = [];
  const ladder = new Ladder(rungs, (state) => states.push(state));
  return { ladder, reaches: (state) => vi.waitFor(() => expect(states.at(-1)).toMatchObject(state)) };
}

test("a failed self-test steps down, says so, and asks before the next download", async () => {
  const load = vi.fn(async () => "small");
  const { ladder, reaches } = climb(rung("Big", failing("back-end")), rung("Small", load, 700));
  const loaded = ladder.get();
  await reaches({
    phase: "consent",
    bytes: 700,
    notices: [expect.stringMatching(/Big failed.*back-end trouble.*Small/)],
  });
  expect(load).not.toHaveBeenCalled();
  ladder.proceed();
  expect(await loaded).toBe("small");
});

test("jobs outlive a lost device, which costs one step however many were running", async () => {
  const stop = vi.fn();
  const lost = rung("Big", async ({ own, guard }) => own({ stop, run: () => guard(failing("back-end")()) }));
  const sound = (name) => rung(name, async () => ({ run: async () => name }));
  const { ladder } = climb(lost, sound("Middle"), sound("Small"));
  const job = () => surviving(async () => (await ladder.get()).run());
  expect(await Promise.all([job(), job()])).toEqual(["Middle", "Middle"]);
  expect(stop).toHaveBeenCalledOnce();
});

test("a failed download waits to be tried again on the same rung", async () => {
  const load = vi.fn().mockImplementationOnce(failing("download")).mockResolvedValue("big");
  const { ladder, reaches } = climb(
    rung("Big", load),
    rung("Small", async () => "small"),
  );
  const loaded = ladder.get();
  await reaches({ phase: "failed", error: "download trouble." });
  ladder.proceed();
  expect(await loaded).toBe("big");
});

test("a download that fails twice steps down", async () => {
  const { ladder, reaches } = climb(
    rung("Big", failing("download")),
    rung("Small", async () => "small"),
  );
  const loaded = ladder.get();
  await reaches({ phase: "failed" });
  ladder.proceed();
  expect(await loaded).toBe("small");
});

test("a pool keeps the order of its texts", async () => {
  const worker =
    (delay) =>
    (_, [{ ids }]) =>
      new Promise((resolve) => setTimeout(resolve, delay, [ids.length]));
  const lengths = [3, 9, 1, 7, 7, 2, 8];
  expect(
    await pooled([worker(1), worker(8)])(
      [],
      lengths.map((n) => ({ ids: Array(n) })),
    ),
  ).toEqual(lengths);
});
