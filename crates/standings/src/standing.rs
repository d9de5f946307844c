use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog_core::{Column, Id, Name, Order, ProjectionError, Query, Recorded, Row, Rows, Table};
use turnlog_duel::{Troop, TroopEvent, TroopResult};

use crate::waiting::WaitingDuel;

/// One troop's record. A troop has one from the moment it musters.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Standing {
    /// The troop.
    troop: Id<Troop>,
    /// Its force, as it was spelled for this troop.
    force: Name,
    /// Its force in lower case, which is how names are compared.
    force_key: String,
    /// The duels that it won.
    wins: u64,
    /// The duels that it lost.
    losses: u64,
    /// The duels that it drew.
    draws: u64,
    /// The generals that it captured.
    captures: u64,
    /// Whether it is out of the game for good.
    eliminated: bool,
}

impl Row for Standing {
    const TABLE: Table = Table::new(
        "standings",
        &[
            Column::text("troop").key(),
            Column::text("force"),
            Column::text("force_key"),
            Column::integer("wins"),
            Column::integer("losses"),
            Column::integer("draws"),
            Column::integer("captures"),
            Column::boolean("eliminated"),
        ],
    )
    .indexed_by(&[
        &[Order::descending("wins"), Order::ascending("losses"), Order::descending("captures")],
        &[Order::ascending("force_key")],
    ]);
}

impl Standing {
    /// Every troop: most wins first, then fewest losses, then most captures, then by id.
    pub fn best_first() -> Query<Self> {
        Query::all().descending("wins").ascending("losses").descending("captures")
    }

    /// The troops of one force, best first.
    pub fn of_force(force: &Name) -> Query<Self> {
        Self::best_first().equal("force_key", force.lowercase())
    }

    /// The one row of a troop.
    pub fn of_troop(troop: &Id<Troop>) -> Query<Self> {
        Query::all().equal("troop", troop)
    }

    /// The troop.
    pub fn troop(&self) -> &Id<Troop> {
        &self.troop
    }

    /// Its force, as it was spelled for this troop.
    pub fn force(&self) -> &Name {
        &self.force
    }

    /// The duels that it won.
    pub fn wins(&self) -> u64 {
        self.wins
    }

    /// The duels that it lost.
    pub fn losses(&self) -> u64 {
        self.losses
    }

    /// The duels that it drew.
    pub fn draws(&self) -> u64 {
        self.draws
    }

    /// The generals that it captured.
    pub fn captures(&self) -> u64 {
        self.captures
    }

    /// Whether it is out of the game for good.
    pub fn is_eliminated(&self) -> bool {
        self.eliminated
    }
}

pub(crate) const EVENTS: &[&str] = &["mustered", "duel_left", "captive_taken", "eliminated"];

pub(crate) fn follow(event: &TroopEvent, _: &Recorded, rows: &mut Rows<'_>) -> Result<(), ProjectionError> {
    let count = |tally: &mut u64| *tally = tally.saturating_add(1);
    match event {
        TroopEvent::Mustered { troop, force, .. } => rows.put(&Standing {
            troop: troop.clone(),
            force: force.clone(),
            force_key: force.lowercase().to_owned(),
            wins: 0,
            losses: 0,
            draws: 0,
            captures: 0,
            eliminated: false,
        }),
        TroopEvent::DuelLeft { troop, duel, result, cancelled, .. } => {
            // A duel can be forfeited or cancelled while it waits. Its row is deleted here and not on `duel.ended`,
            // since following one more event type would make every stored world rebuild this read model.
            rows.delete::<WaitingDuel>(duel)?;
            rows.update(troop, |row: &mut Standing| match result {
                _ if *cancelled => {}
                TroopResult::Won => count(&mut row.wins),
                TroopResult::Lost => count(&mut row.losses),
                TroopResult::Drew => count(&mut row.draws),
            })
        }
        TroopEvent::CaptiveTaken { troop, .. } => rows.update(troop, |row: &mut Standing| count(&mut row.captures)),
        TroopEvent::Eliminated { troop, .. } => rows.update(troop, |row: &mut Standing| row.eliminated = true),
        _ => Ok(()),
    }
}
