//! Heads that are kept by themselves.

use std::{
    fs,
    future::pending,
    sync::{Arc, mpsc},
    time::Duration,
};

use parking_lot::Mutex;
use turnlog::{FaultKind, HeadFile, HeadKeeper, KeepHeads, KeeperError, KeptHead, StorageErrorKind, async_trait};
use turnlog_tests::Site;

use super::{cut_off_after, new_key, played, slip_in, storage_failure, until, with};
use crate::support::{Test, assert_says, hit};

on_both_stores!(
    a_log_behind_a_kept_head_is_not_written_to,
    a_head_over_what_was_slipped_in_is_kept_but_not_signed,
    a_keeper_that_fails_or_hangs_is_reported_and_holds_up_no_command,
);

type Told = Arc<Mutex<Vec<String>>>;

/// Keeps heads as often as it can, and notes each failure.
fn eagerly(keep: KeepHeads) -> (KeepHeads, Told) {
    let told = Told::default();
    let noted = told.clone();
    (keep.every(Duration::ZERO).on_failure(move |error| noted.lock().push(error.to_string())), told)
}

async fn hears(told: &Told, words: &str) {
    until(async || told.lock().iter().any(|failure| failure.contains(words))).await;
}

async fn highest(file: &HeadFile) -> u64 {
    file.latest().await.unwrap().map_or(0, |kept| kept.head().position().get())
}

async fn a_log_behind_a_kept_head_is_not_written_to(site: &Site) -> Test {
    let (key, folder) = (new_key(), tempfile::tempdir()?);
    let (path, world) = (folder.path().join("heads"), played(site, with(&key)).await);
    let file = HeadFile::new(&path);
    let (keep, told) = eagerly(world.keep_heads(file.clone()));
    let keeping = keep.await?;
    until(async || highest(&file).await == 4).await;
    hit(&world, 1).await?;
    until(async || highest(&file).await == 5).await;
    let mut heads = Vec::new();
    KeptHead::read_each(fs::File::open(&path)?, |kept| heads.push(kept))?;
    let audit = async |key: &turnlog::SigningKey| {
        let report = world.audit().skip_derived().trust(key.public_key()).heads(heads.clone()).await.unwrap();
        Vec::from_iter(report.faults.iter().map(|fault| fault.kind))
    };
    assert_eq!((heads.len(), audit(&key).await), (2, Vec::new()));
    assert!(audit(&new_key()).await.contains(&FaultKind::UntrustedHead));

    cut_off_after(site, 4);
    assert_eq!(storage_failure(hit(&world, 1).await), Some(StorageErrorKind::HeadLost));
    hears(&told, "no longer has its entry 5").await;
    // A program that keeps no heads has the log grow past the lost one.
    let careless = site.open_with(with(&key)).await;
    for _ in 0..2 {
        hit(&careless, 2).await?;
    }
    assert_eq!(storage_failure(hit(&world, 1).await), Some(StorageErrorKind::HeadLost));
    keeping.stop().await;

    let restarted = site.open_with(with(&key)).await;
    let keeping = restarted.keep_heads(file.clone()).await?;
    assert_eq!(storage_failure(hit(&restarted, 1).await), Some(StorageErrorKind::HeadLost));
    keeping.stop().await;
    assert_eq!((highest(&file).await, audit(&key).await), (5, vec![FaultKind::HeadLost]));

    fs::write(&path, "5:abc\n")?;
    assert_says(careless.keep_heads(file).await.unwrap_err(), "line 1: this is no head");
    Ok(())
}

async fn a_head_over_what_was_slipped_in_is_kept_but_not_signed(site: &Site) -> Test {
    let (folder, world) = (tempfile::tempdir()?, played(site, with(&new_key())).await);
    let file = HeadFile::new(folder.path().join("heads"));
    let (keep, told) = eagerly(world.keep_heads(file.clone()));
    let keeping = keep.await?;
    until(async || highest(&file).await == 4).await;
    slip_in(site).await;
    hit(&world, 1).await?;
    hears(&told, "cannot vouch for position 5: no seal covers entry 5").await;
    keeping.stop().await;
    let kept = fs::read_to_string(folder.path().join("heads"))?;
    assert_eq!(kept.lines().last(), Some(world.head().await?.to_string().as_str()));
    assert_eq!(highest(&file).await, 6);
    Ok(())
}

/// Fails, panics, never answers, blocks its thread until it is let go, and then works.
struct Moody {
    calls: Mutex<u32>,
    let_go: Mutex<mpsc::Receiver<()>>,
    kept: Arc<Mutex<Option<KeptHead>>>,
}

#[async_trait]
impl HeadKeeper for Moody {
    async fn keep(&self, head: &KeptHead) -> Result<(), KeeperError> {
        *self.calls.lock() += 1;
        let call = *self.calls.lock();
        match call {
            1 => return Err("the bucket is full".into()),
            // Without the panic hook, whose backtrace can outlast the keeper's timeout.
            2 => std::panic::resume_unwind(Box::new("a keeper's own bug")),
            3 => pending().await,
            4 => drop(self.let_go.lock().recv()),
            _ => *self.kept.lock() = Some(head.clone()),
        }
        Ok(())
    }
}

async fn a_keeper_that_fails_or_hangs_is_reported_and_holds_up_no_command(site: &Site) -> Test {
    let (world, (let_go, held), kept) = (played(site, Site::builder()).await, mpsc::channel(), Arc::default());
    let keeper = Moody { calls: Mutex::new(0), let_go: Mutex::new(held), kept: Arc::clone(&kept) };
    let (keep, told) = eagerly(world.keep_heads(keeper).timeout(Duration::from_secs(2)));
    let _keeping = keep.await?;
    hears(&told, "the bucket is full").await;
    hears(&told, "a keeper's own bug").await;
    until(async || told.lock().iter().filter(|failure| failure.contains("gave no answer")).count() >= 2).await;
    hit(&world, 1).await?;
    drop(let_go);
    let head = KeptHead::from(world.head().await?);
    until(async || kept.lock().as_ref() == Some(&head)).await;
    Ok(())
}
