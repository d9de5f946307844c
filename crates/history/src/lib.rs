//! The read model that tells what happened, one sentence for each event of any game.
//!
//! ```
//! use turnlog_character::{Create, Join, Rules};
//! use turnlog_history::{History, HistoryLine};
//!
//! let mut world = turnlog_testkit::Scenario::new::<Rules>();
//! world.given(Create::new("ann")?).given(Join::new("ann", "Reds")?);
//!
//! let lines = world.project::<History>().rows::<HistoryLine>();
//! assert_eq!(lines[1].text(), "ann joined Reds");
//! # Ok::<(), turnlog_core::Invalid>(())
//! ```

mod line;

use turnlog_core::{Plan, Projection};

pub use line::HistoryLine;

/// The projection that keeps a [`HistoryLine`] for every event of every aggregate, without its secrets.
///
/// An event that this program cannot read gets a line that says so, and holds up no other.
#[derive(Debug, Clone, Copy)]
pub struct History;

impl Projection for History {
    const NAME: &'static str = "history";
    const VERSION: u32 = 1;

    fn plan(plan: &mut Plan) {
        plan.table_with_schema::<HistoryLine>()
            .on_any(|event, rows| rows.put(&HistoryLine::telling(event)))
            .on_unreadable(|event, rows| rows.put(&HistoryLine::placeholder(event)));
    }
}
