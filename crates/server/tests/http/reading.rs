use serde_json::json;
use turnlog::duel::Receipt;

use crate::support::{Running, and, column, create};

async fn with_three_characters() -> Running {
    let server = Running::new().await;
    for (name, level) in [("ann", 2), ("bob", 5), ("hannah", 3)] {
        server.host.submit(and(create(name), "level", level)).await.ok();
    }
    server
        .host
        .submit(json!({ "type": "character.attack", "attacker": "bob", "target": "ann", "damage": 100 }))
        .await
        .ok();
    server
}

#[tokio::test]
async fn a_state_can_be_read_as_it_was() {
    let server = with_three_characters().await;
    let get = async |query: &str| server.viewer.get(&format!("/v1/streams/character/ann{query}")).await;

    let (now, before) = (get("").await.ok(), get("?at=3").await.ok());
    assert_eq!((&before["version"], &now["version"]), (&json!(1), &json!(2)));
    assert_eq!(before["health"].as_u64().unwrap() - now["health"].as_u64().unwrap(), 100);
    assert_eq!(get("?at=2999-01-01T00:00:00Z").await.ok(), now);
    get("?at=0").await.fails(404, "not_found");
    get("?at=5").await.fails(404, "not_found");
    get("?at=soon").await.fails(400, "invalid");
}

#[tokio::test]
async fn streams_and_histories_come_in_pages() {
    let server = with_three_characters().await;
    let get = async |path: &str| server.viewer.get(&format!("/v1/streams/character{path}")).await;

    let first = get("?limit=2").await.ok();
    assert_eq!((column(&first, "id"), &first["next"]), (json!(["ann", "bob"]), &json!("bob")));
    let last = get("?limit=1&after=bob").await.ok();
    assert_eq!((column(&last, "id"), &last["next"]), (json!(["hannah"]), &json!(null)));
    assert_eq!(column(&get("?search=ANN").await.ok(), "id"), json!(["ann", "hannah"]));

    assert_eq!(get("/ann/history?limit=1").await.ok()["next"], 1);
    assert_eq!(column(&get("/ann/history?after=1").await.ok(), "type"), json!(["character.damaged"]));
    assert_eq!(get("/ann/history?after=2").await.ok(), json!({ "items": [], "next": null }));
    get("/nobody/history").await.fails(404, "not_found");
    for limit in ["0", "1001", "-1", "99999999999999999999"] {
        get(&format!("?limit={limit}")).await.fails(400, "invalid");
    }
}

#[tokio::test]
async fn a_table_is_filtered_ordered_and_paged() {
    let server = with_three_characters().await;
    let get = async |query: &str| server.viewer.get(&format!("/v1/tables/levels?{query}")).await;

    let best = get("where.kind=character&order=-rank&limit=2").await.ok();
    assert_eq!((column(&best, "id"), &best["next"]), (json!(["bob", "hannah"]), &json!(2)));
    assert_eq!(column(&get("order=-rank&offset=2").await.ok(), "id"), json!(["ann"]));
    assert_eq!(column(&get("where.rank=3").await.ok(), "id"), json!(["hannah"]));
    assert_eq!(column(&get("where.id=%27+OR+1%3D1+--").await.ok(), "id"), json!([]));
    for mistake in ["where.rnak=3", "where.rank=high", "order=nothing", "order=id,-id", "offset=-1"] {
        get(mistake).await.fails(400, "invalid");
    }
    server.viewer.get("/v1/tables/entries").await.fails(404, "not_found");
}

#[tokio::test]
async fn the_log_comes_in_pages_as_it_is_stored() {
    let server = with_three_characters().await;
    let meta = r#"{"z":18446744073709551615,"a":245.44444444444446}"#;
    let command = format!(r#"{{"type":"game.start","game":"g1","actor":"lobby","meta":{meta}}}"#);
    server.host.send("POST", "/v1/commands", &command).await.ok();
    let get = async |query: &str| server.host.get(&format!("/v1/log?{query}")).await;

    let page = get("after=1&limit=2").await.ok();
    assert_eq!((column(&page, "position"), &page["next"]), (json!([2, 3]), &json!(3)));
    assert_eq!(column(&get("stream=character/ann").await.ok(), "position"), json!([1, 4]));
    assert_eq!(column(&get("type=character.damaged").await.ok(), "position"), json!([4]));
    assert_eq!(get("after=18446744073709551615").await.ok()["items"], json!([]));

    let last = get("actor=lobby").await;
    assert!(last.text.contains(meta));
    assert_eq!(server.host.get("/v1/head").await.ok(), json!({ "position": 5, "hash": last.json["items"][0]["hash"] }));
}

#[tokio::test]
async fn any_id_works_in_a_url() {
    let server = Running::new().await;
    let ids = [
        ("a/b", "a%2Fb"),
        ("a/history", "a%2Fhistory"),
        ("100%", "100%25"),
        ("%2F", "%252F"),
        ("\"it's\"", "%22it%27s%22"),
        ("a+b c?#&=", "a%2Bb%20c%3F%23%26%3D"),
        ("関羽", "%E9%96%A2%E7%BE%BD"),
        ("..", "%20.."),
    ];
    for (id, encoded) in ids {
        server.host.submit(create(id)).await.ok();
        let (path, stream) = (format!("/v1/streams/character/{encoded}"), json!(format!("character/{id}")));
        assert_eq!(server.viewer.get(&path).await.ok()["character"], id);
        assert_eq!(server.viewer.get(&format!("{path}/history")).await.ok()["items"][0]["stream"], stream);
        assert_eq!(
            server.viewer.follow(&format!("?stream=character/{encoded}")).await.next().await.unwrap()["stream"],
            stream
        );
    }
}

#[tokio::test]
async fn a_finished_duel_has_a_receipt_that_verifies() {
    let server = Running::new().await;
    let [seat, _] = server.duel("d1").await;
    seat.get("/v1/receipts/d1").await.fails(409, "not_ended");

    server.finish_duel("d1").await;
    serde_json::from_value::<Receipt>(seat.get("/v1/receipts/d1").await.ok()).unwrap().verify().unwrap();
}

#[tokio::test]
async fn metrics_count_what_has_happened() {
    let server = with_three_characters().await;
    server.host.submit(create("ann")).await.fails(409, "already_exists");
    server.world.catch_up().await.unwrap();
    let _open = server.viewer.follow("").await;

    let metrics = server.viewer.get("/metrics").await.text;
    for line in [
        r#"turnlog_commands_total{type="character.create",status="accepted"} 3"#,
        r#"turnlog_commands_total{type="character.create",status="refused"} 1"#,
        r#"turnlog_http_requests_total{operation="submit",code="200"} 4"#,
        r#"turnlog_http_request_duration_seconds_count{operation="submit"} 5"#,
        r#"turnlog_projection_lag{projection="levels"} 0"#,
        "turnlog_log_position 4",
        "turnlog_event_streams 1",
    ] {
        assert!(metrics.lines().any(|found| found == line), "{line} is not in {metrics}");
    }
}
