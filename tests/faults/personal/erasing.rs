//! What is left of a player who has been forgotten.

use std::{
    fs,
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use futures_util::FutureExt;
use serde_json::json;
use turnlog::{ForgetError, SigningKey, Viewer, World};
use turnlog_tests::{Fault, Faults, Site, assert_sound, eventually, read_models};

use super::{builder, c1, chatting, exported, open_chat, player, say, saying, sentences};
use crate::support::{Test, assert_says, submit};

on_both_stores!(
    no_byte_of_a_player_who_is_forgotten_under_load_is_in_any_file_or_output,
    an_erasure_takes_the_values_before_it_in_its_own_commit_or_nothing,
);

/// Every value of Ann's repeats it, so that any part of one is found.
const MARKER: &str = "Xyzzy";

/// It asks `grep`, since closing a live file in this process would drop SQLite's locks.
pub(super) fn files_with(folder: &Path, text: &str) -> Vec<String> {
    let found = std::process::Command::new("grep").args(["-rlaF", text]).arg(folder).output().unwrap();
    assert!(matches!(found.status.code(), Some(0 | 1)), "{found:?}");
    String::from_utf8_lossy(&found.stdout).lines().map(str::to_owned).collect()
}

/// Short and long values, so that rows share pages and overflow them.
async fn plant(world: &World, seat: &str, word: &str, round: usize) {
    let text = word.repeat([1, 30, 700, 3, 2000][round % 5]);
    let more = json!({"address": {"street": word, "number": round}, "nicknames": [word, word.repeat(20)]});
    submit(world, saying(seat, &text, more)).sent_by(player(seat)).key(format!("k{round}")).await.unwrap();
}

/// All that the library can be asked for.
async fn outputs(world: &World) -> String {
    let mut outputs = read_models(world).await;
    let head = world.head().await.unwrap().position();
    outputs.push(exported(world).await);
    outputs.push(json!(world.personal(&player("ann")).await.unwrap()).to_string());
    outputs.push(json!(world.situation(c1()).of("ann").await.unwrap()).to_string());
    outputs.push(
        json!(world.state_json(c1()).at(turnlog::Position::from(3)).seen_by(Viewer::Operator).await.unwrap())
            .to_string(),
    );
    outputs.extend(world.log().first(usize::MAX).await.unwrap().iter().map(|entry| entry.to_line()));
    let mut events = world.subscribe().seen_by(Viewer::Operator);
    while events.position() < head {
        let event = eventually(events.next()).await.unwrap().unwrap();
        outputs.push(format!("{} {event:?}", event.json()));
    }
    outputs.concat()
}

async fn no_byte_of_a_player_who_is_forgotten_under_load_is_in_any_file_or_output(site: &Site) -> Test {
    let (key, copies) = (SigningKey::generate("example.org/chat")?, tempfile::tempdir()?);
    let sealed = || builder().key(key.clone()).catch_up_every(Duration::from_millis(20));
    let (world, other) = (site.open_with(sealed()).await, site.open_with(sealed()).await);
    open_chat(&world, "c1").await;
    for round in 0..25 {
        plant(&world, "ann", MARKER, round).await;
        plant(&other, "bob", "Plugh", round).await;
        submit(&world, saying("bob", &"y".repeat(round * 40 + 1), json!({"about": "cy"}))).await?;
    }
    // In SQLite, deleting the rows between Ann's would move hers, and leave copies behind.
    world.forget(&player("cy")).await?;
    submit(&world, saying("ann", MARKER, json!({"plain": "bye"}))).sent_by(player("ann")).await?;
    let (earlier, issued, progress) = (world.head().await?, world.now().await?, copies.path().join("progress"));
    assert!(world.audit().resume(&progress).await?.is_clean());
    assert!(outputs(&other).await.contains(MARKER) && outputs(&world).await.contains(MARKER));
    assert!(!site.is_file() || !files_with(site.folder(), MARKER).is_empty());

    open_chat(&world, "c2").await;
    let is_over = Arc::new(AtomicBool::new(false));
    let load = [world.clone(), other.clone()].map(|world| {
        let is_over = is_over.clone();
        tokio::spawn(async move {
            while !is_over.load(Ordering::Relaxed) {
                submit(&world, saying("bob", "Plugh", json!({"chat": "c2"}))).sent_by(player("bob")).await.unwrap();
                world.query_table("quotes").limit(20).await.unwrap();
            }
        })
    });
    eventually(world.subscribe().after(earlier.position().get() + 10).next()).await.unwrap().ok();
    world.forget(&player("ann")).await?;
    if site.is_file() {
        assert_eq!(files_with(site.folder(), MARKER), [""; 0]);
    }
    assert!(world.is_revoked(&player("ann"), issued).await?);
    plant(&other, "ann", MARKER, 0).await;
    is_over.store(true, Ordering::Relaxed);
    for task in load {
        task.await?;
    }

    eventually(other.until_revoked(&player("ann"), issued)).await?;
    for world in [&world, &other] {
        let outputs = outputs(world).await;
        assert!(!outputs.contains(MARKER) && outputs.contains("Plugh"));
    }
    world.backup(copies.path().join("backup.db")).await?;
    world.fork(earlier.position(), copies.path().join("fork.db")).await?.close().await?;
    assert_eq!(files_with(copies.path(), MARKER), [""; 0]);
    if site.is_file() {
        assert_eq!(files_with(site.folder(), MARKER), [""; 0]);
    } else {
        for table in ["entries", "events", "personal", "snapshots", "agenda", "view_history", "view_quotes"] {
            assert!(site.count(&format!("SELECT count(*) FROM {table}")) > 0, "{table}");
            assert_eq!(site.count(&format!("SELECT count(*) FROM {table} t WHERE t::text LIKE '%{MARKER}%'")), 0);
        }
    }
    assert!(world.audit().head(earlier).trust(key.public_key()).await?.is_clean());
    assert!(world.audit().resume(&progress).await?.is_clean());
    assert_sound(&world).await;
    Ok(())
}

/// All in one batch, which `fault` strikes. Tells which of the three succeeded.
pub(super) async fn forget_between_two_commands(world: &World, faults: &Faults, fault: Option<Fault>) -> [bool; 3] {
    let hold = faults.hold_writer(world).await;
    fault.inspect(|&fault| faults.fail(fault));
    let before = say(world, "ann", "before").try_enqueue();
    let mut forgetting = world.forget(&player("ann")).into_future();
    assert!(tokio::task::unconstrained(&mut forgetting).now_or_never().is_none());
    let after = say(world, "ann", "after").try_enqueue();
    drop(hold);
    [before.await.is_ok(), forgetting.await.is_ok(), after.await.is_ok()]
}

async fn an_erasure_takes_the_values_before_it_in_its_own_commit_or_nothing(site: &Site) -> Test {
    let faults = Faults::default();
    let world = site.open_with(faults.afflict(builder())).await;
    open_chat(&world, "c1").await;
    say(&world, "ann", "first").await?;
    assert_eq!(forget_between_two_commands(&world, &faults, Some(Fault::FailedWrite)).await, [false; 3]);
    assert_eq!(
        json!(world.personal(&player("ann")).await?.iter().map(|kept| &kept.value).collect::<Vec<_>>()),
        json!(["first"])
    );

    assert_eq!(forget_between_two_commands(&world, &faults, None).await, [true; 3]);
    assert_eq!(sentences(&world).await, ["(erased)", "(erased)", "after"]);
    assert_sound(&world).await;
    Ok(())
}

#[tokio::test]
async fn a_reader_that_holds_the_wal_leaves_it_unfinished_and_a_repeat_finishes_it() -> Test {
    let site = Site::file();
    let world = chatting(&site).await;
    say(&world, "ann", MARKER).await?;
    let (reader, hasty) = (site.connect(), site.open_with(builder().storage_timeout(Duration::from_millis(50))).await);
    reader.execute_batch("BEGIN; SELECT count(*) FROM personal")?;

    let unfinished = hasty.forget(&player("ann")).await.unwrap_err();
    assert!(matches!(unfinished, ForgetError::Unfinished(_)));
    assert_says(unfinished, "unfinished");
    assert_eq!(sentences(&world).await, ["(erased)"]);
    assert_ne!(files_with(site.folder(), MARKER), [""; 0]);

    reader.execute_batch("COMMIT")?;
    world.forget(&player("ann")).await?;
    assert_eq!(files_with(site.folder(), MARKER), [""; 0]);
    assert_sound(&world).await;
    Ok(())
}

#[tokio::test]
async fn a_repeat_finishes_an_erasure_that_was_killed_after_its_commit() -> Test {
    let site = Site::file();
    let world = chatting(&site).await;
    say(&world, "ann", MARKER).await?;
    world.close().await?;
    // The reader keeps the child, which lacks the game's rules, from getting any further than its commit.
    let reader = site.connect();
    reader.execute_batch("BEGIN; SELECT count(*) FROM personal")?;
    let mut child = turnlog_tests::child::Child::start(crate::support::PROGRAM, &site);
    child.feed(std::iter::once("forget ann".to_owned()));
    eventually(async {
        while site.count("SELECT count(*) FROM entries") < 3 {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    })
    .await;
    assert!(child.kill().is_empty());
    reader.execute_batch("COMMIT")?;
    assert_ne!(files_with(site.folder(), MARKER), [""; 0]);

    let world = site.open_with(builder()).await;
    world.forget(&player("ann")).await?;
    assert_eq!(files_with(site.folder(), MARKER), [""; 0]);
    assert_sound(&world).await;
    Ok(())
}

/// It counts the pages that are written, where a timed test would depend on the machine.
#[tokio::test]
async fn an_erasure_writes_only_that_players_pages_and_finds_them_by_an_index() -> Test {
    let site = Site::file();
    let world = chatting(&site).await;
    for round in 0..40 {
        say(&world, "bob", &"Plugh".repeat(8000)).await?;
        say(&world, if round == 20 { "ann" } else { "bob" }, MARKER).await?;
    }
    world.forget(&player("nobody")).await?;
    // The reader keeps what is written in the WAL, where it can be measured.
    let (reader, hasty) = (site.connect(), site.open_with(builder().storage_timeout(Duration::from_millis(50))).await);
    reader.execute_batch("BEGIN; SELECT count(*) FROM personal")?;
    assert!(matches!(hasty.forget(&player("ann")).await, Err(ForgetError::Unfinished(_))));
    let bytes = |suffix| fs::metadata(format!("{}{suffix}", site.path().display())).unwrap().len();
    assert!(bytes("-wal") < 20 * 4096 && bytes("") > 400 * 4096, "{} of {}", bytes("-wal"), bytes(""));

    let search = "EXPLAIN QUERY PLAN SELECT value FROM personal WHERE player = 'ann' AND position < 99";
    assert_says(site.connect().query_row(search, [], |row| row.get::<_, String>("detail"))?, "personal_by_player");
    Ok(())
}
