/** Named here, so that a bundler leaves out the rest of the library. */
export { PreTrainedTokenizer } from "@huggingface/transformers";
