//! `audit` and `rebuild`.

use crate::support::{Folder, START, column, example};

#[test]
fn a_clean_audit_says_what_each_check_covered() {
    let folder = Folder::after(&example("game"));
    let done = folder.call("audit").exits(0).prints("✓ chain    20 entries").prints("✓ replay   20 entries");
    done.prints("✓ derived").prints("- head     not checked").prints("Clean").prints(&folder.call("head").out);
    folder.call("audit --skip-replay --skip-derived").exits(0).prints("- replay").prints("- derived");
    assert_eq!(folder.column("audit", "/ok"), "true");
}

#[test]
fn a_changed_event_is_shown_beside_the_one_that_the_rules_give() {
    let folder = Folder::after(&example("game"));
    let export = folder.call("export").out.replace(r#""experience":19"#, r#""experience":91"#);
    let report = folder.feed("audit - --json", export.clone()).exits(1).rows();
    assert_eq!(column(&report, "/faults/0/check"), "chain");
    let done = folder.feed("audit -", export).exits(1).prints("✗ replay").prints("Not clean");
    let has = |label, text| done.out.lines().any(|line| line.starts_with(label) && line.contains(text));
    assert!(has("  stored", r#""experience":91"#) && has("  expected", r#""experience":19"#), "{}", done.out);
}

#[test]
fn a_head_that_the_log_lacks_is_a_fault() {
    let folder = Folder::after(&example("game"));
    folder.call(&format!("audit --head 3:{}", "0".repeat(64))).exits(1).prints("✗ head");
    folder.call("audit --head 3").exits(2).tells("POSITION:HASH");
}

#[test]
fn the_command_that_an_audit_names_repairs_the_read_model() {
    let folder = Folder::after(&example("game"));
    folder.tamper("UPDATE view_levels SET level = 'red'");
    std::fs::rename(folder.path("turnlog.db"), folder.path("live.db")).unwrap();

    let repair = column(&folder.call("audit --json --db live.db").exits(1).rows(), "/faults/0/repair");
    assert_eq!(repair, "turnlog --db live.db rebuild levels");
    folder.call(repair.trim_start_matches("turnlog")).exits(0).prints("rebuilt from 20 entries");
    folder.call("audit --db live.db").exits(0);
}

#[test]
fn a_rebuild_takes_every_read_model_or_those_named() {
    let folder = Folder::after(&example("game"));
    assert_eq!(folder.column("rebuild", "/name"), "history levels factions standings");
    assert_eq!(folder.column("rebuild Snapshots indexes", "/position"), "20 20");
    assert_eq!(folder.column("projections", "/health"), "ok ok ok ok");
    folder.call("rebuild indexes").exits(0).tells("Commands will wait");
    folder.call("rebuild levels histroy").exits(2).tells("'history'");
}

#[test]
fn a_stalled_read_model_says_where_and_holds_up_no_other() {
    let folder = Folder::after(&example("game"));
    folder.tamper("DROP TRIGGER events_refuse_update; UPDATE events SET data = '{}' WHERE position = 2");
    folder.call("rebuild").exits(3).tells("`levels` is stalled at position 2").prints("✓ standings");
    folder.call("show game night").exits(3).tells("position 2");
}

#[test]
fn a_resumed_audit_that_finds_a_cut_counts_the_head_as_checked_and_faulty() {
    let (folder, shorter) = (Folder::after(&example("game")), Folder::after(START));
    folder.call("audit --resume progress").exits(0);
    std::fs::copy(shorter.path("turnlog.db"), folder.path("cut.db")).unwrap();
    folder.call("audit --resume progress --db cut.db").exits(1).prints("✗ head     0 entries vouched for");
}

#[test]
fn a_file_that_is_no_export_is_not_clean() {
    Folder::new().feed("audit -", "hello\n").exits(1).prints("this is no line of an export");
}
