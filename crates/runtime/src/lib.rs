//! What turnlog's own crates share: the stored format, the stores' traits, and the one way to decide and to fold.
//!
//! It opens no file and knows no game. None of it is public API, but for what the `turnlog` crate re-exports.

#![allow(missing_docs, reason = "names say enough where no promise is made")]

mod activation;
pub mod cells;
mod command;
mod contain;
mod decision;
mod derived;
mod entry;
pub mod export;
mod folded;
mod hold;
mod kind;
mod matches;
mod overlay;
mod personal;
mod projector;
mod registry;
mod request;
mod row_changes;
mod sandbox;
mod seal;
mod select;
pub mod store;
mod vocabulary;

pub use activation::{Activate, ActivationRules};
pub use cells::Cell;
pub use command::ReadyCommand;
pub use contain::contain;
pub use decision::{Proposal, States};
pub use derived::DerivedData;
pub use entry::{Entry, LoggedEvent, StoredEvent, command_type_of};
pub use folded::{Folded, Snapshot};
pub use hold::{HeldRules, Hold};
pub use kind::Kind;
pub use matches::{
    Appointment, BotRefusal, Bots, Errand, Holding, MatchState, RosterKey, SeatBot, Sight, Situation, bots_stream,
    match_of_bots,
};
pub use overlay::RowSource;
pub use personal::{
    ERASURE_COMMAND, ERASURE_RULES, ERASURES_ID, Kept, PersonalValue, TOKEN_RULES, erasures_stream, forgotten_by,
};
pub use projector::{Projected, Projector};
pub use registry::{Registry, family, is_engines_own};
pub use request::Request;
pub use row_changes::{CellRef, Packed, RowChanges};
pub use sandbox::{Chance, Next, Sandbox};
pub use seal::Seal;
pub use select::{Condition, Select, SelectError, is_granted, orderings, total_order};
pub use turnlog_core::erased::{
    AnyEvent, AnyState, ColumnType, CommandType, Comparison, Halt, TableType, Wanted, is_identifier,
};
pub use turnlog_json::{self as json, from_lenient_json, suggestion};
pub use vocabulary::Vocabulary;
