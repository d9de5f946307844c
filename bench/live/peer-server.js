// A duel for boardgame.io, set up to cost it as little as can be: in memory, and with no undo.

import { createRequire } from "node:module";

// Its entry points are folders, which `import` cannot name.
const require = createRequire(import.meta.url);
/** @type {typeof import("boardgame.io/dist/types/packages/server.js")} */
const { Server } = require("boardgame.io/server");
/** @type {typeof import("boardgame.io/dist/types/packages/core.js")} */
const { ActivePlayers } = require("boardgame.io/core");

/** @type {import("boardgame.io").Game<{ health: number[], choices: Record<string, string> }>} */
const duel = {
  name: "duel",
  disableUndo: true,
  turn: { activePlayers: ActivePlayers.ALL },
  setup: () => ({ health: [100_000, 100_000], choices: {} }),
  playerView: ({ G, playerID }) => ({ health: G.health, choice: G.choices[playerID ?? ""] }),
  moves: {
    choose: {
      client: false,
      redact: true,
      move({ G, playerID }, decision) {
        G.choices[playerID] = decision;
      },
    },
    fight: {
      client: false,
      move({ G, random }) {
        G.health = G.health.map((health) => health - random.D20());
        G.choices = {};
      },
    },
  },
};

const server = Server({ games: [duel], origins: false });
// Its types know only of a port, but it hands this on to `listen`.
const loopback = /** @type {any} */ ({ host: "127.0.0.1", port: 0 });
const { appServer } = await server.run({ port: loopback });
const { port } = /** @type {import("node:net").AddressInfo} */ (appServer.address());
console.log(JSON.stringify({ url: `http://127.0.0.1:${port}` }));
