import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { sees, startBrowser } from "./browser.js";
import { HOST_TOKEN, startServer, VIEWER_TOKEN } from "./server.js";

let server;
let browser;

before(async () => {
  [server, browser] = await Promise.all([startServer(), startBrowser()]);
  for (const name of ["game", "character", "duel"]) await server.runExample(name);
});
after(() => Promise.all([browser?.stop(), server?.stop()]));

async function visit(t, path, options) {
  const page = await browser.open(t, server.link(HOST_TOKEN), options);
  await go(page, path);
  return page;
}

/** Waits until the page that was on show has been replaced. */
async function go(page, path) {
  const earlier = await page.locator("main").elementHandle();
  await page.goto(`${server.url}/#/${path}`);
  await earlier.waitForElementState("hidden");
}

const link = (page, name) => page.getByRole("link", { name, exact: true });
const button = (page, name) => page.getByRole("button", { name, exact: true });
const health = (page, value) => page.locator(`[role=meter][aria-label=Health][aria-valuenow="${value}"]`).waitFor();

test("a link signs in and leaves no token in the address bar", async (t) => {
  const page = await browser.open(t, server.link(HOST_TOKEN));
  await link(page, "night").waitFor();
  assert.equal(page.url(), `${server.url}/#/`);
});

test("a wrong token is refused, and a viewer's gets a viewer's pages", async (t) => {
  const page = await browser.open(t, server.link("wrong"));
  await sees(page, "does not know that token");
  await page.keyboard.type(VIEWER_TOKEN);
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
  for (const game of ['a/b %2F "c" #?&', ".."]) {
    await server.submit({ type: "game.start", game });
    await server.submit({ type: "game.add_survivor", game, survivor });
    const page = await visit(t, "streams/game");
    await page.getByRole("searchbox").fill(game.slice(0, 6));
    await link(page, "night").waitFor({ state: "detached" });
    await link(page, game).click();

    assert.equal(await page.locator(".survivor h3").textContent(), survivor);
    await sees(page.getByRole("list", { name: "History" }), survivor);
    assert.equal(await page.locator("main img").count(), 0);
    await page.getByRole("link", { name: "in the log" }).click();
    await sees(page.locator("pre"), `"survivor": "${survivor}"`);
    await page.goto(`${server.url}/#/boards/survivors`);
    await sees(page.getByRole("table"), survivor);
    assert.equal(await page.locator("main img").count(), 0);
  }
});

test("an audit is clean, and a fault leads to its entry", async (t) => {
  const page = await visit(t, "audit");
  await button(page, "Run audit").click();
  await sees(page, "The audit is clean");

  await page.getByRole("textbox").fill(`3:${"0".repeat(64)}`);
  await button(page, "Run audit").click();
  await link(page, "Open entry 3").click();
  await sees(page, '"survivor": "Bob"');
});

test("a read model is rebuilt at the press of a button", async (t) => {
  const page = await visit(t, "projections");
  await button(page, "Rebuild standings").click();
  await sees(page, "Rebuilt standings");
  await link(page, "Leaderboards").click();
  await link(page, "shu1").waitFor();
});

test("no page is wider than a phone", async (t) => {
  const page = await visit(t, "boards", { viewport: { width: 360, height: 740 } });
  const streams = ["streams/game/night", "streams/duel", "streams/duel/fancheng"];
  for (const path of [...streams, "boards/table/history", "log", "log/40", "projections", "audit"]) {
    await go(page, path);
    assert.equal(await page.locator(".failed").count(), 0, path);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, path);
  }
});

test("a page says when the server is away, and carries on when it is back", async (t) => {
  const page = await visit(t, "streams/character/bob");
  await sees(page, "Live");
  await server.restart(() => sees(page, "The connection was lost"));
  await server.submit({ type: "character.join", character: "bob", faction: "Blues" });
  await sees(page.getByRole("region", { name: "State" }), "Blues");
  assert.equal(await page.getByText("bob joined Blues").count(), 1);
});
