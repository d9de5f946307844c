//! A command's own fields, as people write them.

use turnlog_core::Invalid;

use crate::{assert_fails, cards::registry};

fn clean(text: &str) -> Result<String, Invalid> {
    Ok(registry().request_from_json(text, 10)?.command.json)
}

fn deal(fields: &str) -> Result<String, Invalid> {
    clean(&format!(r#"{{"type":"cards.deal",{fields}}}"#))
}

#[test]
fn untidy_input_is_stored_in_its_clean_form() {
    let tidy = r#"{"type":"cards.deal","hand":"7","trumps":"hearts","stake":{"chips":100,"blind":false}}"#;
    let spellings = [
        tidy,
        r#"{"Stake":{"CHIPS":"100"},"TRUMPS":"Hearts","Hand":7,"Type":"Cards.Deal"}"#,
        r#" { "type": "cards.deal", "hand": 7.0, "trumps": " hearts ", "stake": {"chips": 100.0, "blind": null} } "#,
        r#"{"\u0074ype":"cards.deal","hand":" 7 ","trumps":"hearts","stake":{"chips":1e2,"blind":"False"},"key":null}"#,
    ];
    for text in spellings {
        assert_eq!(clean(text).unwrap(), tidy, "{text}");
    }
}

#[test]
fn an_empty_string_leaves_out_an_optional_field_that_cannot_hold_it() {
    let unset = r#""hand":"h","trumps":"","stake":{"chips":1,"blind":""},"key":"","actor":"","meta":"","expect":"""#;
    assert_eq!(deal(unset).unwrap(), deal(r#""hand":"h","stake":{"chips":1}"#).unwrap());
    assert_fails(deal(r#""hand":"","trumps":"""#), "field `hand`: an id holds 1 to 128 characters");
    assert_fails(deal(r#""hand":"h","stake":{"chips":""}"#), "field `stake.chips`: expected a whole number");
    assert_fails(deal(r#""trumps":"","hand":1.5"#), "field `hand`");
}

#[test]
fn an_empty_string_stays_where_it_is_a_value() {
    #[derive(serde::Deserialize)]
    struct Note {
        text: Option<String>,
        by: Option<turnlog_core::Name>,
    }
    let notes: Vec<Note> = turnlog_json::from_lenient_json(r#"[{"text":"","by":""},{"by":"Ann"}]"#).unwrap();
    let read = Vec::from_iter(notes.iter().map(|note| (note.text.as_deref(), note.by.is_some())));
    assert_eq!(read, [(Some(""), false), (None, true)]);
}

#[test]
fn a_number_as_an_id_keeps_every_digit() {
    assert!(deal(r#""hand":18446744073709551617"#).unwrap().contains(r#""hand":"18446744073709551617""#));
}

#[test]
fn a_bad_value_is_named_with_its_field_and_what_is_allowed() {
    let chips = [
        ("501", "501 is out of range"),
        ("-1", "-1 is out of range"),
        ("1.5", "1.5, which is a fraction"),
        ("1e30", "1e30, which is out of range"),
        (r#""1.000""#, "1.000, which is ambiguous"),
        (r#""many""#, "not text"),
        ("true", "not boolean"),
        ("[1]", "not a list"),
    ];
    for (value, words) in chips {
        for words in [words, "line 10: field `stake.chips`: ", "a whole number from 1 to 500"] {
            assert_fails(deal(&format!(r#""hand":"h","stake":{{"chips":{value}}}"#)), words);
        }
    }
}

#[test]
fn other_mistakes_name_their_field_and_cause() {
    let cases = [
        (r#""hand":"h","trumps":"clubs""#, "`trumps`: unknown value `clubs`; expected one of `hearts`, `spades`"),
        (r#""hand":"h","trumps":0"#, "`trumps`: expected one of `hearts`, `spades`"),
        (r#""hand":"h","stake":[1,true]"#, "`stake`: expected an object, not a list"),
        (r#""hand":"h","stake":{"chips":1,"blind":1}"#, "`stake.blind`: expected a boolean"),
        (r#""hand":1.5"#, "`hand`: expected an id: text or a whole number"),
        (r#""hand":"a\nb""#, "`hand`: an id cannot hold a control character (U+000A)"),
        (r#""hand":"\ud83d""#, "field `hand`: not valid JSON"),
        (r#""hand":null"#, "missing field `hand`"),
        (r#""hand":"h","trump":null"#, "unknown field `trump`; did you mean `trumps`?"),
        (r#""hand":"h","acter":"x""#, "did you mean `actor`?"),
        (r#""hand":"h","\u001b[2J":1"#, "unknown field `\\u{1b}[2J`; expected one of `hand`, `trumps`, `stake`"),
        (r#""hand":"h","HAND":null"#, "the field `hand` is repeated"),
        (r#""hand":"h","Type":"cards.deal""#, "the field `type` is repeated"),
    ];
    for (fields, words) in cases {
        assert_fails(deal(fields), words);
    }
}

#[test]
fn what_is_no_known_command_says_so() {
    assert_fails(clean(r#"{"type":"card.deal"}"#), "unknown type `card.deal`; did you mean `cards.deal`?");
    assert_fails(clean("{}"), "line 10: missing field `type`");
    assert_fails(clean("[]"), "line 10: expected a JSON object");
    assert_fails(clean("{} {}"), "line 10: not valid JSON: trailing characters");
}

#[test]
fn an_error_is_on_the_line_of_its_value() {
    let cases = [
        ("\n\"stake\": {\n\"chips\": 0}", 12),
        ("\n\n\"colour\": 1", 12),
        ("\"hand\": \"h\",\n\"hand\": \"h\"", 11),
        ("\"hand\": \"h\"\n\n\n\"trumps\": 1", 13),
        ("\"hand\": \"h\",\n\"key\": []", 11),
        ("\n\"hand\": \"h,\n\"trumps\": 1", 11),
        ("\n\"trumps\": null", 10),
    ];
    for (fields, line) in cases {
        assert_eq!(deal(fields).unwrap_err().line(), Some(line), "{fields}");
    }
}
