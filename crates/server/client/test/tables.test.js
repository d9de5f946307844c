import assert from "node:assert/strict";
import { test } from "node:test";
import { connect, create } from "./support.js";

test("a table is filtered, counted, ranked and read page by page", async () => {
  const client = connect();
  for (const id of ["a", "b", "c", "d", "e"]) await client.send(create(id));
  const query = { where: { kind: "character", id: { gt: "a", ne: "d" } }, order: "-id", limit: 2 };

  const ids = [];
  for await (const { id } of client.rows("levels", query)) ids.push(id);
  assert.deepEqual(ids, ["e", "c", "b"]);

  const { items, count } = await client.table("levels", { ...query, count: true });
  assert.deepEqual([items.length, count], [2, 3]);
  const { rank, row } = await client.table("levels", { ...query, rank: { id: "c", name: items[1].name } });
  assert.deepEqual([rank, row.id], [2, "c"]);
});
