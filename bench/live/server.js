// A server in a process of its own, and what Linux says that it has used.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const MILLISECONDS_PER_TICK = 10;

export class Server {
  /**
   * Starts a program whose first line of output is JSON with its `url`.
   * @param {string} program
   * @param {string[]} args
   * @param {Record<string, string>} env
   */
  static async start(program, args, env) {
    const child = spawn(program, args, { env: { ...process.env, ...env }, stdio: ["ignore", "pipe", "inherit"] });
    await once(child, "spawn");
    for await (const line of createInterface(child.stdout)) return new Server(child, JSON.parse(line).url);
    throw new Error(`${program} ended before it listened`);
  }

  /**
   * @param {import("node:child_process").ChildProcess} child
   * @param {string} url
   */
  constructor(child, url) {
    this.child = child;
    this.url = url;
  }

  /** Of all its threads, in the kernel too. */
  cpuMilliseconds() {
    const fields = readFileSync(`/proc/${this.child.pid}/stat`, "utf8")
      .replace(/^.*\) /, "")
      .split(" ");
    const [user, system] = [Number(fields[11]), Number(fields[12])];
    return (user + system) * MILLISECONDS_PER_TICK;
  }

  residentBytes() {
    const status = readFileSync(`/proc/${this.child.pid}/status`, "utf8");
    return 1024 * Number(status.match(/^VmRSS:\s*(\d+) kB$/m)?.[1]);
  }

  async stop() {
    this.child.kill("SIGKILL");
    await once(this.child, "exit");
  }
}
