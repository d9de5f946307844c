//! Deploying a release with a way back: its rules are held, checked against the log, and then activated.

use turnlog_engine::Engine;
use turnlog_runtime::{Activate, suggestion};

use crate::{Error, Id, Invalid, Position, RulesCheck, RulesStatus, SubmitError, Task, World, WorldBuilder};

impl WorldBuilder {
    /// Decides each command under the version that the log is at, until a newer one is [activated](World::activate_rules).
    /// Meanwhile the release before this one can write beside it, and can come back.
    ///
    /// A command that needs a type, a field or an event which the active version lacks is refused as
    /// [`SubmitError::NotActive`]. Opening fails as [`Error::CannotHold`] if a command or an event has changed its shape.
    /// A newer version of a read model is kept beside the older one. A rule set without entries begins at its newest version.
    ///
    /// ```
    /// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// let world = turnlog::World::builder().built_in().hold_rules(true).in_memory().await?;
    /// println!("{} entries would have gone otherwise", world.check_rules(10).await?.differing);
    ///
    /// world.activate_rules("duel").await?;
    /// assert!(world.rules().await?.iter().all(|rules| !rules.held));
    /// # Ok(()) }
    /// ```
    pub fn hold_rules(mut self, holds: bool) -> Self {
        self.settings.holds_rules = holds;
        self
    }
}

impl World {
    /// For each of this program's rule sets, the version that the log is at and the newest that the program knows.
    pub async fn rules(&self) -> Result<Vec<RulesStatus>, Error> {
        self.read(Engine::rules_statuses).await
    }

    /// Switches the rule set `name` to this program's newest version, for every process at once and for good. Older programs
    /// no longer write its commands. It gives the entry that says so, or nothing if the log was at that version already.
    ///
    /// Once no rule set is left to activate, it puts this program's read models in the place of older versions, building
    /// them first if need be.
    pub async fn activate_rules(&self, name: &str) -> Result<Option<Position>, Error> {
        let all = self.rules().await?;
        let Some(RulesStatus { name, active, known, .. }) = all.iter().find(|rules| rules.name == name) else {
            let hint = suggestion(name, &all.iter().map(|rules| rules.name.as_str()).collect::<Vec<_>>());
            return Err(Invalid::new(format!("unknown rule set `{}`; {hint}", name.escape_debug())).into());
        };
        let position = match active {
            Some(active) if active > known => {
                return Err(Error::Outdated(format!(
                    "the world is at version {active} of the rules `{name}`, and this program has version {known}: \
                     versions only rise"
                )));
            }
            Some(active) if active == known => None,
            _ => self.log_activation(Activate { rules: Id::new(name)?, version: *known }).await?,
        };
        // Timers and bots that were refused as not active need wait no longer.
        self.on_agenda(Engine::end_pauses).await?;
        if self.rules().await?.iter().all(|rules| rules.active.is_none_or(|active| active >= rules.known)) {
            Task::on(self, |engine, observer| engine.read_models().without_hold().catch_up_all(observer)).await?;
        }
        Ok(position)
    }

    async fn log_activation(&self, activate: Activate) -> Result<Option<Position>, Error> {
        match self.submit(activate).await {
            Ok(accepted) => Ok(Some(accepted.position())),
            // Another process came first.
            Err(SubmitError::Refused(_)) => Ok(None),
            Err(SubmitError::Storage(cause) | SubmitError::OutcomeUnknown(cause)) => Err(cause.into()),
            Err(SubmitError::Unreadable(cause)) => Err(cause.into()),
            Err(SubmitError::Closed) => Err(Error::Closed),
            Err(other) => Err(Error::Defect(other.to_string())),
        }
    }

    /// Decides every entry again under this program's newest rules, counts those that would have gone otherwise, and lists
    /// the first `limit`. It only reads.
    ///
    /// Each entry is decided on the states that the log really had, so one difference does not lead to further ones.
    pub fn check_rules(&self, limit: usize) -> Task<RulesCheck> {
        Task::on(self, move |engine, observer| {
            turnlog_audit::check_rules(engine.store(), engine.registry(), limit, observer)
        })
    }
}
