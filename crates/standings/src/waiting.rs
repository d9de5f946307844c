use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog_core::{Column, Id, Order, ProjectionError, Query, Recorded, Row, Rows, Table, Timestamp, Version};
use turnlog_duel::{Duel, DuelEvent, Side, Troop};

/// A duel that waits for a player. The row goes when every player has chosen, or when the duel goes on or ends without one.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct WaitingDuel {
    /// The duel.
    duel: Id<Duel>,
    /// The version of the duel's stream.
    version: Version,
    /// How many turns have been fought.
    turn: u32,
    /// The attacking troop.
    attacker: Id<Troop>,
    /// The defending troop.
    defender: Id<Troop>,
    /// Whether the attacker has still to choose.
    attacker_waiting: bool,
    /// Whether the defender has still to choose.
    defender_waiting: bool,
    /// When the decisions were asked for.
    since: Timestamp,
    /// From when the duel may go on without them.
    deadline: Option<Timestamp>,
}

impl Row for WaitingDuel {
    const TABLE: Table = Table::new(
        "waiting_duels",
        &[
            Column::text("duel").key(),
            Column::integer("version"),
            Column::integer("turn"),
            Column::text("attacker"),
            Column::text("defender"),
            Column::boolean("attacker_waiting"),
            Column::boolean("defender_waiting"),
            Column::text("since"),
            Column::text("deadline"),
        ],
    )
    .indexed_by(&[&[Order::ascending("deadline")]]);
}

impl WaitingDuel {
    /// Every waiting duel, the one that has waited longest first.
    pub fn longest_first() -> Query<Self> {
        Query::all().ascending("since")
    }

    /// The waiting duels that have a deadline, the soonest first.
    pub fn soonest_first() -> Query<Self> {
        Query::all().not_equal("deadline", None::<Timestamp>).ascending("deadline")
    }

    /// The duels whose deadline is `time` or earlier, the soonest first.
    pub fn due_by(time: Timestamp) -> Query<Self> {
        Self::soonest_first().at_most("deadline", time)
    }

    /// The duel.
    pub fn duel(&self) -> &Id<Duel> {
        &self.duel
    }

    /// The version of the duel's stream. A command that `expect`s it is refused if the duel has moved on.
    pub fn version(&self) -> Version {
        self.version
    }

    /// How many turns have been fought.
    pub fn turn(&self) -> u32 {
        self.turn
    }

    /// The troop on one side.
    pub fn troop(&self, side: Side) -> &Id<Troop> {
        match side {
            Side::Attacker => &self.attacker,
            Side::Defender => &self.defender,
        }
    }

    /// The sides that have still to choose: one or both.
    pub fn waiting_for(&self) -> Vec<Side> {
        let waiting = [self.attacker_waiting, self.defender_waiting];
        Side::BOTH.into_iter().zip(waiting).filter_map(|(side, waiting)| waiting.then_some(side)).collect()
    }

    /// When the decisions were asked for.
    pub fn since(&self) -> Timestamp {
        self.since
    }

    /// From when the duel may go on without them, if it was started with `decision_seconds`.
    pub fn deadline(&self) -> Option<Timestamp> {
        self.deadline
    }
}

/// Nothing else can happen to a duel while it waits but its end, so the row's version is always the stream's.
pub(crate) const EVENTS: &[&str] = &["decision_required", "decision_sealed", "decisions_revealed"];

pub(crate) fn follow(event: &DuelEvent, recorded: &Recorded, rows: &mut Rows<'_>) -> Result<(), ProjectionError> {
    match event {
        DuelEvent::DecisionRequired { duel, turn, attacker, defender, waiting_for, deadline, .. }
            if !waiting_for.is_empty() =>
        {
            rows.put(&WaitingDuel {
                duel: duel.clone(),
                version: recorded.version(),
                turn: *turn,
                attacker: attacker.clone(),
                defender: defender.clone(),
                attacker_waiting: waiting_for.contains(&Side::Attacker),
                defender_waiting: waiting_for.contains(&Side::Defender),
                since: recorded.time(),
                deadline: *deadline,
            })
        }
        DuelEvent::DecisionSealed { duel, side, .. } => match rows.get::<WaitingDuel>(duel)? {
            Some(row) if row.waiting_for().contains(&side.opponent()) => rows.put(&WaitingDuel {
                version: recorded.version(),
                attacker_waiting: *side != Side::Attacker,
                defender_waiting: *side != Side::Defender,
                ..row
            }),
            _ => rows.delete::<WaitingDuel>(duel),
        },
        DuelEvent::DecisionsRevealed { duel, .. } => rows.delete::<WaitingDuel>(duel),
        _ => Ok(()),
    }
}
