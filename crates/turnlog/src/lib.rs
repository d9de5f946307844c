//! An event-sourced backend for turn-based games.
//!
//! You submit commands to a [`World`]. It decides them by the rules, appends their events to a hash-chained log, and
//! derives read models from that log. Its audit decides every stored command again.
//!
//! ```
//! use turnlog::{HistoryLine, SubmitError, World, game::{self, Game}};
//!
//! # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let world = World::in_memory().await?; // or World::open("game.db")
//! world.submit(game::Start::new("g1")?).await?;
//!
//! match world.submit(game::AddSurvivor::new("g1", "Ann")?).key("join-17").actor("lobby").await {
//!     Ok(accepted) => println!("entry {}", accepted.position()),
//!     Err(SubmitError::Refused(game::Refusal::NameTaken { name, .. })) => println!("{name} is taken"),
//!     Err(other) => return Err(other.into()),
//! }
//!
//! let game = world.state::<Game>("g1").await?;
//! assert_eq!(game.survivors.len(), 1);
//! for line in world.query(HistoryLine::of(game.game.clone())).await? {
//!     println!("{}", line.text());
//! }
//! world.close().await?;
//! # Ok(()) }
//! ```
//!
//! | To | See |
//! |---|---|
//! | Open a world | [`World::open`], [`WorldBuilder`], [`Location`] |
//! | Change it | [`World::submit`], [`Submission`], [`SubmitError`] |
//! | Read it | [`World::state`], [`World::query`], [`World::list`], [`World::log`] |
//! | React to it | [`World::subscribe`], [`Consumer`] |
//! | Prove it | [`World::audit`], [`WorldBuilder::audit_export`], [`AuditReport`] |
//! | Seal it | [`SigningKey`], [`WorldBuilder::key`], [`Audit::trust`], [`World::keep_heads`] |
//! | Deploy with a way back | [`WorldBuilder::hold_rules`], [`World::check_rules`], [`World::activate_rules`] |
//! | Copy it | [`World::export`], [`WorldBuilder::import`], [`World::fork`], [`World::backup`] |
//! | Seat players, clocks and bots | [`Match`], [`Senders`], [`Timed`], [`Bot`], [`World::situation`], [`World::keep_time`] |
//! | Serve players | [`World::live`], [`World::matches_of`], [`World::sight`], [`Submission::dry_run`] |
//! | Forget them | [`Personal`], [`World::personal`], [`World::forget`] |
//! | Use a built-in game | [`game`], [`character`], [`duel`] |
//! | Write your own | [`RuleSet`], [`Aggregate`], [`Event`], [`Command`], [`Projection`] |
//!
//! Everything asynchronous here runs on tokio, with its timer enabled.

mod audit;
mod builder;
mod catalog;
mod deadlines;
mod document;
mod follow;
mod heads;
mod live;
mod location;
mod matches;
mod personal;
mod read;
mod readiness;
mod rebuild;
mod receipts;
mod revocations;
mod seals;
mod staging;
mod submit;
mod task;
mod transfer;
mod vitals;
mod world;

/// For implementing [`Bot`] and [`HeadKeeper`].
pub use async_trait::async_trait;
pub use audit::Audit;
pub use builder::WorldBuilder;
pub use catalog::{Catalog, CommandInfo};
pub use document::from_json;
pub use follow::{Consumer, Entries, LogEntry, LogEvent, LogSearch, Subscription};
pub use heads::{HeadFile, HeadKeeper, KeepHeads, KeeperError, KeepingHeads};
pub use live::{Live, LiveRequest, LiveUpdate, LiveView};
pub use location::Location;
pub use matches::{
    Chances, HeldSeat, LiveMatch, MatchCursor, MatchListing, RecentPlay, SeatChances, Simulation, SituationRequest,
    Timer,
};
pub use personal::{ForgetError, Forgetting, KeptValue};
pub use read::{Listing, Mention, Moment, Page, Ranked, State, StateRequest, StateSearch, TableQuery};
pub use readiness::NotReady;
pub use receipts::ReceiptRequest;
pub use submit::{Accepted, JsonCommand, Pending, Script, Submission};
pub use task::Task;
#[doc(inline)]
pub use turnlog_audit::{AuditReport, Check, Checks, Coverage, DerivedCoverage, Excerpt, Fault, FaultKind};
#[doc(inline)]
pub use turnlog_audit::{Difference, RulesCheck};
#[doc(inline)]
pub use turnlog_character as character;
#[doc(inline)]
pub use turnlog_core::{
    Actor, Aggregate, AnyRefusal, BotName, Bounded, Caller, Changes, Column, Command, Context, Draft, Due, Event, Hash,
    Head, Id, Impossible, IntoId, Invalid, Key, LoadError, Loaded, Loader, Lookup, Mark, Match, MatchOutcome, Meta,
    Move, Moves, Name, Order, Outdated, Owned, Place, Plan, PlayerId, Position, Projection, ProjectionError, Query,
    Recorded, Registrar, Role, Row, Rows, RuleSet, Seat, Secret, Seed, Senders, StreamId, Table, Target, Timed,
    Timestamp, Unreadable, Vacant, Version, Viewer,
};
#[doc(inline)]
pub use turnlog_core::{CheckedDice, CheckedDraw, Cursor, DiceEvent, DiceRefusal, FairDice, Nonce, Personal, Readers};
#[doc(inline)]
pub use turnlog_engine::{
    Bot, BotError, Error, Health, Progress, ProjectionStatus, RandomBot, RulesStatus, Sequence, SubmitError,
};
#[doc(inline)]
pub use turnlog_factions as factions;
#[doc(inline)]
pub use turnlog_game as game;
#[doc(inline)]
pub use turnlog_history::{History, HistoryLine};
#[doc(inline)]
pub use turnlog_levels as levels;
#[doc(inline)]
pub use turnlog_runtime::{BotRefusal, SeatBot, Sight, Situation};
#[doc(inline)]
pub use turnlog_runtime::{
    DerivedData,
    store::{StorageError, StorageErrorKind, StreamSummary},
};
#[doc(inline)]
pub use turnlog_seal::{KeptHead, Note, PublicKey, SigningKey, TrustedKey};
#[doc(inline)]
pub use turnlog_seal::{MatchReceipt, VerifiedReceipt};
#[doc(inline)]
pub use turnlog_standings as standings;
pub use vitals::Vitals;
pub use world::World;

/// The Duel rule set: two generals fight, with sealed decisions and dice that a player can check.
///
/// [`Muster`](duel::Muster) two troops, [`Start`](duel::Start) a duel and [`Play`](duel::Play) it, while players
/// [`Choose`](duel::Choose) how their generals fight. [`keep_deadlines`](duel::keep_deadlines) fights on for those who
/// take too long. A [`Receipt`](duel::Receipt) lets anybody check a finished duel.
pub mod duel {
    #[doc(inline)]
    pub use turnlog_duel::*;

    pub use crate::deadlines::keep_deadlines;
}
