//! Each mistake is reported once, on its line, and hides nothing after it.

use turnlog_input::{Commands, decode};

use crate::{assert_begin, registry, shown, utf16};

#[track_caller]
fn check(input: impl AsRef<[u8]>, beginnings: &[&str]) {
    assert_begin(&shown(Commands::document(input.as_ref())), beginnings);
}

#[test]
fn a_line_cut_off_anywhere_swallows_none_of_the_following() {
    let line = r#"{"a":"b\"c","meta":{"list":[1,{"d":null}],"e":[]}}"#;
    for (cut, _) in line.char_indices().skip(1) {
        let start = line.split_at(cut).0;
        check(format!("{start}\n{{}}"), &["line 1: not valid JSON", "2: {}"]);
        let expected = ["line 1: not valid JSON", "2: {}", "line 4: not valid JSON: a string lacks", "5: {}"];
        check(format!("{start}\n{{}}\n# note\n{{\"x\n{{}}\n"), &expected);
    }
}

#[test]
fn a_pretty_command_without_its_end_swallows_none_of_the_following() {
    check("{\n  \"a\": 1\n{\n  \"b\": 2\n}", &["line 1: not valid JSON: the command that begins here", "3: {\n"]);
    check("{\n  \"a\": \"x,\n  \"b\": 2\n}\n{}", &["line 2: not valid JSON: a string lacks", "5: {}"]);
    check("[\n  {\"a\": 1,\n  {},\n  {}\n]", &["line 2: not valid JSON", "3: {}", "4: {}"]);
}

#[test]
fn an_array_cut_off_anywhere_is_invalid() {
    let array = "[\n {\"a\": [1]},\n {\n  \"b\": \"]\"\n }\n]";
    for cut in 1..array.len() {
        let last = shown(Commands::document(&array.as_bytes()[..cut])).pop().unwrap();
        assert_eq!(last, "line 1: not valid JSON: the array that begins here lacks its closing `]`");
    }
}

#[test]
fn commas_stand_between_the_commands_of_an_array_and_nowhere_else() {
    check("[{}\n{}]", &["1: {}", "line 2: not valid JSON: expected `,`", "2: {}"]);
    check("[{},\n]", &["1: {}", "line 2: not valid JSON: expected a command between"]);
    check("[,{}]", &["line 1: not valid JSON: expected a command before", "1: {}"]);
    check("{},\n{}", &["1: {}", "line 1: a `,` stands between commands only in an array", "2: {}"]);
    check("[{}]\n{}\n{}", &["1: {}", "line 2: expected nothing more after the array"]);
}

#[test]
fn what_is_no_command_is_reported_and_passed() {
    check("hello {}\n/ x\n{}", &["line 1: expected a command", "line 2: expected a command", "3: {}"]);
    check("[1, \"a,]\", {}]", &["line 1: expected a command", "line 1: expected a command", "1: {}"]);
    check("{}}\n\x1b[2J", &["1: {}", "line 1: expected a command", "line 2: expected a command"]);
    assert!(shown(Commands::document(&b"\x1b[2J"[..]))[0].ends_with("not `\\u{1b}`"));
}

#[test]
fn brackets_that_do_not_pair_up_make_one_invalid_command() {
    let frames: Vec<_> = Commands::document(&b"{\"a\":[1}\n{\"a\":1]}\n[]"[..]).map(Result::unwrap).collect();
    let errors = frames.iter().map(|frame| registry().request_from_json(&frame.text, frame.line).unwrap_err());
    assert_eq!(errors.map(|error| error.line().unwrap()).collect::<Vec<_>>(), [1, 2, 3]);
}

#[test]
fn bytes_that_are_not_text_are_reported_on_their_line() {
    let lone_surrogate = [utf16("{}\n{\"", u16::to_le_bytes), b"\x00\xD8\"\0}\0\n\0{\0}\0".into()].concat();
    let inputs = [&b"{}\n{\"caf\xE9\":1}\n{}"[..], b"{}\n# caf\xE9\n{}", b"{}\n{\0}\n{}", &lone_surrogate];
    for input in inputs {
        let expected = ["1: {}", "line 2: these bytes are not text", "3: {}"];
        check(input, &expected);
        assert_begin(&shown(Commands::lines(input)), &expected);
        assert_eq!(decode(input).unwrap_err().line(), Some(2));
    }
    check(b"{\n\"a\":\n\"\xFF\"}{\n# \xFF\n}", &["line 3: these bytes", "line 4: these bytes"]);
}

#[test]
fn input_that_ends_within_a_character_or_a_mark_is_not_text() {
    for input in [&b"\xEF\xBB"[..], b"\xFF", b"\xFF\xFE ", b"\xFE\xFF\xD8\x3D", b"\xF0\x9F"] {
        check(input, &["line 1: these bytes are not text"]);
    }
}

#[test]
fn utf16_without_its_mark_yields_no_command_and_says_what_is_missing() {
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let items = shown(Commands::document(&utf16("{}\n{}\n", unit)[2..]));
        assert!(items.len() >= 2 && items.iter().all(|item| item.ends_with("with a byte order mark")), "{items:?}");
    }
}
