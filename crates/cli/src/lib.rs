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
//! the log by your rules. See [`Program`].
//!
//! | Feature | Adds | By default |
//! |---|---|---|
//! | `postgres` | Worlds in PostgreSQL | on |
//! | `server` | The verb `serve` | on |

mod arguments;
mod failure;
mod input;
mod output;
mod program;
mod session;
mod signals;
mod trace;
mod verbs;

pub use program::Program;
