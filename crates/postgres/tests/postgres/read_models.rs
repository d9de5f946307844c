//! Read models beside writers and rebuilds.

use turnlog::Row;
use turnlog_runtime::{Select, store::StorageErrorKind};
use turnlog_testkit::conformance::sample::{self, Score};

use crate::support::*;

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn commands_queries_and_audits_go_on_during_rebuilds() {
    let schema = Schema::new();
    let (serving, rebuilding) = (schema.world().await, schema.world().await);
    set_the_scene(&serving).await;
    let rebuilds = tokio::spawn(async move {
        for _ in 0..3 {
            rebuilding.rebuild_all().await.unwrap();
            rebuilding.rebuild_named("indexes").await.unwrap();
            rebuilding.rebuild_named("snapshots").await.unwrap();
            assert_clean(&rebuilding).await;
        }
    });
    let mut events = history(&serving).await.len();
    while !rebuilds.is_finished() {
        events += serving.submit(attack()).await.unwrap().events().len();
        assert_eq!(history(&serving).await.len(), events);
    }
    rebuilds.await.unwrap();
    assert_clean(&serving).await;
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_reader_from_before_a_swap_is_not_shown_the_new_table() {
    let schema = Schema::new();
    let store = schema.store();
    let (live, reading) = (sample::build(&*store, true, &sample::scores(2)), sample::read(&*store));
    reading.head().unwrap();
    let next = sample::build(&*store, false, &sample::scores(3));
    sample::promote(&*store, &next);
    assert_eq!(reading.select(&live, &Select::all(Score::TABLE)).unwrap_err().kind(), StorageErrorKind::Conflict);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_swap_that_waits_for_a_long_reader_lets_other_readers_by() {
    let schema = Schema::new();
    let store = schema.store();
    let [live, next] =
        [(true, 2), (false, 3)].map(|(is_live, rows)| sample::build(&*store, is_live, &sample::scores(rows)));
    let long = sample::read(&*store);
    long.select(&live, &Select::all(Score::TABLE)).unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| sample::promote(&*store, &next));
        wait_until(|| {
            schema.sql("SELECT 1 FROM pg_locks WHERE relation = 'view_scores'::regclass AND NOT granted").len() == 1
        });
        assert_eq!(sample::rows_of(&*store, &live), sample::scores(2));
        drop(long);
    });
    assert_eq!(sample::rows_of(&*store, &live), sample::scores(3));
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_read_model_that_was_dropped_is_built_again_by_its_next_query() {
    let schema = Schema::new();
    let world = schema.world().await;
    set_the_scene(&world).await;
    let before = history(&world).await;
    schema.sql("DROP TABLE view_history");
    assert_eq!(history(&world).await, before);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_suite_runs_in_a_locale_that_does_not_order_by_bytes() {
    assert_eq!(run_sql(&shared_url(), "SELECT 'a' < 'B'").unwrap(), ["t"], "the server needs ICU");
}
