//! The engine's own rules, by which the host switches a rule set to a newer version for all programs at once.

use serde::{Deserialize, Serialize};
use turnlog_core::{
    Aggregate, Changes, Command, Context, Event, Id, Impossible, LoadError, Loader, Lookup, Registrar, RuleSet, Viewer,
};

use crate::Entry;

/// The last activation of one rule set, whose name is its id.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Activation {
    active: u32,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ActivationEvent {
    Activated { rules: Id<Activation>, version: u32 },
}

impl Event for ActivationEvent {
    fn describe(&self) -> String {
        let Self::Activated { rules, version } = self;
        format!("Version {version} of the rules `{rules}` was activated")
    }
}

impl Aggregate for Activation {
    const KIND: &'static str = ActivationRules::NAME;
    type Event = ActivationEvent;
    type View = Self;

    fn begin(ActivationEvent::Activated { version, .. }: &ActivationEvent) -> Result<Self, Impossible> {
        Ok(Self { active: *version })
    }

    fn evolve(&mut self, event: &ActivationEvent) -> Result<(), Impossible> {
        *self = Self::begin(event)?;
        Ok(())
    }

    fn view(&self, _: &Viewer) -> Self {
        self.clone()
    }
}

/// From this entry on, the log is at `version` of the rule set. It cannot be posted, since a version that no program has
/// would stop that game for good.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Activate {
    pub rules: Id<Activation>,
    pub version: u32,
}

impl Activate {
    /// What `entry` has activated, if anything.
    pub fn in_entry(entry: &Entry) -> Option<Self> {
        if entry.command_type() != Self::TYPE {
            return None;
        }
        serde_json::from_str(&entry.events.first()?.data).ok()
    }
}

impl Command for Activate {
    const TYPE: &'static str = "_rules.activate";
    type Rules = ActivationRules;
    type Scene = Lookup<Activation>;

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.find(&self.rules)
    }

    fn decide(&self, last: &Self::Scene, _: &Context) -> Result<Changes, ActivationRefusal> {
        let activated = ActivationEvent::Activated { rules: self.rules.clone(), version: self.version };
        match last {
            Lookup::Found(last) if last.active >= self.version => Err(ActivationRefusal::ActiveAlready),
            Lookup::Found(last) => Ok(Changes::to(last, [activated])),
            Lookup::Vacant(vacant) => Ok(Changes::to(vacant, [activated])),
        }
    }
}

#[derive(Debug, Serialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum ActivationRefusal {
    #[error("that version, or a later one, has been activated already")]
    ActiveAlready,
}

/// Every world has them, so that an older program can read the entry that has ended its work.
#[derive(Debug)]
pub struct ActivationRules;

impl RuleSet for ActivationRules {
    const NAME: &'static str = "_rules";
    const VERSION: u32 = 1;
    type Refusal = ActivationRefusal;

    fn register(rules: &mut Registrar<Self>) {
        rules.aggregate::<Activation>().command::<Activate>();
    }
}
