//! What several tests need.

use futures_util::{FutureExt, future::join_all};
use rusqlite::config::DbConfig;
use serde_json::{Value, json};
use turnlog::{
    Accepted, Submission, SubmitError, Subscription, World, WorldBuilder,
    character::{Attack, Character, Create},
    duel::{self, General, Muster, Tuning},
};
use turnlog_tests::{Clock, Fault, Faults, Site, eventually};

pub(crate) type Test = Result<(), Box<dyn std::error::Error>>;

pub(crate) const PROGRAM: &str = env!("CARGO_BIN_EXE_turnlog-stress");

/// The commands of the example scripts, which use every rule and are all accepted.
pub(crate) fn examples() -> impl Iterator<Item = &'static str> {
    let scripts = [
        include_str!("../../examples/scripts/game.jsonl"),
        include_str!("../../examples/scripts/character.jsonl"),
        include_str!("../../examples/scripts/duel.jsonl"),
    ];
    scripts.into_iter().flat_map(str::lines).filter(|line| line.starts_with('{'))
}

/// The same commands give the same log in any world of this builder.
pub(crate) fn repeatable() -> WorldBuilder {
    Clock::default().drive(Site::builder()).entropy(|| [7; 32].into())
}

/// A world with the characters `ann` and `bob`, and the plan for its faults.
pub(crate) async fn ann_and_bob(site: &Site, builder: WorldBuilder) -> (World, Faults) {
    let faults = Faults::default();
    let world = site.open_with(faults.afflict(builder)).await;
    for id in ["ann", "bob"] {
        world.submit(Create::new(id).unwrap()).await.unwrap();
    }
    (world, faults)
}

/// Ann attacks Bob.
pub(crate) fn hit(world: &World, damage: u32) -> Submission<turnlog::AnyRefusal> {
    let mut attack = json!(Attack::with_damage("ann", "bob", damage).unwrap());
    attack["type"] = "character.attack".into();
    submit(world, attack)
}

pub(crate) fn submit(world: &World, command: Value) -> Submission<turnlog::AnyRefusal> {
    world.submit_json(command.to_string())
}

/// What Bob has taken, by the log.
pub(crate) async fn damage(world: &World) -> u32 {
    1000 - world.state::<Character>("bob").await.unwrap().health
}

pub(crate) async fn entries(world: &World) -> u64 {
    world.head().await.unwrap().position().get()
}

/// Takes the events that are stored, after which it waits on its process's tail. Nobody may write meanwhile.
pub(crate) async fn listening(mut events: Subscription, world: &World) -> Subscription {
    let head = world.head().await.unwrap().position();
    while events.position() < head {
        eventually(events.next()).await.unwrap().unwrap();
    }
    assert!(events.next().now_or_never().is_none());
    events
}

/// Each of these troops has a player, and a force of its own.
pub(crate) async fn muster(world: &World, troops: &[&str]) {
    for &troop in troops {
        let general = General::new(troop, 80, 70, 60).unwrap();
        world.submit(Muster::new(troop, troop, general).unwrap().player(true)).await.unwrap();
    }
}

/// A duel between two new troops, which waits a minute for both players before each of its turns.
pub(crate) async fn waiting_duel(world: &World, id: &str) -> duel::Start {
    let [attacker, defender] = ["attacker", "defender"].map(|side| format!("{id} {side}"));
    muster(world, &[&attacker, &defender]).await;
    let tuning = Tuning::default().decide_first(true).decide_every(1).unwrap();
    duel::Start::new(id, attacker, defender).unwrap().tuning(tuning).decision_seconds(60).unwrap()
}

pub(crate) type Answer<R = turnlog::AnyRefusal> = Result<Accepted, SubmitError<R>>;

/// Has the commands decided in one transaction, which `fault` strikes.
pub(crate) async fn in_one_batch<R>(
    (world, faults): (&World, &Faults),
    fault: Option<Fault>,
    commands: impl IntoIterator<Item = Submission<R>>,
) -> Vec<Answer<R>> {
    let hold = faults.hold_writer(world).await;
    fault.inspect(|&fault| faults.fail(fault));
    let pending: Vec<_> = commands.into_iter().map(Submission::try_enqueue).collect();
    drop(hold);
    eventually(join_all(pending)).await
}

/// `accepted`, `repeat`, or the error's code.
pub(crate) fn code(answer: &Answer) -> &str {
    answer.as_ref().map_or_else(SubmitError::code, |accepted| if accepted.is_repeat() { "repeat" } else { "accepted" })
}

pub(crate) fn codes(answers: &[Answer]) -> Vec<&str> {
    answers.iter().map(code).collect()
}

#[track_caller]
pub(crate) fn assert_says(message: impl ToString, words: &str) {
    let message = message.to_string();
    assert!(message.contains(words), "{message:?} does not say {words:?}");
}

/// A world of five entries in which Bob has taken 30, all still in its WAL, and beside it `backup.db` of the first two.
#[cfg(target_os = "linux")]
pub(crate) async fn world_with_backup() -> (Site, World) {
    let site = Site::file();
    let (world, _) = ann_and_bob(&site, Site::builder()).await;
    world.backup(site.folder().join("backup.db")).await.unwrap();
    for _ in 0..3 {
        hit(&world, 10).await.unwrap();
    }
    (site, world)
}

/// Runs `script` in the world's folder, as an operator would.
#[cfg(target_os = "linux")]
pub(crate) fn shell(site: &Site, script: &str) {
    let output = std::process::Command::new("sh").args(["-ec", script]).current_dir(site.folder()).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{script}: {output:?}");
}

#[cfg(target_os = "linux")]
#[track_caller]
pub(crate) fn assert_displaced<T: std::fmt::Debug>(result: Result<T, turnlog::Error>, words: &str) {
    let Err(turnlog::Error::Storage(cause)) = result else { panic!("{result:?} does not say {words:?}") };
    assert_says(&cause, words);
    assert_eq!(cause.kind(), turnlog::StorageErrorKind::Displaced);
}

/// Takes away the entries after `position`, in one transaction, and leaves the consumers' positions.
pub(crate) fn go_back(site: &Site, position: u64) {
    let tables = ["events", "entries", "snapshots"];
    let delete = tables.map(|table| format!("DELETE FROM {table} WHERE position > {position};")).concat();
    if site.is_file() {
        let database = site.connect();
        database.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER, false).unwrap();
        database.execute_batch(&format!("BEGIN IMMEDIATE; {delete} COMMIT")).unwrap();
    } else {
        site.run_sql(&format!("SET session_replication_role = replica; {delete}")).unwrap();
    }
}

/// The statement that drops it. On SQLite the history is a view.
pub(crate) fn drop_read_model_table(site: &Site, table: &str) -> String {
    format!("DROP {} view_{table}", if site.is_file() && table == "history" { "VIEW" } else { "TABLE" })
}
