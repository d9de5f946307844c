//! The queue is bounded, and closing empties it.

use std::pin::pin;

use futures_util::{FutureExt, future::join_all};
use turnlog::Sequence;
use turnlog_tests::{Site, eventually};

use crate::support::{Test, ann_and_bob, code, codes, damage, hit};

on_both_stores!(
    a_full_queue_pushes_back_on_callers,
    a_sequence_does_not_go_on_past_a_command_that_found_the_queue_full,
    closing_finishes_what_was_taken_and_brings_the_read_models_up_to_it,
);

async fn a_full_queue_pushes_back_on_callers(site: &Site) -> Test {
    let (world, faults) = ann_and_bob(site, Site::builder().queue_capacity(3)).await;
    let hold = faults.hold_writer(&world).await;
    let hasty: Vec<_> = (0..5).map(|_| hit(&world, 1).try_enqueue()).collect();
    let mut patient = pin!(hit(&world, 10).enqueue());
    assert!(patient.as_mut().now_or_never().is_none(), "it must wait for a place");

    drop(hold);
    assert_eq!(codes(&join_all(hasty).await), ["accepted", "accepted", "accepted", "overloaded", "overloaded"]);
    eventually(patient).await.await?;
    assert_eq!(damage(&world).await, 13);
    Ok(())
}

async fn a_sequence_does_not_go_on_past_a_command_that_found_the_queue_full(site: &Site) -> Test {
    let (world, faults) = ann_and_bob(site, Site::builder().queue_capacity(1)).await;
    let (hold, sequence) = (faults.hold_writer(&world).await, Sequence::new());
    let other = hit(&world, 1).try_enqueue();
    assert_eq!(code(&hit(&world, 10).in_sequence(&sequence).try_enqueue().await), "overloaded");

    drop(hold);
    other.await?;
    assert_eq!(code(&hit(&world, 100).in_sequence(&sequence).await), "storage");
    assert_eq!(damage(&world).await, 1);
    Ok(())
}

async fn closing_finishes_what_was_taken_and_brings_the_read_models_up_to_it(site: &Site) -> Test {
    let (world, faults) = ann_and_bob(site, Site::builder()).await;
    let hold = faults.hold_writer(&world).await;
    // More than one batch holds.
    let taken: Vec<_> = (0..600).map(|_| hit(&world, 1).try_enqueue()).collect();
    let too_late = async {
        while !world.is_closed() {
            tokio::task::yield_now().await;
        }
        let answer = hit(&world, 1).await;
        drop(hold);
        answer
    };
    let (closed, too_late) = eventually(async { tokio::join!(world.close(), too_late) }).await;
    closed?;
    assert_eq!(code(&too_late), "closed");

    assert_eq!(site.count("SELECT count(*) FROM view_history"), 602);
    assert_eq!(site.count("SELECT count(*) FROM projections WHERE position = 602"), 4);
    assert_eq!(codes(&join_all(taken).await), ["accepted"; 600]);
    Ok(())
}
