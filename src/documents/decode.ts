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

/** Valid UTF-8 is hardly ever meant as anything else, unless it has the zeros of UTF-16 or the escapes of ISO-2022. */
function asUtf8(bytes: Uint8Array): string | undefined {
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    return text.includes("\0") || text.includes("\x1b") ? undefined : text;
  } catch {
    return undefined;
  }
}

function asDetected(bytes: Uint8Array): string {
  const { encoding } = chardet.detect(bytes, DETECTION);
  try {
    const label = encoding ?? "utf-8";
    const text = legacyHookDecode(bytes, LABELS[label] ?? label);
    if (!encoding && /[\0\ufffd]/.test(text)) throw new TypeError("not text");
    return text;
  } catch (cause) {
    throw new GainfulError("unreadable", "It holds binary data, or text in a rare encoding. Save it as UTF-8.", cause);
  }
}

/** Bytes as text with plain line ends, in whichever encoding they were saved. */
export function decode(bytes: Uint8Array): string {
  return (asUtf8(bytes) ?? asDetected(bytes)).replace(/\r\n?/g, "\n");
}
