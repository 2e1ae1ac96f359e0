import Papa from "papaparse";

/** Rows as CSV in which no cell can become a formula. */
export function safeCsv(rows: object[]): string {
  // The byte-order mark has spreadsheets read it as UTF-8. The default pattern would miss cells of several lines.
  return `\uFEFF${Papa.unparse(rows, { escapeFormulae: /^\s*[=+\-@＝＋－＠]|^[\t\r]/ })}\r\n`;
}
