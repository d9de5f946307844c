//! The known answers were worked out apart from this code, with Python's hashlib. Old logs depend on them.

use turnlog_core::{Context, Seed, Timestamp};

fn context() -> Context {
    Context::new(Timestamp::default(), 1, Seed::from([7; 32]))
}

#[test]
fn a_seed_always_gives_the_same_rolls() {
    let context = context();
    assert_eq!([6, 6, 100, 100, u32::MAX].map(|sides| context.roll(sides)), [0, 4, 26, 44, 839_351_014]);
}

#[test]
fn a_seed_always_gives_the_same_shuffle() {
    let mut deck = [0, 1, 2, 3, 4, 5, 6, 7];
    context().shuffle(&mut deck);
    assert_eq!(deck, [7, 1, 2, 3, 5, 4, 0, 6]);
}

#[test]
fn a_die_with_one_side_or_none_shows_0() {
    assert_eq!([0, 1].map(|sides| context().roll(sides)), [0, 0]);
}

#[test]
fn every_order_of_a_shuffle_is_about_equally_likely() {
    let (context, mut counts) = (context(), std::collections::BTreeMap::new());
    for _ in 0..6000 {
        let mut deck = [0, 1, 2];
        context.shuffle(&mut deck);
        *counts.entry(deck).or_insert(0) += 1;
    }
    assert!(counts.len() == 6 && counts.values().all(|count| (900..1100).contains(count)), "{counts:?}");
}
