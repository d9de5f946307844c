// It is only type-checked, also against the packed client.

import { Client, type Situation, TurnlogError, withNonce } from "turnlog-client";

interface Table {
  dice: number[];
}

const client = new Client({ url: "http://127.0.0.1:7878", token: async () => "token" });

export async function play(situation: Situation<Table>): Promise<number | undefined> {
  const [move] = situation.moves;
  if (!move) return situation.view.dice[0];
  try {
    return (await client.send(withNonce(situation, move))).position;
  } catch (error) {
    if (error instanceof TurnlogError && error.status === "unknown" && error.command)
      return (await client.send(error.command)).position;
    throw error;
  }
}

const live = client.live<Table>({ watch: ["table/t1"], onView: play });
export const dice: number[] | undefined = live.view("table/t1")?.view.dice;

for await (const row of client.rows<{ rating: number }>("ratings", { where: { rating: { gte: 1200 } } }))
  row.rating.toFixed();

// @ts-expect-error: a command has a type.
client.send({ duel: "d1" });
// @ts-expect-error: there is no such comparison.
client.table("ratings", { where: { rating: { above: 1 } } });
// @ts-expect-error: the view has no such field.
live.views[0]?.view.cards;
