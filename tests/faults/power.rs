//! The power goes, and the disk keeps only what was synced.

use std::{fs, panic::AssertUnwindSafe, path::Path, process::Command};

use futures_util::FutureExt;
use turnlog_tests::power::{Rig, Tally, Work};

use crate::support::{PROGRAM, Test, assert_says};

async fn cut(work: Work, cuts: u64) -> Tally {
    let mut tally = Tally::default();
    Rig::new(Path::new(PROGRAM)).cut(work, 1, cuts, &mut tally).await;
    assert!(tally.in_checkpoints > 0, "{tally:?}");
    tally
}

#[tokio::test]
async fn a_power_cut_loses_nothing_that_was_acknowledged() {
    assert!(cut(Work::Commands, 6).await.commands.acknowledged > 260);
}

#[tokio::test]
async fn a_power_cut_loses_nothing_while_the_wal_is_copied_beside_commands() {
    assert!(cut(Work::LargeCommands, 6).await.commands.acknowledged > 260);
}

#[tokio::test]
async fn the_released_world_migrates_whole_whenever_the_power_is_cut() {
    cut(Work::Migration, 11).await;
}

#[tokio::test]
async fn after_a_power_cut_a_backup_or_an_import_is_whole_or_absent() {
    for work in [Work::Backup, Work::Import, Work::ImportInPlace] {
        cut(work, 6).await;
    }
}

/// The product has no way to sync less, so the setting is changed in the bytes of a copy of the program.
#[tokio::test]
async fn power_cuts_catch_a_program_that_syncs_less() -> Test {
    let (folder, program) = (tempfile::tempdir()?, fs::read(PROGRAM)?);
    let full = b"PRAGMA synchronous = FULL; PRAGMA fullfsync";
    let setting = memchr::memmem::find(&program, full).unwrap() + "PRAGMA synchronous".len();
    for weaker in [b"=OFF   ", b"=NORMAL"] {
        let mut weakened = program.clone();
        weakened[setting..][..weaker.len()].copy_from_slice(weaker);
        // A file that this process wrote could be open for writing in another test's child just when it is to be run.
        fs::write(folder.path().join("bytes"), weakened)?;
        assert!(Command::new("install").args(["bytes", "weakened"]).current_dir(&folder).status()?.success());

        let (rig, mut tally) = (Rig::new(&folder.path().join("weakened")), Tally::default());
        let failure = AssertUnwindSafe(rig.cut(Work::Commands, 1, 1, &mut tally)).catch_unwind().await.unwrap_err();
        assert_says(failure.downcast_ref::<String>().unwrap(), "an acknowledged command must be there");
    }
    Ok(())
}
