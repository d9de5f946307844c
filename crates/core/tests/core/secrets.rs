use turnlog_core::{Id, Name, Recorded, Secret, Seed, Unreadable, Viewer};
use turnlog_runtime::{LoggedEvent, StoredEvent};
use turnlog_testkit::Scenario;

use crate::cards::{Cards, Hand, registry};

const DEAL: &str = r#"{"type":"cards.deal","hand":"h"}"#;

fn seat(player: &str) -> Viewer {
    Viewer::seat(&Id::<Hand>::new("h").unwrap(), Name::new(player).unwrap())
}

fn read(schema: u32, data: &str, viewer: &Viewer) -> Result<Recorded, Unreadable> {
    let (stream, event_type) = ("hand/h".parse().unwrap(), "hand.dealt".to_owned());
    let event = StoredEvent { stream, version: 1.into(), event_type, schema, data: data.to_owned() };
    registry().read_event(&LoggedEvent { position: 4.into(), time: "2026-01-05T10:00:00Z", event: &event }, viewer)
}

#[test]
fn a_secret_reaches_only_the_operator_and_the_seat_it_is_confided_in() {
    let mut world = Scenario::new::<Cards>();
    let outcome = world.when_json(DEAL);
    for (viewer, sees) in [(Viewer::Public, false), (seat("bob"), false), (seat("ANN"), true), (Viewer::Operator, true)]
    {
        let event = &outcome.events_seen_by(&viewer)[0];
        let (card, text) = if sees { ("\"the joker\"", "the joker") } else { ("null", "a card") };
        assert_eq!(event.data().get(), format!(r#"{{"player":"Ann","card":{card}}}"#), "{viewer:?}");
        assert_eq!(event.describe(), format!("Ann was dealt {text}"), "{viewer:?}");
    }
}

#[test]
fn hiding_a_secret_from_a_reader_does_not_keep_the_next_one_from_the_fold() {
    let mut world = Scenario::new::<Cards>();
    world.when_json(DEAL).events_seen_by(&Viewer::Public);
    assert_eq!(world.given_json(DEAL.replace("\"h\"", "2")).view::<Hand>("2").card, "the joker");
}

#[test]
fn what_an_upcaster_makes_secret_is_hidden_too() {
    let data = |viewer| read(1, r#"{"player":"Ann","face":"ace"}"#, &viewer).unwrap().data().to_string();
    assert_eq!(data(Viewer::Public), r#"{"player":"Ann","card":null}"#);
    assert_eq!(data(Viewer::Operator), r#"{"player":"Ann","card":"ace"}"#);
}

#[test]
fn an_unreadable_event_names_its_position_and_none_of_its_data() {
    for (schema, data, is_unknown) in [(2, r#"{"player":"Ann","card":424242}"#, false), (3, r#"{"card":424242}"#, true)]
    {
        let unreadable = read(schema, data, &Viewer::Public).unwrap_err();
        assert_eq!(unreadable.is_unknown(), is_unknown);
        assert!(unreadable.to_string().contains("position 4") && !format!("{unreadable:?}").contains("424242"));
    }
}

#[test]
fn a_secret_that_is_left_out_is_missing_rather_than_withheld() {
    crate::assert_fails(read(2, r#"{"player":"Ann"}"#, &Viewer::Operator), "missing field `card`");
}

#[test]
fn neither_debug_nor_an_error_shows_a_secret_or_a_seed() {
    assert_eq!(format!("{:?} {:?}", Secret::new("ace"), Seed::from([0xAB; 32])), "Secret(..) Seed(..)");
    assert_eq!("abab".parse::<Seed>().unwrap_err().to_string(), "a seed is 64 hex digits");
}

#[test]
fn the_same_name_at_another_match_is_another_seat() {
    let (here, there, ann) = (Id::<Hand>::new("h").unwrap(), Id::<Hand>::new("i").unwrap(), Name::literal("Ann"));
    assert!(seat("ANN").may_see(&here, &ann) && Viewer::Operator.may_see(&here, &ann));
    for (viewer, id) in [(seat("ann"), &there), (seat("bob"), &here), (Viewer::Public, &here)] {
        assert!(!viewer.may_see(id, &ann), "{viewer:?}");
    }
}

#[test]
fn an_upcaster_cannot_turn_an_event_into_another_type() {
    let (stream, event_type) = ("hand/h".parse().unwrap(), "hand.shown".to_owned());
    let data = r#"{"player":"Ann","face":"the joker"}"#.to_owned();
    let event = StoredEvent { stream, version: 2.into(), event_type, schema: 1, data };
    let logged = LoggedEvent { position: 4.into(), time: "2026-01-05T10:00:00Z", event: &event };
    let message = registry().read_event(&logged, &Viewer::Public).unwrap_err().to_string();
    assert!(message.ends_with("its upcaster gives `dealt`, but must keep it a `shown`"), "{message}");
}
