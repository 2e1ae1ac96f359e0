import * as v from "valibot";
import { GainfulError, messageOf } from "../core/errors.ts";

/** An id, which exports give as text or as a number. */
export const Id = v.pipe(v.union([v.string(), v.number()]), v.transform(String));

/** One value for each line that is not blank. An error names the line. */
export function parseJsonLines<S extends v.GenericSchema>(text: string, schema: S): v.InferOutput<S>[] {
  return text.split("\n").flatMap((line, index) => {
    if (!line.trim()) return [];
    try {
      return [v.parse(schema, JSON.parse(line))];
    } catch (cause) {
      const field = v.isValiError(cause) && v.getDotPath(cause.issues[0]);
      const problem = field ? `has no usable "${field}"` : `is not a JSON object (${messageOf(cause)})`;
      throw new GainfulError("unreadable", `Line ${index + 1} ${problem}.`, cause);
    }
  });
}
