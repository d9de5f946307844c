// Checks a receipt, which is a signed note as in c2sp.org/signed-note.

/** @import * as Api from "../turnlog.js" */

import { checkDice, ensure, hex, sha256, utf8 } from "./fair-dice.js";

/** @type {(text: string) => Uint8Array<ArrayBuffer>} */
const fromBase64 = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0));

/** @param {string} text */
async function readKey(text) {
  const [, name, id, encoded = ""] = /^([^+\s]+)\+([0-9a-f]{8})\+([A-Za-z0-9+/]{44})$/.exec(text) ?? [];
  const bytes = fromBase64(encoded);
  const digest = hex(await sha256(Uint8Array.from([...utf8(`${name}\n`), ...bytes])));
  // The text is not repeated, since it may be a private key that was given by mistake.
  if (bytes[0] !== 1 || digest.slice(0, 8) !== id) throw new TypeError("a public key is written NAME+ID+BASE64");
  return { text, name, id, key: await crypto.subtle.importKey("raw", bytes.slice(1), "Ed25519", false, ["verify"]) };
}

/**
 * Undoes what saving and pasting do. A receipt's own lines are not empty, and have no margins.
 * @param {string} saved
 */
function split(saved) {
  const lines = saved
    .replaceAll("\u00a0", " ")
    .split(/[\r\n]/)
    .flatMap((line) => line.replace(/^[\s>]+/, "").trimEnd() || []);
  ensure(lines[0]?.startsWith('{"turnlog_receipt":1,'), "this is no receipt, or one of a later format");
  const end = lines.indexOf("]}") + 1;
  ensure(end > 0 && end < lines.length, "this receipt was cut short or reformatted");
  const signatures = lines.slice(end).map((line) => {
    const [, name, encoded] =
      /^\S+ (\S+) ((?:[A-Za-z0-9+/]{4})+(?:[A-Za-z0-9+/]{2}[A-Za-z0-9+/=]=)?)$/.exec(line) ?? [];
    ensure(encoded, "a signature reads `— NAME BASE64`");
    const bytes = fromBase64(encoded);
    return { name, id: hex(bytes.slice(0, 4)), bytes: bytes.slice(4) };
  });
  return { text: `${lines.slice(0, end).join("\n")}\n`, signatures };
}

/** @type {(saved: string, keys: Awaited<ReturnType<typeof readKey>>[]) => Promise<{ text: string, signer: string }>} */
async function open(saved, keys) {
  const { text, signatures } = split(saved);
  let signer;
  for (const { name, id, key, text: written } of keys) {
    for (const { bytes } of signatures.filter((signature) => signature.name === name && signature.id === id)) {
      const fits = await crypto.subtle.verify("Ed25519", key, bytes, utf8(text));
      ensure(fits, `the signature of \`${name}\` does not fit the text: one was changed`);
      signer ??= written;
    }
  }
  ensure(signer, "no trusted key has signed it");
  return { text, signer };
}

/** @type {typeof Api.verifyReceipt} */
export async function verifyReceipt(receipt, { trust, commitments = [], nonces = [] }) {
  if (!globalThis.crypto?.subtle) throw new TypeError("checking a receipt takes WebCrypto, and so HTTPS or localhost");
  const keys = await Promise.all([trust].flat().map((key) => readKey(key.trim())));
  try {
    const { text, signer } = await open(receipt, keys);
    const { stream, seat, outcome, events } = JSON.parse(text);
    const dice = await checkDice(events);
    const [committed, mixed] = [
      dice.map((each) => each.commitment),
      dice.flatMap((each) => Object.values(each.nonces)),
    ];
    for (const seen of commitments) ensure(committed.includes(seen), `none of its dice have the commitment ${seen}`);
    for (const sent of nonces) ensure(mixed.includes(sent), `none of its dice have the nonce ${sent}`);
    return { ok: true, signer, stream, seat, outcome, events, dice };
  } catch (cause) {
    return { ok: false, message: Object(cause).message };
  }
}
