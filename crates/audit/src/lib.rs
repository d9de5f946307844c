//! Proves a log unchanged, played by the rules and matched by its derived data.
//!
//! It knows no game, and every call blocks. Programs use it through the `turnlog` crate, which re-exports the report.

mod chain;
mod derived;

mod replay;
mod report;
mod run;
mod shelf;
mod vouched;

pub use chain::ImportCheck;
pub use replay::{Difference, RulesCheck, check_rules};
pub use report::{AuditReport, Check, Checks, Coverage, DerivedCoverage, Excerpt, Fault, FaultKind};
pub use run::{Scope, audit_export, audit_resumed, audit_store, audit_stream};
