import { format, getFormatDateInfo, getFormatFromId } from "numfmt";

const DAYS_BEFORE_1904 = 1462;
const ISO_DATE = "yyyy-mm-dd";
/** Each computer shows these built-in formats in its own order, so they are given in the one that cannot be misread. */
const LOCAL_FORMATS = new Map([
  [14, ISO_DATE],
  [22, `${ISO_DATE} hh:mm`],
  ...[27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58].map((id) => [id, ISO_DATE] as const),
]);

export function builtInPattern(id: number): string {
  return LOCAL_FORMATS.get(id) ?? (getFormatFromId(id) || "General");
}

/** A stored number as its format shows it. A date such as 01/02/03 is followed by its ISO form. */
export function displayed(stored: string, pattern: string, from1904 = false): string {
  if (!stored.trim() || Number.isNaN(Number(stored))) return stored;
  // Excel shows as many of its 15 digits as the column has room for.
  const plain = String(Number(Number(stored).toPrecision(15)));
  if (pattern === "General" || pattern === "@") return plain;
  try {
    const { year, month, day } = getFormatDateInfo(pattern);
    const value = Number(stored) + (from1904 && (year || day) ? DAYS_BEFORE_1904 : 0);
    const shown = format(pattern, value).trim();
    const ambiguous = year && month && day && !/mmm|^[^dm]*yyyy/i.test(pattern);
    return ambiguous ? `${shown} (${format(ISO_DATE, value)})` : shown;
  } catch {
    return plain;
  }
}
