//! Plays whole rounds through the game's own program, as a client in any language would.

use std::{
    io::Write,
    path::Path,
    process::{Command, Stdio},
};

use serde_json::{Value, json};

/// The last line that it prints. It must succeed.
fn cards(folder: &Path, arguments: &str, input: &str) -> Value {
    let mut child = (Command::new(env!("CARGO_BIN_EXE_cards")).current_dir(folder).env_remove("CARDS_DB"))
        .arg("--json")
        .args(arguments.split(' '))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "cards {arguments}: {printed}");
    serde_json::from_str(printed.lines().last().unwrap()).unwrap()
}

/// Each player plays the first card that they hold. Gives the winner.
fn play_round(folder: &Path, round: &str) -> String {
    cards(folder, "run -", &json!({"type": "cards.deal", "round": round, "players": ["ann", "bob"]}).to_string());
    loop {
        let table = cards(folder, &format!("show round {round}"), "");
        if let Some(winner) = table["winner"].as_str() {
            return winner.to_owned();
        }
        let is_anns_turn = (table["leader"] == "ann") == table["led"].is_null();
        let (player, other) = if is_anns_turn { ("ann", "bob") } else { ("bob", "ann") };
        let hands = &cards(folder, &format!("show round {round} --seat {player}"), "")["hands"];
        assert!(hands[other].as_array().unwrap().iter().all(Value::is_null), "{player} sees {hands}");
        let play = json!({"type": "cards.play", "round": round, "player": player, "card": hands[player][0]});
        cards(folder, "run -", &play.to_string());
    }
}

#[test]
fn freshly_shuffled_rounds_pass_the_full_audit() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let winners = ["r1", "r2", "r3"].map(|round| play_round(folder, round));

    cards(folder, "rebuild", "");
    let best = cards(folder, "query scores --order wins", "");
    assert_eq!(best["wins"], winners.iter().filter(|winner| best["player"] == **winner).count());

    let (head, report) = (cards(folder, "head", ""), cards(folder, "audit", ""));
    let (entries, checks) = (&head["position"], &report["checks"]);
    assert_eq!((&report["ok"], &checks["replay"]["checked"]), (&json!(true), entries), "{report}");
    assert_eq!(checks["derived"]["read_models"], json!({"history": entries, "scores": entries}));
}
