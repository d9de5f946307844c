// The newest view of each of a caller's matches.

/** @import * as Api from "../turnlog.js" */
/** @import { Transport } from "./transport.js" */

import { TurnlogError } from "./error.js";
import { Feed, tell } from "./feed.js";
import { sleep } from "./waiting.js";

/** How long a new connection has to tell of a known match, before it is asked for by name. */
const GRACE = 1000;

/** @type {(situation: { stream: string, seat: string | null }) => string} */
const keyOf = ({ stream, seat }) => JSON.stringify([stream, seat ?? null]);

/**
 * @template View
 * @implements {Api.Live<View>}
 */
export class Live extends Feed {
  /** @type {Map<string, Api.Situation<View>>} */
  #views = new Map();
  /** The running matches of which nothing has been heard since the connection was lost. @type {Set<string>} */
  #unconfirmed = new Set();
  #caughtUp = () => {};
  #client;
  #options;

  /**
   * @param {Api.Client} client
   * @param {Transport} transport
   * @param {Api.LiveOptions<View>} options
   */
  constructor(client, transport, options) {
    super(transport, options);
    this.#client = client;
    this.#options = options;
    this.follow(
      "v1/live",
      { watch: options.watch },
      {
        onOpen: (connection, caughtUp, fail) => {
          this.#caughtUp = caughtUp;
          this.#catchUp(connection).catch(fail);
          // Without it a countdown goes by the device's clock, which is no reason to give up the views.
          client.me({ signal: connection }).catch(() => {});
        },
        onItems: (items) => {
          for (const { event, data } of items) this.#hear(event, /** @type {Api.Situation<View>} */ (data));
        },
      },
    );
  }

  get views() {
    return [...this.#views.values()];
  }

  /** @type {(stream: string, seat?: string | null) => Api.Situation<View> | undefined} */
  view(stream, seat) {
    return this.views.find((one) => one.stream === stream && (seat === undefined || one.seat === seat));
  }

  /**
   * @param {string | undefined} event
   * @param {Api.Situation<View>} told With `gone` it has only a stream and a seat, and with `failed` only a stream.
   */
  #hear(event, told) {
    if (this.status === "closed") return;
    if (!event) this.#take(told);
    if (event === "gone") this.#drop(told);
    if (event !== "failed") return;
    for (const known of this.views.filter(({ stream }) => stream === told.stream)) this.#forget(keyOf(known));
    tell(this.#options.onFailed, told.stream);
  }

  /** @param {Api.Situation<View>} situation */
  #take(situation) {
    const key = keyOf(situation);
    const isNews = JSON.stringify(this.#views.get(key)) !== JSON.stringify(situation);
    this.#views.set(key, situation);
    this.#confirm(key);
    if (isNews) tell(this.#options.onView, situation);
  }

  /** @param {string} key */
  #confirm(key) {
    if (this.#unconfirmed.delete(key) && this.#unconfirmed.size === 0) this.#caughtUp();
  }

  /**
   * A new connection tells only of running matches, so one that ended meanwhile would stand unfinished for ever.
   * @param {AbortSignal} signal
   */
  async #catchUp(signal) {
    const running = this.views.filter(({ seat, outcome }) => seat && !outcome);
    this.#unconfirmed = new Set(running.map(keyOf));
    if (running.length === 0) return this.#caughtUp();
    await sleep(GRACE, signal);
    for (const known of running) {
      const key = keyOf(known);
      if (signal.aborted || !this.#unconfirmed.has(key)) continue;
      const present = await this.#fetch(known, signal);
      if (signal.aborted || !this.#unconfirmed.has(key)) continue;
      if (present) this.#take(present);
      else this.#drop(known);
    }
  }

  /** @param {string} key */
  #forget(key) {
    this.#views.delete(key);
    this.#confirm(key);
  }

  /** @param {Api.Situation<View>} gone */
  #drop(gone) {
    const known = this.#views.get(keyOf(gone));
    this.#forget(keyOf(gone));
    if (known) tell(this.#options.onGone, known);
  }

  /** @type {(known: Api.Situation<View>, signal: AbortSignal) => Promise<Api.Situation<View> | null>} */
  async #fetch({ stream, seat }, signal) {
    try {
      return await this.#client.moves(stream, { seat: seat ?? undefined }, { signal });
    } catch (error) {
      if (error instanceof TurnlogError && [400, 403, 404].includes(error.http)) return null;
      throw error;
    }
  }
}
