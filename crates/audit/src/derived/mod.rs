//! Compares what a world holds beside its log with what the log gives.

mod indexes;
mod read_model;
mod reference;
mod rows;
mod snapshots;

pub(crate) use indexes::{check_indexes, check_versions};
pub(crate) use read_model::check_read_models;
pub(crate) use reference::Subject;
pub(crate) use snapshots::Snapshots;
