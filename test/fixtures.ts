import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as fc from "fast-check";
import { afterAll } from "vitest";

fc.configureGlobal({ seed: 7, numRuns: 100 });

const root = mkdtempSync(join(tmpdir(), "gainful-test-"));
afterAll(() => rmSync(root, { recursive: true, force: true }));

export const scratch = () => mkdtempSync(join(root, "case-"));

export const sampleFiles = () =>
  readdirSync("public/sample").map((name) => ({ name, content: new Blob([readFileSync(`public/sample/${name}`)]) }));

export const passage = (text, id = "p", title = "") => ({ id, document: "notes.md", title, text, start: 0 });
