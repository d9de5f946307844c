//! Whether a caller may send a command.

use turnlog_core::{Caller, Context, Name, Place, Role, Seat, StreamId, erased::Right};

use crate::{Halt, ReadyCommand, Registry, States};

/// The right that a caller uses.
#[derive(Debug)]
pub struct Permit {
    /// As the entry records it.
    pub caller: Caller,
    /// The one stream that the command may change.
    pub confined_to: Option<StreamId>,
}

impl Permit {
    fn unconfined(caller: Caller) -> Self {
        Self { caller, confined_to: None }
    }
}

impl ReadyCommand {
    /// Whether its senders name one of `roles`, if only under a condition.
    pub fn names_any_of(&self, roles: &[Role]) -> bool {
        crate::contain(|| self.typed.rights(self.command_type.rules_version)).is_ok_and(|rights| name(&rights, roles))
    }
}

fn name(rights: &[Right], roles: &[Role]) -> bool {
    rights.iter().any(|right| match right {
        Right::Role(needed) => roles.iter().any(|role| role.as_str() == *needed),
        Right::OnlyIf { rights, .. } => name(rights, roles),
        Right::Seat { .. } | Right::Player(_) => false,
    })
}

impl Registry {
    /// The right by which the context's caller may send `command`. Without one it fails as [`Halt::Forbidden`], in the
    /// same words whether or not a match exists, so that a stranger learns nothing.
    pub fn permit(&self, command: &ReadyCommand, states: &dyn States, context: &Context) -> Result<Permit, Halt> {
        let caller = context.caller();
        if caller.is_host() {
            return Ok(Permit::unconfined(Caller::host()));
        }
        if let Some(stream) = caller.timer() {
            self.ensure_due(stream, command, states, context)?;
            return Ok(Permit::unconfined(Caller::timer_of(stream.clone())));
        }
        let rights = crate::contain(|| command.typed.rights(context.rules_version())).map_err(Halt::Bug)?;
        let permit = self.use_first_right(rights, caller, states)?;
        permit.ok_or_else(|| Halt::Forbidden(format!("{caller} may not send this `{}`", command.command_type.name)))
    }

    fn ensure_due(
        &self,
        stream: &StreamId,
        command: &ReadyCommand,
        states: &dyn States,
        context: &Context,
    ) -> Result<(), Halt> {
        let due = self.due(stream, &states.folded(stream)?)?;
        let is_due = due.is_some_and(|due| {
            due.time().is_none_or(|time| time <= context.now())
                && self.request_for(due.command(), None).is_ok_and(|due| {
                    due.command.with_values().is_same_as(&command.with_values().json, context.rules_version())
                })
        });
        if !is_due {
            return Err(Halt::Forbidden(format!("this `{}` is not due at {stream}", command.command_type.name)));
        }
        Ok(())
    }

    fn use_first_right(
        &self,
        rights: Vec<Right>,
        caller: &Caller,
        states: &dyn States,
    ) -> Result<Option<Permit>, Halt> {
        for right in rights {
            if let Some(permit) = self.use_right(right, caller, states)? {
                return Ok(Some(permit));
            }
        }
        Ok(None)
    }

    fn use_right(&self, right: Right, caller: &Caller, states: &dyn States) -> Result<Option<Permit>, Halt> {
        let player = caller.player().cloned();
        Ok(match right {
            Right::Seat { stream, name, is_confined } => {
                let seated = self.take_seat(&stream, name.as_ref(), caller, states)?;
                seated.map(|caller| Permit { caller, confined_to: is_confined.then_some(stream) })
            }
            Right::OnlyIf { stream, condition, rights } => {
                let Some(permit) = self.use_first_right(rights, caller, states)? else { return Ok(None) };
                let state = states.folded(&stream)?.state;
                let holds = crate::contain(|| state.as_deref().is_some_and(|state| condition.0(state)));
                holds.map_err(Halt::Bug)?.then_some(permit)
            }
            Right::Player(named) => {
                let admitted = player.filter(|player| named.is_none_or(|named| named == *player));
                admitted.map(|player| Permit::unconfined(player.into()))
            }
            Right::Role(needed) => match (player, caller.roles().iter().find(|role| role.as_str() == needed)) {
                (Some(player), Some(role)) => Some(Permit::unconfined(Caller::staff(player, [role.clone()]))),
                _ => None,
            },
        })
    }

    /// `caller` at the first seat of `stream` that it plays and that has this name.
    fn take_seat(
        &self,
        stream: &StreamId,
        name: Option<&Name>,
        caller: &Caller,
        states: &dyn States,
    ) -> Result<Option<Caller>, Halt> {
        let claimed = caller.seat();
        if claimed.as_ref().is_some_and(|seat| seat.stream() != stream) {
            return Ok(None);
        }
        let places = if caller.bot().is_some() { self.places(stream, states) } else { self.own_places(stream, states) };
        let places = match places {
            Err(Halt::NotFound(_)) if claimed.is_none() => return Ok(None),
            places => places?,
        };
        let fits = |place: &&Place| {
            name.is_none_or(|name| name == place.name())
                && claimed.as_ref().is_none_or(|seat| seat.name() == place.name())
        };
        for place in places.iter().filter(fits) {
            let seat = Seat::new(stream.clone(), place.name().clone());
            match (caller.bot(), caller.player()) {
                (Some(bot), _) if place.bot() == Some(bot) => return Ok(Some(Caller::bot_at(seat, bot.clone()))),
                (None, Some(player)) if place.player() == Some(player) => {
                    return Ok(Some(Caller::player_at(seat, player.clone())));
                }
                (None, None) if claimed.is_some() && caller.fits_holder(place.player()) => {
                    return Ok(Some(seat.into()));
                }
                _ => {}
            }
        }
        Ok(None)
    }
}
