//! Compares what a world holds beside its log with what the log gives.

mod agenda;
mod indexes;
mod joined;
mod read_model;
mod reference;
mod roster;
mod rows;
mod snapshots;

pub(crate) use agenda::StoredAgenda;
pub(crate) use indexes::{check_indexes, check_versions};
pub(crate) use read_model::check_read_models;
pub(crate) use reference::Subject;
pub(crate) use snapshots::Snapshots;

/// The derived data that is compared with the replay's states.
#[derive(Default)]
pub(crate) struct FromStates {
    pub(crate) snapshots: Snapshots,
    pub(crate) agenda: StoredAgenda,
}
