/** The generator's upper layers as the ONNX graph computes them, and GRPO's loss on one group of samples. */
import { lax, nn, numpy as np } from "@jax-js/jax";
import { at } from "../core/lists.ts";
import { type LlamaConfig, llamaShape } from "../graphs/llama.ts";
import { type Target, targetsOf } from "../graphs/lora.ts";
import type { Arrays } from "./gradients.ts";

/** Below this a gate is shut, and its exponential would soon overflow. */
const SHUT = -30;

const times = (x: np.Array, matrix: np.Array) => np.matmul(x, matrix.ref.transpose());

function silu(x: np.Array): np.Array {
  const bounded = x.ref.add(lax.stopGradient(np.maximum(x.ref, SHUT).sub(x.ref)));
  return x.mul(nn.sigmoid(bounded));
}

/** The logits of the shortlisted tokens at each choice. */
function logitsOf(config: LlamaConfig, factors: Arrays, fixed: Arrays, batch: Arrays): np.Array {
  const { kvHeads, group, headSize } = llamaShape(config);
  const [targets, tokens] = [targetsOf(config), at(batch.states!.shape, 0)];
  const norm = (x: np.Array, name: string) => {
    const meanSquare = np.square(x.ref).mean(-1, { keepdims: true });
    return x.mul(np.reciprocal(np.sqrt(meanSquare.add(config.rms_norm_eps)))).mul(fixed[name]!.ref);
  };
  const byHead = (x: np.Array) => x.reshape([tokens, -1, headSize]).transpose([1, 0, 2]);
  const turned = (x: np.Array) =>
    x.ref.mul(batch.cos!.ref).add(np.matmul(x, fixed.quarterTurn!.ref).mul(batch.sin!.ref));

  let x = batch.states!.ref;
  for (const layer of new Set(targets.map((target) => target.layer))) {
    const project = (input: np.Array, module: Target["module"]) => {
      const { a, b, scale } = targets.find((target) => target.layer === layer && target.module === module)!;
      const [product, bias] = [times(input.ref, fixed[`${layer}.${module}`]!), fixed[`${layer}.${module}.bias`]];
      const plain = bias ? product.add(bias.ref) : product;
      return factors[a] ? plain.add(times(times(input.ref, factors[a]).mul(scale), factors[b]!)) : plain;
    };
    const seen = norm(x.ref, `${layer}.attention`);
    const queries = turned(byHead(project(seen, "q_proj"))).reshape([kvHeads, -1, headSize]);
    const scores = np
      .matmul(queries, turned(byHead(project(seen, "k_proj"))).transpose([0, 2, 1]))
      .reshape([kvHeads, group, tokens, tokens])
      .add(batch.bias!.ref)
      .reshape([kvHeads, -1, tokens]);
    // Dividing after the product spares two passes over the largest arrays.
    const shares = np.exp(scores.ref.sub(lax.stopGradient(scores).max(-1, { keepdims: true })));
    const mixed = np
      .matmul(shares.ref, byHead(project(seen, "v_proj")))
      .mul(np.reciprocal(shares.sum(-1, { keepdims: true })));
    x = x.add(project(mixed.reshape([-1, tokens, headSize]).transpose([1, 0, 2]).reshape([tokens, -1]), "o_proj"));
    if (layer === at(targets, -1).layer) x = np.matmul(batch.choosing!.ref, x);
    const normed = norm(x.ref, `${layer}.mlp`);
    x = x.add(project(silu(project(normed, "gate_proj")).mul(project(normed, "up_proj")), "down_proj"));
  }
  return times(norm(x, "last"), batch.shortlist!).mul(batch.sharpness!.ref);
}

/** The clipped objective and the KL term, negated to be a loss. `toPolicyBatch` says what the batch holds. */
export function grpoLoss(config: LlamaConfig, trained: Arrays, fixed: Arrays, batch: Arrays): [np.Array, Arrays] {
  const get = (name: string) => batch[name]!.ref;
  const logits = logitsOf(config, trained, fixed, batch);
  const logProbabilities = nn
    .logSoftmax(logits.ref.add(get("optionBias")))
    .mul(get("chosen"))
    .sum(-1);
  const ratios = np.exp(logProbabilities.ref.sub(get("sampled")));
  const clipped = np.minimum(np.maximum(ratios.ref, get("clip").neg().add(1)), get("clip").add(1));
  // Where both terms are equal, the choice must fall on the one that has a gradient.
  const [free, held] = [ratios.mul(get("advantages")), lax.stopGradient(clipped).mul(get("advantages"))];
  const earned = np.where(free.ref.lessEqual(held.ref), free, held).sum();

  const [own, starting] = [nn.logSoftmax(logits), nn.logSoftmax(logitsOf(config, {}, fixed, batch))];
  const kl = np.exp(own.ref).mul(own.sub(starting)).sum();
  return [kl.ref.mul(get("klWeight")).sum().sub(earned), { kl, logProbabilities }];
}
