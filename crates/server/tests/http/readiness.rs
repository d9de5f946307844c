use std::time::Duration;

use turnlog::World;

use crate::support::{Running, create, tamper, until};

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
