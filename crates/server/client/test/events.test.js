import assert from "node:assert/strict";
import { test } from "node:test";
import { connect, create, HOST_TOKEN, server, troubles, until } from "./support.js";

function follow(t, options, client = connect()) {
  const [streams, statuses] = [[], []];
  const feed = client.events({
    onEvents: (events) => streams.push(...events.map(({ stream }) => stream)),
    onStatus: (status, error) => statuses.push(error ? `${status}: ${error.code}` : status),
    ...options,
  });
  t.after(() => feed.close());
  return { feed, streams, statuses };
}

test("events come once each, across a restart of the server", async (t) => {
  const { feed, streams } = follow(t, { after: "now" });
  await until(() => feed.status === "live");
  await server.submit(create("before"));
  await until(() => streams.length === 1);

  const away = server.proxy.trouble(/events/, troubles.answer(502, ""));
  await server.restart(() => until(() => feed.status === "stale"));
  await server.submit(create("meanwhile"));
  away.end();
  await until(() => feed.status === "live");
  await server.submit(create("after"));
  await until(() => streams.length >= 3);
  assert.deepEqual(streams, ["character/before", "character/meanwhile", "character/after"]);
});

test("a connection that falls silent is replaced", async (t) => {
  const { statuses } = follow(t, { after: "now", silence: 100 });
  await until(() => statuses.length >= 3);
  assert.deepEqual(statuses.slice(0, 3), ["live", "stale: timeout", "live"]);
});

test("a message that is cut short is not told, and is asked for again", async (t) => {
  await server.submit(create("cut"));
  const half = 'id: 999\r\ndata: {"stream":"half"}\r\n';
  server.proxy.trouble(/cut/, troubles.answer(200, half, { "content-type": "text/event-stream" }), 1);
  const { streams } = follow(t, { stream: "character/cut" });
  await until(() => streams.length > 0);
  assert.deepEqual(streams, ["character/cut"]);
});

test("a feed closes, and says why, when its token is refused or its log is another", async (t) => {
  const refused = follow(t, {}, connect({ token: "wrong", patience: 0 }));
  await until(() => refused.feed.status === "closed");
  assert.deepEqual(refused.statuses, ["closed: unauthorized"]);
  const patient = follow(t, {}, connect({ token: () => "wrong", patience: 300 }));
  await until(() => patient.feed.status === "closed");
  assert.deepEqual(new Set(patient.statuses), new Set(["connecting: unauthorized", "closed: unauthorized"]));

  await server.submit(create("first-world"));
  const { feed, streams } = follow(t, { stream: "character/first-world" });
  await until(() => streams.length > 0);
  await server.restart(() => {}, { isNewWorld: true });
  await until(() => feed.status === "closed");
  assert.equal(feed.error.code, "not_found");
});

test("a feed outlasts a refusal of its token that passes, and failures of the server and of a proxy", async (t) => {
  await server.submit(create("outlasting"));
  for (const token of [HOST_TOKEN, () => HOST_TOKEN]) {
    for (const [trouble, times] of [
      [troubles.answer(401, { status: "refused", code: "unauthorized", message: "not yet" }), 2],
      [troubles.answer(500, { status: "failed", code: "storage", message: "later" }), 1],
      [troubles.answer(404, "<h1>No such upstream</h1>"), 1],
    ]) {
      server.proxy.trouble(/outlasting/, trouble, times);
      const { feed, streams } = follow(t, { stream: "character/outlasting" }, connect({ token }));
      await until(() => streams.length > 0 || feed.status === "closed");
      assert.equal(feed.status, "live");
      feed.close();
    }
  }
});
