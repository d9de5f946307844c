import assert from "node:assert/strict";
import { test } from "node:test";
import { connect, create, server, troubles, until } from "./support.js";

async function startDuel(duel, attacker, defender) {
  for (const [force, owner] of Object.entries({ Shu: attacker, Wei: defender })) {
    const general = { name: `${force}'s general`, strength: 80, intelligence: 60, command: 90 };
    await server.submit({ type: "troop.muster", troop: `${duel}-${force}`, force, general, owner });
  }
  const terms = { decision_seconds: 3600, tuning: { decide_first: true } };
  await server.submit({ type: "duel.start", duel, attacker: `${duel}-Shu`, defender: `${duel}-Wei`, ...terms });
}

const tokenOf = async (player) => (await server.call("/v1/tokens", { player })).token;

function join(t, player) {
  const client = connect({ token: () => tokenOf(player) });
  const live = client.live();
  t.after(() => live.close());
  return { client, live };
}

test("two players play a duel from their live views, and each choice has a nonce of its own", async (t) => {
  const players = [join(t, "ann"), join(t, "bob")];
  await startDuel("ford", "ann", "bob");
  for (let version = 1; ; ) {
    await until(() => players.every(({ live }) => live.view("duel/ford")?.version >= version));
    const mover = players.find(({ live }) => live.view("duel/ford").moves.length > 0);
    if (!mover) break;
    const situation = mover.live.view("duel/ford");
    if (situation.waiting_for.length > 0) assert(mover.client.timeLeft(situation) > 3_000_000);
    const { events } = await mover.client.move(situation, situation.moves.at(-1));
    version = events.findLast(({ stream }) => stream === "duel/ford").version;
  }

  assert(players[0].live.view("duel/ford", "attacker").outcome.ranks);
  const nonces = server.proxy.seen(/duel\.choose/).map((line) => /"nonce":"([0-9a-f]{32})"/.exec(line)[1]);
  assert(nonces.length > 1 && new Set(nonces).size === nonces.length);
  assert.equal((await players[1].client.matches()).items[0].over, true);
});

test("a match that ends while the connection is lost is not left running", async (t) => {
  await startDuel("pass", "cy", "di");
  const { live } = join(t, "cy");
  await until(() => live.view("duel/pass"));

  const away = server.proxy.trouble(/v1\/live/, troubles.answer(502, ""));
  server.proxy.cutConnections();
  await until(() => live.status === "stale");
  await server.submit({ type: "duel.cancel", duel: "pass" });
  away.end();
  await until(() => live.status === "live");
  assert.deepEqual(live.view("duel/pass").outcome, { cancelled: true });
});

test("views go on under a new token when the old one is ended", async (t) => {
  const { live } = join(t, "eve");
  await until(() => live.status === "live");
  await server.call("/v1/revocations", { player: "eve" });
  await until(() => live.status === "stale");
  await startDuel("gate", "eve", "fay");
  await until(() => live.status === "live" && live.view("duel/gate"));
});

test("a view that is gone, or cannot be made, leaves the views", async (t) => {
  const told = [
    'data: {"stream":"duel/a","seat":"x"}\n\ndata: {"stream":"duel/b","seat":"x"}\n\n',
    'event: gone\ndata: {"stream":"duel/a","seat":"x"}\n\nevent: failed\ndata: {"stream":"duel/b"}\n\n',
  ];
  server.proxy.trouble(/v1\/live/, troubles.answer(200, told.join(""), { "content-type": "text/event-stream" }), 1);
  const heard = [];
  const live = connect().live({ onGone: ({ stream }) => heard.push(stream), onFailed: (stream) => heard.push(stream) });
  t.after(() => live.close());
  await until(() => heard.length === 2);
  assert.deepEqual([heard, live.views], [["duel/a", "duel/b"], []]);
});

test("a dry run stores nothing", async () => {
  await connect().dryRun(create("tried"));
  await connect().send(create("tried"));
  await assert.rejects(connect().dryRun(create("tried")), { code: "already_exists" });
});
