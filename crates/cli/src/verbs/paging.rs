//! What the verbs that list rows have in common.

use clap::Args;
use serde::Serialize;

use crate::{
    failure::Outcome,
    output::{self, Grid, Tone},
    session::Session,
    status::Status,
};

const ROWS_ON_A_TERMINAL: u64 = 100;

#[derive(Debug, Clone, Copy, Args)]
pub(super) struct PageSize {
    /// At most this many rows [default: 100 for people at a terminal, otherwise all]
    #[arg(long, short = 'n', value_name = "N")]
    limit: Option<u64>,
}

impl PageSize {
    /// Defaults to one page of rows, even where the default would be all of them.
    pub(super) fn bounded(self) -> Self {
        Self { limit: self.limit.or(Some(ROWS_ON_A_TERMINAL)) }
    }

    pub(super) fn rows(self, session: &Session) -> u64 {
        let is_watched = session.out.is_terminal() && !session.out.is_json();
        self.limit.unwrap_or(if is_watched { ROWS_ON_A_TERMINAL } else { u64::MAX })
    }

    /// One more than is shown, which tells whether there is another page.
    pub(super) fn to_fetch(self, session: &Session) -> u64 {
        self.rows(session).saturating_add(1)
    }

    /// Prints a page. `next_page` is given its rows, and words the option that asks for the following ones.
    pub(super) fn print<R: Serialize>(
        self,
        session: &Session,
        fetched: &[R],
        table: impl FnOnce(&[R]) -> Grid,
        next_page: impl FnOnce(&[R]) -> String,
    ) -> Outcome {
        let out = &session.out;
        let shown = usize::try_from(self.rows(session)).unwrap_or(usize::MAX);
        let rows = fetched.get(..shown).unwrap_or(fetched);
        if out.is_json() {
            out.json_lines(rows);
        } else if rows.is_empty() {
            output::tell(Tone::Faint.of("Nothing to list."));
        } else {
            out.lines(table(rows));
            if rows.len() < fetched.len() {
                tell_of_more(session, &next_page(rows));
            }
        }
        Ok(Status::Success)
    }
}

pub(super) fn tell_of_more(session: &Session, next_page: &str) {
    session.out.flush();
    if !session.out.is_closed() {
        output::tell(Tone::Faint.of(format!("There is more: go on with {next_page}")));
    }
}
