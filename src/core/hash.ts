import { sha256 } from "hash-wasm";

/** 96 bits of the SHA-256 of a JSON value, in hex: a key for anything cached by content. */
export async function contentHash(value: unknown): Promise<string> {
  return (await sha256(JSON.stringify(value))).slice(0, 24);
}
