//! Reads what a player holds.

use turnlog_core::{Head, PlayerId, Position};
use turnlog_runtime::{Holding, RosterKey};

use crate::{Engine, Error};

impl Engine {
    /// The log's head, and the next holdings of `player` up to those of the order `until`. It fails as [`Error::Behind`]
    /// while the [survey](Engine::survey_agenda) has yet to fill the roster.
    pub fn holdings(
        &self,
        player: &PlayerId,
        after: &RosterKey,
        until: u64,
        limit: u64,
    ) -> Result<(Head, Vec<Holding>), Error> {
        let reading = self.reading()?;
        let (head, surveyed) = (reading.head()?, reading.surveyed()?);
        let kinds = self.registry.kinds().map(|kind| kind.name).filter(|kind| self.registry.has_players(kind));
        let left_of = |kind| match surveyed.get(kind) {
            Some(found) if found.has_roster => Position::ZERO,
            Some(found) if found.after > Position::ZERO => found.after,
            _ => head.position(),
        };
        match kinds.map(left_of).max().filter(|left| *left > Position::ZERO) {
            None => Ok((head, reading.holdings_of(player, after, until, limit)?)),
            Some(left) => {
                let (head, reached) = (head.position(), head.position().since(left).into());
                Err(Error::Behind { projection: "roster".to_owned(), reached, head })
            }
        }
    }
}
