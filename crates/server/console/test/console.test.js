import assert from "node:assert/strict";
import { test } from "node:test";
import { assertUsable, button, link, sees } from "./browser.js";
import { HOST_TOKEN, VIEWER_TOKEN } from "./server.js";
import { browser, go, health, server, visit, withExamples } from "./support.js";

withExamples("game", "character", "duel");

test("a link signs in and leaves no token in the address bar", async (t) => {
  const page = await browser.open(t, server.link(HOST_TOKEN));
  await link(page, "night").waitFor();
  assert.equal(page.url(), `${server.url}/#/`);
});

test("a wrong token is refused, and a viewer's whole link gets a viewer's pages", async (t) => {
  const page = await browser.open(t, server.url);
  await assertUsable(page);
  await page.getByLabel("Token").fill("wrong");
  await page.keyboard.press("Enter");
  await sees(page, "does not accept that token");
  await page.getByLabel("Token").fill(server.link(VIEWER_TOKEN));
  await page.keyboard.press("Enter");
  await link(page, "night").waitFor();
  assert.deepEqual(await page.locator("header nav a").allTextContents(), ["Streams", "Leaderboards"]);
  await page.goto(`${server.url}/#/log`);
  await sees(page, "Not for this token");
});

test("the slider moves through time by keyboard, and at its end follows the game", async (t) => {
  await server.submit({ type: "character.create", character: "knight" });
  const hit = () => server.submit({ type: "character.attack", attacker: "bob", target: "knight", damage: 100 });
  await hit();
  const page = await visit(t, "streams/character/knight");
  await health(page, 900);

  await page.getByRole("slider").press("ArrowLeft");
  await health(page, 1000);
  await hit();
  await sees(page, "Step 1 of 3");
  await health(page, 1000);

  await page.getByRole("slider").press("End");
  await health(page, 800);
  await hit();
  await health(page, 700);
});

test("users' text stays text, in pages and in addresses", async (t) => {
  const survivor = "<img src=x onerror=alert(1)>";
  const page = await visit(t, "log");
  for (const game of ['a/b %2F "c" #?&', ".."]) {
    await server.submit({ type: "game.start", game });
    await server.submit({ type: "game.add_survivor", game, survivor });
    await go(page, "streams/game");
    await page.getByRole("searchbox").fill(game.slice(0, 6));
    await link(page, "night").waitFor({ state: "detached" });
    await link(page, game).click();

    assert.equal(await page.locator(".survivor h3").textContent(), survivor);
    await sees(page.getByRole("list", { name: "History" }), survivor);
    assert.equal(await page.locator("main img").count(), 0);
    await page.getByRole("link", { name: "in the log" }).click();
    await sees(page.locator("main"), `"survivor": "${survivor}"`);
    await page.goto(`${server.url}/#/boards/survivors`);
    await sees(page.getByRole("table"), survivor);
    assert.equal(await page.locator("main img").count(), 0);
  }
});

test("a read model is rebuilt at the press of a button", async (t) => {
  const page = await visit(t, "projections");
  await button(page, "Rebuild standings").click();
  await sees(page, "Rebuilt standings");
  await link(page, "Leaderboards").click();
  await link(page, "shu1").waitFor();
});

test("every page fits a phone and passes axe-core", async (t) => {
  const page = await visit(t, "streams/troop");
  const streams = [
    "streams/game/night",
    "streams/duel",
    "streams/duel/fancheng",
    "streams/character/bob",
    "streams/troop/shu1",
  ];
  for (const path of [...streams, "boards", "boards/table/levels", "log", "send/duel.start", "projections"]) {
    await go(page, path);
    assert.equal(await page.locator(".failed").count(), 0, path);
    await assertUsable(page);
  }
});

test("an address that names nothing says so", async (t) => {
  const page = await visit(t, "boards");
  for (const path of [
    "log/abc",
    "streams/character/50%",
    "boards/table/nope",
    "streams/nope",
    "streams/game/night/x",
  ]) {
    await go(page, path);
    assert.equal(await page.locator("h1").textContent(), "There is no such page", path);
  }
  await assertUsable(page);
});

test("a page says when the server is away, and carries on when it is back", async (t) => {
  const page = await visit(t, "streams/character/bob");
  await sees(page, "Live");
  await page.setViewportSize({ width: 320, height: 400 });
  await server.restart(async () => {
    await sees(page, "The connection was lost");
    await page.evaluate(() => scrollTo(0, 9999));
    assert.equal(await page.evaluate(() => document.elementFromPoint(160, 10).className), "offline-notice");
  });
  await server.submit({ type: "character.join", character: "bob", faction: "Blues" });
  await sees(page.getByRole("region", { name: "State" }), "Blues");
  assert.equal(await page.getByText("bob joined Blues").count(), 1);
});
