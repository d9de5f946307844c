//! Callers who keep attacking the same characters, and remember what they were told.

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering},
    },
};

use tokio::task::JoinHandle;
use turnlog::{
    LogEntry, Position, SubmitError, World,
    character::{Attack, Create, CreateObject, Object},
};

use super::{assert_clean, wait_until};

const DURABILITY: u32 = 1_000_000;

/// How many entries [`set_the_scene`] makes.
pub(crate) const SCENE: u64 = 3;

/// Any number of callers may do this at once.
pub(crate) async fn set_the_scene(world: &World) {
    for id in ["ann", "bob"] {
        world.submit(Create::new(id).unwrap()).key(id).await.unwrap();
    }
    world.submit(CreateObject::weapon("feather", DURABILITY, 0).unwrap()).key("feather").await.unwrap();
}

/// It wears the weapon, so every attack depends on the one before.
pub(crate) fn attack() -> Attack {
    Attack::with_weapon("ann", "bob", "feather").unwrap()
}

pub(crate) async fn whole_log(world: &World) -> Vec<LogEntry> {
    world.log().first(usize::MAX).await.unwrap()
}

/// What a caller was told of an attack.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Told {
    At(Position),
    Failed,
    Unknown,
}

/// Checks the log against what was told of each attack, which its actor names, and audits the world.
pub(crate) async fn assert_kept(world: &World, told: &[(String, Told)]) {
    let (log, mut positions) = (whole_log(world).await, HashMap::new());
    assert!(log.iter().map(|entry| entry.position().get()).eq(1..=log.len() as u64), "the log has a gap");
    for (actor, position) in log.iter().filter_map(|entry| Some((entry.actor()?, entry.position()))) {
        assert_eq!(positions.insert(actor, position), None, "{actor} took effect twice");
    }
    for (actor, told) in told {
        match *told {
            Told::At(position) => assert_eq!(positions.get(&**actor), Some(&position), "{actor} was acknowledged"),
            Told::Failed => assert_eq!(positions.get(&**actor), None, "{actor} was said to have failed"),
            Told::Unknown => {}
        }
    }
    let feather = world.state::<Object>("feather").await.unwrap();
    assert_eq!(feather.version().get(), 1 + positions.len() as u64);
    world.catch_up().await.unwrap();
    assert_clean(world).await;
}

#[derive(Default)]
struct Shared {
    acknowledged: AtomicU64,
    is_over: AtomicBool,
}

pub(crate) struct Load {
    shared: Arc<Shared>,
    callers: Vec<JoinHandle<Vec<(String, Told)>>>,
}

impl Load {
    /// Half of the callers use keys, and send a command again until they know. The others do neither.
    pub(crate) fn on(worlds: &[World]) -> Self {
        let shared = Arc::<Shared>::default();
        let spawn =
            |number: usize| tokio::spawn(call(worlds[number / 2 % worlds.len()].clone(), number, shared.clone()));
        Self { callers: (0..8).map(spawn).collect(), shared }
    }

    pub(crate) fn wait_for_more(&self, commands: u64) {
        let count = || self.shared.acknowledged.load(Ordering::SeqCst);
        let target = count() + commands;
        wait_until(|| count() >= target || self.callers.iter().any(JoinHandle::is_finished));
    }

    pub(crate) async fn finish(self) -> Vec<(String, Told)> {
        self.shared.is_over.store(true, Ordering::SeqCst);
        let mut told = Vec::new();
        for caller in self.callers {
            told.extend(caller.await.unwrap());
        }
        told
    }
}

async fn call(world: World, caller: usize, shared: Arc<Shared>) -> Vec<(String, Told)> {
    let (mut all, uses_keys) = (Vec::new(), caller.is_multiple_of(2));
    while !shared.is_over.load(Ordering::SeqCst) {
        let name = format!("{caller}-{}", all.len());
        let submission = world.submit(attack()).actor(&name);
        let told = match if uses_keys { submission.key(&name) } else { submission }.await {
            Ok(accepted) => Told::At(accepted.position()),
            Err(SubmitError::Storage(_) | SubmitError::OutcomeUnknown(_)) if uses_keys => continue,
            Err(SubmitError::Storage(_)) => Told::Failed,
            Err(SubmitError::OutcomeUnknown(_)) => Told::Unknown,
            Err(other) => panic!("{other}"),
        };
        shared.acknowledged.fetch_add(matches!(told, Told::At(_)).into(), Ordering::SeqCst);
        all.push((name, told));
    }
    all
}
