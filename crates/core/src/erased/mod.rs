//! The seam to `turnlog-runtime`: a game's types behind trait objects and function pointers.
//!
//! A rule author needs nothing in this folder. It is not public API, and may change in any release.

#![allow(missing_docs, reason = "names say enough where no promise is made")]

mod aggregate;
mod command;
mod event;
mod matches;
mod projection;
mod query;
mod view;

pub use aggregate::{AggregateType, AnyState};
pub use command::{AnyCommand, CommandType, Condition, Halt, Right, StateSource};
pub use event::{AnyEvent, EventLabel};
pub use matches::{MatchType, OwnedType, TimerType};
pub use projection::{ColumnType, Handle, Handler, ProjectionType, RowStore, TableType, Wanted};
pub use query::{Clause, Comparison, Operand};
pub use view::{Shown, show};

pub use crate::dice::check_dice;
pub use crate::personal::{
    OwnerTag, PersonalHandle, PersonalValues, handles_in, has_handles, replace_handles, take_values,
};
pub use crate::values::{
    secret::{concealed, watching},
    text::is_identifier,
};

/// What a [`RuleSet`](crate::RuleSet) has registered.
#[derive(Debug, Default)]
pub struct RuleSetType {
    pub aggregates: Vec<AggregateType>,
    pub matches: Vec<MatchType>,
    pub timers: Vec<TimerType>,
    pub owned: Vec<OwnedType>,
    pub commands: Vec<CommandType>,
}
