use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog_core::{
    Bounded, Changes, Command, Context, Id, Impossible, IntoId, Invalid, LoadError, Loader, Name, Outdated, PlayerId,
    Vacant,
};

use crate::{General, Refusal, Rules, Troop, TroopEvent, values::field};

type Morale = Bounded<0, 100>;

/// `troop.muster`: brings a troop into being.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Muster {
    /// The new troop's id.
    troop: Id<Troop>,
    /// The force that it belongs to. Only troops of different forces duel.
    force: Name,
    /// Its leader.
    general: General,
    /// Its morale.
    #[serde(default = "default_morale")]
    morale: Morale,
    /// Whether a player makes its decisions.
    #[serde(default)]
    player: bool,
    /// The player who holds its seat in every duel. A troop with an owner is a `player` troop.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    owner: Option<PlayerId>,
}

fn default_morale() -> Morale {
    Morale::of::<50>()
}

impl Muster {
    /// A troop of `force` with a morale of 50, for which the computer decides.
    pub fn new(troop: impl IntoId<Troop>, force: impl AsRef<str>, general: General) -> Result<Self, Invalid> {
        let (troop, force) = (field("troop", troop.into_id())?, field("force", Name::new(force))?);
        Ok(Self { troop, force, general, morale: default_morale(), player: false, owner: None })
    }

    /// Its morale, from 0 to 100.
    pub fn morale(self, morale: u32) -> Result<Self, Invalid> {
        Ok(Self { morale: field("morale", Morale::new(morale))?, ..self })
    }

    /// Whether a player makes its decisions.
    #[must_use]
    pub fn player(self, player: bool) -> Self {
        Self { player, ..self }
    }

    /// The player who holds its seat in every duel, and so makes its decisions.
    pub fn owner(self, owner: impl AsRef<str>) -> Result<Self, Invalid> {
        Ok(Self { owner: Some(field("owner", PlayerId::new(owner))?), ..self })
    }
}

impl Command for Muster {
    const TYPE: &'static str = "troop.muster";
    type Rules = Rules;
    type Scene = Vacant<Troop>;

    fn load(&self, streams: &Loader<'_>) -> Result<Vacant<Troop>, LoadError> {
        streams.vacant(&self.troop)
    }

    fn decide(&self, vacant: &Vacant<Troop>, _: &Context) -> Result<Changes, Refusal> {
        let Self { troop, force, general, morale, player, owner } = self.clone();
        let player = player || owner.is_some();
        Ok(Changes::to(vacant, [TroopEvent::Mustered { troop, force, general, morale: morale.get(), player, owner }]))
    }

    fn upcast(old: &Outdated<'_>) -> Result<Self, Impossible> {
        if old.version() == 1 {
            old.ensure_without("owner")?;
        }
        old.parse()
    }
}
