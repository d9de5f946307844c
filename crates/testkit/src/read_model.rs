use serde::Serialize;
use turnlog_core::{
    Projection, Row,
    runtime::{Batch, Projector, cells},
};

use crate::{
    Scenario,
    difference::{assert_same, or_fail, to_json, trimmed_to},
};

/// The tables that a projection made of a [`Scenario`].
#[derive(Debug)]
pub struct ReadModel(Batch);

impl ReadModel {
    #[track_caller]
    pub(crate) fn of<P: Projection>(scenario: &Scenario) -> Self {
        let projector = Projector::of::<P>();
        or_fail(scenario.registry.check_projector(&projector), "the projection cannot be registered");
        let mut batch = projector.new_batch();
        for logged in scenario.log.iter().flat_map(|entry| entry.logged_events()) {
            let handled = projector.project(&scenario.registry, &logged, &mut batch, &|_, _| Ok(None));
            or_fail(handled, &format!("the projection stalls on {:?}", logged.event));
        }
        Self(batch)
    }

    /// The rows of `R`'s table, in the order of their keys.
    #[track_caller]
    pub fn rows<R: Row>(&self) -> Vec<R> {
        let changes = self.0.changes.iter().find(|changes| changes.table == R::TABLE);
        let changes = or_fail(changes.ok_or(R::TABLE.name), "the projection does not declare the table");
        or_fail(changes.rows.values().flatten().map(|row| cells::to_row(row)).collect(), "a row cannot be read")
    }

    /// Then `R`'s table has as many rows as the list `expected`, typed or a `json!` value, in the order of their keys,
    /// and each has the members of its counterpart. It may have more.
    #[track_caller]
    pub fn then_rows<R: Row>(&self, expected: impl Serialize) -> &Self {
        let expected = to_json(&expected);
        assert_same("the rows", &expected, &trimmed_to(&expected, &to_json(&self.rows::<R>())));
        self
    }
}
