// A real job ends too soon to be watched, so the running ones here are the proxy's.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { assertUsable, button, leaving, link, sees, seesNo } from "./browser.js";
import { troubles } from "./proxy.js";
import { go, server, visit, withExamples } from "./support.js";

withExamples("character");

const TIME = "2026-01-05T10:00:00.000000Z";
const job = (fields) => ({ id: "1", type: "rebuild", name: null, state: "running", started: TIME, ...fields });

function listing(t, ...items) {
  const rule = server.proxy.trouble(/GET \/v1\/jobs/, troubles.answer(200, { items, next: null }));
  t.after(rule.end);
  return rule;
}

function audited(t, ...faults) {
  const checks = {
    chain: { checked: 9, unchecked: 0 },
    replay: { checked: 9, unchecked: 0 },
    derived: { rows: 9 },
    head: null,
  };
  const report = { ok: false, entries: 9, checks, fault_count: faults.length, faults };
  return listing(t, job({ type: "audit", state: "done", finished: TIME, report }));
}

test("an audit says when it ended and what it did not check, and keeps its head", async (t) => {
  const page = await visit(t, "audit");
  await button(page, "Run audit").click();
  await page.locator(".banner.good time").waitFor();
  await sees(page.locator(".tiles .card", { hasText: "kept head" }), "Not checked");
  await button(page, "Copy").click();
  await sees(page, "Copied");

  await assertUsable(page);

  await page.getByLabel("Kept head").fill("7");
  await page.keyboard.press("Enter");
  await sees(page, "The request to start was not accepted");
  const head = `3:${"0".repeat(64)}`;
  await page.getByLabel("Kept head").fill(head);
  await page.keyboard.press("Enter");
  await leaving(page, () => link(page, "Open entry 3").click());
  await page.goBack();
  assert.equal(await page.getByLabel("Kept head").inputValue(), head);
  await seesNo(page, "was not accepted");
});

test("every running job is shown, through a lost poll and a Cancel that fails", async (t) => {
  const page = await visit(t, "projections");
  const shown = listing(t, job({ name: "levels" }), job({ id: "2", type: "audit" }));
  await sees(page, "The rebuild of levels is running");
  await sees(page, "The audit is running");

  const losing = server.proxy.trouble(/GET \/v1\/jobs/, troubles.lose);
  shown.end();
  await sees(page, "What is shown was checked at");
  await sees(page, "The audit is running");
  listing(t, job({ name: "levels" }));
  losing.end();
  await seesNo(page, "What is shown was checked at");

  await button(page, "Cancel").click();
  await sees(page, "The request to cancel was not accepted");
  await assertUsable(page, "running");
});

test("a fault leads to what mends it, and what was not compared is no failure", async (t) => {
  const unchecked = {
    check: "derived",
    kind: "not_compared",
    position: null,
    message: "ann's `levels` was not compared",
  };
  const first = audited(t, unchecked);
  const page = await visit(t, "audit");
  await sees(page, "could not check everything");
  await sees(page, /^ann's levels was not compared$/);
  assert.equal(await page.locator("main .bad").count(), 0);

  audited(t, { check: "derived", kind: "wrong_snapshot", position: null, message: "it differs" });
  first.end();
  await link(page, "Rebuild the snapshots").click();
  await button(page, "Rebuild snapshots").click();
  await seesNo(page, "is being sent");
  assert.equal((await server.call("/v1/jobs")).items[0].name, "snapshots");
});

test("a fault in the log warns against rebuilding, marks what differs, and keeps the reader's place", async (t) => {
  const [stored, expected] = [[{ target: "bob", damage: 600 }], [{ target: "bob", damage: 60 }]];
  const fault = (position) => ({
    check: "replay",
    kind: "against_the_rules",
    position,
    message: "no",
    stored,
    expected,
  });
  const wrongRow = { check: "derived", kind: "wrong_read_model", position: null, message: "it differs" };
  audited(t, ...[1, 2, 3, 4, 5, 6, 7].map(fault), wrongRow);
  const page = await visit(t, "audit");
  assert.equal(await link(page, "Rebuild the read model").count(), 0);
  await page.getByText("Compare", { exact: true }).last().click();
  assert.deepEqual(await page.locator("[open] mark").allTextContents(), ['  "damage": 600\n', '  "damage": 60\n']);

  await link(page, "Open entry 7").scrollIntoViewIfNeeded();
  const top = await page.evaluate(() => scrollY);
  await leaving(page, () => link(page, "Open entry 7").click());
  await leaving(page, () => page.goBack());
  assert.deepEqual([top > 0, await page.evaluate(() => scrollY), await page.locator("[open]").count()], [true, top, 1]);
  await assertUsable(page, "faults");

  await go(page, "projections");
  await sees(page, "Do not rebuild yet");
  const starts = server.proxy.seen(/POST \/v1\/jobs/).length;
  await button(page, "Rebuild all").click();
  await button(page.getByRole("dialog"), "Cancel").click();
  assert.equal(server.proxy.seen(/POST \/v1\/jobs/).length, starts);
});

test("the tables that a cancelled rebuild has left are shown", async (t) => {
  const { items } = await server.call("/v1/projections");
  const left = items.map((one) => ({ ...one, rebuilding: one.name === "levels" ? 1234 : null }));
  t.after(server.proxy.trouble(/v1\/projections/, troubles.answer(200, { items: left, next: null })).end);
  listing(t, job({ name: "levels", state: "cancelled", finished: TIME }));
  const page = await visit(t, "projections");
  await sees(page, "The rebuild of levels was cancelled");
  await sees(page.getByRole("row", { name: "levels" }), "An unfinished rebuild has reached entry 1,234");
});

test("a fault stands until the check that found it has passed", async (t) => {
  async function audit(head) {
    const { id } = await server.call("/v1/jobs", { type: "audit", head });
    while ((await server.call(`/v1/jobs/${id}`)).state === "running") await setTimeout(50);
  }
  await audit(`3:${"0".repeat(64)}`);
  await audit(undefined);
  const page = await visit(t, "projections");
  await sees(page, "Do not rebuild yet");
  const { position, hash } = await server.call("/v1/head");
  await audit(`${position}:${hash}`);
  await seesNo(page, "Do not rebuild yet");
});
