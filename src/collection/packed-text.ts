/** A text as UTF-8. One curly quote makes a whole string take two bytes a character, and this takes about one. */
export interface PackedText {
  bytes: Uint8Array;
  /** For every `STRIDE`th UTF-16 unit, where its character starts: in those units, and in bytes. */
  places: Uint32Array;
}

const STRIDE = 256;
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** Half a surrogate pair becomes U+FFFD, which keeps every offset. */
export function packText(text: string): PackedText {
  const bytes = new TextEncoder().encode(text);
  const places = new Uint32Array(2 * Math.ceil(text.length / STRIDE));
  for (let byte = 0, unit = 0, stride = 0; byte < bytes.length;) {
    const lead = bytes[byte]!;
    const next = unit + (lead < 0xf0 ? 1 : 2);
    if (next > stride * STRIDE) places.set([unit, byte], 2 * stride++);
    byte += lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    unit = next;
  }
  return { bytes, places };
}

export function wholeText({ bytes }: PackedText): string {
  return decoder.decode(bytes);
}

export function sliceText({ bytes, places }: PackedText, start: number, end: number): string {
  const [first, last] = [Math.floor(start / STRIDE), Math.floor(end / STRIDE) + 1];
  const [unit, byte] = [places[2 * first] ?? 0, places[2 * first + 1] ?? bytes.length];
  return decoder.decode(bytes.subarray(byte, places[2 * last + 1])).slice(start - unit, end - unit);
}
