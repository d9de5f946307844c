//! The `turnlog` command as people and scripts use it.

mod auditing;
mod conventions;
mod copying;
mod demo;
mod duels;
mod hostile;
mod reading;
mod running;
mod seals;
#[cfg(all(unix, feature = "server"))]
mod serving;
mod staging;
#[cfg(unix)]
mod stopping;
mod support;
#[cfg(unix)]
mod tables;
mod terminal;
mod untidy;
mod usage;
