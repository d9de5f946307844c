// A stream of server-sent events that outlasts its connections.

/** @import * as Api from "../turnlog.js" */
/** @import { TurnlogError } from "./error.js" */
/** @import { Transport } from "./transport.js" */

import { lost } from "./error.js";
import { messagesOf } from "./server-sent.js";
import { explained } from "./transport.js";
import { backoff, Deadline, sleep } from "./waiting.js";

/** The server sends a comment every 15 seconds, so a longer silence is a connection that died without a word. */
const SILENCE = 25_000;

/** A connection that lasted this long was a good one, and the next is tried soon. */
const STEADY = 5000;

/**
 * @typedef {object} Reader
 * @property {(connection: AbortSignal, caughtUp: () => void, fail: (error: unknown) => void) => void} onOpen
 * @property {(items: { event?: string, data: unknown }[]) => void} onItems
 */

/**
 * A listener's bug is reported as an uncaught error, and not taken for a lost connection.
 * @type {<Args extends unknown[]>(listener: ((...args: Args) => void) | undefined, ...args: Args) => void}
 */
export function tell(listener, ...args) {
  try {
    listener?.(...args);
  } catch (error) {
    queueMicrotask(() => {
      throw error;
    });
  }
}

/**
 * Whether the server itself has turned down what was asked for. Its failures, and whatever a proxy says, may pass.
 * @type {(error: TurnlogError) => boolean}
 */
const isFinal = ({ status, http }) => ["refused", "invalid"].includes(status) && ![401, 408].includes(http);

/** @type {(signal: AbortSignal) => Promise<void>} */
async function untilShown(signal) {
  while (globalThis.document?.hidden && !signal.aborted) {
    const change = new Deadline(Infinity, signal);
    document.addEventListener("visibilitychange", change.end, { signal: change.signal });
    await sleep(Infinity, change.signal);
  }
}

/** @implements {Api.Feed} */
export class Feed {
  /** @type {Api.FeedStatus} */
  status = "connecting";
  /** @type {TurnlogError | null} */
  error = null;
  #closing = new AbortController();
  #transport;
  #options;
  /** @type {Record<string, string>} */
  #headers = {};

  /**
   * @param {Transport} transport
   * @param {Api.FeedOptions} options
   */
  constructor(transport, options) {
    this.#transport = transport;
    this.#options = options;
    options.signal?.addEventListener("abort", () => this.close(), { signal: this.#closing.signal });
    if (options.signal?.aborted) this.close();
  }

  close() {
    this.#become("closed", null);
  }

  /** @type {(status: Api.FeedStatus, error: TurnlogError | null) => void} */
  #become(status, error) {
    if (this.status === "closed" || (status === this.status && !error)) return;
    [this.status, this.error] = [status, error];
    if (status === "closed") this.#closing.abort();
    tell(this.#options.onStatus, status, error);
  }

  /** @type {(path: string, query: Api.Query, reader: Reader) => Promise<void>} */
  async follow(path, query, reader) {
    const { signal } = this.#closing;
    let refusedSince = Infinity;
    for (let failures = 0; !signal.aborted; failures++) {
      if (this.#options.pauseWhenHidden) await untilShown(signal);
      const began = performance.now();
      const error = await this.#listen(path, query, reader);
      const ended = performance.now();
      // A good token is refused for a moment when its key is new to the server, or its `iat` is in a revocation's second.
      refusedSince = error?.http === 401 ? Math.min(refusedSince, ended) : Infinity;
      if (error && (isFinal(error) || ended - refusedSince >= this.#transport.patience))
        return this.#become("closed", error);
      this.#become(this.status === "connecting" ? "connecting" : "stale", error);
      if (!error || ended - began > STEADY) failures = 0;
      await sleep(backoff(failures, error), signal);
    }
  }

  /**
   * One connection, and why it ended. That is `null` if it was hung up on purpose.
   * @type {(path: string, query: Api.Query, reader: Reader) => Promise<TurnlogError | null>}
   */
  async #listen(path, query, reader) {
    const { silence = SILENCE, pauseWhenHidden } = this.#options;
    const connection = new Deadline(this.#transport.timeout, this.#closing.signal);
    const { signal } = connection;
    if (pauseWhenHidden) globalThis.document?.addEventListener("visibilitychange", connection.end, { signal });
    /** @type {unknown} */
    let failure;
    /** @param {unknown} error */
    const fail = (error) => {
      failure = error;
      connection.end();
    };
    try {
      const { body, headers } = await this.#transport.open("GET", path, { query, headers: this.#headers, signal });
      if (!body || !headers.get("content-type")?.startsWith("text/event-stream"))
        return lost("bad_answer", "the answer is no event stream");
      connection.renew(silence);
      reader.onOpen(signal, () => signal.aborted || this.#become("live", null), fail);
      for await (const messages of messagesOf(body)) {
        signal.throwIfAborted();
        connection.renew(silence);
        const items = messages.flatMap(({ event, data }) =>
          data ? [{ event, data: this.#transport.parse(data) }] : [],
        );
        for (const { id } of messages) if (id) this.#headers["last-event-id"] = id;
        if (items.length > 0) reader.onItems(items);
      }
      return lost("unreachable", "the server ended the stream");
    } catch (cause) {
      const error = explained(failure ?? cause, signal);
      return error.code === "aborted" ? null : error;
    } finally {
      connection.end();
    }
  }
}
