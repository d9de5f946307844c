use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog_core::{
    Changes, Command, Context, Id, Impossible, IntoId, Invalid, LoadError, Loaded, Loader, Outdated, Secret, Seed,
    Vacant,
};

use crate::{
    Duel, Refusal, Rules, SeedSource, Side, Troop, TroopEvent, Tuning,
    duel::{DecisionSeconds, Terms},
    values::{Pair, field},
};

/// `duel.start`: sets the generals of two enemy troops against each other.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Start {
    /// The new duel's id.
    duel: Id<Duel>,
    /// The challenging troop.
    attacker: Id<Troop>,
    /// The challenged troop.
    defender: Id<Troop>,
    /// What the dice are made from. By default it comes from the operating system.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    seed: Option<Secret<Seed>>,
    /// The numbers that the duel is fought by.
    #[serde(default)]
    tuning: Tuning,
    /// How long a player has for each decision. By default there is no limit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    decision_seconds: Option<DecisionSeconds>,
    /// Whether a side's seat may give up. The host can always forfeit for it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    may_forfeit: bool,
}

impl Start {
    /// A duel with the default tuning, a seed from the operating system and no deadlines.
    pub fn new(
        duel: impl IntoId<Duel>,
        attacker: impl IntoId<Troop>,
        defender: impl IntoId<Troop>,
    ) -> Result<Self, Invalid> {
        Ok(Self {
            duel: field("duel", duel.into_id())?,
            attacker: field("attacker", attacker.into_id())?,
            defender: field("defender", defender.into_id())?,
            seed: None,
            tuning: Tuning::default(),
            decision_seconds: None,
            may_forfeit: false,
        })
    }

    /// Fixes the dice, as for a test. `duel.started` tells everybody that the seed was given.
    #[must_use]
    pub fn seed(self, seed: Seed) -> Self {
        Self { seed: Some(Secret::new(seed)), ..self }
    }

    /// The numbers that the duel is fought by.
    #[must_use]
    pub fn tuning(self, tuning: Tuning) -> Self {
        Self { tuning, ..self }
    }

    /// How long a player has for each decision, from 1 second to 30 days.
    pub fn decision_seconds(self, seconds: u32) -> Result<Self, Invalid> {
        Ok(Self { decision_seconds: Some(field("decision_seconds", DecisionSeconds::new(seconds))?), ..self })
    }

    /// Whether a side's seat may [give up](crate::Forfeit), which spares it the rolls for capture and elimination.
    #[must_use]
    pub fn may_forfeit(self, may_forfeit: bool) -> Self {
        Self { may_forfeit, ..self }
    }
}

/// A free id and the two troops.
#[derive(Debug)]
pub struct Challenge {
    duel: Vacant<Duel>,
    troops: Pair<Loaded<Troop>>,
}

impl Command for Start {
    const TYPE: &'static str = "duel.start";
    type Rules = Rules;
    type Scene = Challenge;

    fn load(&self, streams: &Loader<'_>) -> Result<Challenge, LoadError> {
        Ok(Challenge {
            duel: streams.vacant(&self.duel)?,
            troops: Pair { attacker: streams.get(&self.attacker)?, defender: streams.get(&self.defender)? },
        })
    }

    fn decide(&self, Challenge { duel, troops }: &Challenge, context: &Context) -> Result<Changes, Refusal> {
        let Pair { attacker, defender } = troops;
        attacker.ensure_enemy_of(defender)?;
        attacker.ensure_not_eliminated()?;
        defender.ensure_not_eliminated()?;
        let duelists = Pair { attacker: attacker.duelist()?, defender: defender.duelist()? };
        attacker.ensure_not_dueling()?;
        defender.ensure_not_dueling()?;

        let Self { tuning, decision_seconds, may_forfeit, .. } = *self;
        let terms = Terms { duel: self.duel.clone(), duelists, tuning, decision_seconds, may_forfeit };
        let started = match self.seed.as_ref().and_then(Secret::expose) {
            Some(&seed) => terms.started(seed, SeedSource::Given),
            None => terms.started(context.seed(), SeedSource::System),
        };
        let mut changes = Changes::to(duel, [started]);
        for side in Side::BOTH {
            let (troop, opponent) = (troops[side].id().clone(), troops[side.opponent()].id().clone());
            changes.push(&troops[side], TroopEvent::DuelEntered { troop, duel: self.duel.clone(), side, opponent });
        }
        Ok(changes.and(duel, terms.request_after(0, context.now())))
    }

    fn upcast(old: &Outdated<'_>) -> Result<Self, Impossible> {
        if old.version() == 1 {
            old.ensure_without("may_forfeit")?;
        }
        old.parse()
    }
}
