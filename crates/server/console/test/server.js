// A `turnlog serve` of the tests' own, on a free port and a scratch world.
// The world is in PostgreSQL if TURNLOG_TEST_POSTGRES names a server.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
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

/** The examples' programs are built beside `turnlog`. */
function pathOf(program) {
  const turnlog = process.env.TURNLOG_PROGRAM ?? assert.fail("set TURNLOG_PROGRAM, or run scripts/check-console.sh");
  return program === "turnlog" ? turnlog : join(dirname(turnlog), program);
}

async function launch(program, flags) {
  const prefix = program.toUpperCase().replaceAll("-", "_");
  const child = spawn(pathOf(program), ["serve", "--json", ...flags, "--listen", "127.0.0.1:0"], {
    env: { [`${prefix}_TOKEN`]: HOST_TOKEN, [`${prefix}_VIEWER_TOKEN`]: VIEWER_TOKEN },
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

export async function startServer({ program = "turnlog", isSealed } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "turnlog-console-"));
  let world = newWorld(folder);
  const newKey = (name) =>
    JSON.parse(execFileSync(pathOf(program), ["keygen", `${name}.example`, join(folder, name), "--json"])).public_key;
  const publicKey = isSealed && newKey("key");
  const sealing = ["--key", join(folder, "key"), "--keep-heads", join(folder, "heads"), "--keep-every", "1"];
  const start = () => launch(program, isSealed ? [...world, ...sealing] : world);
  let running = await start();
  // Pages and clients go through it, and the tests' own calls do not. Its address outlasts a restart.
  const proxy = await startProxy(() => running.url);
  const { url } = proxy;
  if (process.env.TURNLOG_CONSOLE_FROM_DISK)
    proxy.trouble(/^GET \/(console\/|client\/| )/, await fromDisk(running.url));

  async function call(path, body, token = HOST_TOKEN) {
    const headers = { authorization: `Bearer ${token}`, connection: "close" };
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
  /** Many commands are quicker through the command line. */
  const run = (input) =>
    execFileSync(pathOf(program), ["run", ...world, "-"], { input, stdio: ["pipe", "ignore", "inherit"] });

  return {
    url,
    proxy,
    call,
    submit,
    publicKey,
    newKey,
    link: (token) => `${url}/#token=${token}`,
    seatLink: async (stream, seat) => url + (await call("/v1/seats", { stream, seat })).link,

    run,
    runExample: (name) => run(readFileSync(new URL(`../../../../examples/scripts/${name}.jsonl`, import.meta.url))),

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
      running = await start();
    },

    async stop() {
      proxy.stop();
      await running.stop();
      rmSync(folder, { recursive: true });
    },
  };
}
