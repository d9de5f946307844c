//! Audits and copies of a world that others are writing to.

use std::sync::{
    Arc,
    atomic::{AtomicU32, Ordering},
};

use tokio::runtime::Handle;
use turnlog::{Error, Progress, World, character::Attack};

use crate::{
    forgery::{Outcome, built_in, export_of},
    support::{Scratch, Test, create_characters},
};

/// Stalls a job at each of its steps while others write, and fails if the job keeps SQLite from emptying its WAL.
fn stalling(world: &World, stalls: &Arc<AtomicU32>) -> impl Fn(Progress) + use<> {
    async fn write_and_reset(world: &World, round: u32) -> Outcome<()> {
        create_characters(world, (0..50).map(|number| format!("late-{round}-{number}"))).await?;
        world.catch_up().await?;
        let path = world.location().path().ok_or("no file")?;
        let reset = "PRAGMA wal_checkpoint(TRUNCATE)";
        let is_held: bool = rusqlite::Connection::open(path)?.query_row(reset, [], |row| row.get(0))?;
        assert_eq!((is_held, path.with_extension("db-wal").metadata()?.len()), (false, 0));
        Ok(())
    }
    let (world, stalls, runtime) = (world.clone(), stalls.clone(), Handle::current());
    move |step| {
        let written = runtime.block_on(write_and_reset(&world, stalls.fetch_add(1, Ordering::Relaxed)));
        assert!(written.is_ok(), "{step:?}: {written:?}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_stalled_audit_export_or_backup_holds_up_neither_writers_nor_the_wal() -> Test {
    let (scratch, copy) = (Scratch::new()?, Scratch::new()?);
    let world = built_in().open(&scratch.path).await?;
    create_characters(&world, (0..1100).map(|number| number.to_string())).await?;
    world.catch_up().await?;

    let stalls = Arc::new(AtomicU32::new(0));
    let report = world.audit().on_progress(stalling(&world, &stalls)).await?;
    assert_eq!((report.is_clean(), report.entries), (true, 1100), "{report:?}");
    assert!(stalls.load(Ordering::Relaxed) >= 7);

    let before = export_of(&world).await?;
    assert!(world.export(Vec::new()).on_progress(stalling(&world, &stalls)).await? == before.as_bytes());
    let before = world.head().await?;
    assert_eq!(world.backup(&copy.path).on_progress(stalling(&world, &stalls)).await?, before);
    Ok(())
}

#[tokio::test(flavor = "multi_thread")]
async fn audits_and_backups_under_load_are_clean() -> Test {
    let scratch = Scratch::new()?;
    let world = built_in().open(&scratch.path).await?;
    create_characters(&world, (0..20).map(|number| number.to_string())).await?;
    let writer = world.clone();
    let load = tokio::spawn(async move {
        for round in 0..4000 {
            let attack = Attack::with_damage((round % 20).to_string(), ((round + 1) % 20).to_string(), 1)?;
            if writer.submit(attack).await.is_err() {
                break;
            }
            if round % 7 == 0 {
                writer.catch_up().await?;
            }
            if round % 50 == 0 {
                writer.rebuild_all().await?;
            }
        }
        Ok::<_, Error>(())
    });
    for _ in 0..4 {
        let (kept, copy) = (world.head().await?, Scratch::new()?);
        let report = world.audit().head(kept).await?;
        assert!(report.is_clean(), "{report:?}");

        let head = world.backup(&copy.path).await?;
        let report = built_in().open_read_only(&copy.path).await?.audit().head(kept).await?;
        assert!(report.is_clean() && report.head == head, "{report:?}");
    }
    world.close().await?;
    assert!(matches!(load.await?, Ok(()) | Err(Error::Closed)));
    Ok(())
}
