use serde::Serialize;
use turnlog_core::{Projection, Query, Row, erased::PersonalValues};
use turnlog_runtime::{Cell, Condition, Projected, Projector, Select, TableType, cells};

use crate::{
    Scenario,
    difference::{assert_same, or_fail, to_json, trimmed_to},
};

/// The tables that a projection made of a [`Scenario`].
#[derive(Debug)]
pub struct ReadModel {
    /// Asserting unwind safety is sound: the projector's handlers have all run, so a panic cannot leave it half
    /// changed.
    projector: std::panic::AssertUnwindSafe<Projector>,
    projected: Projected,
    personal: PersonalValues,
}

impl ReadModel {
    #[track_caller]
    pub(crate) fn of<P: Projection>(scenario: &Scenario) -> Self {
        let projector = Projector::of::<P>();
        or_fail(scenario.world.registry.check_projector(&projector), "the projection cannot be registered");
        let mut batch = projector.nothing_projected();
        for logged in scenario.log.iter().flat_map(|entry| entry.logged_events()) {
            let handled = projector.project(&scenario.world.registry, &logged, &mut batch, &|_, _| Ok(None));
            or_fail(handled, &format!("the projection stalls on {:?}", logged.event));
        }
        Self {
            projector: std::panic::AssertUnwindSafe(projector),
            projected: batch,
            personal: scenario.world.personal_values(),
        }
    }

    /// The rows of `R`'s table, in the order of their keys.
    #[track_caller]
    pub fn rows<R: Row>(&self) -> Vec<R> {
        self.query(Query::all())
    }

    /// The rows that a world would give for `query`, and so only those granted to a caller that it is read by.
    #[track_caller]
    pub fn query<R: Row>(&self, query: Query<R>) -> Vec<R> {
        let select =
            Select::new(&TableType::of::<R>(), &self.projector.readers_of(R::TABLE.name), query.into_clauses());
        let select = or_fail(select, "the query is invalid");
        let changes = self.projected.changes.iter().find(|changes| changes.table == R::TABLE);
        let changes = or_fail(changes.ok_or(R::TABLE.name), "the projection does not declare the table");
        let mut rows: Vec<_> = changes.rows().map(|row| row.to_cells()).collect();
        let ranges = select.ranges();
        rows.retain(|row| ranges.iter().any(|range| range.iter().all(|condition| meets::<R>(row, condition))));
        // The sort is stable, so ties keep the order of the later columns, and at last that of the keys.
        for order in select.order.iter().rev() {
            rows.sort_by(|one, other| {
                let ordering =
                    cells::named(&R::TABLE, one, order.column).cmp(&cells::named(&R::TABLE, other, order.column));
                if order.descending { ordering.reverse() } else { ordering }
            });
        }
        let count = |rows: u64| usize::try_from(rows).unwrap_or(usize::MAX);
        let page = rows.into_iter().skip(count(select.offset)).take(select.limit.map_or(usize::MAX, count));
        or_fail(page.map(|row| cells::to_row(&row, &self.personal)).collect(), "a row cannot be read")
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

fn meets<R: Row>(row: &[Cell], condition: &Condition) -> bool {
    cells::named(&R::TABLE, row, condition.column.name).is_some_and(|cell| condition.holds(cell))
}
