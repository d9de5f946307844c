//! Plays whole rounds through the game's own program, as a client in any language would.

use std::{
    io::Write,
    path::Path,
    process::{Command, Stdio},
};

use serde_json::{Value, json};

/// The last line that it prints. It must succeed.
pub(crate) fn cards(folder: &Path, arguments: &str, input: &str) -> Value {
    let (status, printed) = run(folder, arguments, input);
    assert_eq!(status, Some(0), "cards {arguments}: {printed}");
    printed
}

pub(crate) fn run(folder: &Path, arguments: &str, input: &str) -> (Option<i32>, Value) {
    let key = folder.join("club.key");
    let mut child = (Command::new(env!("CARGO_BIN_EXE_cards")).current_dir(folder).env_remove("CARDS_DB"))
        .envs(key.exists().then_some(("CARDS_KEY", key)))
        .arg("--json")
        .args(arguments.split(' '))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    (output.status.code(), serde_json::from_str(printed.lines().last().unwrap_or("null")).unwrap())
}

/// Each player plays the first card that they hold. Gives the winner.
pub(crate) fn play_round(folder: &Path, round: &str) -> String {
    dealt(folder, round);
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

pub(crate) fn dealt(folder: &Path, round: &str) {
    let deal = json!({"type": "cards.deal", "round": round, "players": ["ann", "bob"]});
    let cut = |player| json!({"type": "cards.cut", "round": round, "player": player, "nonce": format!("by-{player}")});
    cards(folder, "run -", &format!("{deal}\n{}\n{}", cut("ann"), cut("bob")));
}

#[test]
fn a_listed_move_is_accepted_from_its_own_player_only() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    dealt(folder, "r1");
    assert_eq!(cards(folder, "moves round r1 --seat bob", "")["moves"], json!([]));
    let situation = cards(folder, "moves round r1 --seat ANN", "");
    assert_eq!((&situation["seat"], &situation["waiting_for"]), (&json!("ann"), &json!(["ann"])));
    let first = situation["moves"][0].to_string();
    for stranger in ["player:bob", "seat:round/r1:bob", "staff:support:eve"] {
        let (status, refusal) = run(folder, &format!("run - --as {stranger}"), &first);
        assert_eq!((status, &refusal["code"]), (Some(1), &json!("forbidden")), "{stranger}");
    }
    cards(folder, "run - --as player:ann", &first);
    assert_eq!(
        cards(folder, "log", "")["entry"]["caller"],
        json!({"stream": "round/r1", "seat": "ann", "player": "ann"})
    );
}

#[test]
fn a_person_plays_a_bot_to_the_end_and_may_leave_in_between() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    dealt(folder, "r1");
    assert_eq!(cards(folder, "play round r1 --seat bob --bots", "nonsense\n0\n4\nq\n")["waiting_for"], json!(["bob"]));
    let ending = cards(folder, "play round r1 --seat bob", "1\n1\n1\n");
    assert!(ending["outcome"]["ranks"]["bob"].is_u64(), "{ending}");
    assert_eq!(cards(folder, "audit", "")["ok"], true);
}

#[test]
fn a_simulation_repeats_from_its_seed_and_stores_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let script = json!({"type": "cards.deal", "round": "r1", "players": ["ann", "bob"]}).to_string();
    let simulate = |options: &str| cards(folder.path(), &format!("simulate - --matches 200 {options}"), &script);
    let chances = simulate("--seed 1");
    assert!(chances == simulate("--seed 1") && chances["seats"] != simulate("--seed 2")["seats"]);
    let [ann, bob] = [0, 1].map(|seat| &chances["seats"][seat]);
    assert_eq!(ann["wins"].as_u64().unwrap() + bob["wins"].as_u64().unwrap(), 200);
    assert!(ann["low"].as_f64() < Some(0.5) && ann["high"].as_f64() > Some(0.5), "{chances}");
    assert!((6.0..8.0).contains(&chances["mean_length"].as_f64().unwrap()));
    assert_eq!(simulate("--max-moves 3")["unfinished"], 200);
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}
