//! What all verbs share: finding the world, help, tracing and exit statuses.

use std::{fs, process::Stdio};

use crate::support::{Done, Folder, START, many_starts};

const NEED_A_WORLD: [&str; 16] = [
    "show game g",
    "history game g",
    "list game",
    "levels",
    "factions",
    "standings",
    "query levels",
    "log",
    "head",
    "projections",
    "rebuild",
    "audit",
    "export",
    "fork --at 0 new.db",
    "backup new.db",
    "duel receipt d",
];

#[test]
fn a_verb_that_reads_says_that_there_is_no_world_and_creates_none() {
    let folder = Folder::new();
    for words in NEED_A_WORLD {
        assert_eq!(folder.call(&format!("{words} --json")).exits(1).tells("no world at turnlog.db").out, "");
    }
    assert!(folder.files().is_empty());
}

#[test]
fn a_file_that_is_no_world_is_named_for_what_it_is_and_left_untouched() {
    let (text, foreign, newer) = (Folder::new(), Folder::new(), Folder::after(START));
    text.write("turnlog.db", "Dear diary, ".repeat(100));
    foreign.tamper("CREATE TABLE entries (word TEXT)");
    newer.tamper("PRAGMA user_version = 999");
    for (folder, cause) in [(text, "not a database"), (foreign, "another program's"), (newer, "newer")] {
        let before = fs::read(folder.path("turnlog.db")).unwrap();
        for words in NEED_A_WORLD.into_iter().chain(["run -", "import -", "duel play", "demo --db turnlog.db"]) {
            folder.call(words).exits(3).tells(cause);
        }
        assert!(fs::read(folder.path("turnlog.db")).unwrap() == before);
    }
}

#[test]
fn the_option_names_the_world_before_the_environment_does() {
    let folder = Folder::new();
    for (words, file) in
        [("run -", "env.db"), ("--db before.db run -", "before.db"), ("run - --db after.db", "after.db")]
    {
        let mut command = folder.command(words);
        command.env("TURNLOG_DB", "env.db");
        Done::of(command, START).exits(0);
        assert!(folder.path(file).exists());
    }
    folder.call("run - --db=").exits(2).tells("is empty");
}

#[test]
fn help_never_shows_the_password_in_the_environment() {
    let folder = Folder::new();
    let mut command = folder.command("--help");
    command.env("TURNLOG_DB", "postgres://app:hunter2@db.example/games");
    assert!(!Done::of(command, "").exits(0).prints("TURNLOG_DB").out.contains("hunter2"));
}

#[test]
fn bad_usage_is_explained_on_standard_error() {
    let folder = Folder::new();
    folder.call("").exits(2).tells("Usage: turnlog");
    assert_eq!(folder.call("--json histroy").exits(2).tells("'history'").out, "");
    folder.call("show gmae g").exits(2).tells("character");
    folder.call("--version").exits(0).prints(concat!("turnlog ", env!("CARGO_PKG_VERSION")));
}

#[test]
fn completions_know_the_verbs_and_the_kinds() {
    let folder = Folder::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        folder.call(&format!("completions {shell}")).exits(0).prints("turnlog").prints("receipt");
    }
    assert!(folder.column("completions bash", "/script").contains("game character object troop duel"));
}

#[test]
fn tracing_goes_to_standard_error_and_only_when_asked_for() {
    let folder = Folder::after(START);
    assert_eq!(folder.call("rebuild").exits(0).err, "");
    assert_eq!(folder.call("rebuild -v --json").exits(0).tells("rebuild{projection=\"levels\"}").rows().len(), 4);
    let mut command = folder.command("audit");
    command.env("TURNLOG_LOG", "turnlog=info");
    Done::of(command, "").exits(0).tells("audit");
}

#[test]
fn a_closed_pipe_ends_quietly_and_a_file_is_still_applied_whole() {
    let folder = Folder::new();
    folder.write("script", many_starts(1500));
    for words in
        ["run script", "export", "log", "log --follow", "levels --json", "audit", "completions zsh", "duel play"]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let done = folder.command(words).stdin(Stdio::null()).stdout(writer).output().unwrap();
        assert_eq!((done.status.code(), String::from_utf8_lossy(&done.stderr)), (Some(0), "".into()), "{words}");
    }
    assert_eq!(folder.rows("list game").len(), 1500);
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_cannot_be_written_is_a_failure() {
    let folder = Folder::after(START);
    for words in ["export", "head"] {
        let done = folder.command(words).stdout(fs::File::create("/dev/full").unwrap()).output().unwrap();
        assert_eq!(done.status.code(), Some(3));
        assert!(String::from_utf8_lossy(&done.stderr).contains("cannot write to standard output"));
    }
}
