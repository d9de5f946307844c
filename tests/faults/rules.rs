//! A program's own code misbehaves.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use turnlog::Timestamp;
use turnlog_tests::{Site, assert_sound};

use crate::{
    support::{Test, ann_and_bob, assert_says, code, codes, damage, hit, in_one_batch},
    till::{self, Till, pay},
};

on_both_stores!(
    a_rule_that_panics_spares_its_neighbours,
    an_entry_past_its_size_limit_is_invalid_and_spares_its_neighbours,
    a_clock_that_panics_fails_its_batch_and_the_writer_goes_on,
);

async fn a_rule_that_panics_spares_its_neighbours(site: &Site) -> Test {
    let (world, faults) = ann_and_bob(site, Site::builder().rules::<till::Rules<1>>()).await;
    for (coins, note) in [(2, "panic in load"), (4, "panic in decide"), (6, "panic in evolve")] {
        let answers = in_one_batch((&world, &faults), None, ["", note, ""].map(|note| pay(&world, note, 1))).await;
        assert_eq!(codes(&answers), ["accepted", "defect", "accepted"]);
        assert_says(answers[1].as_ref().unwrap_err(), "the rule for `till.pay` failed");
        assert_says(answers[1].as_ref().unwrap_err(), note);
        assert_eq!(world.state::<Till<1>>("t").await?.worth, coins);
    }
    assert_sound(&world).await;
    Ok(())
}

async fn an_entry_past_its_size_limit_is_invalid_and_spares_its_neighbours(site: &Site) -> Test {
    const LIMIT: usize = 8 << 20;
    let (world, faults) = ann_and_bob(site, Site::builder().rules::<till::Rules<1>>()).await;
    // The first is as large as a whole batch may be, so the others must be carried over to the next.
    let payments = [LIMIT - 1000, 1, LIMIT, 1].map(|bytes| pay(&world, "x", bytes));
    let answers = in_one_batch((&world, &faults), None, payments).await;
    assert_eq!(codes(&answers), ["accepted", "accepted", "invalid", "accepted"]);
    assert_says(answers[2].as_ref().unwrap_err(), "longer than 8 MiB");
    assert_eq!(world.state::<Till<1>>("t").await?.worth, 3);
    Ok(())
}

async fn a_clock_that_panics_fails_its_batch_and_the_writer_goes_on(site: &Site) -> Test {
    let is_broken = Arc::new(AtomicBool::new(false));
    let breaks = is_broken.clone();
    let clock = move || if breaks.swap(false, Ordering::SeqCst) { panic!("no time") } else { Timestamp::default() };
    let (world, _) = ann_and_bob(site, Site::builder().clock(clock)).await;

    is_broken.store(true, Ordering::SeqCst);
    let answer = hit(&world, 1).await;
    assert_eq!(code(&answer), "defect");
    assert_says(answer.unwrap_err(), "no time");
    hit(&world, 10).await?;
    assert_eq!(damage(&world).await, 10);
    Ok(())
}
