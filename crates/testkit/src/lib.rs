//! Given/when/then tests for turnlog rule sets and read models. They need no database and no async runtime.
//!
//! A [`Scenario`] starts from events or commands, on any number of streams. [`Scenario::when`] decides one more command,
//! and the [`Outcome`] says what must have come of it. A failed expectation panics with a line-by-line difference.

#![allow(clippy::panic, reason = "a failed expectation fails the test by panicking")]

mod difference;
mod outcome;
mod read_model;
mod scenario;

pub use outcome::Outcome;
pub use read_model::ReadModel;
pub use scenario::Scenario;
