use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog_core::{Changes, Command, Context, Id, IntoId, Invalid, LoadError, Loaded, Loader};

use crate::{General, Refusal, Rules, Troop, TroopEvent, values::field};

/// `troop.appoint`: gives a new general to a troop whose last was captured.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Appoint {
    /// The troop.
    troop: Id<Troop>,
    /// Its new leader.
    general: General,
}

impl Appoint {
    /// Puts `general` at the head of `troop`.
    pub fn new(troop: impl IntoId<Troop>, general: General) -> Result<Self, Invalid> {
        Ok(Self { troop: field("troop", troop.into_id())?, general })
    }
}

impl Command for Appoint {
    const TYPE: &'static str = "troop.appoint";
    type Rules = Rules;
    type Scene = Loaded<Troop>;

    fn load(&self, streams: &Loader<'_>) -> Result<Loaded<Troop>, LoadError> {
        streams.get(&self.troop)
    }

    fn decide(&self, troop: &Loaded<Troop>, _: &Context) -> Result<Changes, Refusal> {
        troop.ensure_not_eliminated()?;
        troop.ensure_leaderless()?;
        let appointed = TroopEvent::GeneralAppointed { troop: self.troop.clone(), general: self.general.clone() };
        Ok(Changes::to(troop, [appointed]))
    }
}
