// Requests: their token, their time limit, and trying again.

/** @import * as Api from "../turnlog.js" */

import { errorOf, isPassing, lost, TurnlogError, withStatus } from "./error.js";
import { Token } from "./token.js";
import { backoff, Deadline, sleep } from "./waiting.js";

/** @typedef {{ query?: Api.Query, body?: string, headers?: Record<string, string>, signal: AbortSignal }} Attempt */

/**
 * What a failure of `fetch`, or of reading a body, means.
 * @type {(cause: unknown, signal: AbortSignal) => TurnlogError}
 */
export function explained(cause, signal) {
  if (cause instanceof TurnlogError) return cause;
  if (cause instanceof SyntaxError) return lost("bad_answer", "the answer is not JSON", { cause });
  return signal.aborted ? signal.reason : lost("unreachable", "the server cannot be reached", { cause });
}

/**
 * Whether the server got as far as the command's key, so that it would have told of an earlier attempt that took effect.
 * @type {(error: TurnlogError) => boolean}
 */
const isVerdict = ({ status, http }) => status !== "failed" && [400, 404, 409].includes(http);

export class Transport {
  #base;
  #token;
  #fetch;

  /** @param {Api.ClientOptions} options */
  constructor({ url, token, timeout = 10_000, patience = 30_000, parse = JSON.parse, fetch }) {
    if (!url && !globalThis.location) throw new TypeError("`url` must be given outside a browser");
    this.#base = new URL(url || "/", globalThis.location?.href);
    this.#base.pathname = this.#base.pathname.replace(/\/?$/, "/");
    this.#token = new Token(token);
    this.#fetch = fetch;
    this.patience = patience;
    this.timeout = timeout;
    /** @type {(text: string) => unknown} */
    this.parse = parse;
  }

  /** @type {(path: string, query?: Api.Query) => URL} */
  #urlOf(path, query = {}) {
    // With `./` no path can name another host, which would get the token.
    const url = new URL(`./${path.replace(/^\/+/, "")}`, this.#base);
    for (const [name, values] of Object.entries(query)) {
      for (const value of [values ?? []].flat()) url.searchParams.append(name, String(value));
    }
    return url;
  }

  /**
   * One attempt, up to the headers of a good answer. A token that is refused is renewed once.
   * @type {(method: string, path: string, attempt: Attempt) => Promise<Response>}
   */
  async open(method, path, { query, body, headers, signal }) {
    for (let isRenewed = false; ; isRenewed = true) {
      const token = await this.#token.get(signal);
      const response = await (this.#fetch ?? fetch)(this.#urlOf(path, query), {
        method,
        body,
        signal,
        headers: { ...headers, ...(body && { "content-type": "application/json" }), authorization: `Bearer ${token}` },
      });
      if (response.ok) return response;
      const error = await errorOf(response);
      if (error.http !== 401 || !this.#token.discard(token) || isRenewed) throw error;
    }
  }

  /** @type {(method: string, path: string, options: Api.RequestOptions) => Promise<unknown>} */
  async request(method, path, options) {
    const { query, signal, onRetry, timeout = this.timeout, patience = this.patience, parse = this.parse } = options;
    const [body, isRead] = [JSON.stringify(options.body), method.toUpperCase() === "GET"];
    const isRepeatable = options.repeatable ?? (isRead || method.toUpperCase() === "DELETE");
    const end = performance.now() + patience;
    let isInDoubt = false;

    for (let failures = 0; !signal?.aborted; failures++) {
      const deadline = new Deadline(timeout, signal);
      try {
        return parse(await (await this.open(method, path, { query, body, signal: deadline.signal })).text());
      } catch (cause) {
        const failure = explained(cause, deadline.signal);
        isInDoubt = !isRead && (failure.status === "unknown" || (isInDoubt && !isVerdict(failure)));
        if (signal?.aborted) break;
        const error = withStatus(
          failure,
          isInDoubt ? "unknown" : failure.status === "unknown" ? "failed" : failure.status,
        );
        const pause = backoff(failures, failure);
        if (!isPassing(failure) || (isInDoubt && !isRepeatable) || performance.now() + pause > end) throw error;
        onRetry?.(error);
        await sleep(pause, signal);
      } finally {
        deadline.end();
      }
    }
    throw isInDoubt
      ? lost("aborted", "it was given up before its answer came", { cause: signal?.reason })
      : signal?.reason;
  }
}
