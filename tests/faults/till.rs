//! A toy game that can misbehave. Each `VERSION` of it folds the same events to another state.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use serde::{Deserialize, Serialize};
use serde_json::json;
use turnlog::{
    Aggregate, AnyRefusal, Changes, Command, Context, Event, Id, Impossible, LoadError, Loader, Lookup, Registrar,
    RuleSet, Submission, Viewer, World,
};

use crate::support::submit;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum TillEvent {
    Paid { note: String },
}

impl Event for TillEvent {
    fn describe(&self) -> String {
        "A coin was paid".to_owned()
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Till<const VERSION: u32> {
    pub(crate) worth: u32,
    #[serde(skip)]
    _alive: Alive<VERSION>,
}

/// The version whose states are counted while they are in memory. Only one test uses it.
pub(crate) const COUNTED: u32 = 77;
static ALIVE: AtomicUsize = AtomicUsize::new(0);
pub(crate) static MOST_ALIVE: AtomicUsize = AtomicUsize::new(0);

#[derive(Debug)]
struct Alive<const VERSION: u32>(());

impl<const VERSION: u32> Default for Alive<VERSION> {
    fn default() -> Self {
        if VERSION == COUNTED {
            MOST_ALIVE.fetch_max(ALIVE.fetch_add(1, SeqCst) + 1, SeqCst);
        }
        Self(())
    }
}

impl<const VERSION: u32> Clone for Alive<VERSION> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<const VERSION: u32> Drop for Alive<VERSION> {
    fn drop(&mut self) {
        if VERSION == COUNTED {
            ALIVE.fetch_sub(1, SeqCst);
        }
    }
}

impl<const VERSION: u32> Aggregate for Till<VERSION> {
    const KIND: &'static str = "till";
    const VERSION: u32 = VERSION;
    type Event = TillEvent;
    type View = Self;

    fn begin(event: &TillEvent) -> Result<Self, Impossible> {
        let mut till = Self { worth: 0, _alive: Alive::default() };
        till.evolve(event).map(|()| till)
    }

    fn evolve(&mut self, TillEvent::Paid { note }: &TillEvent) -> Result<(), Impossible> {
        self.worth += VERSION;
        assert_ne!(note, "panic in evolve");
        Ok(())
    }

    fn view(&self, _: &Viewer) -> Self {
        self.clone()
    }
}

#[derive(Serialize, Deserialize)]
struct Pay<const VERSION: u32> {
    till: Id<Till<VERSION>>,
    note: String,
    copies: usize,
}

impl<const VERSION: u32> Command for Pay<VERSION> {
    const TYPE: &'static str = "till.pay";
    type Rules = Rules<VERSION>;
    type Scene = Lookup<Till<VERSION>>;

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        assert_ne!(self.note, "panic in load");
        streams.find(&self.till)
    }

    fn decide(&self, till: &Self::Scene, _: &Context) -> Result<Changes, Never> {
        assert_ne!(self.note, "panic in decide");
        let paid = [TillEvent::Paid { note: self.note.repeat(self.copies) }];
        Ok(match till {
            Lookup::Found(till) => Changes::to(till, paid),
            Lookup::Vacant(till) => Changes::to(till, paid),
        })
    }
}

#[derive(Debug, Serialize, thiserror::Error)]
pub(crate) enum Never {}

pub(crate) struct Rules<const VERSION: u32>;

impl<const VERSION: u32> RuleSet for Rules<VERSION> {
    const NAME: &'static str = "till";
    const VERSION: u32 = VERSION;
    type Refusal = Never;

    fn register(rules: &mut Registrar<Self>) {
        rules.aggregate::<Till<VERSION>>().command::<Pay<VERSION>>();
    }
}

/// Pays a coin into the till `t`, with that many copies of a note.
pub(crate) fn pay(world: &World, note: &str, copies: usize) -> Submission<AnyRefusal> {
    submit(world, json!({"type": "till.pay", "till": "t", "note": note, "copies": copies}))
}
