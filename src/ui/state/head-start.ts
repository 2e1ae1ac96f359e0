/** Milliseconds without a key before work starts: after a question mark, and after any other few words. */
const PAUSES = { finished: 120, open: 800 };
const FEWEST_WORDS = 3;

let timer: ReturnType<typeof setTimeout> | undefined;
let started: { text: string; stopping: AbortController; done: Promise<unknown> } | undefined;

/** Runs a job on a question that is being typed, once the typing pauses. What it stores spares the real run that work. */
export function startAhead(text: string, job: (signal: AbortSignal) => Promise<unknown>): void {
  void settleAhead(text);
  const isFinished = /.[?？]$/.test(text);
  if (started?.text === text || (!isFinished && text.split(/\s+/).length < FEWEST_WORDS)) return;
  timer = setTimeout(
    () => {
      const stopping = new AbortController();
      // If it fails, so will the real run, which then says why.
      started = { text, stopping, done: job(stopping.signal).catch(() => {}) };
    },
    PAUSES[isFinished ? "finished" : "open"],
  );
}

/** Waits for the work on this text, so that none is done twice, and calls off that on any other. */
export async function settleAhead(text: string): Promise<void> {
  clearTimeout(timer);
  if (started?.text === text) return void (await started.done);
  started?.stopping.abort();
  started = undefined;
}
