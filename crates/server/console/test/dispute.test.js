// The host settles a dispute in a sealed world, and watches over it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertUsable, button, leaving, link, sees, seesNo } from "./browser.js";
import { troubles } from "./proxy.js";
import { go, server, visit, withServer } from "./support.js";

withServer({ isSealed: true });

const TERMS = { decision_seconds: 3600, tuning: { health: 1000, decide_first: true } };
const part = (page, name) => page.getByRole("region", { name, exact: true });
const tile = (page, name) => page.locator(".tiles .card", { has: page.getByText(name, { exact: true }) });
const tokenOf = async (player) => (await server.call("/v1/tokens", { player })).token;
const statusOf = async (token) =>
  (await fetch(`${server.url}/v1/me`, { headers: { authorization: `Bearer ${token}` } })).status;

test("a player leads to a match, a moment, the entry and its sender, and an audit of that match", async (t) => {
  await server.startDuel("ford", TERMS);
  const choice = { type: "duel.choose", duel: "ford", side: "attacker", decision: "skill" };
  const { position } = await server.call("/v1/commands", choice, await tokenOf("ford-shu"));
  await server.submit({ type: "duel.play", duel: "ford", auto: true });

  const page = await visit(t, "players");
  await assertUsable(page);
  await page.getByLabel("Player's id").fill("ford-shu");
  await leaving(page, () => page.keyboard.press("Enter"));
  await assertUsable(page);
  await leaving(page, () => link(page, "attacker").click());
  assert.equal(await page.getByLabel("Point of view").inputValue(), "seat=attacker");
  await button(page, String(position)).click();
  await leaving(page, () => link(page, `Entry ${position} in the log`).click());
  await sees(page.locator(".facts"), "ford-shu, at the seat attacker");
  assert.equal(await link(page, "duel/ford").first().getAttribute("href"), `#/streams/duel/ford/${position}`);
  await assertUsable(page);

  await leaving(page, () => link(page, "Audit duel/ford").click());
  await button(page, "Add this server's key").click();
  await button(page, "Run audit").click();
  await sees(page, "The audit of duel/ford found no fault");
  await sees(tile(page, "Seal"), "Passed");
  await sees(tile(page, "Derived"), "Not checked");
  await sees(page, "without an event in duel/ford were not checked");
  await assertUsable(page);

  await go(page, "audit");
  await sees(page, "no finished audit of the whole world");
  assert.equal(await page.getByLabel("Trusted keys").inputValue(), server.publicKey);
});

test("an audit holds a receipt against the log, and fails under a key that sealed nothing", async (t) => {
  const headers = { authorization: `Bearer ${await tokenOf("ford-shu")}` };
  const receipt = await (await fetch(`${server.url}/v1/streams/duel/ford/receipt`, { headers })).text();
  const page = await visit(t, "audit");
  await page.getByText("A receipt, a file of heads").click();
  await page.getByLabel("Receipt").fill(receipt.trim());
  await button(page, "Run audit").click();
  await sees(tile(page, "Receipt"), "Passed");

  await page.getByLabel("Receipt").fill("");
  await page.getByLabel("Trusted keys").fill(server.newKey("other"));
  await button(page, "Run audit").click();
  await sees(tile(page, "Seal"), "Failed");
});

test("the overview tells what is played, kept and audited", async (t) => {
  await server.startDuel("moat", TERMS);
  await server.call("/v1/jobs", { type: "audit", stream: "duel/moat" });
  const page = await visit(t, "overview");
  const { position } = await server.call("/v1/head");

  await sees(part(page, "Live matches"), /^1$/);
  await sees(part(page, "Latest moves").getByRole("row", { name: "duel/moat" }), "attacker, defender");
  await sees(part(page, "Timers and bots"), /^1$/);
  await sees(part(page, "Connections"), /^[1-9]\d*$/);
  await sees(part(page, "Rules").getByRole("row", { name: "duel" }), "Current");
  await sees(part(page, "Read models").getByRole("row", { name: "standings" }), "Healthy");
  await sees(part(page, "Log").locator(".facts > div", { hasText: "Last kept head" }), `Entry ${position}`);
  await sees(part(page, "Last audit"), "The audit of duel/moat found no fault");
  await sees(part(page, "Last audit"), /The audit found \d+ fault/);

  await sees(part(page, "Commands a second"), /^0$/);
  await server.submit({ type: "character.create", character: "ann" });
  await sees(part(page, "Commands a second"), /^0\.\d+$/);
  await assertUsable(page);
});

test("the overview shows what is late, what it could not read, and how old it is", async (t) => {
  const timer = { due: "2026-01-05T10:00:00.000000Z", command: "duel.play", failures: 0, cause: null, retry: null };
  const items = [
    { ...timer, stream: "duel/stuck", failures: 3, cause: "the rule `duel.play` panicked" },
    { ...timer, stream: "duel/slow" },
    { ...timer, stream: "duel/punctual", due: "2999-01-01T00:00:00.000000Z" },
  ];
  const metrics = "turnlog_timers 3\nturnlog_timers_failing 1\nturnlog_timer_lag_seconds 42.0\n";
  const notReady = { status: "failed", code: "not_ready", message: "the disk is full" };
  const rules = [
    server.proxy.trouble(/metrics/, troubles.answer(200, `${metrics}turnlog_storage_up 1\nturnlog_log_position 9\n`)),
    server.proxy.trouble(/v1\/timers/, troubles.answer(200, { items, next: null })),
    server.proxy.trouble(/readyz/, troubles.answer(503, notReady)),
    server.proxy.trouble(/v1\/rules/, troubles.lose),
  ];
  for (const rule of rules) t.after(rule.end);
  const page = await visit(t, "overview");

  await sees(page.getByRole("alert"), "the disk is full");
  await sees(part(page, "Timers and bots"), "42 s late");
  await sees(part(page, "Late or failing"), "Failed 3 times");
  assert.deepEqual(await part(page, "Late or failing").getByRole("link").allTextContents(), [
    "duel/stuck",
    "duel/slow",
  ]);
  await sees(part(page, "Rules"), "It could not be read");
  await sees(part(page, "Log"), "This server keeps no heads");
  await assertUsable(page, "troubled");

  rules[0].end();
  const away = server.proxy.trouble(/metrics/, troubles.lose);
  await sees(page, "What is shown was checked at");
  away.end();
  await seesNo(page, "What is shown was checked at");
});

test("a player's tokens are ended after a question", async (t) => {
  const [page, token] = [await visit(t, "players/moat-wei"), await tokenOf("moat-wei")];
  await button(page, "End their tokens…").click();
  await button(page, "End their tokens").click();
  await sees(page, "The tokens of moat-wei were ended");
  assert.equal(await statusOf(token), 401);
});
