//! What a rule set is made of: events, the aggregates that fold them, and the commands that decide them.

mod aggregate;
mod changes;
mod command;
mod context;
mod event;
mod loader;
mod recorded;
mod refusal;
mod rule_set;
mod senders;

pub use aggregate::{Aggregate, Impossible};
pub use changes::{Changes, Draft, Target};
pub use command::Command;
pub use context::Context;
pub use event::{Event, Outdated};
pub use loader::{LoadError, Loaded, Loader, Lookup, Vacant};
pub use recorded::{Recorded, Unreadable};
pub use refusal::AnyRefusal;
pub use rule_set::{Registrar, RuleSet};
pub use senders::Senders;
