//! Tests against real servers: `scripts/with-postgres cargo test -p turnlog-postgres -- --include-ignored`.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::indexing_slicing, reason = "these are tests")]

mod conformance;
mod support;
