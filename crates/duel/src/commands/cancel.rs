use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog_core::{Changes, Command, Context, Id, Impossible, IntoId, Invalid, LoadError, Loader, Outdated};

use super::arena::Arena;
use crate::{Duel, Refusal, Rules, duel::Ending, values::field};

/// `duel.cancel`: the host calls a duel off. It ends as a draw that changes no morale and counts in no standing.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Cancel {
    /// The duel.
    duel: Id<Duel>,
}

impl Cancel {
    /// Calls `duel` off.
    pub fn new(duel: impl IntoId<Duel>) -> Result<Self, Invalid> {
        Ok(Self { duel: field("duel", duel.into_id())? })
    }
}

impl Command for Cancel {
    const TYPE: &'static str = "duel.cancel";
    type Rules = Rules;
    type Scene = Arena;

    fn load(&self, streams: &Loader<'_>) -> Result<Arena, LoadError> {
        Arena::load(&self.duel, streams)
    }

    fn decide(&self, arena: &Arena, _: &Context) -> Result<Changes, Refusal> {
        arena.break_off(Ending::CANCELLED)
    }

    /// Rules version 1 had no such command, so an entry that has it under that version is forged.
    fn upcast(old: &Outdated<'_>) -> Result<Self, Impossible> {
        if old.version() == 1 { Err(old.unknown()) } else { old.parse() }
    }
}
