//! The traits and values that turnlog's rule sets and read models are written with.
//!
//! This crate does no I/O and knows no game. Programs use it through the `turnlog` crate, which re-exports it.

mod dice;
#[doc(hidden)]
pub mod erased;
mod matches;
mod personal;
mod read_models;
mod rules;
mod values;

pub use dice::{CheckedDice, CheckedDraw, DiceEvent, DiceRefusal, FairDice};
pub use matches::{Due, Match, MatchOutcome, Move, Moves, Owned, Place, Timed};
pub use personal::Personal;
pub use read_models::{Column, Cursor, Order, Plan, Projection, ProjectionError, Query, Readers, Row, Rows, Table};
pub use rules::{
    Aggregate, AnyRefusal, Changes, Command, Context, Draft, Event, Impossible, LoadError, Loaded, Loader, Lookup,
    Outdated, Recorded, Registrar, RuleSet, Senders, Target, Unreadable, Vacant,
};
pub use values::Nonce;
pub use values::{
    Actor, BotName, Bounded, Caller, Hash, Head, Id, IntoId, Invalid, Key, Mark, Meta, Name, PlayerId, Position, Role,
    Seat, Secret, Seed, StreamId, Timestamp, Version, Viewer,
};
