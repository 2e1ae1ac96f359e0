import type { Method } from "../evaluate/outcomes.ts";

/** Each method's name on the page, and what it gives the generator. */
export const METHOD_TEXTS: Record<Method, [name: string, meaning: string]> = {
  relevance: ["Relevance", "The passage that the reranker puts first"],
  gain: ["Gain", "The evidence predicted to help most, with further tries when in doubt"],
  none: ["No evidence", "The model alone"],
  retrieval: ["Search only", "The passage that search puts first"],
  "relevance-plus": ["Relevance plus", "Gain's excerpts, second search and further tries, ordered by relevance"],
  "gain-once": ["Gain, one try", "Gain's first evidence alone"],
  ceiling: ["Measured gain", "The evidence that is measured to help most. It needs the answer"],
  pseudo: ["Memory only", "A passage that the model writes from memory"],
  paper: ["The paper's recipe", "One whole passage out of 100 and the model's memory"],
  "paper-no-pseudo": ["Paper, no memory", "The paper's recipe without the model's memory"],
  "paper-undistilled": ["Paper, untrained", "The paper's candidates, ordered by relevance"],
};

export function methodName(method: Method): string {
  return METHOD_TEXTS[method][0];
}
