export { attend } from "./attention";
export { calibrate, lookUp, multiply, pack, quantise } from "./integer";
export { useScratch } from "./lanes";
export { product } from "./product";
export { add, copy, gate, gelu, normalise, rotate, tanh, turn } from "./rows";
