//! What a process is doing when the power goes, and what must hold when it is back.

use std::fs;

use fastrand::Rng;
use futures_util::future::join_all;
use serde_json::{Value, json};
use turnlog::Head;

use crate::{Site, assert_sound, child::Child, kills};

const SCRIPT: &str = "cut";

/// What a process is doing when the power goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Work {
    /// It makes a world, writes past a checkpoint, rebuilds the read models, writes on in batches, and closes.
    Commands,
    /// The same with commands so large that the WAL is copied beside them.
    LargeCommands,
    /// It opens the first release's world, writes a little, and closes.
    Migration,
    /// It makes a backup.
    Backup,
    /// It imports a log into a new file.
    Import,
    /// It imports a log into an empty file that is there already.
    ImportInPlace,
}

impl Work {
    /// Half of all seeds are for commands.
    pub fn of_seed(seed: u64) -> Self {
        let others = [Self::Migration, Self::Backup, Self::Import, Self::ImportInPlace];
        let commands = [Self::Commands, Self::LargeCommands];
        let works: &[Self] = if seed.is_multiple_of(2) { &commands } else { &others };
        works[(seed / 2) as usize % works.len()]
    }

    fn is_copy(self) -> bool {
        matches!(self, Self::Backup | Self::Import | Self::ImportInPlace)
    }
}

/// One piece of work with its worlds.
pub(super) struct Scenario {
    work: Work,
    /// The world whose folder loses power.
    pub(super) target: Site,
    /// The world that is copied, or an untouched twin of the one that is migrated.
    source: Site,
    source_head: Head,
}

impl Scenario {
    pub(super) async fn prepare(work: Work, dice: &mut Rng) -> Self {
        let new_site = if work == Work::Migration { Site::released } else { Site::file };
        let (target, source) = (new_site(), new_site());
        if work == Work::ImportInPlace {
            fs::write(target.path(), "").unwrap();
        }
        let world = source.open().await;
        if work.is_copy() {
            let commands = kills::script(SCRIPT).take(dice.usize(20..200));
            let answers = join_all(commands.map(|command| world.submit_json(command).try_enqueue())).await;
            assert!(answers.iter().all(Result::is_ok));
        }
        let source_head = world.head().await.unwrap();
        world.close().await.unwrap();
        Self { work, target, source, source_head }
    }

    /// The world that the child opens.
    pub(super) fn opened(&self) -> &Site {
        if self.work.is_copy() { &self.source } else { &self.target }
    }

    pub(super) fn perform(&self, mut child: Child, dice: &mut Rng) {
        let (mut script, target) = (kills::script(SCRIPT), self.target.path().display());
        let (one_by_one, at_once): (Vec<_>, _) = match self.work {
            Work::Commands | Work::LargeCommands => {
                let commands = script.by_ref().take(dice.usize(260..280));
                let commands = commands.map(|json| if self.work == Work::Commands { json } else { enlarged(&json) });
                (commands.chain(["rebuild".to_owned()]).collect(), dice.usize(20..130))
            }
            Work::Migration => (Vec::new(), dice.usize(1..4)),
            Work::Backup => (vec![format!("backup {target}")], 0),
            Work::Import | Work::ImportInPlace => (vec![format!("import {target}")], 0),
        };
        for line in one_by_one {
            let answer = child.ask(line);
            assert!(answer["status"] == "accepted" || answer["status"] == "done", "{answer}");
        }
        child.feed(script.take(at_once));
        child.finish();
    }

    /// Checks what is left of the target at `site`, after the child had given `answers`.
    pub(super) async fn check(&self, site: &Site, mut answers: Vec<Value>, tally: &mut kills::Tally) {
        let has_file = site.path().exists();
        let world = site.open().await;
        let head = world.head().await.unwrap();
        match self.work {
            Work::Commands | Work::LargeCommands | Work::Migration => {
                answers.retain(|answer| answer["status"] != "done");
                let sent = kills::send_again(&world, SCRIPT, &answers, tally).await;
                let entries = world.head().await.unwrap().position().get();
                assert_eq!(entries, self.source_head.position().get() + sent, "each command must be there once");
            }
            _ if !answers.is_empty() => assert_eq!(head, self.source_head, "an acknowledged copy must be there"),
            Work::ImportInPlace => assert!(head == self.source_head || head == Head::default(), "a part was imported"),
            _ => assert!(head == self.source_head || !has_file, "a copy has its name, but is not whole"),
        }
        assert_sound(&world).await;
        tally.entries += world.head().await.unwrap().position().get();
        world.close().await.unwrap();
        assert_eq!(site.count("SELECT count(*) FROM pragma_integrity_check WHERE integrity_check != 'ok'"), 0);
    }
}

/// 256 such commands make a WAL of about 12 MiB.
fn enlarged(json: &str) -> String {
    let mut command: Value = serde_json::from_str(json).unwrap();
    command["meta"] = json!({"padding": "x".repeat(24_000)});
    command.to_string()
}
