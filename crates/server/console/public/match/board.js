// Any match, for the player at one seat: the moves, the clock, the outcome and the view.

import { client } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { splitStream } from "../lib/links.js";
import { drawState } from "../states/index.js";
import { clock } from "../ui/clock.js";
import { banner } from "../ui/notices.js";
import { card, fold, json } from "../ui/parts.js";
import { receiptButton } from "../ui/receipt.js";
import { moveControls, otherMoves } from "./moves.js";

/** @type {(outcome: NonNullable<Situation["outcome"]>, seat: string) => Child} */
function verdict({ cancelled, ranks = {} }, seat) {
  if (cancelled) return banner("", "Cancelled", "The match was called off.");
  const places = Object.entries(ranks).sort(([, one], [, other]) => one - other);
  const standing = places.map(([name, rank]) => `${rank}. ${name}`).join(" · ");
  if (places.every(([, rank]) => rank === 1)) return banner("", "The match is over", "Nobody came out ahead.");
  return ranks[seat] === 1 ? banner("good", "You won", standing) : banner("bad", "You lost", standing);
}

/** @type {(situation: Situation) => string} */
function prompt({ seat, waiting_for, moves, conceding = [], complete }) {
  if (waiting_for.includes(seat ?? "")) return "Your move";
  if (waiting_for.length > 0) return `Waiting for ${waiting_for.join(", ")}`;
  return moves.length > conceding.length || !complete ? "You may move" : "Nothing to do for now";
}

/** @type {(me: Me, situation: Situation, lines: Line[], moves: Parameters<typeof moveControls>[1], schemas: Record<string, Schema>) => Child} */
export function board(me, situation, lines, moves, schemas) {
  const { stream, seat, outcome, due, view } = situation;
  const title = h("h2", { class: "prompt", "aria-live": "polite" }, prompt(situation));
  return [
    outcome
      ? [
          verdict(outcome, seat ?? ""),
          me.public_key
            ? receiptButton("receipt.txt", () => client.receipt(stream, { seat: (me.player && seat) || undefined }))
            : h("p", "muted", "There is no receipt, since this server has no key to sign one with."),
        ]
      : h(
          "section",
          "card moves",
          clock(due),
          title,
          moveControls(situation, moves),
          otherMoves(situation, moves, schemas),
          moves.notice(),
        ),
    card("What you see", drawState(splitStream(stream).kind, view, lines), fold("As JSON", json(view))),
  ];
}
