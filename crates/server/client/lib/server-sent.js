// Reads server-sent events. The browser's own EventSource cannot send a token in a header.

/** @typedef {{ id?: string, event?: string, data?: string }} Message */

/**
 * The messages that each chunk completes, which may be none. One that is cut short is never given.
 * @param {ReadableStream<Uint8Array>} body
 * @returns {AsyncGenerator<Message[]>}
 */
export async function* messagesOf(body) {
  const [reader, decoder] = [body.getReader(), new TextDecoder()];
  let unread = "";
  /** @type {Message} */
  let message = {};
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (unread + decoder.decode(chunk.value, { stream: true })).split(/\r?\n/);
    unread = lines.pop() ?? "";
    const whole = [];
    for (const line of lines) {
      const [, name, value = ""] = /^([^:]*):? ?(.*)$/s.exec(line) ?? [];
      if (name === "id" || name === "event") message[name] = value;
      if (name === "data") message.data = message.data === undefined ? value : `${message.data}\n${value}`;
      if (line === "") {
        whole.push(message);
        message = {};
      }
    }
    yield whole;
  }
}
