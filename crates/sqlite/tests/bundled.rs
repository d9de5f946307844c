//! What the store needs of the SQLite that it is built with.

#[test]
fn the_bundled_sqlite_does_not_corrupt_a_wal_under_concurrent_writers() {
    assert!(rusqlite::version_number() >= 3_051_003, "SQLite {} is too old", rusqlite::version());
}
