//! The key and the actor that a caller's command is stored with.

use turnlog::{Hash, Invalid, JsonCommand, Key, Seat};

use super::{Caller, Seating};
use crate::http::Problem;

/// Stored keys that begin with this belong to seats.
const SEAT_KEYS: &str = "turnlog-seat:";
const SEAT_ACTORS: &str = "seat:";
const ACTOR_CHARACTERS: usize = 128;

pub(crate) struct Attribution {
    pub(crate) key: Option<String>,
    pub(crate) actor: String,
}

impl Attribution {
    /// Fails unless `caller` may send `command`. `key` is the one that they gave.
    pub(crate) fn of(
        caller: &Caller,
        command: &JsonCommand,
        key: Option<&Key>,
        seating: &Seating,
    ) -> Result<Self, Problem> {
        let Some(seat) = caller.seat() else { return Ok(Self::of_host(command, key)?) };
        if command.actor().is_some() || command.meta().is_some() {
            return Err(Problem::forbidden("a seat cannot set `actor` or `meta`"));
        }
        for (stream, _) in command.expected() {
            caller.ensure_may_watch(stream)?;
        }
        seating.ensure_allows(seat, command)?;
        // A long actor is cut off. The stream stands last, since the entry's events name it too.
        let actor = format!("{SEAT_ACTORS}{}@{}", seat.name(), seat.stream()).chars().take(ACTOR_CHARACTERS).collect();
        Ok(Self { key: key.map(|key| key_of_seat(seat, key)), actor })
    }

    fn of_host(command: &JsonCommand, key: Option<&Key>) -> Result<Self, Invalid> {
        let (key, actor) = (key.map(Key::as_str), command.actor().map_or("host", |actor| actor.as_str()));
        for (field, text, reserved) in [("key", key, SEAT_KEYS), ("actor", Some(actor), SEAT_ACTORS)] {
            if text.is_some_and(|text| text.starts_with(reserved)) {
                return Err(Invalid::new(format!("only a seat's may begin with `{reserved}`")).in_field(field));
            }
        }
        Ok(Self { key: key.map(str::to_owned), actor: actor.to_owned() })
    }
}

/// The key that is stored for a seat's `key`. It is a hash, since stream, name and key together may be too long for one.
/// Line ends keep the three apart, as none of them can hold one.
fn key_of_seat(seat: &Seat, key: &Key) -> String {
    let parts = format!("{}\n{}\n{key}", seat.stream(), seat.name().lowercase());
    format!("{SEAT_KEYS}{}", Hash::of(&[parts.as_bytes()]))
}
