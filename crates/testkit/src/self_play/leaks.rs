//! Finds a view that shows a secret to somebody whom its event does not confide in.
//!
//! A state holds plain values, so a secret cannot be followed through it. Instead one value within a secret is replaced by
//! a marker and the stream is folded again. If the marker comes out in the view, the view shows the secret.

use serde_json::Value;
use turnlog_core::{Seat, StreamId, Viewer};
use turnlog_runtime::{Chance, Entry, Folded, LoggedEvent, Registry, Sandbox, StoredEvent};

use super::checks::Mistake;

/// Each probe folds a stream from its start, so long matches are probed at about this many of their steps.
const STEPS_PROBED: usize = 16;

/// Tries one value of one secret against one viewer.
pub(super) fn probe(world: &Sandbox, log: &[Entry], played: &StreamId, chance: &mut Chance) -> Result<(), Mistake> {
    if chance.below(log.len()) >= STEPS_PROBED {
        return Ok(());
    }
    let places = world.as_match(played)?.seats()?;
    let (who, viewer) = match places.get(chance.below(places.len() + 1)) {
        Some(place) => (place.name().as_str(), Viewer::Seat(Seat::new(played.clone(), place.name().clone()))),
        None => ("the public", Viewer::Public),
    };
    let (registry, events) = (&*world.registry, log.iter().flat_map(Entry::logged_events).collect::<Vec<_>>());
    let seen: Vec<_> = events.iter().map(|logged| data_for(registry, logged, &viewer)).collect();
    let mut withheld = Vec::new();
    for (index, (logged, seen)) in
        events.iter().zip(&seen).enumerate().filter(|(_, (logged, seen))| logged.event.data != **seen)
    {
        let (whole, seen) = (parse(&data_for(registry, logged, &Viewer::Operator)), parse(seen));
        let hidden = leaves(&whole, "").into_iter().filter(|(path, value)| seen.pointer(path) != Some(value));
        withheld.extend(hidden.map(|(path, value)| (index, logged, path, value)));
    }
    let Some((index, secret, path, value)) = chance.pick(&withheld) else { return Ok(()) };
    let is_revealed =
        seen.iter().skip(index + 1).any(|later| leaves(&parse(later), "").iter().any(|(_, shown)| shown == value));
    let Some(view) = view_with(registry, &events, secret, secret.event, &viewer).filter(|_| !is_revealed) else {
        return Ok(());
    };

    let others = withheld.iter().filter(|(.., other_path, other)| other_path == path && other != value);
    let mut shows = Vec::new();
    for marker in markers(value).into_iter().chain(others.take(2).map(|(.., other)| other.clone())) {
        let forged = replaced(registry, secret, path, &marker);
        if let Some(changed) = forged.and_then(|forged| view_with(registry, &events, secret, &forged, &viewer)) {
            let marker = marker.to_string();
            let count = |view: &str| view.matches(marker.trim_matches('"')).count();
            shows.push(count(&changed) > count(&view));
        }
        if shows.len() == 2 {
            break;
        }
    }
    // A number must show with two markers: an unrelated value, such as a count of cards, may equal one of them by
    // chance.
    if shows.len() < 1 + usize::from(value.is_number()) || shows.contains(&false) {
        return Ok(());
    }
    let StoredEvent { stream, event_type, .. } = secret.event;
    Err(Mistake(format!(
        "the view of {stream} shows a secret to {who}: {value}, at `{path}` of `{event_type}`. That event does not confide it, and no later one reveals it. The view is {view}"
    )))
}

fn data_for(registry: &Registry, logged: &LoggedEvent<'_>, viewer: &Viewer) -> String {
    registry.read_event(logged, viewer).map(|event| event.data().get().to_owned()).unwrap_or_default()
}

fn parse(json: &str) -> Value {
    serde_json::from_str(json).unwrap_or_default()
}

/// The numbers, texts and booleans in `value`, each with its JSON pointer.
fn leaves(value: &Value, path: &str) -> Vec<(String, Value)> {
    let below = |step: &str, inner| leaves(inner, &format!("{path}/{}", step.replace('~', "~0").replace('/', "~1")));
    match value {
        Value::Null => Vec::new(),
        Value::Object(members) => members.iter().flat_map(|(name, inner)| below(name, inner)).collect(),
        Value::Array(items) => {
            items.iter().enumerate().flat_map(|(index, inner)| below(&index.to_string(), inner)).collect()
        }
        _ => vec![(path.to_owned(), value.clone())],
    }
}

/// Other values that may fit where `value` stands, the most telling first.
fn markers(value: &Value) -> Vec<Value> {
    match value {
        Value::Bool(flag) => vec![Value::Bool(!flag)],
        Value::Number(number) => {
            let shifted = [101, 103, 1, -1, 2, -2].map(|shift| number.as_i64()?.checked_add(shift));
            shifted.into_iter().flatten().map(Value::from).collect()
        }
        // Hex digits of the same length fit a seed or a nonce as well as a word.
        Value::String(text) => {
            ["c0de", "face"].map(|word| word.chars().cycle().take(text.len().max(4)).collect::<String>().into()).into()
        }
        _ => Vec::new(),
    }
}

fn replaced(registry: &Registry, secret: &LoggedEvent<'_>, path: &str, marker: &Value) -> Option<StoredEvent> {
    let event = registry.kind_of(secret).ok()?.modernize(secret).ok()?;
    let mut data = parse(&event.data);
    *data.pointer_mut(path)? = marker.clone();
    Some(StoredEvent { data: data.to_string(), ..event })
}

/// The view, and the seat's moves, of `secret`'s stream with `event` in its place. Nothing if the stream cannot be folded that way.
fn view_with(
    registry: &Registry,
    events: &[LoggedEvent<'_>],
    secret: &LoggedEvent<'_>,
    event: &StoredEvent,
    viewer: &Viewer,
) -> Option<String> {
    let mut folded = Folded::default();
    for logged in events.iter().filter(|logged| logged.event.stream == event.stream) {
        let event = if logged.event.version == secret.event.version { event } else { logged.event };
        folded.apply(registry, &LoggedEvent { event, ..*logged }).ok()?;
    }
    let seat = match viewer {
        Viewer::Seat(seat) if *seat.stream() == event.stream => Some(seat.name()),
        Viewer::Public => None,
        _ => return turnlog_runtime::contain(|| Some(folded.state?.view_as_json(viewer).ok()?.to_string())).ok()?,
    };
    let situation = registry.situation(&event.stream, &folded, seat).ok()?;
    Some(format!(
        "{}, with the moves {}",
        situation.view_json(),
        serde_json::to_string(situation.moves().as_slice()).ok()?
    ))
}
