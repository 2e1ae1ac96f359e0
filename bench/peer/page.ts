/** Each library is loaded only in the page that times it. */
const PEERS = {
  transformers: () => import("./transformers.ts"),
  wllama: () => import("./wllama.ts"),
  ceiling: () => import("./ceiling.ts"),
};
export type Peers = typeof PEERS;

Object.assign(globalThis, { PEERS });
