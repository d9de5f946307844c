//! What shells, and people who type times, expect.

use std::fs;

use crate::support::{Done, END_TURN, Folder, START};

#[test]
fn an_export_goes_to_a_new_file_byte_for_byte() {
    let folder = Folder::after(r#"{"type":"game.start","game":"Ночь"}"#);
    let export = folder.call("export").exits(0).out;
    assert_eq!(folder.call("export --output log.jsonl").exits(0).out, "");
    assert_eq!(fs::read_to_string(folder.path("log.jsonl")).unwrap(), export);
    assert_eq!(folder.call("export -o -").exits(0).out, export);

    folder.call("export -o turnlog.db").exits(1).tells("exists already");
    folder.call("export -o nowhere/log.jsonl").exits(3).tells("cannot write nowhere/log.jsonl");
    folder.call("export -o none.jsonl --db missing.db").exits(1).tells("no world");
    let others: Vec<_> = folder.files().into_iter().filter(|name| !name.starts_with("turnlog.db")).collect();
    assert_eq!(others, ["log.jsonl"]);
    folder.call("audit").exits(0);
}

#[test]
fn no_color_wins_and_an_empty_variable_is_not_set() {
    let folder = Folder::after(START);
    for (no_color, force, has_colours) in [("1", "1", false), ("", "1", true), ("", "", false), ("", "0", false)] {
        for words in ["show game g", "show game missing"] {
            let mut command = folder.command(words);
            command.env("NO_COLOR", no_color).env("CLICOLOR_FORCE", force);
            let done = Done::of(command, "");
            assert_eq!((done.out + &done.err).contains('\u{1b}'), has_colours, "{no_color:?} {force:?} {words}");
        }
    }
}

#[test]
fn a_time_means_what_it_says_or_is_refused() {
    let folder = Folder::after(&format!("{START}\n{END_TURN}"));
    let first = folder.column("log -n 1", "/entry/time");
    let second = first.split_once('.').unwrap().0;
    let all = folder.column("query history", "/position");
    for since in [format!("{second}Z"), format!("{second}+00:00"), format!("{second}[UTC]"), "1999-12".to_owned()] {
        assert_eq!(folder.column(&format!("query history --where time>={since}"), "/position"), all, "{since}");
        assert_eq!(folder.column(&format!("query history --where time<{since}"), "/position"), "", "{since}");
    }
    assert_eq!(folder.column(&format!("query history --where time>={second}-01:00"), "/position"), "");
    for no_time in ["yesterday", "2026-13", "2026-02-30"] {
        folder.call(&format!("query history --where time>={no_time}")).exits(2).tells("is no time");
    }

    assert_eq!(folder.column("log --until 9999-12-31T23:59:59Z", "/entry/position"), "1 2");
    for words in ["log --since", "show game g --at"] {
        folder.call(&format!("{words} 2026-12-25T19:28:16[Asia/Tokyo]")).exits(2).tells("offset");
    }
}
