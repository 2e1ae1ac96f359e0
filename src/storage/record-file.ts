/** A record as a file: V8's serialisation, then a mark and a checksum. Those before format 4 have only the first. */
import { deserialize, serialize } from "node:v8";
import { crc32 } from "node:zlib";

const MARK = Buffer.from("\0gainful");
const TRAILER = MARK.length + 4;

export function encodeRecord(value: unknown): Buffer {
  const body = serialize(value);
  const file = Buffer.concat([body, MARK], body.length + TRAILER);
  file.writeUInt32LE(crc32(body), file.length - 4);
  return file;
}

export function decodeRecord<T>(file: Buffer): T {
  const isMarked = file.subarray(-TRAILER, -4).equals(MARK);
  if (isMarked && crc32(file.subarray(0, -TRAILER)) !== file.readUInt32LE(file.length - 4))
    throw new Error("Its checksum is wrong");
  return deserialize(file);
}
