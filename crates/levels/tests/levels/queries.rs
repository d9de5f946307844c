use turnlog_core::{Invalid, Order, Query};
use turnlog_levels::{LevelKind, LevelRow};
use turnlog_runtime::{Cell, Comparison, Select};

#[track_caller]
fn then_asks_highest_first(query: Query<LevelRow>, expected: &[(&str, Comparison, &str)]) {
    let Select { conditions, order, .. } = Select::of(query).unwrap();
    let actual: Vec<_> = conditions.into_iter().map(|only| (only.column.name, only.comparison, only.value)).collect();
    let expected: Vec<_> = expected.iter().map(|&(column, how, text)| (column, how, Cell::Text(text.into()))).collect();
    assert_eq!((actual, order), (expected, vec![Order::descending("rank")]));
}

#[test]
fn highest_first_orders_by_rank_and_leaves_nothing_out() {
    then_asks_highest_first(LevelRow::highest_first(), &[]);
}

#[test]
fn one_kind_is_asked_for_by_its_stored_name() {
    for kind in [LevelKind::Game, LevelKind::Survivor, LevelKind::Character] {
        then_asks_highest_first(LevelRow::of_kind(kind), &[("kind", Comparison::Equal, &kind.to_string())]);
    }
}

#[test]
fn one_game_is_asked_for_by_its_clean_id_and_without_characters() -> Result<(), Invalid> {
    let expected = [("id", Comparison::Equal, "g1"), ("kind", Comparison::NotEqual, "character")];
    then_asks_highest_first(LevelRow::of_game(" g1 ")?, &expected);
    assert!(LevelRow::of_game("").is_err());
    Ok(())
}
