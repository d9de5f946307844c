import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { createHash, generateKeyPairSync, sign } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { verifyReceipt } from "turnlog-client";

// Rust made this one, of a game that takes every step of the dice.
const SAVED = readFileSync(new URL("wager.receipt", import.meta.url), "utf8");
const SIGNER = readFileSync(new URL("wager.pub", import.meta.url), "utf8").trim();

function inRust(receipt, key) {
  const verify = ["verify", "-", "--json", "--trust", key];
  const { status, stdout } = spawnSync(process.env.TURNLOG_PROGRAM, verify, { input: receipt, encoding: "utf8" });
  assert([0, 1, 2].includes(status));
  return status === 0 ? JSON.parse(stdout) : { ok: false };
}

async function agreed(receipt, trust) {
  const { message, ...ours } = await verifyReceipt(receipt, { trust });
  const { limits, ...theirs } = inRust(receipt, trust);
  assert.deepEqual(ours.ok ? { ...ours, events: ours.events.length } : ours, theirs, `${message}\n${receipt}`);
  return ours.ok;
}

/** A host who signs whatever suits it. */
function cheat() {
  const { publicKey, privateKey } = generateKeyPairSync("ed25519");
  const bytes = Buffer.concat([Buffer.of(1), Buffer.from(publicKey.export({ format: "jwk" }).x, "base64url")]);
  const id = createHash("sha256").update("cheat\n").update(bytes).digest().subarray(0, 4);
  return {
    key: `cheat+${id.toString("hex")}+${bytes.toString("base64")}`,
    receiptOf(events) {
      const text = `${SAVED.split("\n")[0]}\n${events.map((event) => JSON.stringify(event)).join(",\n")}\n]}\n`;
      return `${text}\n— cheat ${Buffer.concat([id, sign(null, Buffer.from(text), privateKey)]).toString("base64")}\n`;
    },
  };
}

/** Copies of `value`, each with one number, text or secret changed. */
function* changed(value) {
  if (value === null) yield "0".repeat(64);
  else if (typeof value === "number") yield value + 1;
  else if (typeof value === "string") yield (value.startsWith("0") ? "1" : "0") + value.slice(1);
  else
    for (const [name, member] of Object.entries(value))
      for (const other of changed(member)) yield Object.assign(structuredClone(value), { [name]: other });
}

test("a receipt that Rust signed verifies as in Rust, also as it was mailed", async () => {
  const { dice, seat } = await verifyReceipt(SAVED, { trust: [cheat().key, SIGNER] });
  assert.deepEqual([seat, dice[0].draws.map((draw) => draw.was_shown).includes(false)], ["Åke", true]);
  for (const saved of [SAVED, `\ufeff${SAVED.replaceAll("\n", "\r\n")}`, SAVED.replace(/^/gm, "> ")])
    assert(await agreed(saved, SIGNER));
});

test("a changed receipt, a cut one and another key's fail as in Rust", async () => {
  assert(!(await agreed(SAVED, cheat().key)));
  for (const saved of [SAVED.replace('"version":1', '"version":2'), SAVED.slice(0, -99), `${SAVED}more\n`, ""])
    assert(!(await agreed(saved, SIGNER)));
  await assert.rejects(verifyReceipt(SAVED, { trust: SIGNER.replace("+", "x+") }), /NAME\+ID\+BASE64/);
});

test("what the player saw and sent must be in it", async () => {
  const [{ commitment, nonces }] = (await verifyReceipt(SAVED, { trust: SIGNER })).dice;
  const check = async (kept) => (await verifyReceipt(SAVED, { trust: SIGNER, ...kept })).ok;
  assert(await check({ commitments: [commitment], nonces: [nonces.Åke] }));
  assert(!(await check({ commitments: ["0".repeat(64)] })) && !(await check({ nonces: ["other"] })));
});

test("each change that a host could make to the dice gets the verdict that Rust gives", async () => {
  const [{ key, receiptOf }, { events }] = [cheat(), await verifyReceipt(SAVED, { trust: SIGNER })];
  assert(await agreed(receiptOf(events), key));
  let caught = 0;
  for (const [index, event] of events.entries()) {
    const forgeries = [...changed(event.data)].map((data) => events.with(index, { ...event, data }));
    forgeries.push(events.toSpliced(index, 1), events.toSpliced(index, 0, event));
    for (const forged of forgeries) if (!(await agreed(receiptOf(forged), key))) caught++;
  }
  assert(caught > 60, `${caught}`);
});
