import { contentHash } from "../core/hash.ts";

/** Goes by the question's hash, so that no run learns from one that another checks on. */
export async function isHeldOut(question: string, oneIn: number): Promise<boolean> {
  return Number.parseInt((await contentHash(question)).slice(0, 6), 16) % oneIn === 0;
}
