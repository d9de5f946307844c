//! What a command costs the network and the server.

use turnlog::character::{Attack, Create};
use turnlog_runtime::{
    Wanted,
    store::{Access, EntryFilter, StreamFilter},
};
use turnlog_testkit::conformance::sample;

use crate::support::*;

/// The statements of one batch of attacks with keys, none of whose characters the writer has cached.
fn statements_for(commands: usize) -> usize {
    let (schema, runtime) = (Schema::new(), tokio::runtime::Runtime::new().unwrap());
    let (holder, proxy) = (schema.store(), Proxy::to(&schema.url));
    let world = runtime.block_on(async {
        let earlier = builder().catch_up_every(None).open(schema.location()).await.unwrap();
        let mut pending = Vec::new();
        for id in 0..commands * 2 {
            pending.push(earlier.submit(Create::new(id.to_string()).unwrap()).enqueue().await);
        }
        pending.pop().unwrap().await.unwrap();
        builder().catch_up_every(None).snapshot_every(1).open(schema.by_way_of(&proxy.url)).await.unwrap()
    });

    // While one command waits for the lock, the others gather into the next batch.
    let (held, before) = (holder.begin(Access::Append).unwrap(), proxy.statements());
    let _first = world.submit(Create::new("first").unwrap()).try_enqueue();
    wait_until(|| schema.has_waiter());
    let attack = |number: usize| {
        let attack = Attack::with_damage((number * 2).to_string(), (number * 2 + 1).to_string(), 1).unwrap();
        world.submit(attack).key(number.to_string()).try_enqueue()
    };
    let pending: Vec<_> = (0..commands).map(attack).collect();
    drop(held);
    pending.into_iter().for_each(|pending| drop(runtime.block_on(pending).unwrap()));
    proxy.statements() - before
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_batch_takes_no_more_statements_for_more_commands() {
    assert_eq!(statements_for(400), statements_for(2));
}

/// The statements with which the read models take in the deaths of characters whose rows they have stored.
async fn statements_to_catch_up_with(deaths: usize) -> usize {
    let schema = Schema::new();
    let proxy = Proxy::to(&schema.url);
    let world = builder().catch_up_every(None).open(schema.by_way_of(&proxy.url)).await.unwrap();
    for id in 0..deaths {
        drop(world.submit(Create::new(id.to_string()).unwrap()).enqueue().await);
    }
    world.submit(Create::new("killer").unwrap()).await.unwrap();
    world.catch_up().await.unwrap();
    for id in 0..deaths {
        drop(world.submit(Attack::with_damage("killer", id.to_string(), 1000).unwrap()).enqueue().await);
    }
    world.submit(Create::new("witness").unwrap()).await.unwrap();

    let before = proxy.statements();
    world.catch_up().await.unwrap();
    let statements = proxy.statements() - before;
    assert_eq!(schema.sql("SELECT count(*) FROM view_levels WHERE NOT active"), [deaths.to_string()]);
    assert_clean(&world).await;
    statements
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_read_model_takes_no_more_statements_to_change_more_rows() {
    assert_eq!(statements_to_catch_up_with(200).await, statements_to_catch_up_with(2).await);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn nothing_scans_the_log_when_the_statistics_are_from_its_first_entry() {
    let (schema, entries) = (Schema::new(), sample::log(3000));
    let url = with_options(&schema.url, &format!("application_name={}", schema.name));
    let open = || turnlog_postgres::open(&url, &schema.name, turnlog_runtime::store::Mode::Create, LONG).unwrap();
    // A connection has reported what it read by the time it has ended.
    let rows_read = || -> u64 {
        let connections = format!("SELECT pid FROM pg_stat_activity WHERE application_name = '{}'", schema.name);
        wait_until(|| schema.sql(&connections).is_empty());
        let read = "SELECT sum(pg_stat_get_tuples_returned(oid)) FROM pg_class WHERE relname ~ '^(entries|events)' \
            AND relnamespace = quote_ident(current_schema())::regnamespace";
        schema.sql(read)[0].parse().unwrap()
    };
    sample::append(&open(), &entries[..1]);
    schema.sql("ALTER TABLE entries SET (autovacuum_enabled = off); ALTER TABLE events SET (autovacuum_enabled = off)");
    schema.sql("ANALYZE entries, events");
    sample::append(&open(), &entries[1..2990]);
    let before = rows_read();

    let store = open();
    sample::append(&store, &entries[2990..]);
    let (reading, late) = (sample::read(&store), &entries[2998].events[0]);
    let (after, until) = (2990.into(), 3000.into());
    reading.visit_streams(&[(late.stream.clone(), late.version.previous())], until, &mut |_| ()).unwrap();
    reading.entries_with_keys(&[&entries[1000].key.as_ref().unwrap().parse().unwrap()]).unwrap();
    reading.events(&Wanted::everything(), after, until, 10).unwrap();
    for (stream, of_type) in [(None, None), (Some(late.stream.clone()), None), (None, Some("card.drawn".to_owned()))] {
        reading.entries(&EntryFilter { stream, of_type, ..EntryFilter::default() }, after, until, 10).unwrap();
    }
    let (kind, after) = ("card".to_owned(), String::new());
    reading.streams(&StreamFilter { kind, after, limit: 9 }).unwrap();
    drop(reading);
    drop(store);
    let read = rows_read() - before;
    assert!((1..1000).contains(&read), "{read} rows were read");
}
