//! What happens to a world between its commands. None of it may change what the world holds.

use std::{mem, pin::pin};

use turnlog::Error;

use super::{Engine, Simulation};
use crate::{Clock, Fault, eventually};

const READ_MODELS: [&str; 4] = ["history", "levels", "factions", "standings"];

const DERIVED_DATA: [&str; 9] = [
    "TABLE IF EXISTS agenda",
    "TABLE IF EXISTS snapshots",
    "TABLE IF EXISTS versions",
    "TABLE IF EXISTS projections",
    "TABLE IF EXISTS view_levels",
    "TABLE IF EXISTS view_waiting_duels",
    "TABLE IF EXISTS next_factions",
    "INDEX IF EXISTS events_by_stream",
    "INDEX IF EXISTS entries_by_key",
];

impl Simulation<'_> {
    pub(super) fn move_clock(&mut self) {
        let seconds = self.dice.choice([1, 1, 1, 59, 61, -1, -3600, Clock::YEAR, -Clock::YEAR]).unwrap();
        self.surroundings.clock.jump(seconds);
        self.tally.add("clock jumps", 1);
    }

    /// With an empty cache of another size, and without closing if it is to be a crash.
    pub(super) async fn restart(&mut self, engine: usize) {
        let new = self.surroundings.start(self.site, &mut self.dice).await;
        let old = mem::replace(&mut self.engines[engine], new);
        if self.dice.bool() {
            old.world.close().await.unwrap();
        }
        self.tally.add("restarts", 1);
    }

    /// One of its writes may fail, which leaves it half done.
    pub(super) async fn rebuild(&mut self, engine: usize) {
        let Engine { world, faults } = &self.engines[engine];
        let name = self.dice.choice([&READ_MODELS[..], &["snapshots", "indexes"]].concat()).unwrap();
        faults.pass(self.dice.usize(..5));
        faults.fail(self.dice.choice(Fault::ALL).unwrap());
        match world.rebuild_named(name).await {
            Ok(position) => assert_eq!(position, self.model.head().position()),
            Err(Error::Storage(cause)) if cause.to_string().starts_with("injected") => {}
            Err(error) => panic!("rebuilding {name}: {error}"),
        }
        faults.clear();
        self.tally.add("rebuilds", 1);
    }

    /// Stops one engine just before it writes to a read model, and lets the other get there first.
    pub(super) async fn race(&mut self, slow: usize) {
        let name = self.dice.choice(READ_MODELS).unwrap();
        let [slow_work, quick_work] = [slow, 1 - slow].map(|engine| {
            let (world, rebuilds) = (self.engines[engine].world.clone(), self.dice.bool());
            async move { if rebuilds { world.rebuild_named(name).await.map(drop) } else { world.catch_up().await } }
        });
        let (faults, mut slow_work) = (self.engines[slow].faults.clone(), pin!(slow_work));
        faults.pass(self.dice.usize(..3));
        let mut hold = faults.hold();
        tokio::select! {
            result = &mut slow_work => {
                faults.clear();
                return result.unwrap();
            }
            () = hold.reached() => {}
        }
        self.send_batch(1 - slow).await;
        eventually(quick_work).await.unwrap();
        drop(hold);
        eventually(slow_work).await.unwrap();
        self.tally.add("races", 1);
        self.read_something(slow).await;
    }

    pub(super) async fn delete_derived_data(&mut self) {
        for engine in &self.engines {
            engine.world.close().await.unwrap();
        }
        for object in DERIVED_DATA.into_iter().filter(|_| self.dice.bool()) {
            self.site.run_sql(&format!("DROP {object}")).unwrap();
        }
        for engine in &mut self.engines {
            *engine = self.surroundings.start(self.site, &mut self.dice).await;
        }
        self.tally.add("deletions of derived data", 1);
    }
}
