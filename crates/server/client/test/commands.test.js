import assert from "node:assert/strict";
import { test } from "node:test";
import { TurnlogError } from "turnlog-client";
import { connect, create, gate, HOST_TOKEN, server, troubles } from "./support.js";

const busy = (code) => ({ status: "failed", code, message: "later" });
const rejection = (promise) => promise.then(assert.fail, (error) => error);

test("a command whose answer is lost is sent again with its key, and takes effect once", async () => {
  const [client, retries] = [connect(), []];
  server.proxy.trouble(/lost-twice/, troubles.lose, 2);
  const sending = client.send(create("lost-twice"), { onRetry: ({ status }) => retries.push(status) });
  assert.match(client.pending[0].key, /^[0-9a-f]{32}$/);

  assert.equal((await sending).events[0].type, "character.created");
  assert.deepEqual([retries, client.pending], [["unknown", "unknown"], []]);
  assert.equal(new Set(server.proxy.seen(/lost-twice/)).size, 1);
});

test("a refusal is told at once, with its code", async () => {
  await connect().send(create("taken"));
  const error = await rejection(connect().send(create("taken"), { onRetry: assert.fail }));
  assert(error instanceof TurnlogError);
  assert.deepEqual([error.status, error.code, error.http], ["refused", "already_exists", 409]);
});

test("an outcome that stays unknown is found out by sending the error's command", async () => {
  server.proxy.trouble(/doubtful/, troubles.lose, 1);
  const error = await rejection(connect().send(create("doubtful"), { patience: 0 }));
  assert.deepEqual([error.status, error.code], ["unknown", "unreachable"]);
  assert.equal((await connect().send(error.command)).status, "accepted");
});

test("a lost answer stays unknown when the next attempt is turned away unread", async () => {
  server.proxy.trouble(/turned-away/, troubles.lose, 1);
  server.proxy.trouble(/turned-away/, troubles.answer(401, { ...busy("unauthorized"), status: "refused" }), 1);
  const error = await rejection(connect().send(create("turned-away")));
  assert.deepEqual([error.status, error.code], ["unknown", "unauthorized"]);
});

test("a hung command times out as unknown, and a hung read as failed", async () => {
  server.proxy.trouble(/hung/, troubles.hang);
  const client = connect({ timeout: 50, patience: 0 });
  await assert.rejects(client.send(create("hung")), { status: "unknown", code: "timeout" });
  await assert.rejects(client.state("character/hung"), { status: "failed", code: "timeout" });
});

test("giving up on a command that is under way leaves it unknown, and one that is not is never sent", async () => {
  const giving = new AbortController();
  server.proxy.trouble(/given-up/, troubles.hang).met.then(() => giving.abort());
  await assert.rejects(connect().send(create("given-up"), { signal: giving.signal }), {
    status: "unknown",
    code: "aborted",
  });
  await assert.rejects(connect().send(create("never-sent"), { signal: giving.signal }), { name: "AbortError" });
  assert.deepEqual(server.proxy.seen(/never-sent/), []);
});

test("Retry-After is waited out, unless it is longer than the patience", async () => {
  server.proxy.trouble(/eager/, troubles.answer(429, busy("too_many_requests"), { "retry-after": 1 }), 1);
  const began = performance.now();
  await connect().send(create("eager"));
  assert(performance.now() - began >= 1000);

  server.proxy.trouble(/eager/, troubles.answer(503, busy("overloaded"), { "retry-after": 3600 }), 1);
  await assert.rejects(connect().send(create("eager2")), { status: "failed", retryAfter: 3_600_000 });
});

test("a proxy's error page is tried again, but not for a request that has no key", async () => {
  server.proxy.trouble(/gateway/, troubles.answer(502, "<h1>Bad Gateway</h1>"), 2);
  const unkeyed = connect().request("POST", "v1/commands", { body: create("gateway") });
  await assert.rejects(unkeyed, { status: "unknown", code: "bad_answer", http: 502 });
  assert.equal((await connect().send(create("gateway"))).status, "accepted");
});

test("requests that are refused together share one new token", async () => {
  const [tokens, renewal] = [["worn-out", HOST_TOKEN], gate()];
  const client = connect({ token: () => renewal.opened.then(() => tokens.shift() ?? assert.fail("asked again")) });
  const asking = Promise.all([client.me(), client.me(), client.send(create("renewed"))]);
  renewal.open();
  assert.equal((await asking)[0].role, "host");
});

test("a token that is refused twice, or cannot be had, is an error", async () => {
  await assert.rejects(connect({ token: () => "wrong\n…" }).me(), { http: 401 });
  const client = connect({ token: () => Promise.reject(new Error("signed out")), patience: 0 });
  await assert.rejects(client.send(create("x")), { status: "failed", code: "no_token", message: /signed out/ });
});

test("any id can be read, and no path leaves the server", async () => {
  const client = connect();
  for (const id of ["..", "a/b %2F?#"]) {
    await client.send(create(id));
    assert.equal((await client.state(`character/${id}`)).version, 1);
    assert.equal((await client.history(`character/${id}`)).items[0].stream, `character/${id}`);
  }
  await assert.rejects(client.request("GET", "//127.0.0.1/v1/me"), { code: "not_found" });
});
