//! The engine's own rules, by which the host ends a player's tokens. Each player has a stream, so a look-up takes one read.

use serde::{Deserialize, Serialize};
use turnlog_runtime::TOKEN_RULES;

use crate::{
    Aggregate, AnyRefusal, Changes, Command, Context, Error, Event, Id, Impossible, LoadError, Loader, Lookup,
    PlayerId, Registrar, RuleSet, Submission, Timestamp, Viewer, World,
};

impl World {
    /// Ends the tokens that `player` has been given until now, wherever they are checked with [`World::is_revoked`].
    ///
    /// It is an entry in the log, so it holds for every process and outlasts a restart. Later tokens are good.
    ///
    /// ```
    /// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// # let world = turnlog::World::in_memory().await?;
    /// let (player, issued) = ("p7".parse()?, world.now().await?);
    /// world.revoke(&player).actor("support").await?;
    /// assert!(world.is_revoked(&player, issued).await?);
    /// # Ok(()) }
    /// ```
    pub fn revoke(&self, player: &PlayerId) -> Submission<AnyRefusal> {
        self.submit_json(serde_json::json!({ "type": Revoke::TYPE, "player": player }).to_string())
    }

    /// Whether `player` has been [revoked](World::revoke) in the second of `issued` or later.
    ///
    /// Only the first call for a player reads the database. A revocation by this process counts at once, and another
    /// process's within a tenth of a second.
    pub async fn is_revoked(&self, player: &PlayerId, issued: Timestamp) -> Result<bool, Error> {
        let read = async {
            match self.state::<Revocations>(player.as_str()).await {
                Ok(revocations) => Ok(Some(revocations.latest)),
                Err(Error::NotFound(_)) => Ok(None),
                Err(error) => Err(error),
            }
        };
        let stream = Id::<Revocations>::new(player)?.into();
        let latest = self.0.revocations.get_or_read(self, (player.clone(), Some(&stream)), read).await?;
        Ok(latest.is_some_and(|latest| ends(latest, issued)))
    }

    /// Waits until [`World::is_revoked`] holds, whichever process revokes. No other entry wakes it.
    ///
    /// It fails as soon as it cannot tell: when the database fails, the log goes back or the world is closed.
    pub async fn until_revoked(&self, player: &PlayerId, issued: Timestamp) -> Result<(), Error> {
        let mut events = self.subscribe().stream(Id::<Revocations>::new(player)?);
        loop {
            if ends(events.next().await.ok_or(Error::Closed)??.time(), issued) {
                return Ok(());
            }
        }
    }
}

/// Whether a revocation ends a token. It compares whole seconds, since a token's time of issue is no finer.
fn ends(revoked: Timestamp, issued: Timestamp) -> bool {
    let second = |time: Timestamp| time.unix_micros() / 1_000_000;
    second(issued) <= second(revoked)
}

/// Its id is the player's.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Revocations {
    latest: Timestamp,
}

impl Revocations {
    pub(crate) fn revoke(earlier: &Lookup<Self>, player: &Id<Self>, context: &Context) -> Changes {
        let revoked = RevocationEvent::Revoked { player: player.clone(), time: context.now() };
        match earlier {
            Lookup::Found(revocations) => Changes::to(revocations, [revoked]),
            Lookup::Vacant(vacant) => Changes::to(vacant, [revoked]),
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum RevocationEvent {
    Revoked { player: Id<Revocations>, time: Timestamp },
}

impl Event for RevocationEvent {
    fn describe(&self) -> String {
        let Self::Revoked { player, .. } = self;
        format!("The tokens of player {player} were revoked")
    }
}

impl Aggregate for Revocations {
    const KIND: &'static str = TokenRules::NAME;
    type Event = RevocationEvent;
    type View = Self;

    fn begin(RevocationEvent::Revoked { time, .. }: &RevocationEvent) -> Result<Self, Impossible> {
        Ok(Self { latest: *time })
    }

    fn evolve(&mut self, RevocationEvent::Revoked { time, .. }: &RevocationEvent) -> Result<(), Impossible> {
        self.latest = self.latest.max(*time);
        Ok(())
    }

    fn view(&self, _: &Viewer) -> Self {
        self.clone()
    }
}

/// Ends the tokens that a player has been given until now.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Revoke {
    player: Id<Revocations>,
}

impl Command for Revoke {
    const TYPE: &'static str = "_tokens.revoke";
    type Rules = TokenRules;
    type Scene = Lookup<Revocations>;

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.find(&self.player)
    }

    fn decide(&self, earlier: &Self::Scene, context: &Context) -> Result<Changes, Never> {
        Ok(Revocations::revoke(earlier, &self.player, context))
    }
}

#[derive(Debug, Serialize, thiserror::Error)]
pub(crate) enum Never {}

/// Every world has them, so that any program can audit a log that a server has written.
pub(crate) struct TokenRules;

impl RuleSet for TokenRules {
    const NAME: &'static str = TOKEN_RULES;
    const VERSION: u32 = 1;
    type Refusal = Never;

    fn register(rules: &mut Registrar<Self>) {
        rules.aggregate::<Revocations>().command::<Revoke>();
    }
}
