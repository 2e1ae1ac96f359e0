import type { Answer } from "../answer/reply.ts";

/** One question's outcome for one document. */
export interface Cell {
  document: string;
  question: string;
  /** `unread`: nothing was found, but part of the document could not be read, or the question could not be put to it. */
  status: "answered" | "not-found" | "unread";
  answer?: Answer;
  /** Why it is `unread`. */
  cause?: string;
}

export const STATUS_TEXTS = { answered: "", "not-found": "Not found", unread: "Could not read it all" };
