// A game that the console has no page for is played from its moves alone.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertUsable, button, leaving, link, sees, seesNo } from "./browser.js";
import { troubles } from "./proxy.js";
import { browser, follow, server, visit, withServer } from "./support.js";

withServer({ isSealed: true });

async function startGame(game, terms, ...survivors) {
  await server.submit({ type: "game.start", game, ...terms });
  for (const survivor of survivors) await server.submit({ type: "game.add_survivor", game, ...survivor });
}

test("the host starts a match, sits in a seat, looks as that seat, and hands another to a bot", async (t) => {
  const host = await visit(t, "send");
  await host.getByLabel("Command").selectOption("game.start");
  await host.getByLabel("Game", { exact: true }).fill("mall");
  await host.getByLabel("Turn seconds").fill("3600");
  await button(host, "Send game.start").click();
  await button(host, "Send").click();
  await leaving(host, () => link(host, "game/mall").click());
  for (const survivor of ["Ann", "Bob"]) await server.submit({ type: "game.add_survivor", game: "mall", survivor });

  await button(host, "Get link: Ann").click();
  const [ann] = await Promise.all([host.context().waitForEvent("page"), link(host, "Sit").click()]);
  await sees(ann, "Your move");
  assert.match(await ann.getByRole("timer").textContent(), /^(1:00:0\d|5\d:\d\d)$/);
  const losing = server.proxy.trouble(/game\.act/, troubles.lose);
  await button(ann, "search").click();
  await sees(ann, "Your move may or may not have arrived");
  losing.end();
  await seesNo(ann, "may or may not");
  await sees(ann.locator(".survivor").first(), "2 of 3");
  await assertUsable(ann);
  await ann.close();

  await button(host, "Hand to a bot: Bob").click();
  await sees(host, "Bot: random");
  assert.equal(await button(host, "Get link: Bob").count(), 0);
  await sees(host.locator(".survivor").last(), "0 of 3");
  await button(host, "Take back: Bob").click();
  await button(host, "Get link: Bob").waitFor();
  assert.equal((await server.call("/v1/streams/game/mall/seats")).items[1].bot, null);
  await host.getByLabel("Point of view").selectOption({ label: "As Ann saw it" });
  await assertUsable(host);
  assert(host.url().endsWith("mall?seat=Ann") && server.proxy.seen(/mall\?at=\d+&seat=Ann/).length > 0);
});

test("a command's nested fields are inputs of their own, and a refusal leaves them filled in", async (t) => {
  const page = await visit(t, "send/troop.muster?troop=wu1");
  const fields = { Force: "Wu", Name: "Gan Ning", Strength: "500", Intelligence: "70" };
  for (const [name, value] of Object.entries(fields)) await page.getByLabel(name, { exact: true }).fill(value);
  await page.getByRole("group", { name: "General" }).getByLabel("Command").fill("80");
  await button(page, "Send troop.muster").click();
  await button(page, "Send").click();
  await sees(page.getByRole("alert"), "strength");
  await assertUsable(page);

  await page.getByLabel("Strength").fill("94");
  await page.keyboard.press("Enter");
  await button(page, "Send").click();
  await link(page, "troop/wu1").waitFor();
  const { general } = await server.call("/v1/streams/troop/wu1");
  assert.deepEqual(general, { name: "Gan Ning", strength: 94, intelligence: 70, command: 80 });
});

test("a player finds their match, and sees it end", async (t) => {
  await startGame("farm", {}, { survivor: "Cy", owner: "cy" });
  const page = await browser.open(t, server.link((await server.call("/v1/tokens", { player: "cy" })).token));
  await assertUsable(page, "matches");
  await link(page, "game/farm").click();
  await sees(page, "Your seat: Cy");
  for (const _ of [1, 2]) await server.submit({ type: "game.wound", game: "farm", survivor: "Cy" });
  await sees(page, "The match is over");

  server.proxy.trouble(/farm\/receipt/, troubles.lose, 1);
  await button(page, "Save receipt").click();
  await sees(page, "It was not saved");
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Save receipt").click()]);
  assert.match(Buffer.concat(await (await download.createReadStream()).toArray()).toString(), /game\/farm/);
});

test("many moves are picked from a list, and those that are not listed are written in a form", async (t) => {
  await startGame("dock", {}, { survivor: "Di" });
  const situation = await server.call("/v1/streams/game/dock/moves?seat=Di");
  const discards = Array.from({ length: 20 }, (_, index) => ({
    type: "game.discard",
    game: "dock",
    survivor: "Di",
    item: `i${index}`,
  }));
  const moves = [...situation.moves, ...discards];
  t.after(server.proxy.trouble(/dock\/moves/, troubles.answer(200, { ...situation, complete: false, moves })).end);
  const page = await follow(t, await server.seatLink("game/dock", "Di"));

  await page.getByRole("combobox", { name: "Discard" }).selectOption({ label: "i7" });
  await button(page, "Discard").click();
  await sees(page.getByRole("alert"), "i7");

  await page.getByText("Other moves").click();
  await page.getByText("game.act", { exact: true }).first().click();
  await page.locator("[open] [open]").getByLabel("Action").selectOption("search");
  await assertUsable(page);
  await button(page, "Send game.act").click();
  await sees(page.locator(".history"), /search/);
});

test("a seat's token that is no longer good does not keep its player from their match", async (t) => {
  await startGame("barn", {}, { survivor: "Ed", owner: "ed" });
  const page = await browser.open(t, await server.seatLink("game/barn", "Ed"));
  await page.evaluate(() => {
    for (const key of Object.keys(localStorage)) localStorage[key] += "x";
  });
  await page.reload();
  await sees(page, "This link is damaged or no longer valid");
  await page.goto(server.link((await server.call("/v1/tokens", { player: "ed" })).token));
  await link(page, "game/barn").click();
  await sees(page, "Your seat: Ed");
});

test("a field that takes a word or an object can be given either", async (t) => {
  const action = { oneOf: [{ type: "string", enum: ["pass"] }, { type: "object" }] };
  const schemas = { "x.act": { properties: { type: { const: "x.act" }, action } } };
  t.after(server.proxy.trouble(/openapi\.json/, troubles.answer(200, { components: { schemas } })).end);
  const page = await visit(t, "send/x.act");
  for (const value of ["pass", { bid: 3 }]) {
    await page.getByLabel("Action").fill(value === "pass" ? value : JSON.stringify(value));
    await button(page, "Send x.act").click();
    assert.deepEqual(JSON.parse(await page.locator("dialog pre").textContent()).action, value);
    await button(page, "Cancel").click();
  }
});
