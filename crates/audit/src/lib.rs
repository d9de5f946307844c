//! Proves a log unchanged, played by the rules and matched by its derived data; exports, imports and copies it.
//!
//! It knows no game, and every call blocks. Programs use it through the `turnlog` crate, which re-exports the report.

mod chain;
mod derived;
mod export;
mod pages;
mod replay;
mod report;
mod run;
mod transfer;

pub use export::export;
pub use report::{AuditReport, Check, Checks, Coverage, DerivedCoverage, Excerpt, Fault, FaultKind};
pub use run::{Scope, audit_export, audit_store};
pub use transfer::{Commits, Staging, backup, fork, import};
