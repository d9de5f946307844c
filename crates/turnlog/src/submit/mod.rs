//! The way of a command to the writer, and of its result back.

mod accepted;
mod json;
mod pending;
mod submission;

pub use accepted::Accepted;
pub use json::{JsonCommand, Script};
pub use pending::Pending;
pub use submission::Submission;

use crate::{AnyRefusal, Command, Invalid, Move, RuleSet, SubmitError, World};

impl World {
    /// Decides a command by its rules, and stores it with its events. Once it is accepted, it is on disk.
    ///
    /// ```
    /// use turnlog::{SubmitError, character::{Attack, Create}};
    ///
    /// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// # let world = turnlog::World::in_memory().await?;
    /// world.submit(Create::new("ann")?).await?;
    /// world.submit(Create::new("bob")?).await?;
    ///
    /// let attack = Attack::with_damage("ann", "bob", 100)?;
    /// let first = world.submit(attack.clone()).key("move-1").actor("match-server-2").await?;
    /// let retry = world.submit(attack).key("move-1").await?;
    /// assert!(retry.is_repeat() && retry.position() == first.position());
    ///
    /// let missed = world.submit(Attack::with_damage("ann", "nobody", 100)?).await;
    /// assert!(matches!(missed, Err(SubmitError::NotFound(_))));
    /// # Ok(()) }
    /// ```
    pub fn submit<C: Command>(&self, command: C) -> Submission<<C::Rules as RuleSet>::Refusal> {
        Submission::new(self, self.engine().registry().request(&command), |refusal| match refusal.downcast() {
            Ok(typed) => SubmitError::Refused(typed),
            Err(other) => SubmitError::Defect(format!("`{}` got another rule set's refusal: {other}", C::TYPE)),
        })
    }

    /// Like [`World::submit`], for a command as JSON, which may carry `key`, `actor`, `meta` and `expect` itself.
    ///
    /// ```
    /// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// # let world = turnlog::World::in_memory().await?;
    /// let accepted = world.submit_json(r#"{"type":"game.start","game":"g1","key":"k1"}"#).await?;
    /// assert_eq!(accepted.events()[0].event_type(), "game.started");
    /// # Ok(()) }
    /// ```
    pub fn submit_json(&self, json: impl AsRef<[u8]>) -> Submission<AnyRefusal> {
        Submission::new(self, self.catalog().parse(json).map(|command| command.request), SubmitError::Refused)
    }

    /// Like [`World::submit_json`], for one of a [`Situation`](crate::Situation)'s moves. If the move takes a nonce, it gets
    /// a random one. Say whose move it is with [`Submission::sent_by`].
    pub fn submit_move(&self, chosen: &Move) -> Submission<AnyRefusal> {
        Submission::new(self, self.engine().request_for(chosen), SubmitError::Refused)
    }

    /// Like [`World::submit_json`], for a command that a [`Catalog`](crate::Catalog) has already read.
    pub fn submit_parsed(&self, command: JsonCommand) -> Submission<AnyRefusal> {
        // The catalog that read it need not be this world's.
        let theirs = command.request.command.command_type;
        let request = match self.engine().registry().command(theirs.name) {
            Some(ours) if ours.type_id == theirs.type_id => Ok(command.request),
            _ => Err(Invalid::new(format!("the command `{}` is not registered", theirs.name))),
        };
        Submission::new(self, request, SubmitError::Refused)
    }
}
