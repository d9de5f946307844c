use turnlog_character::{Create, Join, Rules};
use turnlog_core::Query;
use turnlog_factions::{Factions, Membership};
use turnlog_testkit::Scenario;

#[test]
fn a_query_filters_orders_and_pages() {
    let mut world = Scenario::new::<Rules>();
    for character in ["bob", "ann"] {
        world.given(Create::new(character).unwrap());
        world.given(Join::new(character, "a").unwrap()).given(Join::new(character, "b").unwrap());
    }
    let (model, all) = (world.project::<Factions>(), Query::<Membership>::all);
    let cases: [(_, &[u64]); 7] = [
        (all(), &[5, 2, 6, 3]),
        (all().equal("faction", "b").not_equal("character", "ann"), &[3]),
        (all().above("position", 2).below("position", 6), &[5, 3]),
        (all().at_least("position", 3).at_most("position", 5), &[5, 3]),
        (all().descending("character"), &[2, 3, 5, 6]),
        (all().ascending("character").descending("position"), &[6, 5, 3, 2]),
        (all().ascending("position").offset(1).limit(2), &[3, 5]),
    ];
    for (query, positions) in cases {
        let found: Vec<_> = model.query(query.clone()).iter().map(|row| row.position().get()).collect();
        assert_eq!(found, positions, "{query:?}");
    }
}
