const CORES = navigator.hardwareConcurrency;

export const ENCODER_WORKERS = Math.min(CORES, 4);
/** For one large model. Beyond four, half of the reported cores are likely to be shared or slow ones. */
export const MODEL_THREADS = crossOriginIsolated ? Math.min(CORES, Math.max(4, CORES >> 1), 8) : 1;
