use std::cmp::Ordering;

use serde::Serialize;
use turnlog_core::{Projection, Query, Row};
use turnlog_runtime::{Cell, Comparison, Condition, Projected, Projector, Select, cells};

use crate::{
    Scenario,
    difference::{assert_same, or_fail, to_json, trimmed_to},
};

/// The tables that a projection made of a [`Scenario`].
#[derive(Debug)]
pub struct ReadModel(Projected);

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
        Self(batch)
    }

    /// The rows of `R`'s table, in the order of their keys.
    #[track_caller]
    pub fn rows<R: Row>(&self) -> Vec<R> {
        self.query(Query::all())
    }

    /// The rows that a world would give for `query`.
    #[track_caller]
    pub fn query<R: Row>(&self, query: Query<R>) -> Vec<R> {
        let select = or_fail(Select::of(query), "the query is invalid");
        let changes = self.0.changes.iter().find(|changes| changes.table == R::TABLE);
        let changes = or_fail(changes.ok_or(R::TABLE.name), "the projection does not declare the table");
        let mut rows: Vec<_> = changes.rows().map(|row| row.to_cells()).collect();
        rows.retain(|row| select.conditions.iter().all(|condition| meets::<R>(row, condition)));
        // The sort is stable, so ties keep the order of the later columns, and at last that of the keys.
        for order in select.order.iter().rev() {
            rows.sort_by(|one, other| {
                let ordering = cell::<R>(one, order.column).cmp(&cell::<R>(other, order.column));
                if order.descending { ordering.reverse() } else { ordering }
            });
        }
        let count = |rows: u64| usize::try_from(rows).unwrap_or(usize::MAX);
        let page = rows.into_iter().skip(count(select.offset)).take(select.limit.map_or(usize::MAX, count));
        or_fail(page.map(|row| cells::to_row(&row)).collect(), "a row cannot be read")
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

fn cell<'a, R: Row>(row: &'a [Cell], column: &str) -> Option<&'a Cell> {
    R::TABLE.columns.iter().zip(row).find(|(known, _)| known.name == column).map(|(_, cell)| cell)
}

fn meets<R: Row>(row: &[Cell], Condition { column, comparison, value }: &Condition) -> bool {
    let Some(cell) = cell::<R>(row, column.name) else { return false };
    let holds = match comparison {
        Comparison::Equal => return cell == value,
        Comparison::NotEqual => return cell != value,
        Comparison::Above => Ordering::is_gt,
        Comparison::AtLeast => Ordering::is_ge,
        Comparison::Below => Ordering::is_lt,
        Comparison::AtMost => Ordering::is_le,
    };
    // As in SQL, NULL is neither above nor below anything.
    *cell != Cell::Null && *value != Cell::Null && holds(cell.cmp(value))
}
