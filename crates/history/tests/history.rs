//! The `history` read model.

#![allow(clippy::unwrap_used, reason = "helpers of tests fail by panicking")]

use std::time::Duration;

use serde_json::json;
use turnlog_character::{Create, CreateObject, Heal, Rules, StrikeObject};
use turnlog_core::StreamId;
use turnlog_history::{History, HistoryLine};
use turnlog_runtime::{LoggedEvent, Projector, Registry, StoredEvent, cells};
use turnlog_testkit::Scenario;

fn stream(name: &str) -> StreamId {
    name.parse().unwrap()
}

#[test]
fn a_line_holds_its_event_with_its_place_time_and_sentence() {
    let mut world = Scenario::new::<Rules>();
    world.given(Create::new("ann").unwrap().level(6).unwrap());
    world.wait(Duration::from_secs(90)).given(Heal::new("ann", 5).unwrap());
    let expected = json!({
        "stream": "character/ann", "version": 2, "position": 2, "time": "2026-01-01T00:01:30.000000Z",
        "type": "character.healed", "text": "ann recovered 5 health, and now has 1005",
        "data": {"character": "ann", "healer": "ann", "amount": 5, "health": 1005},
    });
    assert_eq!(json!(world.project::<History>().rows::<HistoryLine>()[1]), expected);
}

#[test]
fn the_query_gives_one_streams_lines_in_order() {
    let mut world = Scenario::new::<Rules>();
    world.given(Create::new("x").unwrap()).given(CreateObject::healing("x", 10).unwrap());
    for _ in 0..10 {
        world.given(StrikeObject::new("x", "x", 1).unwrap());
    }
    let lines = world.project::<History>().query(HistoryLine::of(stream("object/x")));
    assert_eq!(lines.iter().map(|line| line.version().get()).collect::<Vec<_>>(), Vec::from_iter(1..=12));
    assert_eq!((lines[11].event_type(), lines[11].position()), ("object.destroyed", lines[10].position()));
}

#[test]
fn an_unreadable_event_gets_a_placeholder_without_its_data() {
    let cases = [
        ("chess/c1", "chess.moved", 1, "its type or schema is unknown here"),
        ("character/ann", "character.died", 2, "its type or schema is unknown here"),
        ("character/ann", "character.di\0ed", 1, "its type or schema is unknown here"),
        ("character/ann", "character.died", 1, "it is damaged"),
    ];
    let (mut registry, projector) = (Registry::default(), Projector::of::<History>());
    registry.add_rules::<Rules>();
    for (name, event_type, schema, reason) in cases {
        let data = r#"{"character":["MARKER"]}"#.to_owned();
        let event =
            StoredEvent { stream: stream(name), version: 3.into(), event_type: event_type.into(), schema, data };
        let logged = LoggedEvent { position: 7.into(), time: "2026-01-05T10:00:00.000000Z", event: &event };
        let mut batch = projector.nothing_projected();
        projector.project(&registry, &logged, &mut batch, &|_, _| Ok(None)).unwrap();

        let line: HistoryLine =
            cells::to_row(&batch.changes[0].rows().next().unwrap().to_cells(), &Default::default()).unwrap();
        assert_eq!(line.text(), format!("The event at position 7 cannot be read by this program: {reason}"));
        assert_eq!((line.stream().as_str(), line.version().get(), line.data().get()), (name, 3, "null"));
        assert_eq!(line.time().to_string(), logged.time);
    }
}
