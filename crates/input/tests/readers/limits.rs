use std::io::{Read, repeat};

use turnlog_input::{Commands, Lines, ReadError};
use turnlog_json::{MAX_COMMAND_BYTES, MAX_NESTING};

use crate::{assert_begin, shown};

const GIGABYTE: u64 = 1 << 30;

fn command_of(bytes: usize) -> String {
    format!(r#"{{"a":"{}"}}"#, "x".repeat(bytes - 8))
}

#[test]
fn a_command_may_fill_the_size_limit_but_not_pass_it() {
    let text = format!("{}\r\n{}\r\n{{}}", command_of(MAX_COMMAND_BYTES), command_of(MAX_COMMAND_BYTES + 1));
    let too_long = "line 2: the command is longer than 64 KiB";
    assert_begin(&shown(Commands::document(text.as_bytes())), &["1: {", too_long]);
    assert_begin(&shown(Commands::lines(text.as_bytes())), &["1: {", too_long, "3: {}"]);
}

#[test]
fn a_command_may_nest_to_the_limit_but_not_past_it_and_its_array_does_not_count() {
    let nested = |depth: usize| format!("{{\"a\":{}{}}}", "[".repeat(depth - 1), "]".repeat(depth - 1));
    let text = format!("[{},\n{},\n{{}}]", nested(MAX_NESTING), nested(MAX_NESTING + 1));
    assert_begin(&shown(Commands::document(text.as_bytes())), &["1: {", "line 2: the command nests deeper than 32"]);
}

#[test]
fn a_document_stops_at_a_gigabyte_line_without_reading_it() {
    let cases = [("{\"a\":\"", b'x'), ("{", b'\n'), ("", b'x'), ("", b' '), ("", 0), ("#", b'x'), ("{//", b'x')];
    for (start, filler) in cases.into_iter().chain([("", b'['), ("", b'{'), ("[", b'1')]) {
        let mut rest = repeat(filler).take(GIGABYTE);
        let items: Vec<_> = Commands::document(start.as_bytes().chain(&mut rest)).collect();
        assert!(matches!(&*items, [Err(ReadError::Invalid(invalid))] if invalid.is_too_large()), "{items:?}");
        assert!(GIGABYTE - rest.limit() <= 256 * 1024, "after {start:?}");
    }
}

#[test]
fn a_long_line_is_reported_before_its_rest_is_read() {
    let mut line = repeat(b'x').take(GIGABYTE);
    assert_eq!(shown(Lines::new(&mut line, 1000).take(1)), ["line 1: the line is longer than 1000 bytes"]);
    assert!(GIGABYTE - line.limit() <= 64 * 1024);
}

#[test]
fn reading_goes_on_after_a_line_of_many_buffers() {
    let input = repeat(b'x').take(1 << 20).chain(&b"\r\nabc\nabcd"[..]);
    assert_begin(&shown(Lines::new(input, 3)), &["line 1: the line is longer", "2: abc", "line 3: the line is longer"]);
}

#[test]
fn an_array_on_one_line_may_be_far_longer_than_a_command() {
    let array = format!("[{}]", vec![command_of(100); 5000].join(", "));
    assert_eq!(Commands::document(array.as_bytes()).map(Result::unwrap).count(), 5000);
}
