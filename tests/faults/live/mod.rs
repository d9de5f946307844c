//! What players who are connected get to see and to try.

mod dry_runs;
mod parlour;
mod sight;
