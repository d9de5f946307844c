//! The check `seal`, in a world and wherever its log is taken.

use std::io::Cursor;

use turnlog::{
    AuditReport,
    FaultKind::{self, Malformed, Unsealed, UntrustedSeal},
    SigningKey, StorageErrorKind, TrustedKey, World,
};
use turnlog_tests::{Clock, Site, forger};

use super::{cut_off_after, forge, new_key, played, slip_in, storage_failure, with};
use crate::support::{Test, ann_and_bob, assert_says, entries, hit, in_one_batch, waiting_duel};

on_both_stores!(
    an_honest_seal_does_not_cover_what_was_slipped_in_before_it,
    writers_with_a_key_each_share_a_world,
    an_adoption_counts_only_if_it_is_named,
    a_retired_key_counts_only_for_the_chain_that_ends_at_its_head,
    partial_audits_check_seals_too,
    seals_go_through_export_import_and_backup,
    a_fork_has_the_seals_but_not_the_key,
    a_timer_fires_only_in_a_program_with_a_key,
);

fn faults(report: &AuditReport) -> Vec<(FaultKind, u64)> {
    assert_eq!(report.is_clean(), report.faults.is_empty());
    report.faults.iter().map(|fault| (fault.kind, fault.position.unwrap().get())).collect()
}

async fn trusting(world: &World, key: &SigningKey) -> Vec<(FaultKind, u64)> {
    faults(&world.audit().skip_derived().trust(key.public_key()).await.unwrap())
}

#[tokio::test]
async fn a_seeded_forger_is_always_caught() {
    let tally = forger::run(1, 200).await;
    assert!(tally.len() == 14 && tally.values().all(|&count| count > 0), "{tally:?}");
}

async fn an_honest_seal_does_not_cover_what_was_slipped_in_before_it(site: &Site) -> Test {
    let key = new_key();
    let world = played(site, with(&key)).await;
    assert_eq!(trusting(&world, &key).await, []);
    assert_eq!(trusting(&world, &new_key()).await, [1, 2, 3, 4].map(|position| (UntrustedSeal, position)));
    slip_in(site).await;
    hit(&world, 1).await?;
    assert!(world.audit().await?.is_clean());
    assert_eq!(trusting(&world, &key).await, [(Unsealed, 5)]);
    forge(site, "UPDATE seals SET after = 4 WHERE position = 6");
    assert_eq!(trusting(&world, &key).await, [(UntrustedSeal, 5)]);
    forge(site, "DELETE FROM seals");
    assert_eq!(trusting(&world, &key).await, [(Unsealed, 1)]);
    Ok(())
}

async fn writers_with_a_key_each_share_a_world(site: &Site) -> Test {
    let keys = [new_key(), new_key()];
    let worlds = [played(site, with(&keys[0])).await, site.open_with(with(&keys[1])).await];
    let pending: Vec<_> = (0..200).map(|number| hit(&worlds[number % 2], 1).try_enqueue()).collect();
    for blow in pending {
        blow.await?;
    }
    let report = worlds[0].audit().trust(keys[0].public_key()).trust(keys[1].public_key()).await?;
    assert_eq!((faults(&report), report.checks.seal.unwrap().checked), (Vec::new(), 204));
    assert_ne!(trusting(&worlds[0], &keys[0]).await, []);
    Ok(())
}

async fn an_adoption_counts_only_if_it_is_named(site: &Site) -> Test {
    let (key, head) = (new_key(), played(site, Site::builder()).await.head().await?);
    let named = async |world: &World, head| faults(&world.audit().trust(key.public_key()).adopted(head).await.unwrap());
    assert_eq!(named(&site.open().await, head).await, [(Unsealed, 1), (UntrustedSeal, 4)]);

    let world = with(&key).adopt(site.location(), head).await?;
    hit(&world, 1).await?;
    assert_eq!(trusting(&world, &key).await, [(Unsealed, 1)]);
    assert_eq!(named(&world, head).await, []);
    assert_eq!(named(&world, world.head().await?).await, [(Unsealed, 1), (UntrustedSeal, 5)]);

    // After a break-in, the host takes the log as it stands.
    slip_in(site).await;
    hit(&world, 1).await?;
    assert_eq!(named(&world, head).await, [(Unsealed, 6)]);
    let head = world.head().await?;
    assert_eq!(named(&with(&key).adopt(site.location(), head).await?, head).await, []);
    Ok(())
}

async fn a_retired_key_counts_only_for_the_chain_that_ends_at_its_head(site: &Site) -> Test {
    let (old, new) = (new_key(), new_key());
    let thief = played(site, with(&old)).await;
    let retired: TrustedKey = format!("{}@{}", old.public_key(), thief.head().await?).parse()?;
    let audit =
        async || faults(&thief.audit().skip_derived().trust(retired.clone()).trust(new.public_key()).await.unwrap());
    hit(&site.open_with(with(&new)).await, 1).await?;
    assert_eq!(audit().await, []);
    hit(&thief, 1).await?;
    assert_eq!(audit().await, [(UntrustedSeal, 6)]);

    cut_off_after(site, 2);
    for _ in 0..2 {
        hit(&thief, 500).await?;
        assert_eq!(audit().await, [(UntrustedSeal, 1)]);
    }
    Ok(())
}

async fn partial_audits_check_seals_too(site: &Site) -> Test {
    let (key, folder) = (new_key(), tempfile::tempdir()?);
    let (world, progress) = (played(site, with(&key)).await, folder.path().join("progress"));
    let resumed = async || world.audit().trust(key.public_key()).resume(&progress).await.unwrap();
    let of = async |id| {
        let stream = turnlog::StreamId::new("character", id).unwrap();
        faults(&world.audit().trust(key.public_key()).stream(stream).await.unwrap())
    };
    assert!(resumed().await.is_clean());
    world.submit(turnlog::character::Create::new("cat")?).await?;
    let report = resumed().await;
    assert_eq!((faults(&report), report.entries, of("bob").await), (Vec::new(), 1, Vec::new()));

    slip_in(site).await;
    hit(&world, 1).await?;
    assert_eq!([faults(&resumed().await), of("bob").await], [[(Unsealed, 6)]; 2]);
    assert_eq!(of("cat").await, []);
    // An audit that has not checked seals does not spare a later one that does.
    assert!(world.audit().resume(&progress).await?.is_clean());
    assert_eq!(faults(&resumed().await), [(Unsealed, 6)]);
    Ok(())
}

async fn seals_go_through_export_import_and_backup(site: &Site) -> Test {
    let (key, source) = (new_key(), Site::file());
    let export = String::from_utf8(played(&source, with(&key)).await.export(Vec::new()).await?)?;
    let audit = async |export: String| {
        faults(&Site::builder().audit_export(Cursor::new(export)).trust(key.public_key()).await.unwrap())
    };
    let mut lines: Vec<_> = export.split_inclusive('\n').collect();
    assert_eq!(lines.iter().filter(|line| line.starts_with(r#"{"hash":"#)).count(), 4);
    assert_eq!(audit(export.clone()).await, []);
    lines.swap(3, 4);
    assert_eq!(audit(lines.concat()).await, [(Malformed, 4), (Unsealed, 2)]);
    let refused = Site::builder().import(site.location(), Cursor::new(lines.concat())).await;
    assert_says(refused.unwrap_err(), "line 5: the seal is damaged, or does not follow its entry");

    let imported = Site::builder().import(site.location(), Cursor::new(export.clone())).await?;
    assert_eq!(storage_failure(hit(&imported, 1).await), Some(StorageErrorKind::Sealed));
    let copy = Site::file();
    imported.backup(copy.location()).await?;
    let restored = copy.open_with(with(&key)).await;
    assert_eq!(restored.export(Vec::new()).await?, export.as_bytes());
    hit(&restored, 1).await?;
    assert_eq!(trusting(&restored, &key).await, []);
    Ok(())
}

async fn a_fork_has_the_seals_but_not_the_key(site: &Site) -> Test {
    let key = new_key();
    let (world, plan) = ann_and_bob(site, with(&key)).await;
    in_one_batch((&world, &plan), None, [1, 2, 3].map(|damage| hit(&world, damage))).await;
    assert_eq!(site.count("SELECT count(*) FROM seals"), 3);

    // Position 4 lies within the last commit, so only the key can seal it there.
    let [played_in, given_a_key, cut] = [(); 3].map(|()| Site::file());
    let at = turnlog::Position::new(4);
    let fork = world.fork(at, played_in.location()).await?;
    assert_eq!(trusting(&fork, &key).await, []);
    hit(&fork, 1).await?;
    assert_eq!(trusting(&fork, &key).await, [(Unsealed, 5)]);
    assert_eq!(trusting(&site.open().await.fork(at, cut.location()).await?, &key).await, [(Unsealed, 3)]);

    let fork = world.fork(at, given_a_key.location()).await?;
    hit(&given_a_key.open_with(with(&key)).await, 1).await?;
    assert_eq!(trusting(&fork, &key).await, []);
    assert_eq!(storage_failure(hit(&fork, 1).await), Some(StorageErrorKind::Sealed));

    // A fork is no way to have forged entries sealed.
    forge(site, "UPDATE entries SET actor = 'eve' WHERE position = 5");
    let forged = Site::file();
    assert_eq!(trusting(&world.fork(at, forged.location()).await?, &key).await, [(Unsealed, 3)]);
    Ok(())
}

async fn a_timer_fires_only_in_a_program_with_a_key(site: &Site) -> Test {
    let (key, clock) = (new_key(), Clock::default());
    let world = site.open_with(clock.drive(with(&key))).await;
    world.submit(waiting_duel(&world, "d").await).await?;
    let before = entries(&world).await;
    clock.jump(61);

    let keyless = site.open_with(clock.drive(Site::builder())).await;
    let _ = tokio::time::timeout(std::time::Duration::from_millis(500), keyless.keep_time()).await;
    assert_eq!(entries(&world).await, before);
    tokio::select! {
        () = world.keep_time() => panic!("it has ended"),
        () = super::until(async || entries(&world).await > before) => {}
    }
    assert_eq!(trusting(&world, &key).await, []);
    Ok(())
}
