import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { after, before, test } from "node:test";
import { sees, startBrowser } from "../../../../crates/server/console/test/browser.js";
import { startProxy } from "../../../../crates/server/console/test/proxy.js";
import { call, newWorld } from "./servers.js";

const POSTGRES = process.env.TURNLOG_TEST_POSTGRES ?? assert.fail("run scripts/check-liars-dice");
const KEY = ["--key", "dice.key"];

let browser;
before(async () => {
  browser = await startBrowser();
});
after(() => browser?.stop());

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

async function arrive(t, link, name, options) {
  const page = await browser.open(t, link, options);
  await page.getByLabel("What shall we call you?").fill(name);
  await press(page, "Play");
  await sees(page, "1000 coins");
  return page;
}

async function openRoom(page, { seats, dice }, how) {
  await page.getByLabel("Seats").selectOption(`${seats}`);
  await page.getByLabel("Dice each").selectOption(`${dice}`);
  await press(page, how);
  await page.locator(".felt").waitFor();
  return new URL(page.url()).hash.replace("#room=", "");
}

/** Bids and calls by turns, until the match is over. */
async function play(page, beforeMove = () => {}) {
  const [moves, end] = [page.locator(":is(.faces button, .room-call):enabled"), page.getByText("Back to the lobby")];
  for (let made = 0; ; made++) {
    await moves.or(end).first().waitFor();
    if (await end.isVisible()) return;
    await beforeMove();
    // On a busy machine the clock may take the turn away meanwhile.
    await (made % 2 ? moves.last() : moves.first()).click({ timeout: 5000 }).catch(() => {});
  }
}

/** Each player reaches `servers[0]` or the last of them, and `recover` gives what stands in for the one that is killed. */
async function playThroughACrash(t, { postgres, count, recover }) {
  const world = newWorld(t, postgres);
  const publicKey = JSON.parse(world.run("keygen", "dice.example", "dice.key", "--json")).public_key;
  const servers = [];
  while (servers.length < count) servers.push(await world.serve("--guests", ...KEY));
  const doors = await Promise.all([0, -1].map((index) => startProxy(() => servers.at(index).url)));
  t.after(() => doors.map((door) => door.stop()));

  const { token } = await call(servers[0], "/v1/tokens", { player: "p2" });
  const first = await arrive(t, `${doors[0].url}/play/`, "<b>First</b>");
  const second = await arrive(t, `${doors[1].url}/play/#token=${token}`, "Second");
  const room = await openRoom(first, { seats: 3, dice: 2 }, "Open a room");
  await press(second, "Join");
  await sees(first.locator(".seats"), "Second");
  await sees(second.locator(".seats"), "<b>First</b>");
  await press(first, "Start with bots");

  // The second move that a player makes is sent while their server is dead.
  let [moves, crashedAt, recovered] = [0, undefined, undefined];
  async function crashOnce() {
    if (++moves !== 2) return;
    crashedAt = (await call(servers[0], `/v1/streams/room/${room}`)).version;
    await servers[0].kill();
    recovered = sees(first, "Reconnecting").then(async () => servers.splice(0, 1, await recover(world, servers)));
  }
  await Promise.all([play(first, crashOnce), play(second, crashOnce)]);
  await recovered;

  const history = async (stream) => (await call(servers[0], `/v1/streams/${stream}/history?limit=1000`)).items;
  const events = await history(`room/${room}`);
  const isPlayersMove = ({ data }) => ["red", "blue"].includes(data.bid && (data.seat ?? data.caller));
  assert(events.slice(crashedAt).some(isPlayersMove), "no player moved after the crash");
  const [settled, ...others] = events.filter(({ type }) => type === "room.settled");
  assert.deepEqual([settled.data.pot, others], [150, []]);

  const joined = events.filter(({ type }) => type === "room.joined");
  for (const [page, { data }] of [first, second].map((page, index) => [page, joined[index]])) {
    const hasWon = settled.data.winner === data.seat;
    const types = (await history(`player/${data.player}`)).map(({ type }) => type.replace("player.", ""));
    assert.deepEqual(types, ["registered", "fee_paid", ...(hasWon ? ["paid_out"] : []), "rated"]);
    await sees(page.locator("#account"), `${hasWon ? 1100 : 950} coins`);
    await sees(page, "The receipt holds");
    await sees(page, publicKey);
  }
  world.run("audit", "--trust", publicKey);
}

test("two players and a bot play to the payout through a kill -9, on SQLite", (t) =>
  playThroughACrash(t, { count: 1, recover: (world) => world.serve("--guests", ...KEY) }));

test("they do so on two servers and PostgreSQL, where the other server takes over", (t) =>
  playThroughACrash(t, { postgres: POSTGRES, count: 2, recover: (_, servers) => servers[1] }));

test("one command lets a newcomer play a bot on a phone, and a forged receipt is found out", async (t) => {
  const world = newWorld(t);
  const { url } = await world.serve("--trial");
  const page = await arrive(t, `${url}/play`, "W".repeat(24), { viewport: { width: 320, height: 640 } });
  const fits = async () => assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
  await sees(page.locator("#ratings .own"), "1200");
  await fits();
  await openRoom(page, { seats: 2, dice: 1 }, "Play against bots");
  await play(page, fits);
  await sees(page, "The receipt holds");
  await sees(page, "Your own nonce");
  await fits();
  assert.deepEqual(readdirSync(world.folder), []);

  const saved = await (await fetch(await page.getByRole("link", { name: "Save it" }).getAttribute("href"))).text();
  assert.match(saved, /"pot":100/);
  await page.route(/receipt$/, (route) => route.fulfill({ body: saved.replace('"pot":100', '"pot":900') }));
  await page.reload();
  await sees(page, "The receipt does not hold");
});

test("a guest who must wait is told so, and a sign-in's link works in the tab that is open", async (t) => {
  const server = await newWorld(t).serve();
  const page = await browser.open(t, `${server.url}/play/`);
  await sees(page, "This server takes no guests");
  await page.route(/guests$/, (route) => route.fulfill({ status: 429 }));
  await page.reload();
  await sees(page, "Too many guests");

  await page.goto(`${server.url}/play/#token=${(await call(server, "/v1/tokens", { player: "p1" })).token}`);
  await sees(page, "What shall we call you?");
});

test("a spectator and support see no dice, and support voids the match", async (t) => {
  const server = await newWorld(t).serve();
  const tokenOf = async (player, roles) => (await call(server, "/v1/tokens", { player, roles })).token;
  await sees(await browser.open(t, `${server.url}/play/`), "This server takes no guests");
  const player = await arrive(t, `${server.url}/play/#token=${await tokenOf("p1")}`, "Player");
  const spectator = await arrive(t, `${server.url}/play/#token=${await tokenOf("p2")}`, "Spectator");
  const support = await tokenOf("s1", ["support"]);

  const room = await openRoom(player, { seats: 2, dice: 5 }, "Play against bots");
  await spectator.getByRole("link", { name: "Watch" }).click();
  await sees(spectator, "Player is thinking");
  await sees(player, "Your turn");
  assert.deepEqual(await Promise.all([player, spectator].map((page) => page.locator(".face-down").count())), [5, 10]);
  const { seats } = await call(server, `/v1/streams/room/${room}`, undefined, support);
  assert.deepEqual([seats[0].dice, seats[1].dice], [null, null]);
  assert.equal((await call(server, `/v1/streams/room/${room}?secrets=true`, undefined, support)).http, 403);

  assert.equal((await call(server, "/v1/commands", { type: "room.void", room }, support)).http, 200);
  await sees(spectator, "Called off");
  await sees(player, "Called off");
  await sees(player.locator("#account"), "1000 coins");
  assert.equal((await call(server, "/v1/streams/player/p1", undefined, support)).coins, 1000);
});
