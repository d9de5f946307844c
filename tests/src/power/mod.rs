//! Cuts the power under a process that works on an SQLite world.
//!
//! The process runs once, with a preloaded library that records its writes, syncs and answers in their order. A cut
//! plays that recording up to some moment onto a disk that drops or tears whatever was not synced, and opens the result.

mod disk;
mod recording;
mod work;

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::Command,
    thread,
};

use fastrand::Rng;
use tempfile::TempDir;
pub use work::Work;

use self::{
    disk::{Disk, Survival},
    recording::{Folder, Step},
    work::Scenario,
};
use crate::{Site, child::Child, kills};

/// What came of some power cuts.
#[derive(Debug, Default)]
pub struct Tally {
    /// All cuts.
    pub cuts: u64,
    /// The same, by what they interrupted.
    pub during: BTreeMap<Work, u64>,
    /// Cuts that found a checkpoint unfinished.
    pub in_checkpoints: u64,
    /// What became of the commands.
    pub commands: kills::Tally,
}

/// A program of this package, and the compiled recorder.
#[derive(Debug)]
pub struct Rig {
    program: PathBuf,
    folder: TempDir,
}

impl Rig {
    /// Compiles the recorder with `cc`. Any warning is an error.
    pub fn new(program: &Path) -> Self {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("recorder.c"), include_str!("recorder.c")).unwrap();
        let mut cc = Command::new("cc");
        cc.args(["-std=c11", "-O2", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror"]);
        cc.args(["-shared", "-fPIC", "-pthread", "-o", "recorder.so", "recorder.c"]).current_dir(&folder);
        assert!(cc.status().expect("`cc` must be installed").success(), "the recorder does not compile");
        Self { program: program.to_owned(), folder }
    }

    /// Records `work` once, and cuts it at `cuts` moments. It panics at the first thing that is wrong.
    pub async fn cut(&self, work: Work, seed: u64, cuts: u64, tally: &mut Tally) {
        let mut dice = Rng::with_seed(seed);
        let scenario = Scenario::prepare(work, &mut dice).await;
        let start = Folder::read(scenario.target.folder());
        let steps = self.record(&scenario, &mut dice);
        assert_complete(&start, &steps, &Folder::read(scenario.target.folder()));

        let moments = moments_by_kind(&steps);
        let last_answer = steps.iter().rposition(|step| matches!(step, Step::Print(_))).unwrap();
        for number in 0..cuts {
            // The first cut is the hardest on the answers. The others take the kinds of step in turn.
            let (moment, survival) = match number {
                0 => (last_answer + 1, Survival::Nothing),
                _ => (*dice.choice(&moments[number as usize % moments.len()]).unwrap(), Survival::draw(&mut dice)),
            };
            let disk = Disk::after(&start, &steps[..moment]);
            tally.in_checkpoints += u64::from(disk.is_in_checkpoint());
            let remains = disk.cut(survival, &mut dice);
            let _on_failure = Report { remains: &remains, cut: format!("{work:?}, seed {seed}, {survival:?}") };
            let site = Site::file();
            remains.write(site.folder());
            scenario.check(&site, recording::answers(&steps[..moment]), &mut tally.commands).await;
            tally.cuts += 1;
            *tally.during.entry(work).or_default() += 1;
        }
    }

    fn record(&self, scenario: &Scenario, dice: &mut Rng) -> Vec<Step> {
        let (mut command, recording) = (Command::new(&self.program), self.folder.path().join("recording"));
        command.env("LD_PRELOAD", self.folder.path().join("recorder.so"));
        command.env("TURNLOG_TEST_FOLDER", scenario.target.folder()).env("TURNLOG_TEST_RECORDING", &recording);
        scenario.perform(Child::start_as(command, scenario.opened()), dice);
        recording::parse(&fs::read(recording).unwrap())
    }
}

/// A write that got past the recorder would make every cut meaningless.
fn assert_complete(start: &Folder, steps: &[Step], end: &Folder) {
    let played = Disk::after(start, steps).cut(Survival::Everything, &mut Rng::with_seed(0));
    assert_eq!(played.listing, end.listing, "the recording lacks a name");
    assert!(end.contents.iter().all(|(inode, bytes)| played.contents[inode] == *bytes), "the recording lacks a write");
}

/// The moment after each step, grouped by what the step does and to which file. Nearly all steps write to the WAL, so
/// moments that were drawn evenly would seldom meet a checkpoint or a rename.
fn moments_by_kind(steps: &[Step]) -> Vec<Vec<usize>> {
    let (mut kinds, mut names) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::new());
    for (moment, step) in (1..).zip(steps) {
        let kind = match step {
            Step::List(listing) => {
                names.extend(listing.iter().map(|(name, inode)| (inode, name)));
                "folder"
            }
            Step::SyncFolder => "folder",
            Step::Print(_) => "answer",
            Step::Sync(_) => "sync",
            Step::Change(inode, _) if names[inode].ends_with("-wal") => "write to the WAL",
            Step::Change(inode, _) if names[inode].ends_with("-shm") || names[inode].ends_with("-journal") => "folder",
            Step::Change(..) => "write to the main file",
        };
        kinds.entry(kind).or_default().push(moment);
    }
    kinds.into_values().collect()
}

/// Keeps the files of a cut that failed. Its threads are real, so a seed may not give the same recording again.
struct Report<'a> {
    remains: &'a Folder,
    cut: String,
}

impl Drop for Report<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            let kept = Path::new(env!("CARGO_MANIFEST_DIR")).join("../target/failed-cut");
            let _ = fs::remove_dir_all(&kept);
            fs::create_dir_all(&kept).unwrap();
            self.remains.write(&kept);
            eprintln!("A cut failed ({}). What it left on the disk is in {}", self.cut, kept.display());
        }
    }
}
