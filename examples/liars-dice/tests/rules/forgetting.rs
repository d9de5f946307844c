//! Forgets a player through the game's own program.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::{Value, json};

const MARKER: &str = "Xyzzy";

/// What it prints. It must succeed.
fn run(folder: &Path, arguments: &str) -> String {
    let mut program = Command::new(env!("CARGO_BIN_EXE_liars-dice"));
    let output = program.current_dir(folder).args(["--db", "world.db"]).args(arguments.split(' ')).output().unwrap();
    assert!(output.status.success(), "{arguments}: {output:?}");
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

fn objects(printed: &str) -> Vec<Value> {
    printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn files_with_marker(folder: &Path) -> Vec<PathBuf> {
    let files = fs::read_dir(folder).unwrap().map(|file| file.unwrap().path());
    files.filter(|file| String::from_utf8_lossy(&fs::read(file).unwrap()).contains(MARKER)).collect()
}

#[test]
fn the_verbs_show_what_is_kept_and_leave_none_of_it() {
    let folder = &Path::new(env!("CARGO_TARGET_TMPDIR")).join("forgetting");
    let _ = fs::remove_dir_all(folder);
    fs::create_dir_all(folder).unwrap();
    let script = [
        json!({ "type": "player.register", "player": "p1", "name": MARKER }),
        json!({ "type": "player.register", "player": "p2", "name": "Bob" }),
        json!({ "type": "room.open", "room": "r1", "player": "p1", "size": 2, "dice": 1 }),
        json!({ "type": "room.join", "room": "r1", "player": "p2" }),
        json!({ "type": "player.refund", "player": "p1", "coins": 5, "reason": format!("{MARKER} was ill\u{1b}[2J") }),
    ];
    fs::write(folder.join("script"), script.map(|command| command.to_string()).join("\n")).unwrap();
    assert!(run(folder, "run script --json").contains(MARKER));
    fs::remove_file(folder.join("script")).unwrap();
    let reading = ["personal p1", "show room r1", "history room r1", "history player p1", "query ratings", "export"];
    for verb in reading {
        let printed = run(folder, verb);
        assert!(printed.contains(MARKER) && !printed.contains('\u{1b}'), "{verb}: {printed}");
    }
    let kept = objects(&run(folder, "personal p1 --json"));
    assert_eq!(json!([kept[0]["field"], kept[0]["value"], kept[1]["field"]]), json!(["name", MARKER, "reason"]));
    assert!(!run(folder, "log").contains(MARKER));
    let earlier = run(folder, "head");

    assert!(run(folder, "forget p1").contains("Player p1 is forgotten"));
    for verb in reading.into_iter().chain(["backup backup.db", "fork --at 4 fork.db"]) {
        assert!(!run(folder, verb).contains(MARKER), "{verb}");
    }
    assert_eq!(files_with_marker(folder), Vec::<PathBuf>::new());
    let history = run(folder, "history room r1");
    assert!(history.contains("(erased) sat down as red") && history.contains("Bob sat down as blue"), "{history}");
    run(folder, &format!("audit --head {}", earlier.trim()));
    let erasures = objects(&run(folder, "log --json --type _personal.forget"));
    assert_eq!(json!(Vec::from_iter(erasures.iter().map(|line| &line["entry"]["command"]["player"]))), json!(["p1"]));
}
