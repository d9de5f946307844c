import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { sees, startBrowser } from "./browser.js";
import { HOST_TOKEN, startServer } from "./server.js";

let server;
let browser;

before(async () => {
  [server, browser] = await Promise.all([startServer(), startBrowser()]);
});
after(() => Promise.all([browser?.stop(), server?.stop()]));

const choice = (page, name) => page.getByRole("button", { name: new RegExp(`^${name}`), disabled: false });

test("two seats play a duel to its end, and each browser checks the dice", async (t) => {
  await server.startDuel("bridge", { decision_seconds: 3600 });
  const host = await browser.open(t, server.link(HOST_TOKEN));
  await host.getByRole("link", { name: "Duel", exact: true }).click();
  await host.getByRole("link", { name: "bridge", exact: true }).click();
  await host.getByRole("button", { name: "Link for the attacker" }).click();
  const attacker = await browser.open(t, await host.getByRole("textbox").inputValue());
  const defender = await browser.open(t, await server.seatLink("bridge", "defender"));
  await attacker.getByRole("button", { name: "Begin the duel" }).click();

  for (let turn = 3; ; turn += 3) {
    const reached = new RegExp(`^(Turn ${turn}|Ended)$`);
    await Promise.all([attacker, defender].map((page) => sees(page.locator(".heading"), reached)));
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
    await sees(page, "matches the commitment that this page saw");
    await sees(page, "were used as you sent them");
  }
  await sees(host, "Dice checked in this browser");

  const [download] = await Promise.all([winner.waitForEvent("download"), winner.getByText("Save receipt").click()]);
  const receipt = JSON.parse(Buffer.concat(await (await download.createReadStream()).toArray()));
  assert.deepEqual(receipt, await server.call("/v1/receipts/bridge"));
});

test("a duel goes on in the page when the countdown runs out", async (t) => {
  await server.startDuel("ford", { decision_seconds: 1, tuning: { health: 30, decide_first: true } });
  const page = await browser.open(t, await server.seatLink("ford", "attacker"));
  await sees(page, "Dice checked in this browser");
});
