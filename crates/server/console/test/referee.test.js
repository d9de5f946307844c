// The browser's own copy of the duel's rules, against the server's.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { after, before, test } from "node:test";
import { checkDuel } from "../public/duel/referee.js";
import { sha256 } from "../public/duel/sha256.js";
import { startServer } from "./server.js";

let server;
before(async () => {
  server = await startServer();
  server.runExample("duel");
});
after(() => server?.stop());

const history = async (duel) => (await server.call(`/v1/streams/duel/${duel}/history?limit=1000`)).items;
const complaints = (lines, memory = null) =>
  checkDuel(lines, memory).findings.flatMap(({ holds, claim }) => (holds ? [] : claim));

test("SHA-256 agrees with Node's at every length around a block's end", () => {
  for (let length = 0; length < 260; length++) {
    const text = "é:5".repeat(length).slice(0, length);
    assert.equal(sha256(text), createHash("sha256").update(text).digest("hex"));
    assert.equal(sha256("a".repeat(length)), createHash("sha256").update("a".repeat(length)).digest("hex"));
  }
});

test("honest duels check out, whatever their generals and tuning", async () => {
  for (let number = 0; number < 24; number++) {
    const tuning = {
      base_damage: 1 + 3 * (number % 5),
      hit_percent: [30, 80, 95][number % 3],
      critical_percent: [0, 10, 30, 25][number % 4],
      countered_percent: 7 * number,
      decide_first: number % 2 === 0,
      max_turns: 5 + 3 * number,
    };
    const [duel, strengths] = [`d${number}`, [1 + ((37 * number) % 120), 120 - ((23 * number) % 120)]];
    await server.startDuel(duel, { seed: sha256(duel), tuning }, strengths);
    await server.submit({ type: "duel.play", duel, auto: true });
    assert.deepEqual(complaints(await history(duel)), [], duel);
  }
});

test("a changed seed, blow, nonce or ending does not check out", async () => {
  const honest = await history("fancheng");
  assert.deepEqual(complaints(honest), []);
  const changed = (type, change) => {
    const lines = structuredClone(honest);
    change(lines.find((line) => line.type === type).data);
    return complaints(lines).join(" ");
  };
  assert.match(
    changed("duel.ended", (data) => Object.assign(data, { seed: sha256("") })),
    /does not match/,
  );
  assert.match(
    changed("duel.turn_fought", (data) => data.blows[0].damage++),
    /Turn 1 /,
  );
  assert.match(
    changed("duel.decisions_revealed", (data) => Object.assign(data.attacker, { nonce: "x" })),
    /Turn \d/,
  );
  assert.match(
    changed("duel.ended", (data) => Object.assign(data, { captured: false })),
    /ending/,
  );
});

test("every value of a turn is compared, and not a text made of them", async () => {
  const honest = await history("fancheng");
  const asText = ({ side, outcome, damage }) => `${side} ${outcome} ${damage}`;
  for (const change of [
    (data) => Object.assign(data, { turn: 2 }),
    (data) => Object.assign(data, { first: data.blows[1].side }),
    ({ blows }) => Object.assign(blows[0], { striker: `${blows[0].striker} critically` }),
    ({ blows }) => Object.assign(blows[0], { target: blows[0].striker }),
    ({ blows }) => blows[0].target_health++,
    ({ blows }) => blows.splice(0, 2, { ...blows[1], side: `${asText(blows[0])},${blows[1].side}` }),
  ]) {
    const lines = structuredClone(honest);
    change(lines.find((line) => line.type === "duel.turn_fought").data);
    assert.match(complaints(lines).join(" "), /Turn 1 /, String(change));
  }
});

test("a duel does not check out if it is not the one that the player saw", async () => {
  const lines = await history("fancheng");
  const memory = {
    side: "attacker",
    commitment: lines[0].data.commitment,
    choices: { 3: { decision: "skill", nonce: "abc" } },
  };
  assert.deepEqual(complaints(lines, memory), []);
  assert.match(complaints(lines, { ...memory, commitment: sha256("") })[0], /does not match/);
  assert.match(complaints(lines, { ...memory, side: "defender" })[0], /changed or dropped/);
});

test("a forfeit and a cancellation check out, also with a choice that was never revealed", async () => {
  server.runExample("duel-owners");
  const lines = await history("hefei");
  const memory = { side: "attacker", commitment: null, choices: { 3: { decision: "skill", nonce: "" } } };
  assert.deepEqual(complaints(lines, memory), []);
  assert.deepEqual(complaints(await history("xiaoyao")), []);

  lines.at(-1).data.captured = true;
  assert.match(complaints(lines)[0], /ending/);
});
