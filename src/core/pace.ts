/** In milliseconds. An estimate from less than this would jump about. */
const SETTLING = 2000;

/** Makes a function that gives the seconds left of a job, at the pace that it has kept since the first call. */
export function pace(): (done: number, total: number) => number | undefined {
  let first: { time: number; done: number } | undefined;
  return (done, total) => {
    first ??= { time: performance.now(), done };
    const elapsed = performance.now() - first.time;
    return elapsed > SETTLING && done > first.done
      ? ((total - done) * elapsed) / (done - first.done) / 1000
      : undefined;
  };
}

/** `pace` for a job of several stages, which starts afresh with each. */
export function stagedPace(): (stage: string, done: number, total: number) => number | undefined {
  let timed = { stage: "", secondsLeft: pace() };
  return (stage, done, total) => {
    if (stage !== timed.stage) timed = { stage, secondsLeft: pace() };
    return timed.secondsLeft(done, total);
  };
}

export function timeLeft(seconds: number | undefined): string {
  if (seconds === undefined) return "";
  if (seconds < 55) return `about ${5 * Math.max(1, Math.ceil(seconds / 5))} s left`;
  return seconds < 5400 ? `about ${Math.round(seconds / 60)} min left` : `about ${(seconds / 3600).toFixed(1)} h left`;
}
