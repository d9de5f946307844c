//! What several tests need.

use std::{
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicI64, Ordering},
    },
    time::Duration,
};

use tempfile::TempDir;
use turnlog::{
    Timestamp, World, WorldBuilder,
    character::Create,
    duel::{General, Muster, Start, Tuning},
};

pub(crate) type Test = Result<(), Box<dyn std::error::Error>>;

/// A path for a world, in a folder that goes with it.
pub(crate) struct Scratch {
    pub(crate) path: PathBuf,
    _folder: TempDir,
}

impl Scratch {
    pub(crate) fn new() -> std::io::Result<Self> {
        let folder = tempfile::tempdir()?;
        Ok(Self { path: folder.path().join("world.db"), _folder: folder })
    }
}

/// A clock that moves only when it is told to.
#[derive(Clone)]
pub(crate) struct Clock(Arc<AtomicI64>);

impl Clock {
    pub(crate) fn new() -> Self {
        Self(Arc::new(AtomicI64::new(1_800_000_000_000_000)))
    }

    pub(crate) fn now(&self) -> Timestamp {
        Timestamp::from_unix_micros(self.0.load(Ordering::Relaxed))
    }

    pub(crate) fn jump(&self, seconds: i64) {
        self.0.fetch_add(seconds * 1_000_000, Ordering::Relaxed);
    }

    pub(crate) fn builder(&self) -> WorldBuilder {
        let clock = self.clone();
        World::builder().built_in().clock(move || clock.now())
    }
}

pub(crate) async fn create_characters(world: &World, ids: impl IntoIterator<Item = impl AsRef<str>>) -> Test {
    let mut results = Vec::new();
    for id in ids {
        results.push(world.submit(Create::new(id.as_ref())?).enqueue().await);
    }
    for result in results {
        result.await?;
    }
    Ok(())
}

/// Turns a wait that would never end into a failure. It measures nothing.
pub(crate) async fn eventually<T>(work: impl Future<Output = T>) -> Result<T, tokio::time::error::Elapsed> {
    tokio::time::timeout(Duration::from_secs(120), work).await
}

/// Three entries, after which the duel waits this long for the attacker's first decision.
pub(crate) async fn start_duel(world: &World, id: &str, seconds: u32) -> Test {
    let [attacker, defender] = ["shu", "wei"].map(|force| format!("{id}-{force}"));
    world.submit(Muster::new(&attacker, "Shu", General::new("Guan Yu", 97, 75, 95)?)?.player(true)).await?;
    world.submit(Muster::new(&defender, "Wei", General::new("Pang De", 94, 70, 80)?)?).await?;
    let start = Start::new(id, attacker, defender)?.tuning(Tuning::default().decide_first(true));
    world.submit(start.decision_seconds(seconds)?).await?;
    Ok(())
}
