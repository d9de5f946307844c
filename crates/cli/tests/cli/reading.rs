//! The verbs that read states, read models and the log.

use serde_json::json;

use crate::support::{END_TURN, Folder, START, example, waiting_duel};

#[test]
fn show_gives_a_state_now_at_a_position_or_at_a_time() {
    let folder = Folder::after(START);
    folder.feed("run -", END_TURN).exits(0);
    let started = folder.column("log -n 1", "/entry/time");

    assert_eq!(folder.column("show Game g", "/version"), "2");
    for (at, turn) in [("1", "1"), ("2", "2"), (&started, "1"), ("2999-01-01", "2")] {
        assert_eq!(folder.column(&format!("show game g --at {at}"), "/turn"), turn);
    }
    folder.call("show game g").exits(0).prints("game/g  version 2").prints("\nturn          2\n");
    folder.call("show game g --at 3").exits(1).tells("the log ends at 2");
    folder.call("show game g --at 0").exits(1).tells("there is no game g");
    folder.call("show game g --at noon").exits(2).tells("no position or time");
    folder.call("show game g --seat Ann --operator").exits(2);
}

#[test]
fn history_tells_one_stream_in_pages() {
    let folder = Folder::after(&example("game"));
    let first = &folder.rows("history game night")[0];
    assert_eq!((&first["position"], &first["type"]), (&json!(1), &json!("game.started")));
    assert_eq!(folder.column("history game night --offset 1 -n 2", "/data/survivor"), "Ann Bob");
    folder.call("history game night -n 2").exits(0).prints("Game night started").tells("--offset 2");
    folder.call("history game nowhere").exits(1).tells("there is no game nowhere");
}

#[test]
fn lists_are_filtered_and_paged() {
    let folder = Folder::after(&["game", "character", "duel"].map(example).concat());
    let cases = [
        ("list character", "/id", "ann bob troll"),
        ("list character --after ann -n 1", "/id", "bob"),
        ("list troop --containing W", "/id", "wei1 wu1"),
        ("levels", "/name", "troll Ann ann night Bob bob"),
        ("levels --game night --kind survivor", "/level", "orange yellow"),
        ("levels --active --offset 1", "/name", "bob"),
        ("levels --level Yellow", "/name", "night Bob"),
        ("levels --level 6", "/name", "troll"),
        ("factions", "/character", "ann"),
        ("factions --faction REDS --character ann", "/faction", "Reds"),
        ("factions --character bob", "/faction", ""),
        ("standings", "/troop", "shu1 wu1 wei1"),
        ("standings --force wei", "/losses", "2"),
        ("standings --troop wu1", "/draws", "1"),
        ("query standings --where wins>=1 --order troop:desc", "/troop", "wu1 shu1"),
        ("query standings --where wins<1", "/troop", "wei1"),
        ("query levels --where rank>2 --where kind!=survivor", "/name", "troll"),
        ("query levels --where rank<=2 --where active=false --order rank,name --offset 1 -n 1", "/name", "night"),
    ];
    for (words, field, expected) in cases {
        assert_eq!(folder.column(words, field), expected, "{words}");
        assert_eq!(folder.call(words).exits(0).out.lines().skip(1).count(), expected.split_terminator(' ').count());
    }
    folder.call("query standings --where wnis=1").exits(2).tells("`wins`");
    folder.call("query standings --where wins=many").exits(2);
    folder.call("query standing").exits(2).tells("standings");
}

#[test]
fn columns_line_up_whatever_the_width_of_a_letter() {
    let create = |id| format!("{{\"type\":\"character.create\",\"character\":\"{id}\"}}\n");
    let table = Folder::after(&["ann", "関羽"].map(create).concat()).call("levels").out;
    let lines = [
        "KIND       ID    NAME  LEVEL  STATE",
        "character  ann   ann   1      alive",
        "character  関羽  関羽  1      alive",
    ];
    assert_eq!(table.lines().collect::<Vec<_>>(), lines);
}

#[test]
fn standings_list_the_duels_that_wait() {
    let folder = Folder::after(&waiting_duel("5e5e5e5e", ""));
    assert_eq!(folder.column("standings --waiting", "/duel"), "d");
    folder.call("standings --waiting").prints("a (attacker), b (defender)");
}

#[test]
fn the_log_is_filtered_by_stream_type_actor_position_and_time() {
    let folder = Folder::after(START);
    folder.feed("run -", r#"{"type":"game.start","game":"h","actor":"lobby"}"#).exits(0);
    folder.feed("run -", END_TURN).exits(0);
    let second = folder.column("log --actor lobby", "/entry/time");
    let cases = [
        ("--stream game/g", "1 3"),
        ("--type game.start", "1 2"),
        ("--type game.started --after 1", "2"),
        ("--actor lobby", "2"),
        (&format!("--since {second}"), "2 3"),
        (&format!("--until {second}"), "1 2"),
        ("-n 1", "1"),
    ];
    for (filter, positions) in cases {
        assert_eq!(folder.column(&format!("log {filter}"), "/entry/position"), positions, "{filter}");
    }
    assert_eq!(folder.call("log --json").out, folder.call("export").out);
    folder.call("log").prints("#2  game.start").prints("actor    lobby");
}

#[test]
fn following_the_log_brings_what_another_process_appends() {
    let folder = Folder::after(START);
    let mut follower = folder.spawn("log --follow --json -n 2");
    follower.awaits("game.started");
    folder.feed("run -", END_TURN).exits(0);
    assert_eq!(follower.ends().exits(0).prints("game.end_turn").rows().len(), 2);
}

#[test]
fn following_the_log_fails_when_it_goes_back() {
    let folder = Folder::after(START);
    folder.feed("run -", END_TURN).exits(0);
    let resume = format!("log --after 2@{}", folder.column("log --after 1", "/entry/time"));
    folder.call(&resume).exits(0);
    let mut follower = folder.spawn("log --follow --json");
    follower.awaits("game.end_turn");

    folder.tamper(
        "BEGIN; DROP TRIGGER events_refuse_delete; DROP TRIGGER entries_refuse_delete; DELETE FROM projections;
         DELETE FROM events WHERE position = 2; DELETE FROM entries WHERE position = 2; COMMIT",
    );
    folder.feed("run -", format!("{END_TURN}\n{END_TURN}")).exits(0);
    assert_eq!(follower.ends().exits(3).tells("the log has gone back").rows().len(), 2);
    folder.call(&resume).exits(3).tells("the log has gone back");
}

#[test]
fn the_head_is_printed_as_an_audit_takes_it() {
    let folder = Folder::after(START);
    let head = folder.call("head").exits(0).out;
    assert_eq!(head, format!("1:{}\n", folder.column("head", "/hash")));
    folder.call(&format!("audit --head {}", head.trim())).exits(0);
}

#[test]
fn the_verbs_that_only_read_leave_the_file_as_it_is() {
    let folder = Folder::after(&example("game"));
    folder.tamper("DROP TABLE view_levels");
    let bytes = || std::fs::read(folder.path("turnlog.db")).unwrap();
    let before = bytes();
    for words in
        ["show game night", "list game", "head", "log", "export", "projections", "backup b.db", "fork --at 1 f.db"]
    {
        folder.call(words).exits(0);
    }
    folder.call("audit").exits(0).prints("of 3 read models");
    assert!(bytes() == before);
    assert_eq!(folder.rows("levels").len(), 3);
}

#[cfg(unix)]
#[test]
fn following_the_log_fails_when_a_backup_takes_its_place() {
    let folder = Folder::after(START);
    let world = folder.path(&folder.files()[0]);
    folder.call("backup copy").exits(0);
    let mut follower = folder.spawn("log --follow --json");
    follower.awaits("game.started");
    std::fs::rename(folder.path("copy"), world).unwrap();
    follower.ends().exits(3).tells("replaced");
}
