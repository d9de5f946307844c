//! The kit itself: an expectation that does not hold must fail, and say what happened instead.

#![allow(clippy::unwrap_used, reason = "helpers of tests fail by panicking")]

mod failures;
mod queries;
mod self_play;
