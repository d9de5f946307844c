// Servers of the tests' own, on free ports and a scratch world.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

const PROGRAM = process.env.LIARS_DICE_PROGRAM ?? assert.fail("run scripts/check-liars-dice");
const HOST_TOKEN = "host-token-for-tests";

/** A sealed world in a file, or in the PostgreSQL server at `postgres`. */
export function newWorld(test, postgres) {
  const [cwd, killers] = [mkdtempSync(join(tmpdir(), "liars-dice-")), []];
  test.after(async () => {
    await Promise.all(killers.map((kill) => kill()));
    rmSync(cwd, { recursive: true });
  });
  const store = postgres && { LIARS_DICE_DB: postgres, LIARS_DICE_WORLD: `dice_${randomUUID().slice(0, 8)}` };
  const options = { cwd, env: { LIARS_DICE_TOKEN: HOST_TOKEN, ...store }, stdio: ["ignore", "pipe", "inherit"] };

  return {
    folder: cwd,
    /** Fails unless the program ends with 0. */
    run: (...words) => execFileSync(PROGRAM, words, { ...options, encoding: "utf8" }).trim(),

    async serve(...flags) {
      const child = spawn(PROGRAM, ["serve", "--json", "--listen", "127.0.0.1:0", ...flags], options);
      const exited = once(child, "exit");
      const kill = () => child.kill("SIGKILL") && exited;
      killers.push(kill);
      for await (const line of createInterface(child.stdout)) return { url: JSON.parse(line).url, kill };
      assert.fail("the server did not start");
    },
  };
}

export async function call({ url }, path, body, token = HOST_TOKEN) {
  const headers = { authorization: `Bearer ${token}`, connection: "close" };
  const response = await fetch(url + path, { method: body ? "POST" : "GET", headers, body: JSON.stringify(body) });
  return { http: response.status, ...(await response.json()) };
}
