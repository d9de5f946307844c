// Measures live matches on turnlog and on boardgame.io, in turns, and prints the medians. It needs Linux.

import { parseArgs } from "node:util";
import { play } from "./load.js";
import { peer } from "./peer.js";
import { turnlog, watched } from "./turnlog.js";

const USAGE =
  "usage: node bench/live/main.js PATH-TO-TURNLOG [--rounds N] [--seconds N] [--folder DIR] [--postgres URL]";
const SPECTATORS = 1000;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: { type: "string", default: "3" },
    seconds: { type: "string", default: "8" },
    folder: { type: "string", default: "target" },
    postgres: { type: "string" },
  },
});
const [rounds, seconds] = [Number(values.rounds), Number(values.seconds)];
if (positionals.length !== 1 || !(rounds >= 1 && seconds > 0)) {
  console.error(USAGE);
  process.exit(2);
}
const setup = { program: positionals[0], folder: values.folder, postgres: values.postgres };

const players = () => turnlog(setup, "players");
const rows = [
  { name: "boardgame.io", matches: 1000, open: peer },
  { name: "Seats, `/v1/events`", matches: 1000, open: () => turnlog(setup, "seats") },
  { name: "Players, `/v1/live`", matches: 100, open: players },
  { name: "Players, `/v1/live`", matches: 1000, open: players },
  { name: "Players, `/v1/live`", matches: 5000, open: players },
].map((row) => ({ ...row, results: /** @type {Awaited<ReturnType<typeof play>>[]} */ ([]) }));

/** @type {Awaited<ReturnType<typeof watched>>[]} */
const watching = [];
for (let round = 0; round < rounds; round++) {
  for (const { matches, open, results } of rows) results.push(await play(await open(), { matches, seconds }));
  watching.push(await watched(setup, { spectators: SPECTATORS, rounds: 25 }));
}

/** @param {number[]} figures */
const median = (figures) => figures.toSorted((one, other) => one - other)[Math.floor(figures.length / 2)];

console.log(
  "| | Matches | CPU for a move, ms | Moves a second | p99 ms | kB a connection |\n|---|---|---|---|---|---|",
);
for (const { name, matches, results } of rows) {
  const [cpu, ...others] = /** @type {const} */ (["cpu", "rate", "p99", "connectionKilobytes"]).map((figure) =>
    median(results.map((result) => result[figure])),
  );
  const whole = [matches, ...others].map((figure) => Math.round(figure).toLocaleString("en"));
  console.log(`| ${[name, whole[0], cpu.toFixed(3), ...whole.slice(1)].join(" | ")} |`);
}
const [move, event] = [watching.map((cpu) => cpu.move), watching.map((cpu) => cpu.event)].map(median);
console.log(
  `\nWith ${SPECTATORS} spectators a move takes ${move.toFixed(1)} ms of CPU, or ${event.toFixed(1)} an event.`,
);
