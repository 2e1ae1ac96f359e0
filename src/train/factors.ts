import type { Tensor } from "../core/models.ts";
import type { Random } from "../core/random.ts";

/** A and B for a matrix of [outputs, inputs]. B is zero, so training starts from the matrix as it is. */
export function freshFactors(outputs: number, inputs: number, rank: number, random: Random): [Tensor, Tensor] {
  const data = Float32Array.from({ length: rank * inputs }, () => (2 * random() - 1) * Math.sqrt(3 / inputs));
  return [
    { data, shape: [rank, inputs] },
    { data: new Float32Array(outputs * rank), shape: [outputs, rank] },
  ];
}
