//! Files as editors and other systems save them.

use crate::support::{Folder, START, column, example};

fn saved_in_many_ways(text: &str) -> [Vec<u8>; 5] {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    [
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        format!("\n\n{}", text.replace('\n', "\n\n").trim_end()).into_bytes(),
    ]
}

#[test]
fn a_script_gives_the_same_results_however_it_was_saved() {
    let script = example("game").replace("Ann", "Zoë 🧟");
    let clean = Folder::new().feed("run - --json", script.clone()).exits(0).out;
    for bytes in saved_in_many_ways(&script) {
        let folder = Folder::new();
        folder.write("script", &bytes);
        assert_eq!(folder.call("run script --json").exits(0).out, clean);
        assert_eq!(folder.feed("run - --json --db other.db", bytes).exits(0).out, clean);
    }
}

#[test]
fn an_array_with_loose_spelling_is_stored_in_the_clean_form() {
    let folder = Folder::new();
    let script = "[\n  // Mine.\n  {\n    \"Type\": \"Character.Create\",\n    \"CHARACTER\": 7,\n    \"level\": \"2.0\"\n  }\n]";
    folder.write("script", script);
    folder.call("run script").exits(0);
    let entries = folder.rows("log");
    assert_eq!([column(&entries, "/entry/command/character"), column(&entries, "/entry/command/level")], ["7", "2"]);
    folder.feed("run -", script).exits(2).tells("one command a line");
}

#[test]
fn bytes_that_are_no_text_are_named_by_their_line() {
    let input = [START.as_bytes(), b"\n{\"type\":\"game.start\",\"game\":\"Zo\xeb\"}"].concat();
    Folder::new().feed("run -", input).exits(2).prints("line 2: these bytes are not text");
}

#[test]
fn an_export_and_a_receipt_hold_however_they_were_saved() {
    let folder = Folder::after(&example("duel"));
    let export = folder.call("export").exits(0).out;
    for (bytes, number) in saved_in_many_ways(&export).into_iter().zip(1..) {
        folder.feed("audit -", bytes.clone()).exits(0).prints("15 entries");
        folder.feed(&format!("import - --db {number}.db"), bytes).exits(0);
        assert_eq!(folder.call(&format!("export --db {number}.db")).out, export);
    }
    let receipt = folder.call("duel receipt fancheng").exits(0).out.replace("\"hit\"", "\"Hit\"");
    for bytes in saved_in_many_ways(&receipt.replace("\"turn\": 1,", "\"turn\": 1.0,")) {
        folder.feed("duel verify -", bytes).exits(0);
    }
}

#[test]
fn an_empty_export_gets_a_warning() {
    for verb in ["audit -", "import -"] {
        Folder::new().call(verb).exits(0).tells("holds no entry");
    }
}
