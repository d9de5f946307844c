//! Given/when/then tests for turnlog rule sets and read models. They need no database and no async runtime.
//!
//! A [`Scenario`] starts from events or commands, on any number of streams. [`Scenario::when`] decides one more command,
//! and the [`Outcome`] says what must have come of it. A failed expectation panics with a line-by-line difference.
//! [`Scenario::self_play`] plays thousands of random matches from there.
//!
//! ```
//! use serde_json::json;
//! use turnlog_character::{Attack, Character, Create, Rules};
//! use turnlog_testkit::Scenario;
//!
//! let mut world = Scenario::new::<Rules>();
//! world.given(Create::new("ann")?).given(Create::new("bob")?);
//!
//! world.when(Attack::with_damage("ann", "bob", 1000)?).then_types(&["character.damaged", "character.died"]);
//! world.then_shows::<Character>("bob", json!({"alive": false, "health": 0}));
//!
//! world.when(Attack::with_damage("bob", "ann", 1)?).then_refused("character_dead");
//! world.when_json(json!({"type": "character.create", "character": "eve", "level": 11})).then_invalid("from 1 to 10");
//! # Ok::<(), turnlog_core::Invalid>(())
//! ```

#![allow(clippy::panic, reason = "a failed expectation fails the test by panicking")]

#[cfg(feature = "conformance")]
#[doc(hidden)]
pub mod conformance;
mod difference;
mod outcome;
mod read_model;
mod scenario;
mod self_play;

pub use outcome::Outcome;
pub use read_model::ReadModel;
pub use scenario::Scenario;
pub use self_play::{Played, SelfPlay, States};
