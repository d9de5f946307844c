use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog_core::{Changes, Command, Context, Id, IntoId, Invalid, LoadError, Loaded, Loader, Secret, Senders};

use crate::{Decision, Duel, Nonce, Refusal, Rules, Side, values::field};

/// `duel.choose`: seals a player's decision for the next round. Nobody sees it until the next turn is fought.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Choose {
    /// The duel.
    duel: Id<Duel>,
    /// Who chooses.
    side: Side,
    /// How that side's general fights.
    decision: Secret<Decision>,
    /// The player's share in the round's dice.
    #[serde(default = "no_nonce")]
    nonce: Secret<Nonce>,
    /// The duel's `turn` as the player saw it. If it has moved on, the choice is refused.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    turn: Option<u32>,
}

fn no_nonce() -> Secret<Nonce> {
    Secret::new(Nonce::default())
}

impl Choose {
    /// The player at `side` takes `decision`.
    pub fn new(duel: impl IntoId<Duel>, side: Side, decision: Decision) -> Result<Self, Invalid> {
        Ok(Self::at(field("duel", duel.into_id())?, side, decision))
    }

    pub(crate) fn at(duel: Id<Duel>, side: Side, decision: Decision) -> Self {
        Self { duel, side, decision: Secret::new(decision), nonce: no_nonce(), turn: None }
    }

    /// Mixes up to 64 of `A-Z`, `a-z`, `0-9`, `_` and `-` into the round's dice. It helps only if nobody can guess it.
    pub fn nonce(self, nonce: impl AsRef<str>) -> Result<Self, Invalid> {
        Ok(Self { nonce: Secret::new(field("nonce", nonce.as_ref().to_owned().try_into())?), ..self })
    }

    /// Has the choice refused unless the duel is at this turn, so that a late packet cannot decide a later round.
    #[must_use]
    pub fn turn(self, turn: u32) -> Self {
        Self { turn: Some(turn), ..self }
    }

    /// The duel.
    pub fn duel(&self) -> &Id<Duel> {
        &self.duel
    }

    /// Who chooses.
    pub fn side(&self) -> Side {
        self.side
    }
}

impl Command for Choose {
    const TYPE: &'static str = "duel.choose";
    /// A dry run gives nothing away, since no refusal depends on what anybody has chosen.
    const OPEN_TO_DRY_RUNS: bool = true;
    type Rules = Rules;
    type Scene = Loaded<Duel>;

    fn load(&self, streams: &Loader<'_>) -> Result<Loaded<Duel>, LoadError> {
        streams.get(&self.duel)
    }

    fn decide(&self, duel: &Loaded<Duel>, _: &Context) -> Result<Changes, Refusal> {
        duel.ensure_may_choose(self.side, self.turn)?;
        Ok(Changes::to(duel, [duel.seals(self.side, self.decision, self.nonce.clone())]))
    }

    /// Version 1 had seats too, whose rights the server checked, so they play on while a world is held at it.
    fn senders(&self, _: u32) -> Senders {
        Senders::seat(&self.duel, &self.side.seat())
    }
}
