//! Commits that report a failure, with or without having taken effect.

use futures_util::future::join_all;
use serde_json::json;
use turnlog::{Id, Sequence, character::Character};
use turnlog_tests::{Fault, Site, assert_sound, eventually};

use crate::support::{Test, ann_and_bob, assert_says, code, codes, damage, entries, hit, in_one_batch, submit};

on_both_stores!(
    a_failed_commit_is_reported_for_what_it_is_and_its_retry_takes_effect_once,
    a_refusal_that_rests_on_a_lost_neighbour_does_not_stand,
    a_server_that_is_briefly_away_is_waited_for,
    a_sequence_stops_at_its_first_failure,
);

async fn a_failed_commit_is_reported_for_what_it_is_and_its_retry_takes_effect_once(site: &Site) -> Test {
    let (world, faults) = ann_and_bob(site, Site::builder().snapshot_every(1)).await;
    for (before, fault) in (0..).zip(Fault::ALL) {
        let key = format!("{fault:?}");
        faults.fail(fault);
        assert_eq!(code(&hit(&world, 1).key(&key).await), fault.code().unwrap_or("accepted"), "{fault:?}");
        let stored = before + u32::from(fault.takes_effect());
        assert_eq!(damage(&world).await, stored, "{fault:?}");

        // The writer answers this from its cache.
        let probe = submit(&world, json!({"type": "character.create", "character": "ann"}));
        let probe = probe.expect(Id::<Character>::new("bob")?, u64::from(1 + stored)).await;
        assert_eq!(code(&probe), "already_exists", "{fault:?}");

        assert_eq!(hit(&world, 1).key(&key).await?.is_repeat(), fault.takes_effect(), "{fault:?}");
        assert_eq!(damage(&world).await, before + 1, "{fault:?}");
    }
    assert_sound(&world).await;
    Ok(())
}

async fn a_refusal_that_rests_on_a_lost_neighbour_does_not_stand(site: &Site) -> Test {
    let (world, faults) = ann_and_bob(site, Site::builder()).await;
    for fault in [Fault::FailedCommit, Fault::FailedSync { took_effect: false }] {
        let answers = in_one_batch((&world, &faults), Some(fault), [hit(&world, 1000), hit(&world, 1)]).await;
        assert_eq!(codes(&answers), [fault.code().unwrap(), "storage"], "Bob is not dead");
    }
    assert_eq!(code(&hit(&world, 1).await), "accepted");
    Ok(())
}

async fn a_server_that_is_briefly_away_is_waited_for(site: &Site) -> Test {
    let (world, faults) = ann_and_bob(site, Site::builder()).await;
    for fault in [Fault::ServerAway, Fault::LostAnswer { took_effect: true }, Fault::ServerAway] {
        faults.fail(fault);
    }
    assert_eq!(code(&hit(&world, 1).await), "accepted");
    assert_eq!(damage(&world).await, 1);
    Ok(())
}

async fn a_sequence_stops_at_its_first_failure(site: &Site) -> Test {
    let (world, faults) = ann_and_bob(site, Site::builder().queue_capacity(2000)).await;
    for fault in [Fault::FailedCommit, Fault::FailedSync { took_effect: false }] {
        let (sequence, before) = (Sequence::new(), entries(&world).await);
        let refused = submit(&world, json!({"type": "character.create", "character": "ann"}));
        assert_eq!(code(&refused.in_sequence(&sequence).await), "already_exists");
        hit(&world, 0).in_sequence(&sequence).await?;

        // More than one batch holds, so that the rest is in the queue when the first fails.
        let commands = (0..600).map(|_| hit(&world, 0).in_sequence(&sequence));
        let answers = in_one_batch((&world, &faults), Some(fault), commands).await;
        assert_says(answers[599].as_ref().unwrap_err(), "an earlier command failed");
        let later =
            eventually(join_all([hit(&world, 0).in_sequence(&sequence), hit(&world, 0)].map(IntoFuture::into_future)));
        assert_eq!(codes(&later.await), ["storage", "accepted"]);
        assert_eq!(entries(&world).await, before + 2);
    }
    Ok(())
}
