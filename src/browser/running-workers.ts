/** Firefox ends a worker that nothing refers to, even in the middle of its work. */
export const runningWorkers = new Set<Worker>();
