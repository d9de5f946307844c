use std::time::Duration;

use serde_json::json;
use turnlog::{HeadFile, SigningKey, World};

use crate::support::{PATIENCE, Running, create, tamper, until};

async fn on_a_file() -> (Running, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let worlds = World::builder().built_in().catch_up_every(None).storage_timeout(Duration::from_secs(600));
    let server = Running::on(worlds.open(folder.path().join("world.db")).await.unwrap(), |server| server).await;
    until(async || server.stranger.get("/readyz").await.status == 200).await;
    (server, folder)
}

/// On a busy machine a check may be late, which is a cause too.
async fn until_the_host_is_told(server: &Running, cause: &str) {
    until(async || server.host.get("/readyz").await.fails(503, "not_ready").contains(cause)).await;
    for other in [&server.stranger, &server.viewer] {
        assert!(!other.get("/readyz").await.fails(503, "not_ready").contains(cause));
    }
}

#[tokio::test]
async fn a_stalled_read_model_makes_a_healthy_server_unready_and_only_the_host_is_told_why() {
    let (server, folder) = on_a_file().await;
    server.host.submit(create("ann")).await.ok();
    tamper(&folder.path().join("world.db"), "data = '{}'");
    server.host.get("/v1/tables/levels").await.fails(500, "stalled");

    until_the_host_is_told(&server, "`levels` is stalled").await;
    until(async || server.stranger.get("/healthz").await.status == 200).await;
}

#[cfg(unix)]
#[tokio::test]
async fn a_server_whose_file_is_deleted_is_unready() {
    let (server, folder) = on_a_file().await;
    std::fs::remove_file(folder.path().join("world.db")).unwrap();
    until_the_host_is_told(&server, "world.db").await;
}

#[tokio::test]
async fn a_lock_that_another_program_keeps_makes_a_server_unready_and_keeps_no_check_waiting() {
    let (server, folder) = on_a_file().await;
    let other_program = rusqlite::Connection::open(folder.path().join("world.db")).unwrap();
    other_program.execute_batch("BEGIN IMMEDIATE").unwrap();
    assert!(server.host.get("/readyz").await.fails(503, "not_ready").contains("did not answer"));

    drop(other_program);
    until(async || server.stranger.get("/readyz").await.status == 200).await;
}

#[tokio::test]
async fn readers_that_hang_do_not_keep_the_health_check_waiting() {
    let gate = std::sync::Arc::new(parking_lot::RwLock::new(()));
    let (clocks_gate, worlds) = (gate.clone(), World::builder());
    let clock = move || {
        drop(clocks_gate.read());
        std::time::SystemTime::now().into()
    };
    let server = Running::on(worlds.clock(clock).in_memory().await.unwrap(), |server| server).await;
    let hang = std::sync::mpsc::channel::<()>();
    std::thread::spawn(move || (gate.write(), hang.1.recv()).1);
    for _ in 0..20 {
        let world = server.world.clone();
        tokio::spawn(async move { while world.now().await.is_ok() {} });
    }
    until(async || server.stranger.get("/healthz").await.text.contains("did not answer")).await;
    drop(hang.0);
    server.world.close().await.unwrap();
}

#[tokio::test]
async fn a_copy_with_one_damaged_duel_keeps_other_deadlines_and_says_that_it_is_unready() {
    let (server, folder) = on_a_file().await;
    server.duel("damaged").await;
    tamper(&folder.path().join("world.db"), "data = '{}' WHERE type = 'duel.decision_required'");
    let copy = folder.path().join("copy.db");
    server.world.backup(&copy).await.unwrap();

    let server = Running::on(World::open(&copy).await.unwrap(), |server| server).await;
    for troop in ["north", "south"] {
        let general = json!({ "name": troop, "strength": 80, "intelligence": 60, "command": 70 });
        let muster =
            json!({ "type": "troop.muster", "troop": troop, "force": troop, "general": general, "player": true });
        server.host.submit(muster).await.ok();
    }
    let start = json!({
        "type": "duel.start", "duel": "sound", "attacker": "north", "defender": "south",
        "decision_seconds": 1, "tuning": { "decide_first": true },
    });
    server.host.submit(start).await.ok();
    until(async || server.last_entry().await["actor"] == "deadline").await;

    until_the_host_is_told(&server, "`standings` is stalled").await;
    until(async || server.stranger.get("/healthz").await.status == 200).await;
    until(async || server.viewer.get("/metrics").await.text.contains("turnlog_timers_failing 1\n")).await;
}

#[tokio::test]
async fn a_server_under_newer_rules_lists_them_and_is_unready() {
    let (server, folder) = on_a_file().await;
    server.host.submit(create("ann")).await.ok();
    let other_program = rusqlite::Connection::open(folder.path().join("world.db")).unwrap();
    other_program.busy_timeout(PATIENCE).unwrap();
    other_program.execute_batch("INSERT INTO versions VALUES ('rules', '_rules/duel', 3)").unwrap();

    until_the_host_is_told(&server, "version 3 of the rules `duel`").await;
    let expected = json!([
        { "name": "game", "active": null, "known": 2, "held": false },
        { "name": "character", "active": 1, "known": 1, "held": false },
        { "name": "duel", "active": 3, "known": 2, "held": false },
    ]);
    assert_eq!(server.host.get("/v1/rules").await.ok()["items"], expected);
    assert!(server.viewer.get("/metrics").await.text.contains(r#"turnlog_rules_active{rules="duel"} 3"#));
}

#[tokio::test]
async fn metrics_cover_timers_live_connections_seals_and_kept_heads() {
    let (folder, key) = (tempfile::tempdir().unwrap(), SigningKey::generate("example.org/arena").unwrap());
    let server = Running::on(World::builder().built_in().key(key).in_memory().await.unwrap(), |server| server).await;
    let shows = async |lines: &[&str]| {
        until(async || {
            let metrics = server.viewer.get("/metrics").await.text;
            lines.iter().all(|line| metrics.contains(&format!("\nturnlog_{line}")))
        })
        .await;
    };
    assert!(!server.viewer.get("/metrics").await.text.contains("kept_head"));
    let keep = async |file| {
        let keeper = HeadFile::new(folder.path().join(file));
        server.world.keep_heads(keeper).every(Duration::ZERO).await.unwrap()
    };
    let _keeping = keep("heads").await;
    let [seat, _] = server.duel("d1").await;
    let open = (seat.open_stream("/v1/live").await, server.viewer.follow("").await);
    shows(&["timers 1\n", "timers_failing 0\n", "timer_lag_seconds 0.0\n", "live_connections 1\n"]).await;
    shows(&["sealed_position 3\n", "unsealed_entries 0\n", "kept_head_position 3\n", "kept_head_lag 0\n"]).await;
    drop(open);
    shows(&["live_connections 0\n", "kept_head_failures_total 0\n"]).await;

    let _failing = keep("no such folder/heads").await;
    shows(&["kept_head_position 0\n", "kept_head_lag 3\n"]).await;
    until(async || server.world.vitals().await.unwrap().head_failures > 0).await;
}
