import { legacyHookDecode } from "@exodus/bytes/encoding.js";
import { chardet } from "jschardet";
import { GainfulError } from "../core/errors.ts";

const DETECTION = { encodingEra: chardet.EncodingEra.MODERN_WEB, maxBytes: 2 ** 30, compatNames: false };
/** The detector's names that the Encoding Standard spells otherwise. */
const LABELS: Record<string, string> = {
  "utf-8-sig": "utf-8",
  "utf-16-le": "utf-16le",
  "utf-16-be": "utf-16be",
  big5hkscs: "big5",
  cp874: "windows-874",
  cp932: "shift_jis",
  cp949: "euc-kr",
  euc_jis_2004: "euc-jp",
  euc_kr: "euc-kr",
  iso2022_jp_2: "iso-2022-jp",
  shift_jis_2004: "shift_jis",
};

/** Bytes as text with plain line ends, in whichever encoding they were saved. */
export function decode(bytes: Uint8Array): string {
  const { encoding } = chardet.detect(bytes, DETECTION);
  try {
    const label = encoding ?? "utf-8";
    const text = legacyHookDecode(bytes, LABELS[label] ?? label);
    if (!encoding && /[\0\ufffd]/.test(text)) throw new TypeError("not text");
    return text.replace(/\r\n?/g, "\n");
  } catch (cause) {
    throw new GainfulError("unreadable", "It holds binary data, or text in a rare encoding. Save it as UTF-8.", cause);
  }
}
