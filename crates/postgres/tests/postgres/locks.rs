//! Who waits for whom, and for how long.

use std::{sync::mpsc, thread, time::Duration};

use turnlog::World;
use turnlog_runtime::store::{Access, Mode, StorageErrorKind, Store};
use turnlog_testkit::conformance::sample;

use crate::support::*;

const BRIEF: Duration = Duration::from_millis(200);

fn impatient(url: &str, schema: &Schema) -> impl Store + use<> {
    turnlog_postgres::open(url, &schema.name, Mode::Existing, BRIEF).unwrap()
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_server_times_out_a_process_that_hangs_with_the_lock() {
    let (schema, entries) = (Schema::new(), sample::log(2));
    let (patient, hanging) = (schema.store(), impatient(&schema.url, &schema));
    let hung = hanging.begin(Access::Append).unwrap();
    hung.append(&[&entries[0], &entries[1]]).unwrap();
    hung.head().unwrap();

    sample::append(&*patient, &entries[..1]);
    assert!(hung.commit().is_err());
    assert_eq!(sample::everything(&hanging), entries[..1]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_process_that_hangs_in_the_middle_of_a_statement_is_put_out_by_one_that_waits() {
    let (schema, entries) = (Schema::new(), sample::log(1));
    let (_, proxy) = (schema.store(), Proxy::to(&schema.url));
    let hanging = turnlog_postgres::open(&proxy.url, &schema.name, Mode::Existing, LONG).unwrap();
    let waiting = impatient(&schema.url, &schema);
    // The type of the command is among the parameters, which follow the statement's text.
    proxy.plan("card.play", Mishap::Freeze);
    thread::scope(|scope| {
        let hung = scope.spawn(|| {
            let writing = hanging.begin(Access::Append).unwrap();
            writing.append(&[&entries[0]]).unwrap();
            writing.commit()
        });
        wait_until(|| proxy.has_struck());
        wait_until(|| waiting.begin(Access::Append).is_ok());
        assert!(hung.join().unwrap().is_err());
    });
    assert_eq!(sample::everything(&waiting), []);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_lock_that_is_not_let_go_is_an_error_and_holds_up_no_other_world() {
    let (schema, neighbour) = (Schema::new(), Schema::new());
    let (holder, waiting) = (schema.store(), impatient(&schema.url, &schema));
    let held = holder.begin(Access::Append).unwrap();
    assert_eq!(waiting.begin(Access::Append).err().unwrap().kind(), StorageErrorKind::Busy);
    sample::build(&*holder, true, &sample::scores(3));
    sample::fill(&*neighbour.store(), 3);
    held.commit().unwrap();
    assert!(waiting.begin(Access::Append).is_ok());
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_transaction_that_may_pause_is_not_timed_out() {
    let (schema, witness) = (Schema::new(), Schema::new());
    let (_, patient) = (schema.store(), witness.store());
    let (pausing, hanging) = (impatient(&schema.url, &schema), impatient(&witness.url, &witness));
    let paused = pausing.begin(Access::Append).unwrap();
    paused.allow_pauses().unwrap();
    // This returns when a transaction that began later has been timed out.
    let _hung = hanging.begin(Access::Append).unwrap();
    patient.begin(Access::Append).unwrap();
    paused.commit().unwrap();
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_server_that_stops_answering_is_given_up_on() {
    let schema = Schema::new();
    let (_, proxy) = (schema.store(), Proxy::to(&schema.url));
    let store = impatient(&proxy.url, &schema);
    proxy.plan("BEGIN", Mishap::Freeze);
    assert!(sample::read(&store).head().unwrap_err().to_string().contains("did not answer"));
    assert!(sample::read(&store).head().is_ok());
}

#[test]
#[ignore = "needs PostgreSQL"]
fn an_append_wakes_other_processes_even_after_their_connection_was_lost() {
    let (schema, entries) = (Schema::new(), sample::log(2));
    let (writer, listener, (wake, woken)) = (schema.store(), schema.store(), mpsc::channel());
    let listening = format!(r#"FROM pg_stat_activity WHERE query = 'LISTEN "{}"'"#, schema.name);
    listener.on_append(Box::new(move || wake.send(()).unwrap_or(())));
    for entry in entries {
        woken.recv_timeout(LONG).expect("it wakes when it begins to listen");
        sample::append(&*writer, &[entry]);
        woken.recv_timeout(LONG).unwrap();
        assert_eq!(schema.sql(&format!("SELECT pg_terminate_backend(pid) {listening}")), ["t"]);
    }
    woken.recv_timeout(LONG).unwrap();
    listener.close();
    wait_until(|| schema.sql(&format!("SELECT pid {listening}")).is_empty());
}

#[test]
#[ignore = "needs PostgreSQL"]
fn async_code_may_drop_a_transaction_and_its_store() {
    let schema = Schema::new();
    let (store, other) = (schema.store(), schema.store());
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    let writing = store.begin(Access::Append).unwrap();
    runtime.block_on(async { drop(writing) });
    sample::fill(&*other, 1);
    assert_eq!(sample::everything(&*store).len(), 1);
    runtime.block_on(async { drop(store) });
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_health_check_gets_a_connection_although_readers_have_them_all() {
    let schema = Schema::new();
    let head = sample::fill(&*schema.store(), 1)[0].head();
    let store = impatient(&schema.url, &schema);
    let _readers = [(); 8].map(|()| store.begin(Access::Read).unwrap());
    assert_eq!(store.begin(Access::Read).err().map(|error| error.kind()), Some(StorageErrorKind::Busy));
    assert_eq!(store.begin(Access::Probe).unwrap().head().unwrap(), head);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_world_is_ready_although_readers_have_all_its_connections() {
    let (schema, (keep, kept)) = (Schema::new(), mpsc::channel());
    let sharing_its_store = World::builder().wrap_store(move |store| {
        keep.send(store.clone()).unwrap();
        store
    });
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let world = runtime.block_on(sharing_its_store.catch_up_every(None).open(schema.location())).unwrap();
    let store = kept.recv().unwrap();
    let _readers = [(); 8].map(|()| store.begin(Access::Read).unwrap());
    // On a busy machine one check may be late.
    wait_until(|| runtime.block_on(world.ensure_ready()).is_ok());
}
