use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog_core::{Changes, Command, Context, Id, Impossible, IntoId, Invalid, LoadError, Loader, Outdated, Senders};

use super::arena::Arena;
use crate::{Duel, Refusal, Rules, Side, duel::Ending, values::field};

/// `duel.forfeit`: one side gives up. The other wins at once, and nobody is captured or eliminated.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Forfeit {
    /// The duel.
    pub(crate) duel: Id<Duel>,
    /// Who gives up.
    pub(crate) side: Side,
}

impl Forfeit {
    /// `side` gives up. The host may always send it, and that side's seat if the duel was started with `may_forfeit`.
    pub fn new(duel: impl IntoId<Duel>, side: Side) -> Result<Self, Invalid> {
        Ok(Self { duel: field("duel", duel.into_id())?, side })
    }
}

impl Command for Forfeit {
    const TYPE: &'static str = "duel.forfeit";
    type Rules = Rules;
    type Scene = Arena;

    fn load(&self, streams: &Loader<'_>) -> Result<Arena, LoadError> {
        Arena::load(&self.duel, streams)
    }

    fn decide(&self, arena: &Arena, _: &Context) -> Result<Changes, Refusal> {
        arena.break_off(Ending::forfeited_by(self.side))
    }

    fn senders(&self, _: u32) -> Senders {
        Senders::seat(&self.duel, &self.side.seat())
            .beyond_the_match()
            .only_if(&self.duel, |duel| duel.terms.may_forfeit)
    }

    /// Rules version 1 had no such command, so an entry that has it under that version is forged.
    fn upcast(old: &Outdated<'_>) -> Result<Self, Impossible> {
        if old.version() == 1 { Err(old.unknown()) } else { old.parse() }
    }
}
