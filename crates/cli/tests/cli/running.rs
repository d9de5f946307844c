//! `run`.

use serde_json::json;

use crate::support::{END_TURN, Folder, START, column, many_starts};

#[test]
fn a_file_gets_a_result_per_command_and_a_refusal_does_not_stop_it() {
    let folder = Folder::new();
    folder.write("script", [START, START, END_TURN].join("\n"));
    let results = folder.call("run script --json").exits(1).rows();
    assert_eq!(column(&results, "/status"), "accepted refused accepted");
    assert_eq!(results[1], json!({"status": "refused", "code": "already_exists", "message": "game g exists already"}));
    assert_eq!(column(&results, "/position"), "1 null 2");

    let done = folder.call("run script").exits(1).prints("Turn 2 ended").prints("1 accepted, 2 refused");
    done.prints("line 2: game g exists already (already_exists)");
}

#[test]
fn an_invalid_file_names_every_mistake_and_creates_no_world() {
    let folder = Folder::new();
    folder.write("script", [START, r#"{"type":"game.strat"}"#, END_TURN, r#"{"type":"game.start"}"#].join("\n"));
    let results = folder.call("--json run script").exits(2).tells("nothing was applied").rows();
    assert_eq!(column(&results, "/status"), "invalid invalid");
    assert!(column(&results, "/message").starts_with("line 2: ") && column(&results, "/message").contains("line 4: "));
    folder.call("run missing").exits(2).tells("cannot read missing");
    folder.call("run .").exits(2).tells("cannot read .");
    assert_eq!(folder.files(), ["script"]);
}

#[cfg(unix)]
#[test]
fn a_pipe_is_checked_whole_like_any_file() {
    let folder = Folder::new();
    folder.feed("run /dev/stdin", format!("{START}\n{{}}")).exits(2);
    folder.feed("run /dev/stdin", format!("[{START},\n{END_TURN}]")).exits(0).prints("2 accepted");
}

#[test]
fn what_is_applied_is_what_was_checked_although_the_file_changes() {
    let folder = Folder::new();
    folder.write("script", many_starts(4000));
    let mut run = folder.spawn("run script --json");
    run.awaits("accepted");
    folder.write("script", "{}");
    assert_eq!(run.ends().exits(0).rows().len(), 4000);
}

#[test]
fn a_stream_is_answered_line_by_line_and_the_highest_status_wins() {
    let folder = Folder::new();
    let mut run = folder.spawn("run - --json");
    run.types(START).awaits(r#""position":1"#);
    assert_eq!(folder.column("head", "/position"), "1");
    run.types("{oops").awaits(r#""message":"line 2: "#);
    run.types(START).awaits("already_exists");
    run.types(END_TURN).awaits(r#""position":2"#);
    assert_eq!(run.ends_input().ends().exits(2).rows().len(), 4);
}

#[test]
fn plentiful_input_is_applied_in_order_and_the_read_models_follow() {
    let folder = Folder::new();
    let results = folder.feed("run - --json", many_starts(1500)).exits(0).rows();
    for (result, number) in results.iter().zip(1..) {
        assert_eq!(
            (&result["position"], &result["events"][0]["stream"]),
            (&json!(number), &json!(format!("game/g{number}")))
        );
    }
    assert_eq!(folder.column("projections", "/position"), "1500 1500 1500 1500");
}

#[test]
fn a_key_that_comes_again_is_a_repeat() {
    let keyed = r#"{"type":"game.start","game":"g","key":"k"}"#;
    let folder = Folder::after(keyed);
    folder.feed("run -", keyed).exits(0).prints("(a repeat)").prints("1 repeated");
    folder.feed("run - --json", keyed).exits(0).prints(r#""repeat":true"#);
}

#[test]
fn a_storage_failure_ends_the_run_and_lets_no_later_command_through() {
    let folder = Folder::after(START);
    folder.tamper("CREATE TRIGGER jam BEFORE INSERT ON events WHEN NEW.stream = 'game/g2' BEGIN SELECT RAISE(ABORT, 'jammed'); END");
    let mut run = folder.spawn("run - --json");
    run.types(END_TURN).awaits("accepted").types(&format!("{}\n{END_TURN}", START.replace("\"g\"", "\"g2\"")));
    let results = run.ends().exits(3).tells("on line 2").rows();
    assert!(results.len() > 1 && results[1..].iter().all(|result| result["status"] == "failed"), "{results:?}");
    assert_eq!(folder.column("head", "/position"), "2");
}

#[test]
fn a_command_past_a_limit_is_invalid_and_ends_a_file_but_not_a_stream() {
    let long = format!(r#"{{"type":"game.start","game":"{}"}}"#, "a".repeat(1 << 20));
    let deep = format!(r#"{{"type":"game.start","meta":{}"#, "[".repeat(40_000));
    for (command, cause) in [(long, "longer than 64 KiB"), (deep, "deeper than 32")] {
        let (folder, script) = (Folder::new(), format!("{command}\n{{}}\n{START}"));
        folder.write("script", &script);
        assert_eq!(folder.call("run script --json").exits(2).prints(cause).rows().len(), 1);
        let results = folder.feed("run - --json", script).exits(2).prints(cause).rows();
        assert_eq!(column(&results, "/status"), "invalid invalid accepted");
    }
}
