//! turnlog's writer, state cache and read-model runner. It knows no game and no SQL.
//!
//! Programs use it through the `turnlog` crate, which re-exports what is public API.

mod agenda;
mod bot;
mod consumers;
mod engine;
mod error;
mod matches;
mod personal;
mod progress;
mod read_models;
mod readiness;
mod reads;
mod receipts;
mod repairs;
mod retry;
mod seen;
mod settings;
mod signing;
mod staging;
mod states;
mod submit_error;
mod timeline;
mod writer;

pub use bot::{Bot, BotError, RandomBot};
pub use engine::Engine;
pub use error::Error;
pub use progress::{Observer, Progress, UNOBSERVED};
pub use read_models::{Health, ProjectionStatus, ReadModels};
pub use retry::retry_conflicts;
pub use seen::Seen;
pub use settings::Settings;
pub use staging::RulesStatus;
pub use submit_error::SubmitError;
pub use writer::{Committed, LOOK_EVERY, OnCommit, Queued, Reply, Sequence};
