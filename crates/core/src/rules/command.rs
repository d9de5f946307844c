use serde::{Serialize, de::DeserializeOwned};

use crate::{Changes, Context, Impossible, LoadError, Loader, Outdated, PlayerId, RuleSet, Senders};

/// Something a caller asks for: a struct whose named fields are its fields in JSON.
///
/// It is stored as it serializes, so fill in defaults while deserializing. No field may be called `type`, `key`,
/// `actor`, `meta` or `expect`. Checks that need no state belong in the fields' types or in `#[serde(try_from)]`.
pub trait Command: Serialize + DeserializeOwned + Send + Sync + 'static {
    /// Its `type` in JSON, in two parts, such as `game.start`. The first part belongs to one rule set alone.
    const TYPE: &'static str;

    /// Whether its [senders](Command::senders) may ask if it would be accepted, without sending it. The host always may.
    ///
    /// Leave it off if a refusal depends on anything hidden: by trying one command after another, a player could map that.
    const OPEN_TO_DRY_RUNS: bool = false;

    /// The rule set that it belongs to.
    type Rules: RuleSet;

    /// The states that it is decided on.
    type Scene;

    /// Names the streams that it needs. This may run several times, so it must do nothing else.
    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError>;

    /// Decides what happens.
    ///
    /// The audit calls this again, years later, and must get the same events. So it depends on its arguments alone:
    /// no clock, no random numbers but the context's, no floats, no hash-map order.
    fn decide(&self, scene: &Self::Scene, context: &Context) -> Result<Changes, <Self::Rules as RuleSet>::Refusal>;

    /// Who may send it beside the host, who may send anything. By default nobody may.
    ///
    /// Rights are rules: the audit checks each entry's caller again, under the `rules_version` of that entry.
    fn senders(&self, rules_version: u32) -> Senders {
        let _ = rules_version;
        Senders::host()
    }

    /// The player to whom its [`Personal`](crate::Personal) fields belong, and with whom they are forgotten.
    ///
    /// By default that is the player who sends it, or who holds the seat that does. The host and staff can then not send it
    /// with such a value.
    fn whose(&self) -> Option<PlayerId> {
        None
    }

    /// Reads a command that was stored under an earlier rules version. By default its shape has not changed.
    fn upcast(old: &Outdated<'_>) -> Result<Self, Impossible> {
        old.parse()
    }
}
