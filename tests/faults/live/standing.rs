//! What a server asks about a token at each request is remembered, until it no longer holds.

use std::time::{Duration, Instant};

use turnlog::{Error, PlayerId};
use turnlog_tests::{Site, eventually};

use crate::support::{Test, ann_and_bob, go_back, hit};

on_both_stores!(asking_again_takes_no_read, a_revocation_is_not_missed, a_log_that_goes_back_is_read_again);

async fn until(mut holds: impl AsyncFnMut() -> bool) {
    eventually(async {
        while !holds().await {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    })
    .await;
}

async fn asking_again_takes_no_read(site: &Site) -> Test {
    let ((world, faults), player) = (ann_and_bob(site, Site::builder()).await, "p7".parse::<PlayerId>()?);
    let (issued, head) = (world.now().await?, world.head().await?);
    let (began, before) = (Instant::now(), faults.transactions_begun());
    for _ in 0..1000 {
        assert!(!world.is_revoked(&player, issued).await?);
        assert_eq!(world.head_at(head.position()).await?, head);
    }
    let polls = usize::try_from(began.elapsed().as_millis() / 50)?;
    assert!(faults.transactions_begun() - before < 50 + polls);
    Ok(())
}

async fn a_revocation_is_not_missed(site: &Site) -> Test {
    let (world, elsewhere) = (site.open().await, site.open().await);
    let (player, other, issued) = ("p7".parse()?, "p8".parse()?, world.now().await?);
    for asked in [&world, &elsewhere] {
        assert!(!asked.is_revoked(&player, issued).await? && !asked.is_revoked(&other, issued).await?);
    }
    // The tail of the one that revokes then lacks an entry, and must not pass for current.
    elsewhere.revoke(&"p9".parse()?).await?;
    world.revoke(&player).await?;
    assert!(world.is_revoked(&player, issued).await?);
    until(async || elsewhere.is_revoked(&player, issued).await.unwrap()).await;
    assert!(!elsewhere.is_revoked(&other, issued).await?);
    Ok(())
}

async fn a_log_that_goes_back_is_read_again(site: &Site) -> Test {
    let (world, _) = ann_and_bob(site, Site::builder()).await;
    let position = hit(&world, 1).await?.position();
    let lost = world.head_at(position).await?;
    go_back(site, position.previous().get());
    until(async || matches!(world.head_at(position).await, Err(Error::PastHead { .. }))).await;
    hit(&world, 2).await?;
    assert_eq!(world.head_at(position).await?, world.head().await?);
    assert_ne!(world.head().await?, lost);
    Ok(())
}
