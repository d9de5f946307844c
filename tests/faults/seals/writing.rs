//! Who may write to a sealed world, and what its key signs.

use turnlog::{Error, Head, KeptHead, StorageErrorKind, TrustedKey};
use turnlog_tests::Site;

use super::{cut_off_after, forge, new_key, played, slip_in, storage_failure, unvouched, with};
use crate::support::{Test, entries, hit};

on_both_stores!(
    a_writer_without_a_key_fails_each_command,
    a_key_refuses_a_world_whose_seals_were_removed,
    only_the_named_end_of_an_unchanged_log_is_adopted,
    no_head_is_signed_over_what_was_slipped_in,
    heads_are_signed_over_another_key_s_seals_only_if_it_is_trusted,
    seals_are_guarded_like_entries,
);

async fn a_writer_without_a_key_fails_each_command(site: &Site) -> Test {
    // It was running before the first seal.
    let keyless = site.open().await;
    played(site, with(&new_key())).await;
    let (new, repeat, refused) = (hit(&keyless, 10), hit(&keyless, 10).key("first"), hit(&keyless, 11).key("first"));
    for command in [new, repeat, refused] {
        assert_eq!(storage_failure(command.await), Some(StorageErrorKind::Sealed));
    }
    assert_eq!((entries(&keyless).await, site.count("SELECT count(*) FROM seals")), (4, 4));
    Ok(())
}

async fn a_key_refuses_a_world_whose_seals_were_removed(site: &Site) -> Test {
    let key = new_key();
    let running = played(site, with(&key)).await;
    for removal in ["DELETE FROM seals", "INSERT INTO seals VALUES (4, 'fork', 4, '')"] {
        forge(site, removal);
        assert_eq!(storage_failure(hit(&running, 1).await), Some(StorageErrorKind::Unsealed));
        let restarted = with(&key).open(site.location()).await;
        assert!(matches!(restarted, Err(Error::Storage(cause)) if cause.kind() == StorageErrorKind::Unsealed));
        assert_eq!(unvouched(&with(&key).open_read_only(site.location()).await?).await, Some(1));
    }
    Ok(())
}

async fn only_the_named_end_of_an_unchanged_log_is_adopted(site: &Site) -> Test {
    let (key, keyless) = (new_key(), played(site, Site::builder()).await);
    let audited = keyless.head().await?;
    hit(&keyless, 1).await?;
    let end = keyless.head().await?;
    for wrong in [audited, Head::new(end.position(), audited.hash())] {
        assert!(matches!(with(&key).adopt(site.location(), wrong).await, Err(Error::NotSealed { .. })));
    }
    assert!(matches!(Site::builder().adopt(site.location(), end).await, Err(Error::Invalid(_))));
    forge(site, "UPDATE entries SET actor = 'eve' WHERE position = 2");
    assert!(matches!(with(&key).adopt(site.location(), end).await, Err(Error::NotSealed { .. })));
    assert_eq!(site.count("SELECT count(*) FROM seals"), 0);

    forge(site, "UPDATE entries SET actor = NULL WHERE position = 2");
    with(&key).adopt(site.location(), end).await?;
    let world = with(&key).adopt(site.location(), end).await?;
    assert_eq!(storage_failure(hit(&keyless, 1).await), Some(StorageErrorKind::Sealed));
    hit(&world, 1).await?;
    assert_eq!(unvouched(&world).await, None);
    Ok(())
}

async fn no_head_is_signed_over_what_was_slipped_in(site: &Site) -> Test {
    let key = new_key();
    let world = played(site, with(&key)).await;
    let signed: KeptHead = world.signed_head().await?.to_string().parse()?;
    let text = signed.note().unwrap().open([key.public_key()])?.0;
    assert_eq!(text, format!("turnlog head\n{}\n", world.head().await?));

    slip_in(site).await;
    assert_eq!(unvouched(&world).await, Some(5));
    hit(&world, 1).await?;
    assert_eq!(unvouched(&world).await, Some(5));

    cut_off_after(site, 4);
    assert_eq!(unvouched(&world).await, None);
    forge(site, "UPDATE entries SET actor = 'eve' WHERE position = 2");
    assert_eq!(unvouched(&world).await, Some(2));
    Ok(())
}

async fn heads_are_signed_over_another_key_s_seals_only_if_it_is_trusted(site: &Site) -> Test {
    let (old, new) = (new_key(), new_key());
    let old_world = played(site, with(&old)).await;
    let retired = TrustedKey::retired(old.public_key().clone(), old_world.head().await?);
    let (trusting, retiring) = (with(&new).trust(old.public_key()), with(&new).trust(retired));
    let [alone, trusting, retiring] =
        [site.open_with(with(&new)).await, site.open_with(trusting).await, site.open_with(retiring).await];
    hit(&alone, 1).await?;
    assert_eq!(
        [unvouched(&alone).await, unvouched(&trusting).await, unvouched(&retiring).await],
        [Some(1), None, None]
    );
    hit(&old_world, 1).await?;
    assert_eq!([unvouched(&trusting).await, unvouched(&retiring).await], [None, Some(6)]);
    Ok(())
}

async fn seals_are_guarded_like_entries(site: &Site) -> Test {
    let world = played(site, with(&new_key())).await;
    let emptying = if site.is_file() { "REPLACE INTO seals VALUES (4, 'commit', 3, '')" } else { "TRUNCATE seals" };
    for change in ["DELETE FROM seals", "UPDATE seals SET after = 0", emptying] {
        assert!(site.run_sql(change).unwrap_err().contains("append-only"), "{change}");
    }
    assert!(world.audit().await?.is_clean());

    forge(site, "DELETE FROM entries WHERE position = 4; DELETE FROM events WHERE position = 4");
    assert_eq!(storage_failure(hit(&world, 1).await), Some(StorageErrorKind::HeadLost));
    assert!(!world.audit().skip_derived().await?.is_clean());
    Ok(())
}
