use std::time::Duration;

use turnlog_core::{Bounded, Hash, Head, Id, Invalid, Name, Position, StreamId, Timestamp};

use crate::{assert_fails, cards::Hand};

fn id(text: &str) -> Result<Id<Hand>, Invalid> {
    Id::new(text)
}

#[test]
fn an_id_is_trimmed_and_normalised_and_keeps_its_letter_case() {
    assert_eq!(id("\u{a0}e\u{301}\t").unwrap().as_str(), "é");
    assert_ne!(id("ann"), id("Ann"));
}

#[test]
fn a_name_compares_in_lower_case_and_shows_as_spelled() {
    let name = Name::new("A\u{30a}KE").unwrap();
    assert_eq!((name.to_string().as_str(), name.lowercase()), ("ÅKE", "åke"));
    assert_eq!(Name::new("åke"), Ok(name));
    assert!(Name::new("ann").unwrap() < Name::new("Bob").unwrap());
}

#[test]
fn ids_and_names_hold_1_to_128_code_points_once_cleaned() {
    assert!(id(&"🐉".repeat(128)).is_ok() && Name::new("e\u{301}".repeat(128)).is_ok());
    assert_fails(id(&"x".repeat(129)), "an id holds 1 to 128 characters, not 129");
    assert_fails(Name::new(" "), "a name holds 1 to 128 characters, not 0");
    assert_fails(Name::new("a\u{9b}b"), "control character (U+009B)");
}

#[test]
fn a_stream_is_split_at_its_first_slash() {
    let stream: StreamId = "hand/a/b".parse().unwrap();
    assert_eq!((stream.kind(), stream.id_of::<Hand>()), ("hand", id("a/b").ok()));
    assert_eq!("deck/a".parse::<StreamId>().unwrap().id_of::<Hand>(), None);
    assert_fails("/a".parse::<StreamId>(), "no kind of stream");
}

#[test]
fn a_bounded_number_includes_both_its_ends() {
    let fits = [0, 1, 10, 11].map(|number| Bounded::<1, 10>::new(number).is_ok());
    assert_eq!(fits, [false, true, true, false]);
    assert_fails(serde_json::from_str::<Bounded<1, 10>>("4294967297"), "4294967297 is out of range");
}

#[test]
fn counters_stop_at_their_ends() {
    assert_eq!((Position::ZERO.previous(), Position::new(u64::MAX).next().get()), (Position::ZERO, u64::MAX));
    assert_eq!(Position::new(1).since(Position::new(2)), 0);
}

#[test]
fn a_time_is_read_with_any_offset_and_written_in_utc_at_one_width() {
    for text in ["2026-01-05", "2026-01-05T00:00:00", "2026-01-05T02:00:00+02:00", "2026-01-05 00:00:00.0000009Z"] {
        assert_eq!(text.parse::<Timestamp>().unwrap().to_string(), "2026-01-05T00:00:00.000000Z", "{text}");
    }
    assert_fails("yesterday".parse::<Timestamp>(), "write 2026-01-05");
}

#[test]
fn a_zone_in_brackets_is_never_read_as_utc_unless_it_is() {
    for text in [
        "2026-01-05T09:00:00+09:00[Asia/Tokyo]",
        "2026-01-05T09:00[+09:00]",
        "2026-01-05[UTC]",
        "2026-01-05T00:00Z[+09:00]",
    ] {
        assert_eq!(text.parse::<Timestamp>().unwrap().to_string(), "2026-01-05T00:00:00.000000Z", "{text}");
    }
    for text in ["2026-01-05T09:00:00[Asia/Tokyo]", "2026-01-05[Europe/Oslo]", "2026-01-05T09:00+01:00[+09:00]"] {
        assert_fails(text.parse::<Timestamp>(), "offset");
    }
}

#[test]
fn a_time_outside_the_range_is_read_as_the_end_that_it_lies_beyond() {
    let (first, last) = (Timestamp::default(), Timestamp::default().plus(Duration::MAX));
    for text in ["9999-12-31T23:59:59Z", "9999-12-31T23:59:59.9999999", "9999-12-31T23:59:59-12:00", "9999-12-31"] {
        assert_eq!(text.parse(), Ok(last), "{text}");
    }
    assert_eq!("0001-01-01T00:00:00+09:00".parse(), Ok(first));
}

#[test]
fn a_time_stays_within_its_range() {
    let (first, last) = (Timestamp::from_unix_micros(-1), Timestamp::default().plus(Duration::MAX));
    assert_eq!(format!("{first} {last}"), "1970-01-01T00:00:00.000000Z 9999-12-30T00:00:00.000000Z");
    assert_eq!((last.to_string().parse(), first.since(last)), (Ok(last), Duration::ZERO));
}

#[test]
fn a_head_is_a_position_and_a_sha_256() {
    let text = "8:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    let head = Head::new(8.into(), Hash::of(&[b"a", b"bc"]));
    assert_eq!((head.to_string().as_str(), text.to_uppercase().parse()), (text, Ok(head)));
    assert_fails("8".parse::<Head>(), "POSITION:HASH");
    assert_fails("8:ba78".parse::<Head>(), "a hash is 64 hex digits");
}
