//! The file is not a world that this release may use.

use std::{collections::BTreeMap, fs, path::PathBuf};

use turnlog::{Error, StorageErrorKind, SubmitError};
use turnlog_tests::Site;

use crate::support::{Test, ann_and_bob, assert_says, hit};

/// All but the WAL's index, which is shared memory that any reader writes to.
fn files(site: &Site) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(site.path().parent().unwrap()).unwrap().map(|file| file.unwrap().path());
    let paths = paths.filter(|path| path.extension().is_none_or(|extension| extension != "db-shm"));
    paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

async fn assert_refused_untouched(site: &Site, kind: StorageErrorKind, words: &str) {
    let (builder, path, before) = (Site::builder(), site.path(), files(site));
    for result in [builder.open(path).await, builder.open_existing(path).await, builder.open_read_only(path).await] {
        let Err(Error::Storage(cause)) = result else { panic!("{result:?}") };
        assert_says(&cause, &format!("{} {words}", path.display()));
        assert_eq!(cause.kind(), kind);
    }
    assert!(files(site) == before, "the files were changed");
}

#[tokio::test]
async fn a_file_that_is_no_database_is_named_as_such_and_left_alone() -> Test {
    let script = r#"{"type":"game.start","game":"g1"}"#;
    for content in [&script.repeat(500), script, "SQLite format 3\0", "\0\0", "x"] {
        let site = Site::file();
        fs::write(site.path(), content)?;
        assert_refused_untouched(&site, StorageErrorKind::NotAWorld, "is not a database").await;
    }
    Ok(())
}

#[tokio::test]
async fn another_programs_database_is_named_as_such_and_left_alone() -> Test {
    let makers = [
        "CREATE TABLE entries (position INTEGER)",
        "PRAGMA application_id = 7",
        "PRAGMA user_version = 1",
        "PRAGMA journal_mode = WAL; CREATE TABLE notes (text TEXT)",
    ];
    for sql in makers {
        let site = Site::file();
        site.run_sql(sql)?;
        assert_refused_untouched(&site, StorageErrorKind::NotAWorld, "is another program's database").await;
    }

    // Its program has died, and left its last writes in the WAL.
    let site = Site::file();
    let owner = site.connect();
    owner.set_db_config(rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    owner.execute_batch(makers[3])?;
    drop(owner);
    assert_refused_untouched(&site, StorageErrorKind::NotAWorld, "is another program's database").await;
    Ok(())
}

#[tokio::test]
async fn a_newer_releases_world_is_named_as_such_and_left_alone() -> Test {
    let site = Site::file();
    let (world, _) = ann_and_bob(&site, Site::builder()).await;
    world.catch_up().await?;
    site.run_sql("PRAGMA user_version = 1000")?;

    let late = hit(&world, 1).await;
    assert!(matches!(&late, Err(SubmitError::Storage(cause)) if cause.kind() == StorageErrorKind::TooNew), "{late:?}");
    world.close().await?;
    assert_refused_untouched(&site, StorageErrorKind::TooNew, "is from a newer release").await;
    Ok(())
}

#[tokio::test]
async fn a_world_that_was_cut_short_is_named_as_damaged_and_left_alone() -> Test {
    let site = Site::file();
    ann_and_bob(&site, Site::builder()).await.0.close().await?;
    let whole = fs::read(site.path())?;
    fs::write(site.path(), &whole[..whole.len() / 2])?;
    assert_refused_untouched(&site, StorageErrorKind::Other, "is damaged").await;
    Ok(())
}
