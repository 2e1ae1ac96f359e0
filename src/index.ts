export * from "./api.ts";
export { deleteCollection, listCollections } from "./node/collections.ts";
export { type OpenOptions, open } from "./node/open.ts";
