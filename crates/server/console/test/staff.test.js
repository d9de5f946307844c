// A studio's own game, of which the console knows nothing: Liar's Dice, with its role `support`.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { assertUsable, button, leaving, link, sees } from "./browser.js";
import { gate, troubles } from "./proxy.js";
import { HOST_TOKEN } from "./server.js";
import { follow, go, server, withServer } from "./support.js";

withServer({ program: "liars-dice", isSealed: true });

async function openRoom(room, player) {
  await server.submit({ type: "player.register", player, name: `Captain ${player}` });
  await server.submit({ type: "room.open", room, player, size: 2, dice: 3 });
}

test("a seat's link plays it, up to a signed receipt", async (t) => {
  await openRoom("inn", "p1");
  const [{ seat }] = (await server.call("/v1/streams/room/inn/seats")).items;
  const page = await follow(t, await server.seatLink("room/inn", seat));
  await button(page, "Start").click();
  // On a busy machine its clock may end the match at any of these steps.
  const end = page.getByText(/^You (won|lost)$/);
  await button(page, "Shake").or(end).click();
  await page.getByText("Give up").or(end).first().waitFor();
  await assertUsable(page);
  while (!(await end.isVisible())) {
    await server.submit({ type: "room.forfeit", room: "inn", seat }).catch(() => {});
    await setTimeout(200);
  }
  assert.equal(server.proxy.seen(/room\.shake.*"nonce":""/).length, 0);

  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Save receipt").click()]);
  assert.match(Buffer.concat(await (await download.createReadStream()).toArray()).toString(), /room\/inn.*\n— /s);
});

test("support goes from a player to a match, and sends what its role allows, once and after a question", async (t) => {
  await openRoom("den", "p2");
  const { token } = await server.call("/v1/tokens", { player: "s1", roles: ["support"] });
  const page = await follow(t, server.link(token));
  const sections = await page.locator("header nav a").allTextContents();
  assert.deepEqual(sections, ["Streams", "Players", "Leaderboards", "Send", "My matches"]);
  await go(page, "log");
  await sees(page, "Not for this token");

  await go(page, "players/p2");
  assert.equal(await button(page, "End their tokens…").count(), 0);
  await leaving(page, () => link(page, "room/den").click());
  await link(page, "p2").waitFor();
  assert.equal(await page.getByText(/Get link|Hand to a bot|Audit this|saw it/).count(), 0);
  await assertUsable(page);

  await leaving(page, () => link(page, "Send a command").click());
  assert.deepEqual((await page.locator("option").allTextContents()).sort(), ["Choose…", "player.refund", "room.void"]);
  await page.getByLabel("Command").selectOption("room.void");
  await page.getByLabel("Room", { exact: true }).press("Enter");
  await sees(page.getByRole("dialog"), '"room": "den"');
  await assertUsable(page);
  await page.keyboard.press("Enter");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  assert.deepEqual(server.proxy.seen(/room\.void/), []);

  server.proxy.trouble(/room\.void/, troubles.lose, 1);
  await button(page, "Send room.void").click();
  await button(page, "Send").click();
  await sees(page, "Accepted");
  const { items } = await server.call("/v1/log?type=room.void");
  assert.deepEqual(
    items.map(({ entry }) => entry.caller),
    [{ player: "s1", roles: ["support"] }],
  );
});

test("support forgets a player only once the id is typed, and through a lost and a late answer", async (t) => {
  await openRoom("pier", "p3");
  const { token } = await server.call("/v1/tokens", { player: "s1", roles: ["support"] });
  const [page, late] = [await follow(t, server.link(HOST_TOKEN)), gate()];
  await go(page, "players/p3");
  await page.getByText("1 personal value").click();
  await sees(page, "Captain p3");
  await assertUsable(page);

  await leaving(page, () => page.goto(server.link(token)));
  server.proxy.trouble(/GET \/v1\/players/, troubles.answer(403, { status: "refused", code: "forbidden" }), 1);
  await go(page, "players/p3");
  await sees(page, "None of your roles may read");
  await button(page, "Forget this player…").dblclick();
  await page.getByLabel("To confirm").fill("p");
  await page.getByLabel("To confirm").press("Enter");
  await assertUsable(page, "forget");
  await page.keyboard.press("Escape");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  assert.deepEqual(server.proxy.seen(/^DELETE/), []);

  server.proxy.trouble(/^DELETE/, troubles.lose, 1);
  server.proxy.trouble(/^DELETE/, troubles.answerLate(late.opened), 1);
  await button(page, "Forget this player…").click();
  await page.getByLabel("To confirm").fill("p3");
  await page.keyboard.press("Enter");
  await sees(page, "The request to forget may or may not have arrived");
  late.open();
  await sees(page, "p3 was forgotten");
  assert.equal(await page.getByRole("dialog").count(), 0);
  assert.deepEqual((await server.call("/v1/players/p3")).items, []);
});
