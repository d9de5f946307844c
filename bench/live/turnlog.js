// turnlog's players and spectators, against `turnlog serve` with its defaults.

import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import http from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { forAll, MOVES_OF_A_ROUND } from "./load.js";
import { Server } from "./server.js";

/** @typedef {{ program: string, folder: string, postgres?: string }} Setup */

const SIDES = ["attacker", "defender"];
const GENERAL = { name: "General", strength: 80, intelligence: 70, command: 60 };
/** Both choose before each turn, and no duel ends while it is measured. */
const TUNING = { decide_first: true, decide_every: 1, health: 100_000, max_turns: 500 };

/** Follows one duel, by its events or by its views. Both tell its version. */
class Listener {
  #version = 0;
  #heard = () => {};

  /** @param {http.IncomingMessage} response */
  constructor(response) {
    let rest = "";
    response.setEncoding("utf8").on("error", () => {});
    response.on("data", (chunk) => {
      const messages = (rest + chunk).split("\n\n");
      rest = messages.pop() ?? "";
      for (const message of messages) this.#version = Number(message.match(/"version":(\d+)/)?.[1] ?? this.#version);
      this.#heard();
    });
  }

  /** @param {number} version */
  async reach(version) {
    while (this.#version < version) await new Promise((resolve) => (this.#heard = () => resolve(undefined)));
  }
}

/** @param {Setup} setup */
async function serve({ program, folder, postgres }) {
  const [host, scratch] = [randomUUID(), await mkdtemp(join(folder, "live-"))];
  const world = postgres ? [postgres, "--world", `live_${Date.now()}`] : [join(scratch, "world.db")];
  const args = ["--db", ...world, "--json", "serve", "--listen", "127.0.0.1:0"];
  const server = await Server.start(program, args, { TURNLOG_TOKEN: host });
  const pool = new http.Agent({ keepAlive: true, timeout: 4000 });

  /**
   * @param {string} token
   * @param {string} route
   * @param {object} [body]
   */
  async function send(token, route, body) {
    const options = { headers: { authorization: `Bearer ${token}` }, ...(body ? { method: "POST", agent: pool } : {}) };
    const request = http.request(`${server.url}/v1/${route}`, options).end(body && JSON.stringify(body));
    const response = /** @type {http.IncomingMessage} */ ((await once(request, "response"))[0]);
    if ((response.statusCode ?? 0) >= 300) throw new Error(`${route}: ${await text(response)}`);
    return response;
  }

  /** @type {(token: string, route: string, body: object) => Promise<any>} */
  const post = async (token, route, body) => JSON.parse(await text(await send(token, route, body)));

  return {
    server,
    /** @type {(token: string, route: string) => Promise<Listener>} */
    listen: async (token, route) => new Listener(await send(token, route)),
    /** @type {(route: "tokens" | "seats", request: object) => Promise<string>} */
    token: async (route, request) => (await post(host, route, request)).token,

    /** @param {boolean} isOwned Whether each side's troop belongs to the player who has its id. */
    async startDuel(isOwned) {
      const [duel, attacker, defender] = [randomUUID(), randomUUID(), randomUUID()];
      for (const [side, troop] of Object.entries({ attacker, defender })) {
        const held = isOwned ? { owner: troop } : { player: true };
        await post(host, "commands", { type: "troop.muster", troop, force: side, general: GENERAL, ...held });
      }
      await post(host, "commands", { type: "duel.start", duel, attacker, defender, tuning: TUNING });
      return { duel, players: [attacker, defender] };
    },

    /**
     * Gives the number of its events, once every listener has heard of them.
     * @param {{ duel: string, tokens: string[], listeners: Listener[] }} match
     * @param {number} move
     
     */
    async move({ duel, tokens, listeners }, move) {
      const command = move < 2 ? { type: "duel.choose", side: SIDES[move], decision: "attack" } : { type: "duel.turn" };
      const { events } = await post(tokens[move % 2], "commands", { ...command, duel, key: randomUUID() });
      for (const listener of listeners) await listener.reach(events.at(-1).version);
      return /** @type {number} */ (events.length);
    },

    async close() {
      await server.stop();
      await rm(scratch, { recursive: true });
    },
  };
}

/**
 * Seats' tokens follow events, and players' tokens follow views.
 * @param {Setup} setup
 * @param {"seats" | "players"} who
 * @returns {Promise<import("./load.js").Contender>}
 */
export async function turnlog(setup, who) {
  const { server, listen, token, startDuel, move, close } = await serve(setup);
  async function prepare() {
    const { duel, players } = await startDuel(who === "players");
    const tokens = await Promise.all(
      who === "seats"
        ? SIDES.map((seat) => token("seats", { stream: `duel/${duel}`, seat }))
        : players.map((player) => token("tokens", { player })),
    );
    return async () => {
      const route = who === "seats" ? "events?after=now" : "live";
      const listeners = await Promise.all(tokens.map((token) => listen(token, route)));
      return move.bind(null, { duel, tokens, listeners });
    };
  }
  return { server, prepare, close };
}

/**
 * The server's milliseconds of CPU for a move that all the spectators have seen, and for each of its events.
 * @param {Setup} setup
 * @param {{ spectators: number, rounds: number }} size
 */
export async function watched(setup, { spectators, rounds }) {
  const { server, listen, token, startDuel, move, close } = await serve(setup);
  try {
    const { duel, players } = await startDuel(true);
    const tokens = await Promise.all(players.map((player) => token("tokens", { player })));
    const listeners = await forAll([...Array(spectators).keys()], async (number) =>
      listen(await token("tokens", { player: `spectator-${number}` }), `live?watch=duel/${duel}`),
    );
    const before = server.cpuMilliseconds();
    let events = 0;
    for (let round = 0; round < rounds; round++) {
      for (const number of MOVES_OF_A_ROUND) events += await move({ duel, tokens, listeners }, number);
    }
    const cpu = server.cpuMilliseconds() - before;
    return { move: cpu / (rounds * MOVES_OF_A_ROUND.length), event: cpu / events };
  } finally {
    await close();
  }
}
