import Papa from "papaparse";
import { GainfulError } from "../core/errors.ts";
import { at, ranked } from "../core/lists.ts";
import { commonest } from "./commonest.ts";
import { decode } from "./decode.ts";
import type { Reader } from "./reader.ts";
import { addSheet } from "./table.ts";
import { oneLine, TextBuilder } from "./text-builder.ts";

/** On a tie the earlier wins, since commas also stand in numbers and prose. */
const DELIMITERS = ["\t", ";", ",", "|"];
const SAMPLE_ROWS = 200;
/** Excel's way of stating the delimiter. */
const STATED = /^"?sep=(.)"?\n/i;

/** How many of the first rows a delimiter cuts into one and the same number of cells. Titles do not upset this. */
function regularity(text: string, delimiter: string): number {
  const { data } = Papa.parse<string[]>(text.slice(0, 1e6), { delimiter, preview: SAMPLE_ROWS });
  const widths = data.map(({ length }) => length).filter((width) => width > 1);
  const usual = commonest(widths, Number, () => 1);
  return widths.filter((width) => width === usual).length;
}

/** CSV and its kin, whatever the extension says that the delimiter is. */
export const read: Reader = (bytes) => {
  const source = decode(bytes);
  const text = source.replace(STATED, "");
  const likeliest = ranked(DELIMITERS, (delimiter) => regularity(text, delimiter));
  const delimiter = STATED.exec(source)?.[1] ?? at(likeliest, 0);
  const quoted = Papa.parse<string[]>(text, { delimiter });
  const [fault] = quoted.errors;
  if (fault && delimiter !== "\t") {
    const message = `Row ${(fault.row ?? 0) + 1} has an unpaired quotation mark, so its cells cannot be told apart.`;
    throw new GainfulError("unreadable", `${message} Mend it, or export the file again.`);
  }
  // Most programs that write tabs quote nothing.
  const { data } = fault ? Papa.parse<string[]>(text, { delimiter, fastMode: true }) : quoted;
  const builder = new TextBuilder();
  addSheet(
    builder,
    data.map((row) => row.map((cell) => (cell.trim() ? { text: oneLine(cell) } : undefined))),
  );
  return builder;
};
