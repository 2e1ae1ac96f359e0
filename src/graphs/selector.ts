/** The reranker's layers below this one are shared by relevance and gain. Those from here up are trained. */
export const FIRST_TRAINED_LAYER = 3;

/** The tensor of a gain adapter that weighs an input's features. Their sum is added to the network's score. */
export const FEATURE_WEIGHTS = "features.weight";
