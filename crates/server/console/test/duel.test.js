import assert from "node:assert/strict";
import { test } from "node:test";
import { assertUsable, button, link, sees, seesNo } from "./browser.js";
import { gate, troubles } from "./proxy.js";
import { HOST_TOKEN } from "./server.js";
import { browser, follow, go, server, visit, withExamples } from "./support.js";

withExamples();

const choice = (page, name) => page.getByRole("button", { name: new RegExp(`^${name}`), disabled: false });

test("two seats play a duel to its end, and each browser checks the dice", async (t) => {
  // Three critical hits take 72, so both seats get to decide.
  await server.startDuel("bridge", { decision_seconds: 3600, tuning: { health: 73 } });
  const host = await visit(t, "streams/troop");
  await host.getByRole("link", { name: "Duel", exact: true }).click();
  await host.getByRole("link", { name: "bridge", exact: true }).click();
  await host.getByRole("button", { name: "Get link: attacker" }).click();
  const attacker = await browser.open(t, await host.getByRole("textbox").inputValue());
  const defender = await browser.open(t, await server.seatLink("duel/bridge", "defender"));
  await attacker.getByRole("button", { name: "Begin the duel" }).click();

  for (let turn = 3; ; turn += 3) {
    const reached = new RegExp(`^(Turn ${turn}|Ended)$`);
    await Promise.all([attacker, defender].map((page) => sees(page.locator(".turn"), reached)));
    if ((await server.call("/v1/streams/duel/bridge")).state === "ended") break;
    assert.match(await attacker.getByRole("timer").textContent(), /^(1:00:0\d|5\d:\d\d)$/);

    await choice(attacker, "Attack").press("Enter");
    await sees(attacker, "Waiting for Xu Huang");
    await choice(defender, "Skill").click();
  }

  const { result } = await server.call("/v1/streams/duel/bridge");
  const [winner, loser] = result === "attacker_won" ? [attacker, defender] : [defender, attacker];
  await sees(winner, "You won");
  await sees(loser, "You lost");
  for (const page of [attacker, defender]) {
    await sees(page, "Dice checked in this browser");
    await sees(page, "matches the commitment that this browser saw");
    await sees(page, "were used as you sent them");
  }
  await sees(host, "Dice checked in this browser");
  await assertUsable(winner);

  const [download] = await Promise.all([winner.waitForEvent("download"), winner.getByText("Save receipt").click()]);
  const receipt = JSON.parse(Buffer.concat(await (await download.createReadStream()).toArray()));
  assert.deepEqual(receipt, await server.call("/v1/receipts/bridge"));
});

test("a duel goes on in the page when the countdown runs out", async (t) => {
  await server.startDuel("ford", { decision_seconds: 1, tuning: { health: 30, decide_first: true } });
  const page = await follow(t, await server.seatLink("duel/ford", "attacker"));
  await sees(page, "Dice checked in this browser");
  await sees(page, "Time ran out last round");
});

const LONG = { tuning: { health: 1000, decide_first: true } };

async function sit(t, duel, terms = LONG) {
  await server.startDuel(duel, terms);
  return follow(t, await server.seatLink(`duel/${duel}`, "attacker"));
}
const choose = (duel, side) => server.submit({ type: "duel.choose", duel, side, decision: "skill" });
const choices = (duel) => server.proxy.seen(new RegExp(`duel.choose","duel":"${duel}"`));

test("a seat has an address of its own, and its link leaves the host signed in", async (t) => {
  await server.startDuel("moat", LONG);
  const [page, seatLink] = [await visit(t, "log"), await server.seatLink("duel/moat", "attacker")];
  for (const damaged of [seatLink.slice(0, -9), `${seatLink}).`, server.link("old-token"), `${server.url}/#tok`]) {
    await go(page, "audit");
    await page.goto(damaged);
    await sees(page, "This link is damaged or no longer valid");
  }
  await assertUsable(page, "damaged");
  await page.goto(seatLink);
  await sees(page, "Choose how to fight");
  assert.equal(page.url(), `${server.url}/#/seat/duel/moat/attacker`);
  await assertUsable(page);

  const bookmark = await page.context().newPage();
  await bookmark.goto(page.url());
  await sees(bookmark, "Choose how to fight");
  await bookmark.close();
  await go(page, "log");
  await link(page, "1").waitFor();
});

test("neither a double click nor a held key seals a decision", async (t) => {
  const page = await sit(t, "twice", { tuning: { health: 1000 } });
  await button(page, "Begin the duel").click();
  await choice(page, "Defend").hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });

  await page.locator("main").focus();
  await page.keyboard.down("Enter");
  await choice(page, "Skill").focus();
  await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");

  await choice(page, "Attack").click();
  await sees(page, "Waiting for Xu Huang");
  assert.deepEqual(
    choices("twice").map((line) => /"decision":"(\w+)"/.exec(line)[1]),
    ["attack"],
  );
});

test("a press outlasts the opponent's choice, and a lost answer is found out and fought on from", async (t) => {
  const page = await sit(t, "press");
  await choice(page, "Defend").hover();
  await page.mouse.down();
  await choose("press", "defender");
  await page.locator(".defender .badge").waitFor({ state: "detached" });

  const losing = server.proxy.trouble(/duel\.choose/, troubles.lose);
  await page.mouse.up();
  await sees(page, "Your choice may or may not have arrived");
  losing.end();
  await sees(page.locator(".turn"), /^Turn \d/);
  await sees(page, "Last round: Defend");
  await seesNo(page, "may or may not");
  assert.equal(new Set(choices("press")).size, 1);
});

test("a choice shows that it is on its way, and says so if it came too late", async (t) => {
  const [page, late] = [await sit(t, "late"), gate()];
  server.proxy.trouble(/duel\.choose/, troubles.delay(late.opened), 1);
  await choice(page, "Attack").click();
  await sees(page, "Your choice is being sent");
  await server.submit({ type: "duel.turn", duel: "late", auto: true });
  await sees(page.locator(".turn"), "Turn 1");
  late.open();
  await sees(page, "It came too late");
});

test("a failed request for the state leaves the buttons, and its notice goes by itself", async (t) => {
  const page = await sit(t, "blip");
  await sees(page, "Choose how to fight");
  const failing = server.proxy.trouble(/blip\/moves/, troubles.answer(502, ""));
  await choose("blip", "defender");
  await sees(page, "What is shown was checked at");
  await choice(page, "Attack").waitFor();
  failing.end();
  await seesNo(page, "What is shown was checked at");
});

test("a new tab shows the sealed choice, and the check counts only the decisions that the browser noted", async (t) => {
  const first = await sit(t, "tabs");
  await choose("tabs", "attacker");
  await choose("tabs", "defender");
  await button(first, "Begin the duel").click();
  await sees(first.locator(".turn"), /^Turn \d/);
  await choice(first, "Defend").click();
  await sees(first, "Waiting for Xu Huang");
  await seesNo(first, "Your choice is being sent");

  const page = await first.context().newPage();
  await page.goto(first.url());
  await page.getByRole("button", { name: /^Defend/, pressed: true }).waitFor();
  await seesNo(first, "is being sent");
  await choose("tabs", "defender");
  await server.submit({ type: "duel.play", duel: "tabs" });
  await choice(page, "Attack").waitFor();
  await server.submit({ type: "duel.forfeit", duel: "tabs", side: "attacker" });
  await sees(page, "You lost");
  await sees(page, "1 of your 2 decisions");
  await page.close();
});

test("a player may give up a duel that allows it", async (t) => {
  await server.startDuel("yield", { may_forfeit: true });
  const page = await browser.open(t, server.link((await server.call("/v1/tokens", { player: "yield-shu" })).token));
  await link(page, "duel/yield").click();
  await page.getByText("Give up").click();
  await button(page, "Forfeit the duel").click();
  await sees(page, "You lost");
});

test("a duel of the same id in a new world owes nothing to the old one", async (t) => {
  const page = await sit(t, "d1");
  await choice(page, "Attack").click();
  await sees(page, "Waiting for Xu Huang");
  await seesNo(page, "is being sent");
  const host = await browser.open(t, server.link(HOST_TOKEN));
  await go(host, "streams/duel/d1");

  const away = server.proxy.trouble(/v1\/events/, troubles.answer(502, ""));
  await server.restart(() => {}, { isNewWorld: true });
  await server.startDuel("d1", LONG);
  away.end();
  await page.goto(await server.seatLink("duel/d1", "attacker"));
  await choice(page, "Attack").waitFor();
  assert.equal(await page.getByRole("button", { pressed: true }).count(), 0);
  await server.submit({ type: "duel.play", duel: "d1", auto: true });
  for (const one of [page, host]) await sees(one, "Dice checked in this browser");
});
