//! The test kit runs no queries, so these check what each helper asks of a store.

use turnlog_core::{Id, Name, Query};
use turnlog_runtime::{Condition, Select};
use turnlog_standings::{Standing, WaitingDuel};

fn in_words<R: turnlog_core::Row>(query: Query<R>) -> String {
    let Select { conditions, order, .. } = Select::of(query).unwrap();
    let filters = conditions
        .iter()
        .map(|Condition { column, comparison, value }| format!("{} {comparison:?} {value:?}", column.name));
    let order = order.iter().map(|order| format!("{}{}", if order.descending { '-' } else { '+' }, order.column));
    filters.chain(order).collect::<Vec<_>>().join(", ")
}

#[test]
fn a_force_is_found_in_any_letter_case_with_its_best_troop_first() {
    let query = Standing::of_force(&Name::literal("WÚ"));
    assert_eq!(in_words(query), r#"force_key Equal Text("wú"), -wins, +losses, -captures"#);
}

#[test]
fn a_troop_is_found_by_its_exact_id() {
    assert_eq!(in_words(Standing::of_troop(&Id::new("Shu").unwrap())), r#"troop Equal Text("Shu")"#);
}

#[test]
fn due_duels_include_the_very_moment_and_none_without_a_deadline() {
    assert_eq!(
        in_words(WaitingDuel::due_by("2026-01-05".parse().unwrap())),
        r#"deadline NotEqual Null, deadline AtMost Text("2026-01-05T00:00:00.000000Z"), +deadline"#
    );
}

#[test]
fn the_longest_wait_is_the_earliest_request() {
    assert_eq!(in_words(WaitingDuel::longest_first()), "+since");
}
