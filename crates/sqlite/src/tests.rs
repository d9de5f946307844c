//! What needs a pool, but no world's rules.

use std::{
    env,
    path::Path,
    sync::atomic::{AtomicBool, Ordering},
    thread,
    time::Duration,
};

use rusqlite::Connection;
use turnlog_runtime::store::Mode;

use crate::{
    files::Files,
    loan::Loan,
    place::{WAL_BYTES, WorldFile},
    pool::Pool,
};

const READ: &str = "BEGIN; SELECT 1 FROM entries";

fn open(path: &Path) -> Pool {
    Pool::open(WorldFile::file(path, Mode::Create, Duration::MAX).unwrap()).unwrap()
}

/// Commits 1 MiB so many times, and tells how long the WAL was at its longest.
fn write(pool: &Pool, commits: u64) -> u64 {
    let (wal, mut longest) = (&pool.place.paths.as_ref().unwrap().wal, 0);
    for _ in 0..commits {
        let loan = Loan::begin(pool, true).unwrap();
        let fill = "CREATE TABLE IF NOT EXISTS filler (bytes); INSERT INTO filler VALUES (zeroblob(1 << 20))";
        loan.run(|connection| connection.execute_batch(fill)).unwrap();
        loan.commit().unwrap();
        longest = longest.max(wal.metadata().unwrap().len());
    }
    longest
}

#[test]
fn the_wal_stays_bounded_beside_readers_that_always_overlap() {
    let (folder, is_done) = (tempfile::tempdir().unwrap(), &AtomicBool::new(false));
    let path = folder.path().join("world.db");
    let pool = open(&path);
    let [mut older, mut newer] = [(); 2].map(|()| Connection::open(&path).unwrap());
    older.execute_batch(READ).unwrap();
    let longest = thread::scope(|scope| {
        scope.spawn(move || {
            while !is_done.load(Ordering::Relaxed) {
                newer.execute_batch(READ).unwrap();
                older.execute_batch("COMMIT").unwrap();
                thread::sleep(Duration::from_millis(20));
                (older, newer) = (newer, older);
            }
        });
        let longest = scope.spawn(|| write(&pool, 140)).join();
        is_done.store(true, Ordering::Relaxed);
        longest.unwrap()
    });
    // On a loaded machine the readers may outlast two pauses.
    assert!(longest < 4 * WAL_BYTES, "the WAL grew to {} MiB", longest >> 20);
}

#[test]
fn a_reader_that_never_ends_stops_no_writer_and_the_wal_shrinks_after_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.db");
    let (pool, reader) = (open(&path), Connection::open(&path).unwrap());
    reader.execute_batch(READ).unwrap();
    assert!(write(&pool, 34) > WAL_BYTES);
    drop(reader);
    write(&pool, 34);
    assert!(write(&pool, 1) <= WAL_BYTES);
}

#[test]
#[cfg_attr(not(all(target_os = "linux", target_pointer_width = "64")), ignore = "the WAL's index is not read")]
fn a_wal_that_another_has_begun_again_is_not_full_however_long_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.db");
    let (pool, other) = (open(&path), Connection::open(&path).unwrap());
    let in_use = || pool.with_files(Files::check_after_commit).unwrap() >> 20;
    write(&pool, 10);
    assert_eq!(in_use(), 10);
    other.execute_batch("PRAGMA wal_checkpoint(RESTART)").unwrap();
    assert_eq!((write(&pool, 1) >> 20, in_use()), (10, 1));
}

/// The other tests of this program use absolute paths only.
#[test]
fn a_relative_path_keeps_its_meaning_when_the_working_directory_changes() {
    let [first, second] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    env::set_current_dir(&first).unwrap();
    let pool = open(Path::new("world.db"));
    env::set_current_dir(&second).unwrap();
    open(Path::new("world.db")).close();
    write(&pool, 1);
    let new_reader = Loan::begin(&pool, false).unwrap();
    new_reader.run(|connection| connection.execute_batch("SELECT 1 FROM filler")).unwrap();
    env::set_current_dir(env!("CARGO_MANIFEST_DIR")).unwrap();
}
