//! The `duel` verbs, through pipes.

use serde_json::json;

use crate::support::{Folder, column, example, waiting_duel};

fn new_duel(more: &str) -> String {
    format!("duel play --attacker guan-yu --defender LuBu --seed {} {more}", "5e".repeat(32))
}

#[test]
fn a_duel_needs_no_setting_up_and_its_receipt_holds() {
    let folder = Folder::new();
    let done = folder.feed("duel play", "a\n".repeat(20)).exits(0);
    done.prints("[d]efend beats attack").prints("█").prints("Result").prints("Morale of");
    let receipt = folder.call(&format!("duel receipt {} --json", folder.column("list duel", "/id"))).exits(0);
    assert_eq!(receipt.rows()[0]["turns"][3]["decisions"]["attacker"]["nonce"].as_str().unwrap().len(), 32);
    folder.feed("duel verify -", receipt.out).exits(0).prints("holds");
}

#[test]
fn a_duel_that_is_left_and_resumed_goes_as_one_that_is_played_through() {
    let turns = |folder: &Folder| {
        let receipt = folder.rows(&format!("duel receipt {}", folder.column("list duel", "/id")));
        receipt[0]["turns"].clone()
    };
    let (whole, split) = (Folder::new(), Folder::new());
    whole.feed(&new_duel("--json"), format!("skill\n{}", "d\n".repeat(20))).exits(0).prints("duel.ended").rows();

    let left = split.feed(&new_duel(""), "what?\n\nS\nq\n").exits(0).tells("Type a, d or s");
    let id = split.column("list duel", "/id");
    left.tells(&format!("Go on with: turnlog duel play {id}"));
    split.call(&format!("duel receipt {id}")).exits(1).tells("has not ended");
    split.feed(&format!("duel play {id}"), "2\n".repeat(20)).exits(0).prints("Turn 1 ").prints("Guan Yu chose skill");
    assert_eq!(turns(&split), turns(&whole));
}

#[test]
fn two_players_can_choose_in_processes_of_their_own() {
    let folder = Folder::after(&waiting_duel("5e5e5e5e", ""));
    let mut ann = folder.spawn("duel play d --side attacker");
    ann.awaits("Ann, your decision").types("d").awaits("Waiting for Bob");
    folder.feed("duel play d --side defender", "a\n").exits(0).prints("Ann chose defend, which beats attack");
    ann.ends().exits(0).prints("Bob chose attack").prints("It is a draw");
}

#[test]
fn a_prompt_ends_when_the_duel_goes_on_elsewhere() {
    let folder = Folder::after(&waiting_duel("5e5e5e5e", ""));
    let mut ann = folder.spawn("duel play d --side attacker");
    ann.awaits("your decision");
    folder.feed("run -", r#"{"type":"duel.play","duel":"d","auto":true}"#).exits(0);
    ann.ends().exits(0).prints("moved on").prints("It is a draw");
}

#[test]
fn a_player_who_stays_away_is_waited_for_until_the_deadline() {
    let folder = Folder::after(&waiting_duel("5e5e5e5e", r#","decision_seconds":1"#));
    folder.feed("duel play d --side attacker", "s\n").exits(0).prints("Choose by").prints("Bob ran out of time");
}

#[test]
fn a_duel_that_cannot_be_fought_creates_no_world() {
    let folder = Folder::new();
    folder.call("duel play --attacker guanyu --defender zhangfei").exits(2).tells("both fight for Shu");
    folder.call("duel play --attacker nobody").exits(2).tells("Xiahou Dun");
    folder.call("duel play --side defender").exits(2).tells("--two-player");
    folder.call("duel play --tuning helth=1").exits(2).tells("`health`");
    folder.call("duel play d").exits(1).tells("no world");
    assert!(folder.files().is_empty());
}

#[test]
fn odds_follow_the_generals_the_strategies_the_tuning_and_the_seed() {
    let folder = Folder::new();
    let odds = |more: &str| folder.rows(&format!("duel odds 80,50,50 Twin:80,50,50 -n 100 {more}")).remove(0);
    let wins = |more| odds(more)["attacker_wins"]["share"].as_f64().unwrap();
    assert!(wins("--attacker-strategy defend") > 0.75 && wins("--defender-strategy counter") < 0.25);
    for tuning in ["max_turns=1,decide_first=True", r#"{"max_turns":1}"#] {
        let short = odds(&format!("--tuning {tuning}"));
        assert_eq!((&short["draws"]["count"], &short["mean_turns"]), (&json!(100), &json!(1.0)));
    }
    assert!(odds("") == odds("--seed 0") && odds("") != odds("--seed 1"));

    folder.call("duel odds lubu 1,1,1 -n 20").exits(0).prints("Lu Bu wins").prints("83.9% to 100.0%");
    for wrong in ["1,2 lubu", "121,1,1 lubu", "lubu lubu -n 0", "lubu lubu --tuning health=1,health=2"] {
        folder.call(&format!("duel odds {wrong}")).exits(2);
    }
    assert!(folder.files().is_empty());
}

#[test]
fn verifying_names_the_first_turn_that_differs_and_needs_no_database() {
    let mut receipt = Folder::after(&example("duel")).rows("duel receipt fancheng").remove(0);
    let folder = Folder::new();
    let seen = format!("duel verify - --commitment {}", receipt["commitment"].as_str().unwrap());
    folder.feed(&seen, receipt.to_string()).exits(0).prints("Guan Yu won").prints("given by whoever started");
    folder.feed(&format!("duel verify - --commitment {}", "0".repeat(64)), receipt.to_string()).exits(1);

    receipt["turns"][4]["blows"][0]["damage"] = json!(99);
    let verdict = folder.feed("duel verify - --json", receipt.to_string()).exits(1).rows();
    assert_eq!([column(&verdict, "/ok"), column(&verdict, "/turn")], ["false", "5"]);
    folder.feed("duel verify -", "{}").exits(2).tells("missing field");
    folder.feed("duel verify -", "[".repeat(1_000_000)).exits(2);
    assert!(folder.files().is_empty());
}
