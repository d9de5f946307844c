//! Each way to search the log agrees with a plain scan.

use std::collections::BTreeMap;

use turnlog_core::{Key, Position, Version};
use turnlog_runtime::{
    Entry, Wanted,
    store::{Direction, EntryFilter, Store, StreamFilter, StreamSummary},
};

use super::sample::{IDS, append, fill, log, paged, read, second, stream};

fn passes(filter: &EntryFilter, entry: &Entry) -> bool {
    let has_type = |name| entry.command_type() == name || entry.events.iter().any(|event| event.event_type == name);
    let time = second(entry.position.get());
    filter.stream.as_ref().is_none_or(|stream| entry.events.iter().any(|event| event.stream == *stream))
        && filter.of_type.as_deref().is_none_or(has_type)
        && filter.actor.as_ref().is_none_or(|actor| entry.actor.as_deref() == Some(actor.as_str()))
        && filter.since.is_none_or(|since| time >= since)
        && filter.until.is_none_or(|until| time <= until)
}

pub fn filters_find_what_a_scan_finds(store: &dyn Store) {
    let entries = fill(store, 200);
    let any = EntryFilter::default;
    let of_type = |name: &str| EntryFilter { of_type: Some(name.to_owned()), ..any() };
    let filters = [
        EntryFilter { stream: Some(stream("card", IDS[8])), ..any() },
        EntryFilter { actor: Some(IDS[8].parse().unwrap()), ..any() },
        EntryFilter { since: Some(second(20)), until: Some(second(30)), ..any() },
        EntryFilter { stream: Some(stream("deck", "é")), since: Some(second(50)), ..of_type("card.play") },
        of_type("card.draw"),
        of_type("card.drawn"),
    ];
    for filter in filters {
        let expected: Vec<_> = entries.iter().filter(|entry| passes(&filter, entry)).cloned().collect();
        assert!(!expected.is_empty(), "{filter:?}");
        for limit in [3, 1000] {
            assert_eq!(paged(store, &filter, limit), expected, "{filter:?}");
        }
    }
    for name in ["card", "card.%", "card.draw\0"] {
        assert_eq!(paged(store, &of_type(name), 10), []);
    }
}

pub fn a_long_stream_is_searched_in_bounded_steps(store: &dyn Store) {
    let (long, mut entries, mut version) = (stream("card", "long"), log(150), Version::ZERO);
    let template = entries[0].events[0].clone();
    for entry in &mut entries {
        entry.events = vec![template.clone(); 100];
        for event in &mut entry.events {
            version = version.next();
            (event.stream, event.version) = (long.clone(), version);
        }
    }
    append(store, &entries);
    let whole = EntryFilter { stream: Some(long), ..EntryFilter::default() };
    assert_eq!(paged(store, &whole, 30), entries);
    let fruitless = EntryFilter { of_type: Some("card.burn".to_owned()), ..whole };
    for after in [0, 40, 41, 82, 100].map(Position::new) {
        let page = read(store).entries(&fruitless, after, 150.into(), 1000).unwrap();
        assert!((1..=41).contains(&page.through.since(after)), "from {after} to {}", page.through);
    }
}

pub fn keys_find_their_entries(store: &dyn Store) {
    let keyed: Vec<_> = fill(store, 40).into_iter().filter(|entry| entry.key.is_some()).skip(1).collect();
    let keys = keyed.iter().filter_map(|entry| entry.key.as_deref());
    let keys: Vec<Key> = keys.clone().chain(keys).chain(["unused", "b1"]).map(|key| key.parse().unwrap()).collect();
    assert_eq!(read(store).entries_with_keys(&keys.iter().collect::<Vec<_>>()).unwrap(), keyed);
    assert_eq!(read(store).entries_with_keys(&[]).unwrap(), []);
}

pub fn events_are_chosen_by_kind_and_type(store: &dyn Store) {
    let entries = fill(store, 60);
    let check = |wanted: Wanted, is_wanted: fn(&str) -> bool| {
        let page = read(store).events(&wanted, 10.into(), 60.into(), 40).unwrap();
        let found: Vec<_> = page.events.iter().map(|timed| (timed.position, &*timed.time, &timed.event)).collect();
        let events = entries[10..50].iter().flat_map(Entry::logged_events);
        let events = events.filter(|logged| is_wanted(&logged.event.event_type));
        assert_eq!(found, events.map(|logged| (logged.position, logged.time, logged.event)).collect::<Vec<_>>());
        assert_eq!(page.through, 50.into());
    };
    check(Wanted::everything(), |_| true);
    check(Wanted::default(), |_| false);
    check(Wanted { kinds: vec!["card"], types: vec!["deck.played".to_owned()], everything: false }, |name| {
        name.starts_with("card.") || name == "deck.played"
    });
}

pub fn streams_are_visited_from_their_versions(store: &dyn Store) {
    let entries = fill(store, 300);
    let starts: Vec<(_, Version)> = (0..).zip(IDS).map(|(n, id)| (stream("card", id), (n % 3).into())).collect();
    let mut found = BTreeMap::<_, Vec<_>>::new();
    let mut note = |logged: &turnlog_runtime::LoggedEvent<'_>| {
        found.entry(logged.event.stream.clone()).or_default().push((logged.position, logged.event.clone()));
    };
    read(store).visit_streams(&starts, 250.into(), &mut note).unwrap();
    read(store).visit_streams(&[], 250.into(), &mut note).unwrap();
    assert_eq!(found.len(), starts.len());
    for (stream, version) in starts {
        let events = entries[..250].iter().flat_map(Entry::logged_events);
        let events = events.filter(|logged| logged.event.stream == stream && logged.event.version > version);
        assert_eq!(found[&stream], events.map(|logged| (logged.position, logged.event.clone())).collect::<Vec<_>>());
    }
}

pub fn streams_are_listed_by_their_bytes(store: &dyn Store) {
    let entries = fill(store, 100);
    let list = |after: &str, limit| {
        let (kind, after) = ("card".to_owned(), after.to_owned());
        read(store).streams(&StreamFilter { kind, after, limit }).unwrap()
    };
    let ids = |after, limit| -> Vec<_> { list(after, limit).into_iter().map(|summary| summary.id).collect() };
    assert_eq!(ids("", u64::MAX), ["100%", "B", "a", "a-b", "a_b", "ab", IDS[8], "É", "é"]);
    assert_eq!(ids("B", 2), ["a", "a-b"]);
    assert_eq!(ids("a\0", 1), ["a-b"]);

    let of_a = stream("card", "a");
    let last = entries.iter().flat_map(Entry::logged_events).filter(|logged| logged.event.stream == of_a).last();
    let last = last.unwrap();
    let summary = StreamSummary::new(of_a, last.event.version, last.position, second(last.position.get()));
    assert_eq!(list("B", 1), [summary]);
}

pub fn times_are_read_from_either_end(store: &dyn Store) {
    fill(store, 10);
    for (direction, positions) in [(Direction::Forwards, [3, 4]), (Direction::Backwards, [7, 6])] {
        let times = read(store).times(2.into(), 7.into(), direction, 2).unwrap();
        assert_eq!(times, positions.map(|position| (Position::from(position), second(position))));
    }
}
