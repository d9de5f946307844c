// Waiting, and not asking too often.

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
 * Runs `work` again and again while the tab is on show, until the signal fires.
 * @type {(pause: number, signal: AbortSignal, work: () => Promise<unknown>) => Promise<void>}
 */
export async function poll(pause, signal, work) {
  for (await sleep(pause, signal); !signal.aborted; await sleep(pause, signal)) {
    if (!document.hidden) await work();
  }
}
