import { TextDecoder } from "@exodus/bytes/encoding.js";
import { detect } from "chardet";
import { GainfulError } from "../core/errors.ts";

/** Bytes as text with plain line ends, in whichever encoding they were saved. */
export function decode(bytes: Uint8Array): string {
  const text = new TextDecoder(detect(bytes) ?? undefined).decode(bytes);
  if (text.includes("\0")) {
    throw new GainfulError("unreadable", "It holds binary data, or UTF-16 with no byte-order mark. Save it as UTF-8.");
  }
  return text.replace(/\r\n?/g, "\n");
}
