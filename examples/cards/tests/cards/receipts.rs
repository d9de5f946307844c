//! Receipts through the game's own program.

use std::{fs, path::Path};

use serde_json::json;
use turnlog::SigningKey;

use crate::program::{cards, dealt, play_round, run};

/// Gives the public key.
fn sealed(folder: &Path) -> String {
    cards(folder, "keygen club club.key", "");
    SigningKey::read(folder.join("club.key")).unwrap().public_key().to_string()
}

#[test]
fn a_receipt_verifies_without_the_world_against_what_its_player_saw_and_sent() {
    let (host, home) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let (host, key) = (host.path(), sealed(host.path()));
    let winner = play_round(host, "r1");
    let seen = cards(host, "show round r1 --seat bob --at 3", "");
    let receipt = cards(host, "receipt round r1 --seat BOB", "");
    let (note, commitment) = (receipt["note"].as_str().unwrap(), seen["dice"]["commitment"].as_str().unwrap());
    let verify =
        |options: &str, input: &str| run(home.path(), format!("verify - --trust {key} {options}").trim(), input);

    let (status, verified) = verify(&format!("--nonce by-bob --commitment {commitment}"), note);
    assert_eq!((status, &verified["outcome"]["ranks"][winner]), (Some(0), &json!(1)));
    let draws = &verified["dice"][0]["draws"];
    assert_eq!(draws[1], json!({"seat": "bob", "values": seen["hands"]["bob"], "was_shown": true}));
    assert_eq!(draws[0]["was_shown"], false);
    assert_eq!(verify("", &receipt.to_string()).0, Some(0));

    assert_eq!(verify("--nonce other", note).0, Some(1));
    assert_eq!(verify(&format!("--commitment {}", "0".repeat(64)), note).0, Some(1));
    assert_eq!(verify("", &note.replace("by-ann", "by-eve")).0, Some(1));
    assert_eq!(verify("", cards(host, "head --signed", "")["note"].as_str().unwrap()).0, Some(2));
    assert_eq!(fs::read_dir(home.path()).unwrap().count(), 0);
}

#[test]
fn there_is_no_receipt_before_the_end_for_a_stranger_or_without_a_key() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    sealed(folder);
    play_round(folder, "r1");
    dealt(folder, "r2");
    let status = |arguments: &str| run(folder, &format!("receipt round {arguments}"), "").0;
    assert_eq!(["r1", "r2", "r3", "r1 --seat eve"].map(status), [0, 1, 1, 2].map(Some));
    fs::remove_file(folder.join("club.key")).unwrap();
    assert_eq!(status("r1"), Some(2));
}

#[test]
fn a_receipt_convicts_a_host_who_plays_the_round_again() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, key) = (folder.path(), sealed(folder.path()));
    play_round(folder, "r1");
    let receipt = cards(folder, "receipt round r1 --seat ann", "").to_string();
    let audit = || run(folder, &format!("audit --receipt - --trust {key}"), &receipt);
    assert_eq!(audit().0, Some(0));

    fs::remove_file(folder.join("cards.db")).unwrap();
    play_round(folder, "r1");
    let (status, report) = audit();
    assert_eq!((status, &report["faults"][0]["kind"]), (Some(1), &json!("receipt_contradicted")));
}
