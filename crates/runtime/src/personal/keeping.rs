//! Gives the values that a command brings their owner and their handles.

use turnlog_core::{
    Context, Hash, PlayerId, Position, Seed,
    erased::{PersonalHandle, replace_handles},
};

use super::PersonalValue;
use crate::{Entry, Halt, ReadyCommand, Registry, States, contain};

/// A command as it is decided and stored, with the values that go beside it.
#[derive(Debug)]
pub struct Kept {
    pub command: ReadyCommand,
    pub values: Vec<PersonalValue>,
}

impl Kept {
    fn new(
        ReadyCommand { command_type, .. }: &ReadyCommand,
        json: String,
        values: Vec<PersonalValue>,
    ) -> Result<Self, Halt> {
        let command = ReadyCommand::from_stored(command_type, json, command_type.rules_version);
        Ok(Self { command: command.map_err(|cause| Halt::Bug(cause.to_string()))?, values })
    }
}

impl Registry {
    /// For a command that [brings values](ReadyCommand::brings_values), and whose entry would have this position.
    ///
    /// `chance` makes the salts, so it must not be the entry's seed, which the log keeps.
    pub fn keep_values(
        &self,
        command: &ReadyCommand,
        (states, context): (&dyn States, &Context),
        position: Position,
        chance: Seed,
    ) -> Result<Kept, Halt> {
        // What a timer or a bot says is nobody's: it comes from plain text in the log, or from the program.
        if context.caller().timer().is_some() || context.caller().bot().is_some() {
            return Kept::new(command, command.with_values().json, Vec::new());
        }
        let player = self.owner_of_values(command, states, context)?;
        let mut values = Vec::new();
        for (ordinal, value) in (1u32..).zip(&command.given) {
            let salt = Hash::of(&[b"salt", chance.as_bytes(), &ordinal.to_be_bytes()]).to_string();
            values.push(PersonalValue { position, ordinal, player: player.to_string(), salt, value: value.clone() });
        }
        let json = replace_handles(&command.json, |handle| match handle.position {
            Position::ZERO => Some(of_ordinal(&values, handle)?.handle()?.to_json()),
            _ => Some(handle.to_json()),
        });
        Kept::new(command, json.into_owned(), values)
    }

    fn owner_of_values(
        &self,
        command: &ReadyCommand,
        states: &dyn States,
        context: &Context,
    ) -> Result<PlayerId, Halt> {
        let caller = self.permit(command, states, context)?.caller;
        if let Some(named) = contain(|| command.typed.owner_of_values()).map_err(Halt::Bug)? {
            return Ok(named);
        }
        // What staff write is about somebody else, and would outlast that player's erasure if it counted as their own.
        let mut sender = caller.player().filter(|_| caller.roles().is_empty()).cloned();
        if let (None, Some(seat)) = (&sender, caller.seat()) {
            let places = self.own_places(seat.stream(), states)?;
            sender = places.iter().find(|place| place.name() == seat.name()).and_then(|place| place.player().cloned());
        }
        sender.ok_or_else(|| {
            let name = command.command_type.name;
            Halt::Forbidden(format!(
                "this `{name}` has a personal value, but neither names its player nor comes from one"
            ))
        })
    }
}

impl ReadyCommand {
    /// Whether it has personal values, for which its JSON has placeholders until they are [kept](Registry::keep_values).
    pub fn brings_values(&self) -> bool {
        !self.given.is_empty()
    }

    /// With its values as plain text in its JSON, in the place of their placeholders.
    pub(crate) fn with_values(&self) -> Self {
        let json = replace_handles(&self.json, |handle| match handle.position {
            Position::ZERO => of_ordinal(&self.given, handle).cloned(),
            _ => Some(handle.to_json()),
        });
        Self { json: json.into_owned(), ..self.clone() }
    }

    /// Whether `first` holds this same command. A value that is erased, or not among `stored`, is not compared.
    pub fn repeats<'a>(&self, first: &Entry, stored: impl Iterator<Item = &'a PersonalValue>) -> bool {
        if !self.brings_values() {
            return self.is_same_as(&first.command, first.rules);
        }
        let stored: Vec<_> = stored.filter(|value| value.position == first.position).collect();
        let given = |handle: &PersonalHandle| of_ordinal(&self.given, handle);
        let kept = |handle: &PersonalHandle| stored.iter().find(|kept| kept.handle() == Some(*handle));
        let theirs = replace_handles(&first.command, |handle| kept(handle).map(|kept| &kept.value).or(given(handle)));
        self.with_values().is_same_as(&theirs, first.rules)
    }
}

fn of_ordinal<'a, T>(values: &'a [T], handle: &PersonalHandle) -> Option<&'a T> {
    values.get(handle.ordinal.checked_sub(1)? as usize)
}
