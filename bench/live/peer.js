// boardgame.io's players, who speak its protocol over WebSockets.

import { fileURLToPath } from "node:url";
import { io } from "socket.io-client";
import { Server } from "./server.js";

/** @typedef {import("socket.io-client").Socket} Socket */

/**
 * @param {Socket} socket
 * @param {string} message
 */
const next = (socket, message) => new Promise((resolve) => socket.once(message, resolve));

/** @returns {Promise<import("./load.js").Contender>} */
export async function peer() {
  const script = fileURLToPath(new URL("peer-server.js", import.meta.url));
  const server = await Server.start(process.execPath, [script], { NODE_ENV: "production" });

  /**
   * The first player's `sync` also starts the match.
   * @param {string} match
   * @param {string} player
   */
  async function sit(match, player) {
    const socket = io(`${server.url}/duel`, { forceNew: true, reconnection: false, transports: ["websocket"] });
    await next(socket.emit("sync", match, player, undefined, 2), "sync");
    return socket;
  }

  /** @param {string} match */
  async function connect(match) {
    const sockets = [await sit(match, "0"), await sit(match, "1")];
    let version = 0;
    return (/** @type {number} */ move) => {
      const payload = { type: move < 2 ? "choose" : "fight", args: ["attack"], playerID: `${move % 2}` };
      sockets[move % 2].emit("update", { type: "MAKE_MOVE", payload }, version++, match, payload.playerID);
      return Promise.all(sockets.map((socket) => next(socket, "update")));
    };
  }

  /** @param {number} number */
  async function prepare(number) {
    (await sit(`match-${number}`, "0")).close();
    return () => connect(`match-${number}`);
  }

  return { server, prepare, close: () => server.stop() };
}
