//! What needs a pool, but no world's rules.

use std::{
    env, fs, io,
    path::Path,
    sync::atomic::{AtomicBool, Ordering},
    thread,
    time::{Duration, SystemTime},
};

use rusqlite::Connection;
use turnlog_runtime::store::{Mode, StorageErrorKind};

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
    let (wal, mut longest) = (&pool.place().paths.as_ref().unwrap().wal, 0);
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
        let longest = scope.spawn(|| write(&pool, 4 * (WAL_BYTES >> 20) + 12)).join();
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
    let past_full = 2 + (WAL_BYTES >> 20);
    assert!(write(&pool, past_full) > WAL_BYTES);
    drop(reader);
    write(&pool, past_full);
    // A slow copier may have let the new WAL fill up just now.
    assert!((0..3).any(|_| write(&pool, 1) <= WAL_BYTES));
}

fn filler_rows(path: &Path) -> i64 {
    Connection::open(path).unwrap().query_row("SELECT count(*) FROM filler", [], |row| row.get(0)).unwrap()
}

/// Writes until a copier has been started and has finished, and tells whether that took less than a full WAL.
fn write_until_copied(pool: &Pool) -> bool {
    (0..WAL_BYTES >> 20).any(|_| {
        write(pool, 1);
        pool.writer.lock().checkpoints.finish_copying()
    })
}

#[test]
#[cfg_attr(not(all(target_os = "linux", target_pointer_width = "64")), ignore = "there is no copier")]
fn a_long_wal_is_copied_beside_the_writer_and_an_earlier_copy_of_the_file_then_no_longer_passes() {
    let folder = tempfile::tempdir().unwrap();
    let [path, earlier] = ["world.db", "earlier.db"].map(|name| folder.path().join(name));
    open(&path).close();
    let pool = open(&path);
    write(&pool, 1);
    Connection::open(&path).unwrap().execute_batch("PRAGMA wal_checkpoint").unwrap();
    fs::copy(&path, &earlier).unwrap();
    assert!(write_until_copied(&pool));
    assert!(path.metadata().unwrap().len() > WAL_BYTES / 2);

    fs::copy(&earlier, &path).unwrap();
    assert_eq!(pool.stock.with_files(Files::check).unwrap_err().kind(), StorageErrorKind::Displaced);
}

#[test]
#[cfg_attr(not(all(target_os = "linux", target_pointer_width = "64")), ignore = "there is no copier")]
fn a_wal_that_another_has_begun_again_is_not_long_however_long_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.db");
    let (pool, other) = (open(&path), Connection::open(&path).unwrap());
    let fill = format!("CREATE TABLE filler (bytes); INSERT INTO filler VALUES (zeroblob({}))", WAL_BYTES * 2 / 3);
    other.execute_batch(&format!("{fill}; PRAGMA wal_checkpoint(RESTART)")).unwrap();
    assert!(write(&pool, 1) > WAL_BYTES / 2);
    assert!(!pool.writer.lock().checkpoints.finish_copying());
}

#[test]
fn a_wal_that_is_deleted_beside_a_copier_is_saved_although_the_file_has_changed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.db");
    let pool = open(&path);
    write(&pool, 2);
    pool.stock.files.lock().as_mut().unwrap().begin_copying();
    fs::File::options().write(true).open(&path).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    fs::remove_file(&pool.place().paths.as_ref().unwrap().wal).unwrap();
    pool.close();
    assert_eq!(filler_rows(&path), 2);
}

#[test]
fn after_a_failed_sync_nothing_more_is_written_and_the_wal_is_left_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.db");
    let pool = open(&path);
    write(&pool, 2);
    pool.stock.files.lock().as_mut().unwrap().fail_to_sync(pool.place(), &io::Error::other("the disk is worn out"));
    assert!(Loan::begin(&pool, true).err().unwrap().to_string().contains("the disk is worn out"));
    pool.close();
    assert!(pool.place().has_filled_wal());
    assert_eq!(filler_rows(&path), 2);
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
