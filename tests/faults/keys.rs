//! A key is sent again.

use serde_json::json;
use turnlog_tests::{Site, child::Child, kills};

use crate::support::{PROGRAM, Test, ann_and_bob, codes, damage, entries, hit, in_one_batch};

on_both_stores!(
    a_key_gives_its_first_result_after_other_moves_and_after_a_restart,
    a_key_that_comes_twice_in_one_batch_counts_once,
);

async fn a_key_gives_its_first_result_after_other_moves_and_after_a_restart(site: &Site) -> Test {
    let (world, _) = ann_and_bob(site, Site::builder()).await;
    let mut first = json!(hit(&world, 10).key("k").await?);
    first["repeat"] = true.into();

    // Decided anew, it would be refused, since Bob is dead by then.
    hit(&world, 990).await?;
    assert_eq!(json!(hit(&world, 10).key("k").await?), first);
    world.close().await?;
    let world = site.open().await;
    assert_eq!(json!(hit(&world, 10).key("k").await?), first);
    assert_eq!(entries(&world).await, 4);
    Ok(())
}

async fn a_key_that_comes_twice_in_one_batch_counts_once(site: &Site) -> Test {
    let (world, faults) = ann_and_bob(site, Site::builder()).await;
    let commands = [hit(&world, 1), hit(&world, 10).key("k"), hit(&world, 10).key("k"), hit(&world, 20).key("k")];
    let answers = in_one_batch((&world, &faults), None, commands).await;
    assert_eq!(codes(&answers), ["accepted", "accepted", "repeat", "key_reused"]);
    assert_eq!(answers[2].as_ref().unwrap().position().get(), 4);
    assert_eq!(damage(&world).await, 11);
    Ok(())
}

#[tokio::test]
async fn a_key_that_two_processes_send_counts_once() -> Test {
    let site = &Site::file();
    let mut children = [(); 2].map(|()| Child::start(PROGRAM, site));
    for child in &mut children {
        assert_eq!(child.ask("query")["status"], "done");
    }
    for child in &mut children {
        child.feed(kills::script("both").take(200));
    }
    let [ours, theirs] = children.map(Child::finish);
    assert_eq!((ours.len(), theirs.len()), (200, 200));
    for (mut ours, mut theirs) in ours.into_iter().zip(theirs) {
        let repeats = [&mut ours, &mut theirs].map(|answer| answer.as_object_mut().unwrap().remove("repeat").is_some());
        assert!(ours["status"] == "accepted" && ours == theirs && repeats[0] != repeats[1], "{ours}\n{theirs}");
    }
    assert_eq!(entries(&site.open().await).await, 200);
    Ok(())
}
