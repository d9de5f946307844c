//! Every encoding, line end and layout gives the same commands, wherever the reads happen to cut it.

use std::io::Read;

use turnlog_input::{Commands, Lines, decode};

use crate::{encodings, registry, shown};

const ANN: &str = r#"{"type":"character.create","character":"Åsa \"}# // 🐉\\","level":1,"curve":"steady"}"#;
const BOB: &str = r#"{"type":"character.join","character":"b","faction":"[赤"}"#;

fn saved_forms(text: &str) -> impl Iterator<Item = Vec<u8>> {
    ["\n", "\r\n", "\r"].into_iter().flat_map(|end| encodings(&text.replace('\n', end)))
}

fn for_every_cut(text: &str, check: impl Fn(&mut dyn Read)) {
    for bytes in saved_forms(text) {
        for cut in 0..=bytes.len() {
            let (before, after) = bytes.split_at(cut);
            check(&mut before.chain(after));
        }
    }
}

fn check(commands: Commands<&mut dyn Read>, lines: [u64; 2]) {
    let registry = registry();
    let read = commands.map(Result::unwrap).map(|frame| {
        let request = registry.request_from_json(&frame.text, frame.line).unwrap();
        (frame.line, request.command.json)
    });
    assert_eq!(read.collect::<Vec<_>>(), [(lines[0], ANN.to_owned()), (lines[1], BOB.to_owned())]);
}

#[test]
fn json_lines_read_alike_as_a_document_and_as_a_stream() {
    let layouts = [
        (format!("{ANN}\n{BOB}"), [1, 2]),
        (format!("# it's \"{{\n\n \t{ANN} // note\n  // [\n \n{BOB}# note\n#"), [3, 6]),
        (format!("{ANN}\n\u{feff}{BOB}\n"), [1, 2]),
    ];
    for (text, lines) in layouts {
        for_every_cut(&text, |reader| check(Commands::document(reader), lines));
        for_every_cut(&text, |reader| check(Commands::lines(reader), lines));
    }
}

#[test]
fn arrays_and_pretty_objects_are_read_with_comments_anywhere() {
    let pretty = BOB.replace('{', "{\n  # a \" and a }\n  ").replace(',', ",\n  // ]\n  ");
    let unindented = BOB.replace('}', ",\"meta\":\n{\"list\":[\n{},\n{}\n]}\n}");
    let layouts = [
        (format!("[{ANN},{BOB}]"), [1, 1]),
        (format!("// list\n[\n  {ANN},\n  # next\n  {pretty}\n]\n# end\n"), [3, 5]),
        (format!("{ANN}{pretty}\n"), [1, 1]),
        (format!("{ANN}\n{unindented}"), [1, 2]),
    ];
    for (text, lines) in layouts {
        for_every_cut(&text, |reader| check(Commands::document(reader), lines));
    }
}

#[test]
fn input_without_commands_yields_nothing() {
    for text in ["", "\n \n", "# only this", "[]", "[\n// none\n]\n"] {
        for_every_cut(text, |reader| assert_eq!(shown(Commands::document(reader)), [""; 0]));
    }
}

#[test]
fn an_error_within_a_pretty_command_is_on_its_own_line_of_the_file() {
    for bytes in saved_forms("\n{\n  # level\n  \"type\": \"character.create\",\n\n  \"level\": 11\n}") {
        let frame = Commands::document(&*bytes).next().unwrap().unwrap();
        let invalid = registry().request_from_json(&frame.text, frame.line).unwrap_err();
        assert_eq!((invalid.line(), invalid.field()), (Some(6), Some("level")));
    }
}

#[test]
fn lines_are_given_as_they_stand_but_for_the_blank_ones() {
    let expected = ["1:  a🐉 ", "4: # b\u{2028}c"];
    for_every_cut(" a🐉 \n\n\t\n# b\u{2028}c", |reader| assert_eq!(shown(Lines::new(reader, 100)), expected));
}

#[test]
fn mixed_line_ends_each_count_once() {
    assert_eq!(shown(Lines::new(&b"a\r\nb\rc\n\rd"[..], 9)), ["1: a", "2: b", "3: c", "5: d"]);
}

#[test]
fn a_whole_file_decodes_to_the_same_text() {
    for text in ["", "{\n  \"é🐉\": 1\n}\n"] {
        saved_forms(text).for_each(|bytes| assert_eq!(decode(&bytes).unwrap(), text));
    }
}
