//! The `turnlog` command as a library, so that your own game gets the same command line.
//!
//! ```no_run
//! use std::process::ExitCode;
//!
//! use turnlog::World;
//! use turnlog_cli::Program;
//! # use turnlog::game::Rules as Cards;
//!
//! fn main() -> ExitCode {
//!     Program::new("cards", World::builder().rules::<Cards>()).version(env!("CARGO_PKG_VERSION")).run()
//! }
//! ```
//!
//! That program runs scripts of your commands, shows your states and histories, queries your read models, and audits
//! the log by your rules. See [`Program`], and [`Verb`] for verbs of your own.
//!
//! | Feature | Adds | By default |
//! |---|---|---|
//! | `postgres` | Worlds in PostgreSQL | on |
//! | `server` | The verb `serve`, with background tasks | on |

mod arguments;
mod failure;
mod input;
#[cfg(feature = "server")]
mod keepers;
mod keyboard;
mod keys;
mod name;
mod options;
mod output;
mod own_verb;
mod program;
#[cfg(feature = "server")]
mod serving;
mod session;
mod signals;
mod status;
mod trace;
mod verbs;

/// The parser that a [`Verb`]'s arguments are derived with.
pub use clap;
pub use failure::Failure;
pub use own_verb::Verb;
pub use program::Program;
