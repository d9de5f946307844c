//! Commits that fail, or whose answer is lost.

use turnlog::{StorageErrorKind, SubmitError, World};

use crate::support::*;

async fn behind_a_proxy(schema: &Schema) -> (World, Proxy) {
    let proxy = Proxy::to(&schema.url);
    let world = builder().catch_up_every(None).open(schema.by_way_of(&proxy.url)).await.unwrap();
    set_the_scene(&world).await;
    (world, proxy)
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_command_takes_effect_once_wherever_its_connection_is_lost() {
    let schema = Schema::new();
    let ((world, proxy), mut told) = (behind_a_proxy(&schema).await, Vec::new());
    for cue in ["BEGIN", "FROM versions", "INSERT INTO events", "INSERT INTO entries", "COMMIT\0", "NOTIFY"] {
        for mishap in [Mishap::LoseIt, Mishap::LoseItsAnswer] {
            proxy.plan(cue, mishap);
            let name = told.len().to_string();
            let accepted = world.submit(attack()).actor(&name).await.unwrap();
            told.push((name, Told::At(accepted.position())));
            wait_until(|| proxy.has_struck());
        }
    }
    assert_kept(&world, &told).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_full_disk_fails_a_command_for_certain_and_work_resumes() {
    let schema = Schema::new();
    let world = schema.world().await;
    set_the_scene(&world).await;
    schema.sql(
        "CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full USING MESSAGE = 'no space'; END $$",
    );
    for when in ["NOT DEFERRABLE", "INITIALLY DEFERRED"] {
        schema.sql(&format!(
            "CREATE CONSTRAINT TRIGGER fail AFTER INSERT ON entries {when} FOR EACH ROW EXECUTE FUNCTION fail()"
        ));
        let failed = world.submit(attack()).actor("failed").await;
        assert!(
            matches!(&failed, Err(SubmitError::Storage(cause)) if cause.kind() == StorageErrorKind::Full),
            "{failed:?}"
        );
        schema.sql("DROP TRIGGER fail ON entries");
    }
    let position = world.submit(attack()).actor("next").await.unwrap().position();
    assert_kept(&world, &[("failed".to_owned(), Told::Failed), ("next".to_owned(), Told::At(position))]).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_read_only_database_can_be_read_and_says_why_it_cannot_be_written() {
    let schema = Schema::new();
    set_the_scene(&schema.world().await).await;
    let url = with_options(&schema.url, "options=-c%20default_transaction_read_only%3Don");
    let world = builder().open(schema.by_way_of(&url)).await.unwrap();
    let refused = world.submit(attack()).await;
    assert!(matches!(refused, Err(SubmitError::Storage(cause)) if cause.kind() == StorageErrorKind::ReadOnly));
    assert_eq!(length(&world).await, SCENE);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_key_from_two_writers_takes_effect_once_and_one_expectation_wins() {
    let schema = Schema::new();
    let worlds = [schema.world().await, schema.world().await];
    set_the_scene(&worlds[0]).await;
    let feather: turnlog::StreamId = "object/feather".parse().unwrap();
    let (mut expecting, mut keyed) = (Vec::new(), Vec::new());
    for world in worlds.iter().cycle().take(20) {
        expecting.push(world.submit(attack()).expect(feather.clone(), 1).enqueue().await);
        keyed.push(world.submit(attack()).key("once").enqueue().await);
    }
    let (mut wins, mut firsts) = (0, 0);
    for (expecting, keyed) in expecting.into_iter().zip(keyed) {
        match expecting.await {
            Err(SubmitError::VersionConflict { .. }) => {}
            won => wins += u32::from(won.unwrap().position().get() == SCENE + 1),
        }
        firsts += u32::from(!keyed.await.unwrap().is_repeat());
    }
    assert_eq!((wins, firsts, length(&worlds[0]).await), (1, 1, SCENE + 2));
}
