// Stands between a client and the tests' own server, to lose, delay or replace answers.

import { once } from "node:events";
import { createServer, request } from "node:http";

/** Each takes the exchange that it troubles. */
export const troubles = {
  /** The server acts, and its answer is cut off. It is begun, or Chromium would send the request again by itself. */
  lose: ({ forward, response }) =>
    forward((answer) => {
      answer.resume();
      response.writeHead(200, { "content-length": 1000 }).write("{", () => response.destroy());
    }),
  /** The server never hears of it, and no answer comes. */
  hang: () => {},
  /** The server hears of it only once `released` resolves. */
  delay:
    (released) =>
    ({ forward }) =>
      released.then(() => forward()),
  /** The server acts at once, and its answer waits until `released` resolves. */
  answerLate:
    (released) =>
    ({ forward, relay }) =>
      forward((answer) => released.then(() => relay(answer))),
  /** The server never hears of it, and this is the answer. */
  answer:
    (status, body, headers = {}) =>
    ({ response }) =>
      response.writeHead(status, headers).end(typeof body === "string" ? body : JSON.stringify(body)),
};

export function gate() {
  let open;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { opened, open };
}

export async function startProxy(target) {
  const [rules, seen] = [new Set(), []];
  const proxy = createServer(async (incoming, response) => {
    const body = Buffer.concat(await incoming.toArray().catch(() => []));
    const relay = (answer) => {
      response.writeHead(answer.statusCode, answer.headers).flushHeaders();
      answer.on("error", () => response.destroy()).pipe(response);
    };
    const forward = (onAnswer = relay) => {
      const { method, url: path, headers } = incoming;
      const outgoing = request(target(), { method, path, headers, agent: false }, onAnswer);
      outgoing.on("error", () => response.destroy()).end(body);
      response.on("close", () => outgoing.destroy());
    };
    const line = `${incoming.method} ${incoming.url} ${body}`;
    seen.push(line);
    const rule = [...rules].find(({ pattern }) => pattern.test(line));
    if (!rule) return forward();
    if (--rule.times === 0) rules.delete(rule);
    rule.met.open();
    rule.trouble({ forward, relay, response, path: incoming.url });
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${proxy.address().port}`,
    /** The requests so far that match, each as `METHOD PATH BODY`. */
    seen: (pattern) => seen.filter((line) => pattern.test(line)),
    /** Troubles the next `times` requests that match, or all until `end`. `met` resolves at the first. */
    trouble(pattern, trouble, times = Infinity) {
      const rule = { pattern, trouble, times, met: gate() };
      rules.add(rule);
      return { met: rule.met.opened, end: () => rules.delete(rule) };
    },
    cutConnections: () => proxy.closeAllConnections(),
    stop() {
      proxy.close();
      proxy.closeAllConnections();
    },
  };
}
