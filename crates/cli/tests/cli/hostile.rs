//! Text that tries to steer the terminal, and secrets that must stay in the raw log.

use crate::support::{Done, Folder, START, waiting_duel};

#[track_caller]
fn assert_harmless(done: &Done) {
    let is_harmful = |c: char| c.is_control() && c != '\n' || c == '\u{202e}';
    assert!(!done.out.contains(is_harmful) && !done.err.contains(is_harmful), "{:?} {:?}", done.out, done.err);
}

#[test]
fn names_and_meta_stay_text() {
    let (folder, id) = (Folder::new(), "=\u{202e}'\"<script>%/");
    let meta = "\u{1b}[2J\u{9b}31m\u{7f}\u{7}";
    let create = serde_json::json!({"type": "character.create", "character": id, "meta": {"note": meta}});
    let unknown = serde_json::json!({"type": "game.start", "game": "g", meta: meta});
    for form in ["", "--json"] {
        assert_harmless(&folder.feed(&format!("run - {form}"), format!("{create}\n{unknown}\n\u{1b}c")).exits(2));
        let [show, history] = ["show", "history"].map(|verb| format!("{verb} character {id}"));
        for words in [&show, &history, "list character", "levels", "query history", "log"] {
            assert_harmless(&folder.call(&format!("{words} {form}")).exits(0).prints(r"=\u202e'"));
        }
    }
    assert_eq!(folder.column("log", "/entry/meta/note"), meta);
    assert_eq!(folder.column("list character", "/id"), id);
}

#[test]
fn arguments_stay_text_in_errors() {
    let folder = Folder::after(START);
    for words in [
        "\u{1b}c\u{9b}",
        "show game g --at \u{7}",
        "run \u{1b}[2J",
        "head --db \u{1b}[2J",
        "query levels --order \u{9b}",
    ] {
        let done = folder.call(words);
        assert!(done.status > 0 && done.err.contains("error: "));
        assert_harmless(&done);
    }
}

#[test]
fn damaged_data_stays_text_and_json_stays_one_object_a_line() {
    let folder = Folder::after(START);
    folder.tamper(
        "DROP TRIGGER events_refuse_update;
         UPDATE events SET data = char(27) || '[2J' || char(10) || '{', type = 'game.' || char(27, 155)",
    );
    for words in ["log", "audit", "show game g", "rebuild -vvv", "history game g", "projections", "levels"] {
        assert_harmless(&folder.call(words));
        let done = folder.call(&format!("{words} --json"));
        assert_harmless(&done);
        done.rows();
    }
    folder.call("log").exits(0).prints(r"\u001b[2J\u000a{");
    assert!(folder.column("log", "/damaged").contains("\u{1b}[2J"));
}

#[test]
fn only_the_raw_log_holds_a_seed_or_a_sealed_decision() {
    let choice = r#"{"type":"duel.choose","duel":"d","side":"attacker","decision":"skill","nonce":"MARKER"}"#;
    let script = waiting_duel("c0ffee11", "") + choice;
    let markers = ["c0ffee11", "MARKER", "\"skill\"", "chose skill", "decision skill", "  skill"];
    for form in ["", "--json"] {
        let folder = Folder::new();
        let mut seen = vec![folder.feed(&format!("run - -vvv {form}"), script.clone()).exits(0)];
        let verbs = ["show duel d", "show duel d --seat Bob", "history duel d", "query history", "standings --waiting"];
        seen.extend(verbs.map(|words| folder.call(&format!("{words} {form}")).exits(0)));
        seen.push(folder.call(&format!("duel play d {form}")).exits(0));
        seen.push(folder.call(&format!("duel receipt d {form}")).exits(1));
        for Done { out, err, .. } in seen {
            assert!(!markers.iter().any(|marker| out.contains(marker) || err.contains(marker)), "{out}{err}");
        }
        folder.call(&format!("log {form}")).prints("c0ffee11").prints("MARKER").prints("\"skill\"");
    }
}
