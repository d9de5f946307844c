// What each method does is told in turnlog.d.ts.

/** @import * as Api from "../turnlog.js" */

import { segment, streamPath, tableParameters } from "./addresses.js";
import { TurnlogError } from "./error.js";
import { Feed, tell } from "./feed.js";
import { Live } from "./live.js";
import { randomHex, withNonce } from "./random.js";
import { Transport } from "./transport.js";

/** @implements {Api.Client} */
export class Client {
  #transport;
  /** @type {Set<Api.Command>} */
  #pending = new Set();
  #clockAhead = 0;

  /** @param {Api.ClientOptions} options */
  constructor(options) {
    this.#transport = new Transport(options);
  }

  /**
   * @template Answer
   * @param {string} method
   * @param {string} path
   * @param {Api.RequestOptions} [options]
   */
  request(method, path, options = {}) {
    return /** @type {Promise<Answer>} */ (this.#transport.request(method, path, options));
  }

  get pending() {
    return [...this.#pending];
  }

  /** @type {Api.Client["send"]} */
  async send(command, options) {
    const body = { ...command, key: command.key || randomHex() };
    this.#pending.add(body);
    try {
      return await this.request("POST", "v1/commands", { ...options, body, repeatable: true });
    } catch (error) {
      if (error instanceof TurnlogError) error.command = body;
      throw error;
    } finally {
      this.#pending.delete(body);
    }
  }

  /** @type {Api.Client["move"]} */
  move(situation, move, options) {
    return this.send(withNonce(situation, move), options);
  }

  /** @type {Api.Client["dryRun"]} */
  async dryRun(body, options) {
    await this.request("POST", "v1/commands", { ...options, body, query: { dry_run: true }, repeatable: true });
  }

  /** @type {Api.Client["live"]} */
  live(options = {}) {
    return new Live(this, this.#transport, options);
  }

  /** @type {Api.Client["events"]} */
  events(options) {
    const { stream, after, seat, secrets, onEvents } = options;
    const feed = new Feed(this.#transport, options);
    feed.follow(
      "v1/events",
      { stream, after, seat, secrets },
      {
        onOpen: (_, caughtUp) => caughtUp(),
        onItems(items) {
          const events = items.flatMap(({ event, data }) => (event ? [] : /** @type {Api.StreamEvent} */ (data)));
          if (events.length > 0) tell(onEvents, events);
        },
      },
    );
    return feed;
  }

  /** @type {Api.Client["me"]} */
  async me(options) {
    /** @type {Api.Me} */
    const me = await this.request("GET", "v1/me", options);
    this.#clockAhead = Date.parse(me.time) - Date.now();
    return me;
  }

  now() {
    return Date.now() + this.#clockAhead;
  }

  /** @type {Api.Client["timeLeft"]} */
  timeLeft({ due }) {
    return due ? Math.max(0, Date.parse(due) - this.now()) : null;
  }

  /** @type {Api.Client["state"]} */
  async state(stream, query, options) {
    return this.request("GET", streamPath(stream), { ...options, query });
  }

  /** @type {Api.Client["history"]} */
  async history(stream, query, options) {
    return this.request("GET", `${streamPath(stream)}/history`, { ...options, query });
  }

  /** @type {Api.Client["moves"]} */
  async moves(stream, query, options) {
    return this.request("GET", `${streamPath(stream)}/moves`, { ...options, query });
  }

  /** @type {Api.Client["receipt"]} */
  async receipt(stream, query, options) {
    return this.request("GET", `${streamPath(stream)}/receipt`, { ...options, query, parse: String });
  }

  /** @type {Api.Client["matches"]} */
  matches(query, options) {
    return this.request("GET", "v1/matches", { ...options, query });
  }

  /** @type {Api.Client["table"]} */
  async table(name, query = {}, options = {}) {
    return this.request("GET", `v1/tables/${segment(name)}`, { ...options, query: tableParameters(query) });
  }

  /**
   * @template Row
   * @param {string} name
   * @param {Api.TableQuery} [query]
   * @param {Api.CallOptions} [options]
   * @returns {AsyncGenerator<Row, void>}
   */
  async *rows(name, query, options) {
    /** @type {string | null | undefined} */
    let cursor;
    do {
      /** @type {Api.TablePage<Row>} */
      const page = await this.table(name, { ...query, cursor }, options);
      yield* page.items;
      cursor = page.cursor;
    } while (cursor);
  }
}
