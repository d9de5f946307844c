//! Compares a table that is stored joined to the log. Each of its rows comes from one event and never changes, so it is
//! compared stretch by stretch of the log, and needs no copy in a scratch database.

use turnlog_core::{Order, Position, ProjectionError, Table};
use turnlog_engine::Progress;
use turnlog_runtime::{
    Cell, Comparison, Condition, Packed, Projector, Select,
    store::{Access, Build, StorageErrorKind, Transaction},
};

use super::{
    reference::{Stop, Subject, project},
    rows::{RANGE_ROWS, Row, StoredTable},
};
use crate::{DerivedCoverage, report::Findings};

const STEP_ENTRIES: u64 = 512;

/// It ends early if the build is promoted, or replaced by another version.
pub(super) fn compare(
    Subject { store, registry, observer }: Subject<'_>,
    projector: &Projector,
    stored: StoredTable<'_>,
    coverage: &mut DerivedCoverage,
    findings: &mut Findings,
) -> Result<(), Stop> {
    let (mut after, mut compared) = (Position::ZERO, 0);
    loop {
        let reading = store.begin(Access::Read)?;
        let Some(now) = stored.build_in(&*reading)? else { return Ok(()) };
        let until = stored.build.position.min(now.position);
        if after >= until {
            let first = Cell::Integer(1);
            let outside =
                [(Comparison::Above, cell(now.position)), (Comparison::Below, first), (Comparison::Equal, Cell::Null)];
            for bound in outside {
                let strays = rows_within(&*reading, &now, stored, [bound], Some(RANGE_ROWS))?;
                stored.report_differences(&strays, &[], None, findings);
            }
            coverage.note(projector.name, after, compared);
            return Ok(());
        }
        let page = reading.events(&projector.wanted, after, until, STEP_ENTRIES)?;
        let bounds = [(Comparison::Above, cell(after)), (Comparison::AtMost, cell(page.through))];
        let rows = rows_within(&*reading, &now, stored, bounds, None)?;
        drop(reading);

        let no_row = |_: &Table, _: &[Cell]| Err(ProjectionError::new("a table with a row for each event reads none"));
        let projected = project(registry, projector, &page, &no_row, &now.unknown)?;
        let mut expected: Vec<_> =
            projected.changes.iter().flat_map(|rows| rows.rows().map(Packed::to_cells)).collect();
        let mut sorted: Vec<_> = rows.iter().collect();
        sorted.sort_unstable();
        expected.sort_unstable();
        if !sorted.into_iter().eq(&expected) {
            stored.report_differences(&rows, &expected, None, findings);
        }
        (after, compared) = (page.through, compared + rows.len() as u64);
        Progress::report(observer, &format!("derived: {}", projector.name), after.get(), Some(until.get()))?;
    }
}

fn cell(position: Position) -> Cell {
    Cell::Integer(position.get().try_into().unwrap_or(i64::MAX))
}

/// The rows whose `position` is within `bounds`.
fn rows_within(
    reading: &dyn Transaction,
    build: &Build,
    stored: StoredTable<'_>,
    bounds: impl IntoIterator<Item = (Comparison, Cell)>,
    limit: Option<u64>,
) -> Result<Vec<Row>, Stop> {
    let mut select = Select { order: vec![Order::ascending("position")], limit, ..Select::all(stored.table) };
    let column = select.column("position")?;
    select.conditions.extend(bounds.into_iter().map(|(comparison, value)| Condition { column, comparison, value }));
    match reading.select(build, &select) {
        Err(cause) if cause.kind() == StorageErrorKind::Other => Err(Stop::Unreadable(cause)),
        rows => Ok(rows?),
    }
}
