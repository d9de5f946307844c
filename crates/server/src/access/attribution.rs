//! The caller, the key and the actor that a bearer's command is submitted with.

use turnlog::{AnyRefusal, Caller, Hash, Invalid, JsonCommand, Key, Seat, Submission, Viewer, World};

use super::{Bearer, Clearance};
use crate::{app::App, http::Problem};

/// Stored keys that begin with this belong to seats.
const SEAT_KEYS: &str = "turnlog-seat:";
const SEAT_ACTORS: &str = "seat:";
const ACTOR_CHARACTERS: usize = 128;

pub(crate) struct Attribution {
    /// A command that [`Seats`](crate::Seats) allows is sent as the host's, since the rules know nothing of those
    /// seats.
    caller: Caller,
    seat: Option<Seat>,
    actor: String,
    /// If not, the result holds only the events of streams that the bearer may read.
    pub(crate) sees_whole_result: bool,
}

impl Attribution {
    /// Fails unless `bearer` may hand `command` to the engine, which then checks the rules' rights.
    pub(crate) async fn of(app: &App, bearer: &Bearer, command: &JsonCommand) -> Result<Self, Problem> {
        let mut caller = bearer.caller().ok_or_else(|| Problem::forbidden("this token can send no commands"))?;
        let (who, actor) = match bearer {
            // A long actor is cut off. The stream stands last, since the entry's events name it too.
            Bearer::Seat(claim) => ("seat", format!("{SEAT_ACTORS}{}@{}", claim.seat.name(), claim.seat.stream())),
            Bearer::Player(claim) => ("player", format!("player:{}", claim.id)),
            _ => {
                let actor = command.actor().map_or("host", |actor| actor.as_str());
                ensure_no_seats("actor", actor, SEAT_ACTORS)?;
                return Ok(Self { caller, seat: None, actor: actor.to_owned(), sees_whole_result: true });
            }
        };
        if command.actor().is_some() || command.meta().is_some() {
            return Err(Problem::forbidden(format!("a {who} cannot set `actor` or `meta`")));
        }
        ensure_may_expect(app, bearer, command).await?;
        if let Some(seat) = bearer.seat().filter(|seat| app.seating.has(seat.stream().kind())) {
            app.seating.ensure_allows(seat, command)?;
            caller = Caller::host();
        }
        let seat = bearer.seat().cloned();
        let sees_whole_result = caller.is_host()
            || seat.as_ref().is_some_and(|seat| app.catalog.seats_see_whole_results(seat.stream().kind()));
        Ok(Self { caller, seat, actor: actor.chars().take(ACTOR_CHARACTERS).collect(), sees_whole_result })
    }

    /// `key` is the one that the bearer gave.
    pub(crate) fn submission(
        &self,
        world: &World,
        command: JsonCommand,
        key: Option<&Key>,
    ) -> Result<Submission<AnyRefusal>, Problem> {
        let mut submission = world.submit_parsed(command).actor(&self.actor).sent_by(self.caller.clone());
        if let Some(seat) = &self.seat {
            submission = submission.seen_by(Viewer::Seat(seat.clone()));
        }
        Ok(match key {
            None => submission,
            // The library keeps each caller's keys apart.
            Some(key) if !self.caller.is_host() => submission.key(key),
            Some(key) => submission.key(self.released_key(key)?),
        })
    }

    /// The name under which `key` is stored for the host or a seat, as in version 0.1.0.
    ///
    /// A seat's is a hash, since stream, name and key together may be too long for one. None of them can hold a line end.
    pub(crate) fn released_key(&self, key: &Key) -> Result<Key, Invalid> {
        let Some(seat) = &self.seat else {
            ensure_no_seats("key", key.as_str(), SEAT_KEYS)?;
            return Ok(key.clone());
        };
        let parts = format!("{}\n{}\n{key}", seat.stream(), seat.name().lowercase());
        Key::new(format!("{SEAT_KEYS}{}", Hash::of(&[parts.as_bytes()])))
    }
}

/// Fails unless the bearer may read each stream in the command's `expect`, since a conflict reveals a stream's version.
/// Each check takes a read, so the number of streams is bounded.
async fn ensure_may_expect(app: &App, bearer: &Bearer, command: &JsonCommand) -> Result<(), Problem> {
    const MAX_EXPECTED: usize = 16;
    for (number, (stream, _)) in command.expected().enumerate() {
        if number == MAX_EXPECTED {
            return Err(Problem::invalid(format!("a player can `expect` {MAX_EXPECTED} streams at most")));
        }
        Clearance::require(app, bearer, stream).await?;
    }
    Ok(())
}

fn ensure_no_seats(field: &str, text: &str, reserved: &str) -> Result<(), Invalid> {
    if text.starts_with(reserved) {
        return Err(Invalid::new(format!("only a seat's may begin with `{reserved}`")).in_field(field));
    }
    Ok(())
}
