//! Paging from a place, counts and ranks agree with a sorted list of all rows.

use std::cmp::Ordering;

use turnlog_core::{Order, Plan, Projection, Readers, Row};
use turnlog_runtime::{
    Cell,
    Comparison::{self, Above, AtLeast, AtMost, Below, Equal, NotEqual},
    Condition, Projector, Select, cells,
    store::Store,
};

use super::{
    queries::holds,
    sample::{DERIVE, Score, build, changes, read, scores, write},
};

/// A granted table has tallies.
struct Granted;

impl Projection for Granted {
    const NAME: &'static str = Score::NAME;
    const VERSION: u32 = 1;

    fn plan(plan: &mut Plan) {
        plan.table::<Score>().grant::<Score>(Readers::Everybody);
    }
}

fn select(order: &str, filters: &[(&str, Comparison, Cell)]) -> Select {
    let mut select = Select::all(Score::TABLE);
    for term in order.split_terminator(',') {
        let column = select.column(term.trim_start_matches('-')).unwrap().name;
        select.order.push(if term == column { Order::ascending(column) } else { Order::descending(column) });
    }
    for (column, comparison, value) in filters.iter().cloned() {
        select.conditions.push(Condition { column: select.column(column).unwrap(), comparison, value });
    }
    select
}

fn expected<'a>(rows: &'a [Vec<Cell>], select: &Select) -> Vec<&'a Vec<Cell>> {
    let cell = |row: &'a [Cell], column| cells::named(&Score::TABLE, row, column).unwrap();
    let meets = |row: &&'a Vec<Cell>| {
        select.conditions.iter().all(|filter| holds(cell(row, filter.column.name), filter.comparison, &filter.value))
    };
    let (mut rows, order) = (Vec::from_iter(rows.iter().filter(meets)), select.total_order());
    rows.sort_by(|&one, &other| {
        let by = |order: &Order| {
            let ascending = cell(one, order.column).cmp(cell(other, order.column));
            if order.descending { ascending.reverse() } else { ascending }
        };
        order.iter().map(by).find(|ordering| ordering.is_ne()).unwrap_or(Ordering::Equal)
    });
    rows
}

/// Each is served by the key or by an index.
fn indexed() -> Vec<Select> {
    let text = |text: &str| Cell::Text(text.to_owned());
    let mut selects = vec![
        select("", &[]),
        select("-limit", &[]),
        select("limit,-user,-order", &[]),
        select("group,-user", &[]),
        select("-user", &[("group", Equal, Cell::Null), ("user", Below, text("ab"))]),
        select("-order", &[("user", Equal, text("é")), ("order", Above, Cell::Integer(0))]),
        select("-limit", &[("limit", AtLeast, Cell::Integer(0)), ("limit", Below, Cell::Integer(i64::MAX))]),
        select("-limit", &[("limit", Above, Cell::Integer(7)), ("limit", Below, Cell::Integer(0))]),
        select("-limit", &[("limit", NotEqual, Cell::Null)]),
    ];
    for comparison in [Equal, NotEqual, Above, AtLeast, Below, AtMost] {
        selects.push(select("-limit", &[("limit", comparison, Cell::Integer(7))]));
        selects.push(select("group,-user", &[("group", comparison, text("a"))]));
    }
    assert!(selects.iter().all(|select| select.serving_ordering().is_some()));
    selects
}

pub fn a_place_is_followed_by_the_rest_in_any_order(store: &dyn Store) {
    let rows = scores(30);
    let (build, reading) = (build(store, true, &rows), read(store));
    let unindexed = [
        select("check,-group,limit", &[]),
        select("-check,-limit,-user", &[("group", NotEqual, Cell::Null)]),
        select("-table", &[("check", Equal, Cell::Boolean(true))]),
    ];
    for select in indexed().into_iter().chain(unindexed) {
        let all = expected(&rows, &select);
        assert_eq!(Vec::from_iter(&reading.select(&build, &select).unwrap()), all, "{select:?}");
        for (before, row) in all.iter().enumerate() {
            let offset = before % 3;
            let page =
                Select { after: Some(select.place_of(row)), offset: offset as u64, limit: Some(9), ..select.clone() };
            let rest = all.iter().copied().skip(before + 1 + offset).take(9);
            assert!(reading.select(&build, &page).unwrap().iter().eq(rest), "{page:?}");
        }
        if let Some(last) = all.last() {
            assert_eq!(reading.count(&build, &select.before(last)).unwrap() + 1, all.len() as u64, "{select:?}");
        }
    }
}

pub fn counts_and_ranks_stay_true_while_rows_change(store: &dyn Store) {
    let mut build = write(store, DERIVE, |writing| writing.create_build(&Projector::of::<Granted>(), false).unwrap());
    assert_eq!(build.tallied, ["scores"]);
    let first = scores(2100);
    let rescored = |(number, row): (i64, &Vec<Cell>)| [&row[..3], &[Cell::Integer(number % 11)], &row[4..]].concat();
    let moved: Vec<_> = (0..).zip(&first[..1300]).map(rescored).collect();
    let steps: [(&[_], &[_]); 5] = [
        (&first[1000..], &[]),
        (&first[..1000], &[]),
        (&moved, &[]),
        (&first[7..8], &first[8..9]),
        (&[], &first[150..2000]),
    ];
    for (put, deleted) in steps {
        write(store, DERIVE, |writing| writing.advance_build(&build, &changes(put, deleted), &[]).unwrap());
        if !build.is_live {
            write(store, DERIVE, |writing| writing.promote_build(&Projector::of::<Granted>(), &build).unwrap());
            build = read(store).builds().unwrap().remove(0);
        }
        let reading = read(store);
        let rows = reading.select(&build, &Select::all(Score::TABLE)).unwrap();
        for select in indexed() {
            let all = expected(&rows, &select);
            assert_eq!(reading.count(&build, &select).unwrap(), all.len() as u64, "{select:?}");
            for (before, row) in all.iter().enumerate().filter(|(before, _)| matches!(before % 800, 0 | 399 | 400)) {
                assert_eq!(reading.count(&build, &select.before(row)).unwrap(), before as u64, "{select:?} {row:?}");
            }
        }
    }
}
