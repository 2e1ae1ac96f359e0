import { createSHA256, sha256 } from "hash-wasm";

/** 96 bits of the SHA-256 of a JSON value or of raw floats, in hex: a key for anything cached by content. */
export async function contentHash(value: unknown): Promise<string> {
  const raw = value instanceof Float32Array && new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  return (await sha256(raw || JSON.stringify(value))).slice(0, 24);
}

export async function sha256Of(file: Blob): Promise<string> {
  const hasher = await createSHA256();
  for (let start = 0; start < file.size; start += 2 ** 24) {
    hasher.update(new Uint8Array(await file.slice(start, start + 2 ** 24).arrayBuffer()));
  }
  return hasher.digest();
}

/** A key for a file's bytes together with how they are read. */
export async function fileHash(file: Blob, how: string): Promise<string> {
  return contentHash([await sha256Of(file), how]);
}
