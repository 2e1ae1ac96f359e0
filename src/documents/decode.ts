import { TextDecoder } from "@exodus/bytes/encoding.js";
import { analyse } from "chardet";
import { GainfulError } from "../core/errors.ts";

/** The detector gives UTF-8 more than this only where it finds many more well-formed characters than broken ones. */
const UNSURE = 10;

function likeliestEncoding(bytes: Uint8Array): string | undefined {
  const guesses = analyse(bytes);
  const nearlyUtf8 = guesses.some(({ name, confidence }) => name === "UTF-8" && confidence > UNSURE);
  return nearlyUtf8 ? "UTF-8" : guesses.find(({ name }) => name !== "UTF-8")?.name;
}

/** Bytes as text with plain line ends, in whichever encoding they were saved. */
export function decode(bytes: Uint8Array): string {
  // Sound UTF-8 skips the detector, which is slow and takes English with one accent for Latin-1.
  const utf8 = new TextDecoder().decode(bytes);
  const text = utf8.includes("\ufffd") ? new TextDecoder(likeliestEncoding(bytes)).decode(bytes) : utf8;
  if (text.includes("\0")) {
    throw new GainfulError("unreadable", "It holds binary data, or UTF-16 with no byte-order mark. Save it as UTF-8.");
  }
  return text.replace(/\r\n?/g, "\n");
}
