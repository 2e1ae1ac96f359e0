import { createHash } from "node:crypto";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { obtainFile } from "../src/models/download.ts";
import { diskFiles } from "../src/storage/disk-files.ts";
import { scratch } from "./fixtures.ts";

const content = Buffer.from(Array.from({ length: 200_000 }, (_, i) => i % 251));
const sha256 = createHash("sha256").update(content).digest("hex");
const model = { id: "org/model", revision: "abc", files: { "model.safetensors": { size: content.length, sha256 } } };
const obtain = async (files, source) =>
  Buffer.from(await (await obtainFile(files, source, model, "model.safetensors", {})).arrayBuffer());

/** Answers each request with the next handler. */
async function hub(...handlers) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push([request.url, request.headers.range]);
    handlers.shift()(response, Number(/\d+/.exec(request.headers.range ?? "0")[0]));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close());
  return { address: `http://127.0.0.1:${server.address().port}`, requests };
}

const whole = (response) => response.end(content);
const rest = (response, from) => response.writeHead(206).end(content.subarray(from));
const cut = (response) => {
  response.writeHead(200, { "Content-Length": content.length }).write(content.subarray(0, 50_000));
  setTimeout(() => response.destroy(), 200);
};

test.each([
  ["with", rest],
  ["without", whole],
])("a cut download resumes from a server %s ranges, and is not fetched again", async (_, second) => {
  const [{ address, requests }, files] = [await hub(cut, second), diskFiles(scratch())];
  expect((await obtain(files, address)).equals(content)).toBe(true);
  await obtain(files, address);
  const path = "/org/model/resolve/abc/model.safetensors";
  expect(requests).toEqual([
    [path, undefined],
    [path, "bytes=50000-"],
  ]);
});

test.each([
  ["checksum", (response) => response.end(content.toReversed())],
  ["web page", (response) => response.writeHead(200, { "Content-Type": "text/html" }).end("<html>Sign in</html>")],
  ["404", (response) => response.writeHead(404).end()],
  ["429. Try again in 55 s", (response) => response.writeHead(429, { RateLimit: '"resolvers";r=0;t=55' }).end()],
  ["429. Try again later", (response) => response.writeHead(429).end()],
])("a bad download says %s, and leaves nothing behind", async (cause, bad) => {
  const [{ address }, files] = [await hub(bad, whole), diskFiles(scratch())];
  await expect(obtain(files, address)).rejects.toThrow(cause);
  expect((await obtain(files, address)).equals(content)).toBe(true);
});

test("a download that is cut again and again goes on for as long as it gets further", async () => {
  const some = (response, from) => response.writeHead(206).end(content.subarray(from, from + 20_000));
  const { address } = await hub(...Array(10).fill(some));
  expect((await obtain(diskFiles(scratch()), address)).equals(content)).toBe(true);
});

test("a source's file that is too short is discarded, so that the right one can come", async () => {
  const short = [(response) => response.end("short"), (response) => response.writeHead(416).end()];
  const [{ address }, files] = [await hub(...short, whole), diskFiles(scratch())];
  await expect(obtain(files, address)).rejects.toThrow("checksum");
  expect((await obtain(files, address)).equals(content)).toBe(true);
});

test("a folder's file is found by its content", async () => {
  const [files, wrong] = [diskFiles(scratch()), new Blob([content.toReversed()])];
  expect((await obtain(files, [wrong, new Blob([content])])).equals(content)).toBe(true);
  await expect(obtain(files, [wrong])).rejects.toThrow("The folder has no model.safetensors");
});
