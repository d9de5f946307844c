// Follows server-sent events. The browser's own EventSource cannot send a token in a header.

import { ApiError, request } from "./api.js";
import { sleep } from "./pace.js";

/** @typedef {import("./api.js").Query} Query */

/** The server sends a comment every 15 seconds, so a longer silence is a connection that died without a word. */
const SILENCE = 40_000;

/** @type {(body: ReadableStream<BufferSource>) => AsyncGenerator<string[]>} */
async function* blocks(body) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const whole = (unread + chunk.value).split("\n\n");
    unread = whole.pop() ?? "";
    yield whole;
  }
}

/** @type {(block: string, name: string) => string | undefined} */
const field = (block, name) =>
  block
    .split("\n")
    .find((line) => line.startsWith(`${name}: `))
    ?.slice(name.length + 2);

/**
 * Hands over each event once, across lost connections, until the signal fires. A new connection gives an empty batch.
 * @type {(query: Query, signal: AbortSignal, onEvents: (events: Line[]) => void) => Promise<void>}
 */
export async function follow(query, signal, onEvents) {
  /** @type {Record<string, string>} */
  const headers = {};
  let connection = new AbortController();
  const hangUp = () => connection.abort();
  signal.addEventListener("abort", hangUp);
  // A browser allows one server six connections, so tabs in the background must not keep theirs.
  document.addEventListener("visibilitychange", () => document.hidden && hangUp(), { signal });

  const listen = async () => {
    connection = new AbortController();
    let watchdog = setTimeout(hangUp, SILENCE);
    try {
      const { body } = await request("GET", "v1/events", { query, headers, signal: connection.signal });
      document.body.classList.remove("offline");
      onEvents([]);
      for await (const batch of body ? blocks(body) : []) {
        clearTimeout(watchdog);
        watchdog = setTimeout(hangUp, SILENCE);
        for (const block of batch) headers["last-event-id"] = field(block, "id") ?? headers["last-event-id"] ?? "";
        const events = batch.flatMap((block) => field(block, "data") ?? []).map((data) => JSON.parse(data));
        if (events.length > 0) onEvents(events);
      }
    } finally {
      clearTimeout(watchdog);
    }
  };

  while (!signal.aborted) {
    if (!document.hidden) {
      const error = await listen().catch((/** @type {unknown} */ error) => error);
      if (signal.aborted) break;
      // The token is no longer good, or the log was replaced: the page has to start afresh.
      if (error instanceof ApiError && ["unauthorized", "not_found"].includes(error.code))
        dispatchEvent(new HashChangeEvent("hashchange"));
      document.body.classList.toggle("offline", !document.hidden);
    }
    await sleep(1000, signal);
  }
  document.body.classList.remove("offline");
}
