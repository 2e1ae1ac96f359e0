import { sha256 } from "hash-wasm";

/** 96 bits of the SHA-256 of a JSON value or of raw floats, in hex: a key for anything cached by content. */
export async function contentHash(value: unknown): Promise<string> {
  const raw = value instanceof Float32Array && new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  return (await sha256(raw || JSON.stringify(value))).slice(0, 24);
}
