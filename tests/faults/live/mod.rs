//! What players who are connected get to see and to try.

mod costs;
mod dry_runs;
mod parlour;
mod roster;
mod sight;
mod standing;
mod views;
