//! What turnlog's fault tests stand on, and the runs that can go on for any time: simulation, forgeries, kills and power cuts.

#![allow(
    clippy::expect_used,
    clippy::indexing_slicing,
    clippy::panic,
    clippy::unwrap_used,
    reason = "this is test code, which fails by panicking"
)]

mod checks;
pub mod child;
mod clock;
mod faulty;
pub mod forger;
pub mod kills;
#[cfg(target_os = "linux")]
pub mod power;
pub mod simulation;
mod site;

pub use checks::{assert_sound, eventually, read_models};
pub use clock::Clock;
pub use faulty::{Fault, Faults, Hold};
pub use site::Site;

/// The manual's whole programs are compiled.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
#[doc = include_str!("../../docs/library.md")]
#[doc = include_str!("../../docs/matches.md")]
#[doc = include_str!("../../docs/rules.md")]
struct Manual;
