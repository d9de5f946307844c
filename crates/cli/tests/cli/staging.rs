//! `--hold-rules` and `rules`, on a world of the first release.

use crate::support::{Done, Folder, START, column};

const WITH_A_CLOCK: &str = r#"{"type":"game.start","game":"timed","turn_seconds":60}"#;

fn released() -> Folder {
    let folder = Folder::new();
    folder.write("turnlog.db", include_bytes!("../../../turnlog/tests/fixtures/format-1/world.db"));
    folder
}

#[test]
fn rules_are_held_until_they_are_activated() {
    let folder = released();
    assert_eq!(folder.column("rules", "/name"), "game character duel");
    assert_eq!(folder.column("rules", "/known"), "2 1 2");
    folder.feed("run - --hold-rules", START).exits(0);
    let mut by_variable = folder.command("run - --json");
    by_variable.env("TURNLOG_HOLD_RULES", "1");
    assert_eq!(column(&Done::of(by_variable, WITH_A_CLOCK).exits(1).rows(), "/code"), "not_active");
    assert_eq!(folder.column("rules", "/active"), "1 1 1");
    folder.call("--hold-rules rules").exits(0).prints("version 2 is held back");

    folder.call("rules activate gane").exits(2).tells("`game`");
    folder.call("rules activate game --hold-rules").exits(0).prints("Version 2 of the rules `game` is active from");
    assert_eq!(folder.column("rules activate game", "/position"), "null");
    assert_eq!(folder.column("rules", "/active"), "2 1 1");
    folder.feed("run - --hold-rules", WITH_A_CLOCK).exits(0);
    folder.call("audit").exits(0);

    folder.tamper("DELETE FROM versions");
    assert_eq!(folder.column("rules", "/active"), "2 1 1");
}

#[test]
fn a_check_shows_each_difference_and_succeeds() {
    let folder = released();
    folder.call("rules check").exits(0).prints("0 of ");
    folder.tamper(
        "DROP TRIGGER events_refuse_update;
         UPDATE events SET data = json_set(data, '$.turn', 7) WHERE type = 'game.started' AND position = 1",
    );
    let done = folder.call("rules check --limit 1").exits(0).prints("position 1: ").prints("  game.start: 1");
    done.prints("  stored").prints("  expected");
    assert_eq!(folder.column("rules check", "/differences/0/streams/0"), "game/night");
}
