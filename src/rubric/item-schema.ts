import * as v from "valibot";
import { BUCKETS, CLASSES } from "./items.ts";

/** An item that comes from a user or a file. */
export const ItemSchema = v.object({
  text: v.pipe(v.string(), v.trim(), v.nonEmpty(), v.maxLength(1000)),
  bucket: v.optional(v.picklist(BUCKETS), "general"),
  class: v.optional(v.picklist(CLASSES), "essential"),
  weight: v.optional(v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(5)), 3),
});
