//! The fields that any command may carry, and the limits.

use turnlog_core::{Invalid, Meta};
use turnlog_runtime::Request;

use crate::{assert_fails, cards::registry};

fn request(fields: &str) -> Result<Request, Invalid> {
    registry().request_from_json(&format!(r#"{{"type":"cards.deal","hand":"h",{fields}}}"#), 1)
}

#[test]
fn meta_is_kept_token_for_token_less_white_space() {
    let given = "{ \"z\": 9007199254740993,\r\n\t\"a\": [18446744073709551615, 245.44444444444446, 1.0E+2, -0],
        \"Text\": \" \\u0000 \\\" é 赤 \\\\\", \"z\": null }";
    let kept = r#"{"z":9007199254740993,"a":[18446744073709551615,245.44444444444446,1.0E+2,-0],"Text":" \u0000 \" é 赤 \\","z":null}"#;
    assert_eq!(request(&format!(r#""meta":{given}"#)).unwrap().meta.unwrap().as_str(), kept);
    assert_eq!(given.parse::<Meta>().unwrap().as_str(), kept);
}

#[test]
fn the_envelope_is_read_leniently_and_is_no_part_of_the_command() {
    let read = request(r#""KEY":17,"Actor":" Lobby ","expect":{"Hand/H":"3"}"#).unwrap();
    assert_eq!((read.key.unwrap().as_str(), read.actor.unwrap().as_str()), ("17", " Lobby "));
    assert_eq!(Vec::from_iter(read.expect), [("hand/H".parse().unwrap(), 3.into())]);
    assert_eq!(read.command.json, r#"{"type":"cards.deal","hand":"h"}"#);
}

#[test]
fn a_bad_envelope_names_its_field_and_cause() {
    assert_fails(request(r#""meta":[]"#), "field `meta`: expected a JSON object");
    assert_fails(request(&format!(r#""key":"{}""#, "k".repeat(129))), "field `key`: a key holds 1 to 128 characters");
    assert_fails(request(r#""actor":"\u001b""#), "field `actor`: an actor cannot hold a control character");
    assert_fails(request(r#""expect":{"h":1}"#), "write KIND/ID");
    assert_fails(request(r#""expect":{"hnad/h":1}"#), "did you mean `hand`?");
    assert_fails(request(r#""expect":{"hand/h":-1}"#), "expected a whole number from 0");
    assert_fails(request(r#""expect":{"hand/h":1,"HAND/h":2}"#), "hand/h is named twice");
}

#[test]
fn a_command_nests_32_deep_and_no_deeper_however_its_meta_is_given() {
    let meta = |depth: usize| format!(r#"{}"[[{{"{}"#, r#"{"a":"#.repeat(depth), "}".repeat(depth));
    assert!(request(&format!(r#""meta":{}"#, meta(31))).is_ok());
    assert!(request(&format!(r#""meta":{}"#, meta(32))).unwrap_err().is_too_large());
    assert!(meta(31).parse::<Meta>().is_ok());
    assert!(meta(32).parse::<Meta>().unwrap_err().is_too_large());
}

#[test]
fn a_command_takes_64_kib_and_no_more() {
    let command = r#"{"type":"cards.deal","hand":"h"}"#;
    let padded = |bytes: usize| registry().request_from_json(&(" ".repeat(bytes - command.len()) + command), 1);
    assert!(padded(65_536).is_ok());
    assert!(padded(65_537).unwrap_err().is_too_large());
}
