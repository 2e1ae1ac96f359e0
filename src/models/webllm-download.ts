import { md5, sha256, sha384 } from "hash-wasm";
import type { Task } from "../core/task.ts";
import { fetchInto } from "./fetch.ts";
import type { Checksum } from "./webllm-catalogue.ts";

const HASHES = { md5, sha256, sha384 };

/** A whole file, in memory. Reports how many bytes have arrived. */
export async function fetchWhole(url: string, task: Task<number>): Promise<Blob> {
  const pieces: BlobPart[] = [];
  const write = (bytes: BlobPart, position: number) => {
    if (position === 0) pieces.length = 0;
    pieces.push(bytes);
  };
  await fetchInto(url, { held: 0, write }, task);
  return new Blob(pieces);
}

export async function hasChecksum(file: Blob, { algorithm, hex }: Checksum): Promise<boolean> {
  return (await HASHES[algorithm](new Uint8Array(await file.arrayBuffer()))) === hex;
}
