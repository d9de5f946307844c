use std::time::Duration;

use turnlog::World;

/// Turns a wait that would never end into a failure. It measures nothing.
pub(crate) const PATIENCE: Duration = Duration::from_secs(120);

/// The result of `work`, which must not hang.
pub async fn eventually<T>(work: impl IntoFuture<Output = T>) -> T {
    tokio::time::timeout(PATIENCE, work).await.expect("it never ended")
}

/// Every row of every read model, as JSON.
pub async fn read_models(world: &World) -> Vec<String> {
    let mut rows = Vec::new();
    for table in world.catalog().tables() {
        rows.extend(world.query_table(table.name).await.unwrap().iter().map(ToString::to_string));
    }
    rows
}

/// The audit is clean, and the read models are what a rebuild makes of the log.
pub async fn assert_sound(world: &World) {
    let live = read_models(world).await;
    let report = world.audit().await.unwrap();
    assert!(report.is_clean(), "{:#?}", Vec::from_iter(report.faults.iter().take(10).map(ToString::to_string)));
    world.rebuild_all().await.unwrap();
    assert!(live == read_models(world).await, "the read models differ from their rebuild");
}
