//! The audit's four checks.

mod chain;
mod derived;
mod live;
mod partial;
mod random_changes;
mod replay;
mod report;
mod versions;
