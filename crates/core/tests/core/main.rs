//! Core on its own, with a toy game.

#![allow(clippy::unwrap_used, reason = "helpers of tests fail by panicking")]

mod cards;
mod dice;
mod envelope;
mod fair_dice;
mod lenient;
mod registry;
mod secrets;
mod values;

use std::fmt::{Debug, Display};

#[track_caller]
fn assert_fails<T: Debug>(result: Result<T, impl Display>, words: &str) {
    let message = result.map_err(|error| error.to_string()).unwrap_err();
    assert!(message.contains(words), "expected {words:?} in {message:?}");
}
