/** What a page asks of the service worker, which replies whether it did so. */
export type PageRequest =
  /** Stores all the app's files. */
  | { kind: "save" }
  /** Lets the workers that start from now on reach this source of models, and no other. */
  | { kind: "allow"; source: string }
  /** Has a waiting version take over, unless another tab is still using the old one. */
  | { kind: "update" };

/** What the service worker tells the pages when one of the app's files cannot be had. */
export const FILE_MISSING = "file-missing";
