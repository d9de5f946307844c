//! The SQL that turnlog's stores share. A store adds connections, locks and its [`Dialect`]. It is not public API.
//!
//! Values are always bound as parameters. The only names put into SQL are those that the registry has checked.

#![allow(missing_docs, reason = "names say enough where no promise is made")]

mod agenda;
mod bookkeeping;
mod builds;
mod database;
mod entries;
mod joined;
mod personal;
mod roster;
mod seals;
mod select;
mod store;
mod streams;
mod tallies;
mod tip;
mod transaction;
mod value;
mod versions;
mod vocabularies;

pub use database::{Database, Dialect, Insert, Session};
pub use store::{DERIVED_TABLES, SqlStore};
pub use value::{Cells, SqlType, Value};
