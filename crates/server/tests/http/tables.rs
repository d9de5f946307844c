//! Leaderboards, and who may read them.

use serde::{Deserialize, Serialize};
use serde_json::json;
use turnlog::{
    Column, Plan, Projection, Readers, Row, Table, World,
    duel::{Decision, Duel, DuelEvent},
    standings::Standing,
};

use crate::support::{Running, choose, column};

/// A sealed decision, as if its side were a player.
#[derive(Serialize, Deserialize)]
struct Whisper {
    player: String,
    decision: Option<Decision>,
}

impl Row for Whisper {
    const TABLE: Table = Table::new("whispers", &[Column::text("player").key(), Column::text("decision")]);
}

impl Projection for Whisper {
    const NAME: &'static str = "sealed";
    const VERSION: u32 = 1;

    fn plan(plan: &mut Plan) {
        plan.private().table::<Self>().grant::<Self>(Readers::PlayerIn("player")).grant::<Self>(Readers::Role("judge"));
        plan.on_only::<Duel>(&["decision_sealed"], |event, _, rows| {
            let DuelEvent::DecisionSealed { side, decision, .. } = event else { return Ok(()) };
            rows.put(&Self { player: side.to_string(), decision: decision.expose().copied() })
        });
    }
}

async fn serve() -> Running {
    let builder = World::builder().built_in().projection::<Whisper>().grant::<Standing>(Readers::Everybody);
    Running::on(builder.in_memory().await.unwrap(), |server| server).await
}

#[tokio::test]
async fn a_player_compares_counts_ranks_and_pages_a_granted_table() {
    let server = serve().await;
    let [seat, _] = server.duel("d1").await;
    server.duel("d2").await;
    let player = server.player("p1").await;
    let get = async |query: &str| player.get(&format!("/v1/tables/standings?{query}")).await;

    let best = "order=-wins,losses,-captures&limit=3";
    let first = get(&format!("{best}&count=true&rank.troop=wei-d2")).await.ok();
    assert_eq!(column(&first, "troop"), json!(["shu-d1", "shu-d2", "wei-d1"]));
    assert_eq!(
        json!([first["next"], first["count"], first["rank"], first["row"]["troop"]]),
        json!([3, 4, 4, "wei-d2"])
    );
    let cursor = first["cursor"].as_str().unwrap();
    let second = get(&format!("{best}&cursor={cursor}")).await.ok();
    assert_eq!(json!([column(&second, "troop"), second["cursor"]]), json!([["wei-d2"], null]));
    assert_eq!(get("rank.troop=nobody").await.ok().get("rank"), Some(&json!(null)));

    for (ending, count) in [("", 1), (".ne", 3), (".gt", 2), (".gte", 3), (".lt", 1), (".lte", 2)] {
        assert_eq!(get(&format!("where.troop{ending}=shu-d2&count=true")).await.ok()["count"], count, "{ending}");
    }
    for wrong in
        ["where.troop.like=shu", "cursor=zz", &format!("cursor={cursor}"), &format!("{best}&cursor={cursor}&offset=1")]
    {
        get(wrong).await.fails(400, "invalid");
    }
    assert!(get("where.draws=0").await.fails(400, "invalid").contains("a filter on `draws`"));
    server.viewer.get("/v1/tables/standings?where.draws=0").await.ok();
    seat.get("/v1/tables/standings").await.ok();
    player.get("/v1/tables/levels").await.fails(403, "forbidden");
}

#[tokio::test]
async fn a_private_table_is_shown_to_its_readers_and_never_to_viewers() {
    let server = serve().await;
    let [seat, other_seat] = server.duel("d1").await;
    seat.submit(choose("d1", "attacker", "attack")).await.ok();
    other_seat.submit(choose("d1", "defender", "attack")).await.ok();

    let own = server.player("attacker").await.get("/v1/tables/whispers").await.ok();
    assert_eq!(own["items"], json!([{ "player": "attacker", "decision": "attack" }]));
    for reader in [&server.host, &server.staff("sam", &["judge"]).await] {
        assert_eq!(reader.get("/v1/tables/whispers?count=true").await.ok()["count"], 2);
        assert!(reader.get("/openapi.json").await.text.contains("whispers"));
    }
    server.viewer.get("/v1/tables/whispers").await.fails(404, "not_found");
    seat.get("/v1/tables/whispers").await.fails(403, "forbidden");
    for path in ["/v1/tables/whisper", "/v1/catalog", "/openapi.json", "/metrics"] {
        for outsider in [&server.viewer, &seat] {
            assert!(!outsider.get(path).await.text.contains("whispers"), "{path}");
        }
    }
}
