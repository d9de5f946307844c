//! Plays the game as the tutorial says.

use std::{fs, process::Command};

#[test]
#[cfg_attr(not(unix), ignore = "the session is a POSIX shell's")]
fn the_tutorial_shows_the_game_whole_and_its_session_plays_it_to_the_end() {
    let page = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/first-game.md")).unwrap();
    assert!(page.contains(include_str!("../src/main.rs")));

    let session = page.split("```sh\n").last().unwrap().split("```").next().unwrap();
    let session = session.replace("cargo run -q --", env!("CARGO_BIN_EXE_sticks"));
    let folder = tempfile::tempdir().unwrap();
    let always_one = format!("yes 1 | {{ set -e; {session} }}");
    let output =
        Command::new("sh").args(["-c", &always_one]).current_dir(&folder).env_remove("STICKS_DB").output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{output:?}");
    for words in ["the timer is due", "The match is over", "95% INTERVAL", "Clean: no fault"] {
        assert!(printed.contains(words), "{words}: {printed}");
    }
}
