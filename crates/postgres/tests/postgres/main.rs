//! Tests against real servers: `scripts/with-postgres cargo test -p turnlog-postgres -- --include-ignored`.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::indexing_slicing, reason = "these are tests")]

mod commits;
mod conformance;
mod failover;
mod guards;
mod locks;
mod lookups;
mod migrating;
mod moving;
mod opening;
mod operating;
mod processes;
mod read_models;
mod round_trips;
mod settings;
mod support;
mod tls;
