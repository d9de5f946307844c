//! A bell that rings as soon as it is set. From version 2 on it rings twice as loud, and version 3 takes its volume in tenths.

use serde::{Deserialize, Serialize};
use turnlog::*;

use super::first::Refusal;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum BellEvent {
    Set,
    Rang { volume: u32 },
}

impl Event for BellEvent {
    fn describe(&self) -> String {
        format!("{self:?}")
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Bell<const VERSION: u32> {
    pub(crate) has_rung: bool,
}

impl<const VERSION: u32> Aggregate for Bell<VERSION> {
    const KIND: &'static str = "bell";
    type Event = BellEvent;
    type View = Self;

    fn begin(_: &BellEvent) -> Result<Self, Impossible> {
        Ok(Self { has_rung: false })
    }

    fn evolve(&mut self, _: &BellEvent) -> Result<(), Impossible> {
        self.has_rung = true;
        Ok(())
    }

    fn view(&self, _: &Viewer) -> Self {
        self.clone()
    }
}

impl<const VERSION: u32> Timed for Bell<VERSION> {
    fn due(&self, id: &Id<Self>) -> Option<Due> {
        (!self.has_rung).then(|| Due::at_once(Ring { bell: id.clone() }))
    }
}

#[derive(Serialize, Deserialize)]
struct Set<const VERSION: u32> {
    bell: Id<Bell<VERSION>>,
    volume: u32,
}

impl<const VERSION: u32> Command for Set<VERSION> {
    const TYPE: &'static str = "bell.set";
    type Rules = Rules<VERSION>;
    type Scene = Vacant<Bell<VERSION>>;

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.vacant(&self.bell)
    }

    fn decide(&self, bell: &Self::Scene, _: &Context) -> Result<Changes, Refusal> {
        Ok(Changes::to(bell, [BellEvent::Set]))
    }

    fn upcast(old: &Outdated<'_>) -> Result<Self, Impossible> {
        let Self { bell, volume } = old.parse()?;
        Ok(Self { bell, volume: if VERSION >= 3 { volume * 10 } else { volume } })
    }
}

#[derive(Serialize, Deserialize)]
struct Ring<const VERSION: u32> {
    bell: Id<Bell<VERSION>>,
}

impl<const VERSION: u32> Command for Ring<VERSION> {
    const TYPE: &'static str = "bell.ring";
    type Rules = Rules<VERSION>;
    type Scene = Loaded<Bell<VERSION>>;

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.get(&self.bell)
    }

    fn decide(&self, bell: &Self::Scene, context: &Context) -> Result<Changes, Refusal> {
        Ok(Changes::to(bell, [BellEvent::Rang { volume: context.rules_version().min(2) }]))
    }
}

pub(crate) struct Rules<const VERSION: u32>;

impl<const VERSION: u32> RuleSet for Rules<VERSION> {
    const NAME: &'static str = "bells";
    const VERSION: u32 = VERSION;
    type Refusal = Refusal;

    fn register(rules: &mut Registrar<Self>) {
        rules.timed::<Bell<VERSION>>().command::<Set<VERSION>>().command::<Ring<VERSION>>();
    }
}

pub(crate) fn set(bell: &str) -> String {
    format!(r#"{{"type":"bell.set","bell":"{bell}","volume":1}}"#)
}
