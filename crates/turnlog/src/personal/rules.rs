//! The engine's own rules, by which the host forgets a player. The store erases the values as it appends the entry.

use serde::{Deserialize, Serialize};
use turnlog_runtime::{ERASURE_COMMAND, ERASURE_RULES, ERASURES_ID};

use crate::{
    Aggregate, Changes, Command, Context, Event, Id, Impossible, LoadError, Loader, Lookup, PlayerId, Registrar,
    RuleSet, Viewer,
    revocations::{Never, Revocations},
};

/// A world has one such stream, so that one listener hears of every erasure.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Erasures {}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum ErasureEvent {
    Forgotten { player: PlayerId },
}

impl Event for ErasureEvent {
    fn describe(&self) -> String {
        let Self::Forgotten { player } = self;
        format!("Player {player} was forgotten")
    }
}

impl Aggregate for Erasures {
    const KIND: &'static str = ERASURE_RULES;
    type Event = ErasureEvent;
    type View = Self;

    fn begin(_: &ErasureEvent) -> Result<Self, Impossible> {
        Ok(Self {})
    }

    fn evolve(&mut self, _: &ErasureEvent) -> Result<(), Impossible> {
        Ok(())
    }

    fn view(&self, _: &Viewer) -> Self {
        Self {}
    }
}

/// Erases a player's personal values, and ends their tokens.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Forget {
    pub(super) player: PlayerId,
}

impl Command for Forget {
    const TYPE: &'static str = ERASURE_COMMAND;
    type Rules = ErasureRules;
    type Scene = (Lookup<Revocations>, Lookup<Erasures>);

    #[expect(clippy::expect_used, reason = "a word is an id")]
    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        let erasures = Id::new(ERASURES_ID).expect("the id is valid");
        Ok((streams.find(&Id::of_player(&self.player))?, streams.find(&erasures)?))
    }

    fn decide(&self, (revocations, erasures): &Self::Scene, context: &Context) -> Result<Changes, Never> {
        // The revocation comes first: its stream is how the store and the audit know the player.
        let revoked = Revocations::revoke(revocations, &Id::of_player(&self.player), context);
        let forgotten = ErasureEvent::Forgotten { player: self.player.clone() };
        Ok(match erasures {
            Lookup::Found(erasures) => revoked.and(erasures, [forgotten]),
            Lookup::Vacant(vacant) => revoked.and(vacant, [forgotten]),
        })
    }
}

/// Every world has them, so that any program can forget a player, and audit a log in which one was.
pub(crate) struct ErasureRules;

impl RuleSet for ErasureRules {
    const NAME: &'static str = ERASURE_RULES;
    const VERSION: u32 = 1;
    type Refusal = Never;

    fn register(rules: &mut Registrar<Self>) {
        rules.aggregate::<Erasures>().command::<Forget>();
    }
}
