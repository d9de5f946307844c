// A `turnlog serve` of the tests' own, on a free port and a scratch world.
// The world is in PostgreSQL if TURNLOG_TEST_POSTGRES names a server.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { startProxy } from "./proxy.js";

export const HOST_TOKEN = "host-token-for-tests";
export const VIEWER_TOKEN = "viewer-token-for-tests";

function newWorld(folder) {
  const [postgres, name] = [process.env.TURNLOG_TEST_POSTGRES, `console_${randomUUID().slice(0, 8)}`];
  return postgres ? ["--db", postgres, "--world", name] : ["--db", join(folder, `${name}.db`)];
}

/** Spares a build after each edit of the console. The policy is still the server's. */
async function fromDisk(url) {
  const policy = (await fetch(url)).headers.get("content-security-policy");
  const types = { js: "text/javascript", css: "text/css", svg: "image/svg+xml", html: "text/html" };
  return ({ response, path }) => {
    const file = path === "/" ? "public/index.html" : path.replace("/console/", "public/").replace(/^\//, "../");
    response.writeHead(200, { "content-security-policy": policy, "content-type": types[file.split(".").pop()] });
    response.end(readFileSync(new URL(`../${file}`, import.meta.url)));
  };
}

async function launch(world) {
  assert(process.env.TURNLOG_PROGRAM, "set TURNLOG_PROGRAM, or run scripts/check-console.sh");
  const child = spawn(process.env.TURNLOG_PROGRAM, ["serve", "--json", ...world, "--listen", "127.0.0.1:0"], {
    env: { TURNLOG_TOKEN: HOST_TOKEN, TURNLOG_VIEWER_TOKEN: VIEWER_TOKEN },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  const stop = async () => {
    child.kill("SIGTERM");
    assert.deepEqual(await exited, [0, null]);
  };
  for await (const line of createInterface(child.stdout)) return { url: JSON.parse(line).url, stop };
  assert.fail("the server did not start");
}

export async function startServer() {
  const folder = mkdtempSync(join(tmpdir(), "turnlog-console-"));
  let world = newWorld(folder);
  let running = await launch(world);
  // Pages and clients go through it, and the tests' own calls do not. Its address outlasts a restart.
  const proxy = await startProxy(() => running.url);
  const { url } = proxy;
  if (process.env.TURNLOG_CONSOLE_FROM_DISK)
    proxy.trouble(/^GET \/(console\/|client\/| )/, await fromDisk(running.url));

  async function call(path, body) {
    const headers = { authorization: `Bearer ${HOST_TOKEN}`, connection: "close" };
    const response = await fetch(running.url + path, {
      method: body ? "POST" : "GET",
      headers,
      body: JSON.stringify(body),
    });
    const answer = await response.json();
    assert(response.ok, JSON.stringify(answer));
    return answer;
  }
  const submit = (command) => call("/v1/commands", command);

  return {
    url,
    proxy,
    call,
    submit,
    link: (token) => `${url}/#token=${token}`,
    seatLink: async (stream, seat) => url + (await call("/v1/seats", { stream, seat })).link,

    async runExample(name) {
      const script = readFileSync(new URL(`../../../../examples/scripts/${name}.jsonl`, import.meta.url), "utf8");
      for (const line of script.split("\n").filter((line) => line.startsWith("{"))) await submit(JSON.parse(line));
    },

    async startDuel(duel, terms = {}, strengths = [95, 70]) {
      const [attacker, defender] = [`${duel}-shu`, `${duel}-wei`];
      for (const [troop, force, name, strength] of [
        [attacker, "Shu", "Guan Yu", strengths[0]],
        [defender, "Wei", "Xu Huang", strengths[1]],
      ]) {
        const general = { name, strength, intelligence: 60, command: 90 };
        await submit({ type: "troop.muster", troop, force, general, owner: troop });
      }
      await submit({ type: "duel.start", duel, attacker, defender, ...terms });
    },

    async restart(meanwhile, { isNewWorld } = {}) {
      await running.stop();
      await meanwhile();
      if (isNewWorld) world = newWorld(folder);
      running = await launch(world);
    },

    async stop() {
      proxy.stop();
      await running.stop();
      rmSync(folder, { recursive: true });
    },
  };
}
