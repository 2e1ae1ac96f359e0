export * from "../api.ts";
export { deleteCollection, listCollections, type OpenOptions, open } from "./open.ts";
