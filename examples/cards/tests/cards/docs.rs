//! The docs' code is code that is compiled, and their shell sessions print what they show.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

fn in_checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap().replace("\r\n", "\n")
}

fn blocks(page: &str, language: &str) -> Vec<String> {
    let (text, opening) = (read(in_checkout(page)), format!("\n```{language}\n"));
    let found: Vec<_> = text.split(&opening).skip(1).map(|rest| rest.split("\n```").next().unwrap().into()).collect();
    assert!(!found.is_empty(), "{page} has no {language}");
    found
}

fn sources(path: &Path) -> Vec<String> {
    match fs::read_dir(path) {
        Ok(folder) => folder.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![read(path)],
    }
}

fn assert_quoted_from(page: &str, folders: &[&str]) {
    let unindented = |code: &str| code.lines().map(|line| format!("\n{}", line.trim())).collect::<String>() + "\n";
    let files: Vec<_> = folders.iter().flat_map(|folder| sources(&in_checkout(folder))).collect();
    for block in blocks(page, "rust") {
        let is_quoted = files.iter().any(|file| unindented(file).contains(&unindented(&block)));
        assert!(is_quoted, "{page} shows code that is not in {folders:?}:\n{block}");
    }
}

#[test]
fn the_tutorial_shows_every_file_of_the_game_whole_and_no_other_code() {
    let shown = blocks("docs/tutorial.md", "rust");
    for file in sources(&in_checkout("examples/cards/src")) {
        assert!(shown.iter().any(|block| block == file.trim_end()), "the tutorial lacks this file:\n{file}");
    }
    assert_quoted_from("docs/tutorial.md", &["examples/cards/src", "examples/cards/tests"]);
}

#[test]
fn the_pages_on_evolution_and_read_models_quote_their_tests() {
    assert_quoted_from("docs/evolution.md", &["crates/turnlog/tests/evolution"]);
    assert_quoted_from("docs/read-models.md", &["crates/turnlog/tests/evolution"]);
}

#[test]
fn under_the_profile_of_the_tutorial_and_of_the_examples_a_release_build_does_not_wrap() {
    let wraps_under = |profile: &str| {
        let folder = tempfile::tempdir().unwrap();
        let package = "[workspace]\n[package]\nname = 'purse'\n[[bin]]\nname = 'purse'\npath = 'main.rs'";
        fs::write(folder.path().join("Cargo.toml"), format!("{package}\n{profile}")).unwrap();
        fs::write(folder.path().join("main.rs"), r#"fn main() { print!("{}", std::hint::black_box(0u8) - 1) }"#)
            .unwrap();
        let mut cargo = Command::new(env!("CARGO"));
        let run = cargo.args(["run", "--release", "--target-dir", "target"]).current_dir(&folder).output().unwrap();
        let has_panicked = String::from_utf8_lossy(&run.stderr).contains("subtract with overflow");
        assert!(has_panicked || run.stdout == b"255", "{run:?}");
        !has_panicked
    };
    assert!(wraps_under(""));
    assert!(!wraps_under(&blocks("docs/tutorial.md", "toml").join("\n")));
    let workspace = read(in_checkout("Cargo.toml"));
    assert!(!wraps_under(workspace.split_at(workspace.find("[profile.release]").unwrap()).1));
}

/// Times, and the hashes that cover them, differ from run to run.
fn without_times_and_hashes(printed: &str) -> Vec<String> {
    let mask = |word: &str| match word.bytes().filter(u8::is_ascii_hexdigit).count() {
        64.. => "HASH".to_owned(),
        6.. if word.matches([':', '-']).count() >= 2 => "TIME".to_owned(),
        _ => word.to_owned(),
    };
    printed.trim_end().lines().map(|line| line.split(' ').map(mask).collect::<Vec<_>>().join(" ")).collect()
}

#[test]
#[cfg_attr(not(unix), ignore = "the session is a POSIX shell's")]
fn the_tutorials_shell_session_prints_what_it_shows() {
    let folder = tempfile::tempdir().unwrap();
    for file in ["dealt.jsonl", "moves.jsonl"] {
        fs::copy(in_checkout("examples/cards").join(file), folder.path().join(file)).unwrap();
    }
    let programs = Path::new(env!("CARGO_BIN_EXE_cards")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), env::var("PATH").unwrap());

    for step in format!("\n{}", blocks("docs/tutorial.md", "console").join("\n")).split("\n$ ").skip(1) {
        let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("exec 2>&1; {command}")]).current_dir(&folder).env_clear().env("PATH", &path);
        let printed = String::from_utf8(shell.output().unwrap().stdout).unwrap();
        assert_eq!(without_times_and_hashes(&printed), without_times_and_hashes(shown), "$ {command}\n{printed}");
    }
}
