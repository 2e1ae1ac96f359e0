/** A record as a file: V8's serialisation, then a mark and a checksum. Those before format 4 have only the first. */
import { DefaultDeserializer, deserialize, serialize } from "node:v8";
import { crc32 } from "node:zlib";

const MARK = Buffer.from("\0gainful");
const TRAILER = MARK.length + 4;

export function encodeRecord(value: unknown): Buffer {
  const body = serialize(value);
  const file = Buffer.concat([body, MARK], body.length + TRAILER);
  file.writeUInt32LE(crc32(body), file.length - 4);
  return file;
}

/** Without a checksum, the one sign of damage is a value that ends before its file does. */
function decodeUnmarked<T>(file: Buffer): T {
  const reader = new DefaultDeserializer(file);
  reader.readHeader();
  const value = reader.readValue();
  try {
    reader.readRawBytes(1);
  } catch {
    return value;
  }
  throw new Error("It goes on past its end");
}

export function decodeRecord<T>(file: Buffer): T {
  if (!file.subarray(-TRAILER, -4).equals(MARK)) return decodeUnmarked(file);
  if (crc32(file.subarray(0, -TRAILER)) !== file.readUInt32LE(file.length - 4))
    throw new Error("Its checksum is wrong");
  return deserialize(file);
}
