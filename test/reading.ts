import { expect } from "vitest";
import { readDocument } from "../src/documents/read.ts";
import { nodePlatform } from "../src/node/readers.ts";

export const read = (name, content, job = {}) =>
  readDocument(name, new Blob([content]), { platform: nodePlatform, task: {}, ...job });

const slices = (text, spans) => spans.map(({ start, end }) => text.slice(start, end));
export const blocksOf = ({ text, blocks }) => slices(text, blocks);
export const passagesOf = ({ text, passages }) =>
  passages.map(({ title, start, end }) => [title, text.slice(start, end)]);
export const failure = (code, cause) => ({ code, message: expect.stringMatching(cause) });
