// Only type-checked, against the types that scripts/check-openapi generates.

import createClient from "openapi-fetch";
import type { components, paths } from "./turnlog.js";

type Schemas = components["schemas"];

const client = createClient<paths>({ baseUrl: "http://127.0.0.1:7878" });

function submit(body: Schemas["turnlog.Command"]) {
  return client.POST("/v1/commands", { body });
}

export async function play(): Promise<[number, number | null | undefined, Schemas["DuelState"]] | undefined> {
  // Fields that have defaults are left out, and `meta` takes anything.
  const general = { name: "Guan Yu", strength: 97, intelligence: 75, command: 95 };
  await submit({ type: "troop.muster", troop: "shu", force: "Shu", general, meta: { table: 7 } });
  await submit({ type: "duel.start", duel: "d1", attacker: "shu", defender: "wei", tuning: { decide_first: true } });
  await submit({ type: "duel.choose", duel: "d1", side: "attacker", decision: "attack" });
  // @ts-expect-error There is no such side.
  await submit({ type: "duel.choose", duel: "d1", side: "umpire", decision: "attack" });

  const { data: duel } = await client.GET("/v1/streams/duel/{id}", { params: { path: { id: "d1" } } });
  const query = { "where.wins.gte": 1, "rank.troop": "shu", count: true };
  const { data: standings } = await client.GET("/v1/tables/standings", { params: { query } });
  return duel && standings && [duel.version + duel.turn + standings.items[0].wins, standings.rank, duel.state];
}
