// The address holds what is on the screen, pages stay put under the reader, and they say when they are out of date.

import assert from "node:assert/strict";
import { test } from "node:test";
import { button, leaving, link, sees, seesNo, settled } from "./browser.js";
import { gate, troubles } from "./proxy.js";
import { HOST_TOKEN } from "./server.js";
import { browser, go, health, server, visit, withExamples } from "./support.js";

withExamples();

const create = (character, more) => server.submit({ type: "character.create", character, ...more });
const hit = (target) => server.submit({ type: "character.attack", attacker: "ogre", target, damage: 1 });
const times = (count, act) => Promise.all(Array.from({ length: count }, (_, index) => act(index)));

test("an empty kind points to one that has streams", async (t) => {
  await create("ogre");
  const page = await visit(t, "streams/game");
  await link(page.locator(".empty"), "Character").click();
  await link(page, "ogre").waitFor();
});

test("a search and its page outlast Back and a reload, and paging keeps the focus", async (t) => {
  await times(110, (index) => create(`page-${String(index).padStart(3, "0")}`));
  const page = await visit(t, "streams/character");
  await page.getByRole("searchbox").fill("page-");
  await link(page, "ogre").waitFor({ state: "detached" });
  await button(page, "Next").first().press("Enter");
  await sees(page, "Rows 51 to 100 of 110");
  await page.keyboard.press("Enter");
  await sees(page, "Rows 101 to 110 of 110");

  await leaving(page, () => link(page, "page-105").click());
  await page.goBack();
  await sees(page, "Rows 101 to 110 of 110");
  assert.equal(await page.evaluate(() => document.activeElement.textContent), "page-105");
  await page.reload();
  await button(page, "Previous").click();
  await link(page, "page-050").waitFor();
  assert.equal(await page.getByRole("searchbox").inputValue(), "page-");
});

test("a leaderboard and the log keep their page too, and levels sort as numbers", async (t) => {
  await times(60, (index) => create(`row-${index}`));
  for (const level of [9, 2, 10]) await create(`level-${level}`, { level });
  const page = await visit(t, "boards/table/levels");
  await button(page, "Level").click();
  await page.locator("[aria-sort=descending]").waitFor();
  await settled(page);
  const rows = (await page.locator("tbody tr").allTextContents()).slice(0, 3);
  assert.deepEqual(
    rows.map((row) => /level-(10|9|2)/.exec(row)?.[1]),
    ["10", "9", "2"],
  );

  for (const path of ["boards/characters", "log"]) {
    await go(page, path);
    await button(page, "Next").first().click();
    await sees(page, /^Rows 51 to \d+ of \d+$/);
    await leaving(page, () => page.locator("tbody a").first().click());
    await page.goBack();
    await sees(page, /^Rows 51 to \d+ of \d+$/);
  }
});

test("a troop is found by its general, also where an id holds the same text", async (t) => {
  await server.startDuel("huang");
  const page = await visit(t, "streams/troop");
  await page.getByRole("searchbox").fill("guan yu");
  await sees(page.getByRole("row", { name: "huang-shu" }), "Guan Yu");
  await sees(page, "Rows 1 to 1 of 1");

  await page.getByRole("searchbox").fill("wei");
  await link(page, "huang-wei").waitFor();
  await page.getByLabel("In states").check();
  await page.getByRole("row", { name: "huang-wei · " }).waitFor();
  await page.reload();
  await page.getByRole("row", { name: "huang-wei · " }).waitFor();
});

test("a deadline in a sentence is in the reader's own time, on a phone too", async (t) => {
  await server.startDuel("dusk", { decision_seconds: 3600, tuning: { decide_first: true } });
  const { deadline } = await server.call("/v1/streams/duel/dusk");
  const options = { timezoneId: "Asia/Kathmandu", locale: "en-GB", viewport: { width: 320, height: 700 } };
  const page = await browser.open(t, server.link(HOST_TOKEN), options);
  await go(page, "streams/duel/dusk");

  const local = new Date(deadline).toLocaleTimeString("en-GB", { timeZone: options.timezoneId });
  await sees(page.locator(".history summary"), local);
  assert.doesNotMatch(await page.locator(".history").textContent(), /\dT\d\d:/);
  await page.locator(".slider time").waitFor();
  await page.locator(".history time").first().waitFor();
});

test("a moment has an address, and a state that is late is marked until it comes", async (t) => {
  await create("knight");
  const { position } = await hit("knight");
  await hit("knight");
  const [page, late] = [await visit(t, "streams/character/knight"), gate()];
  server.proxy.trouble(/knight\?at/, troubles.answerLate(late.opened), 1);
  await page.getByRole("slider").press("ArrowLeft");
  await page.locator("[aria-label=State] [aria-busy]").waitFor();
  late.open();
  await health(page, 999);
  await settled(page);

  assert.equal(page.url(), `${server.url}/#/streams/character/knight/${position}`);
  await page.reload();
  await health(page, 999);
  await button(page, "To the latest").click();
  await health(page, 998);
});

test("the address keeps up with a long drag of the slider", async (t) => {
  await create("squire");
  await hit("squire");
  const { position } = await hit("squire");
  await hit("squire");
  const page = await browser.open(t, server.link(HOST_TOKEN));
  await go(page, "streams/character/squire");
  await page.getByRole("slider").evaluate((slider) => {
    for (let step = 250; step >= 0; step--) {
      slider.value = step ? step % 2 : 2;
      slider.dispatchEvent(new Event("input"));
    }
  });
  await page.waitForURL(`${server.url}/#/streams/character/squire/${position}`);
});

test("news leaves the scroll of a history and an open fold as they are", async (t) => {
  await create("dummy");
  await times(40, () => hit("dummy"));
  const page = await visit(t, "streams/character/dummy");
  const history = page.getByRole("list", { name: "History" });
  await page.waitForFunction(() => document.querySelector(".history").scrollTop > 0);
  await page.getByText("As JSON").click();
  await history.evaluate((list) => list.scrollTo(0, 0));

  for (const hidden of [true, false]) {
    await page.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, hidden);
    if (hidden) await hit("dummy");
  }
  await sees(page.locator(".fold[open]"), '"health": 959');
  assert.equal(await history.evaluate((list) => list.scrollTop), 0);
});

test("a page whose server hangs stops saying that it is live, gives up, and comes back by itself", async (t) => {
  const page = await browser.open(t, server.link(HOST_TOKEN));
  await page.clock.install();
  await go(page, "streams/character/ogre");
  await sees(page, "Live");
  const hanging = server.proxy.trouble(/GET \/v1\/me/, troubles.hang);
  await link(page, "Log").click();
  await hanging.met;
  await seesNo(page, "Live");
  await page.clock.fastForward(10_000);
  await sees(page, "did not answer in time");
  hanging.end();
  await page.clock.fastForward(10_000);
  await page.getByRole("table").waitFor();
});

test("the log is filtered through its address, and shows an entry without events as it comes", async (t) => {
  await create("spy", { actor: "mole" });
  const page = await visit(t, "log");
  await page.getByLabel("Actor").fill("mole");
  await page.keyboard.press("Enter");
  await sees(page, "Rows 1 to 1 of 1");
  await page.reload();
  await sees(page, "Rows 1 to 1 of 1");

  const quiet = await server.submit({ type: "character.heal", healer: "spy", target: "spy", amount: 1, actor: "mole" });
  assert.deepEqual(quiet.events, []);
  await link(page, String(quiet.position)).waitFor();

  for (const query of ["since=2999-01-01T00:00:00Z", "until=2001-01-01T00:00:00Z", "type=nope", "stream=game/nope"]) {
    await go(page, `log?actor=mole&${query}`);
    await sees(page, "No entry matches");
  }
});

test("an entry is shown as it is stored, however it is damaged", async (t) => {
  const event = '{"stream":"character/x","version":1,"type":"t","schema":7,"data":{"damage":60,"damage":600}}';
  const entry = `{"time":"soon","actor":{"a":1},"meta":{"b":1.0,"2":"},"},"command":{"type":"c"},"events":[${event}]}`;
  const forged = server.proxy.trouble(
    /v1\/log/,
    troubles.answer(200, `{"items":[{"position":1,"hash":"h","entry":${entry}}],"next":null}`),
  );
  t.after(forged.end);
  const page = await visit(t, "log/1");
  const text = await page.locator("main").textContent();
  for (const part of [entry, '"damage": 60,\n  "damage": 600', '"b": 1.0,\n  "2": "},"', "schema 7", "stands twice"])
    assert(text.includes(part), part);

  await go(page, "log?from=1");
  await sees(page, "soon");
  assert.doesNotMatch(text + (await page.locator("main").textContent()), /Invalid Date|object Object/);
});

test("a long history is walked back and leads to the latest again", async (t) => {
  await server.submit({ type: "game.start", game: "long" });
  await server.submit({ type: "game.add_survivor", game: "long", survivor: "Ann" });
  server.run('{"type":"game.end_turn","game":"long"}\n'.repeat(3100));
  const page = await visit(t, "streams/game/long");
  await leaving(page, () => page.locator(".heading button", { hasText: "Earlier" }).click());
  await sees(page.locator(".heading"), /^From event 1$/);
  await leaving(page, () => page.locator(".slider button").click());
  await sees(page.locator(".facts"), "3101");
});
