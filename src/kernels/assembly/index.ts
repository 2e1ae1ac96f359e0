export { attend, product } from "./float";
export { calibrate, lookUp, multiply, pack, quantise } from "./integer";
export { useScratch } from "./lanes";
export { add, copy, gate, gelu, normalise, rotate, tanh, turn } from "./rows";
