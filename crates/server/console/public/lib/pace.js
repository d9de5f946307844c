// Waiting, and not asking too often.

const LONGEST_REST = 10_000;

/**
 * Ends early if the signal fires.
 * @type {(milliseconds: number, signal: AbortSignal) => Promise<void>}
 */
export const sleep = (milliseconds, signal) =>
  new Promise((resolve) => {
    const wake = () => {
      signal.removeEventListener("abort", wake);
      resolve();
    };
    signal.addEventListener("abort", wake);
    setTimeout(wake, milliseconds);
  });

/**
 * Runs `work` for one call at a time. Any number of calls meanwhile make one more run, so the last is never stale.
 * @type {(work: () => Promise<unknown>) => () => Promise<void>}
 */
export function coalesced(work) {
  let isRunning = false;
  let isWanted = false;
  return async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    try {
      while (isWanted) {
        isWanted = false;
        await work();
      }
    } finally {
      isRunning = false;
    }
  };
}

/**
 * Runs `work` again and again while the tab is on show, until the signal fires. Slow work is given a longer rest.
 * @type {(pause: number, signal: AbortSignal, work: () => Promise<unknown>) => Promise<void>}
 */
export async function poll(pause, signal, work) {
  for (let rest = pause; ; ) {
    await sleep(rest, signal);
    if (signal.aborted) return;
    const began = performance.now();
    if (!document.hidden) await work();
    rest = Math.max(pause, Math.min(LONGEST_REST, 4 * (performance.now() - began)));
  }
}

/**
 * Gives the last outcome of costly `work` again, until `pause` has passed, or twenty times as long as it took.
 * @type {<Answer>(pause: number, work: () => Promise<Answer>) => () => Promise<Answer>}
 */
export function seldom(pause, work) {
  /** @type {ReturnType<typeof work> | undefined} */
  let last;
  let staleAt = 0;
  return () => {
    const began = performance.now();
    if (last && began < staleAt) return last;
    staleAt = Infinity;
    last = work().finally(() => {
      staleAt = performance.now() + Math.max(pause, 20 * (performance.now() - began));
    });
    return last;
  };
}
