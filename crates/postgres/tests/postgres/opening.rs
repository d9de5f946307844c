//! What is said when a world cannot be opened, and what is never said.

use std::{io, sync::Arc, time::Duration};

use parking_lot::Mutex;
use tracing_subscriber::fmt::format::FmtSpan;
use turnlog::{Location, StorageErrorKind, SubmitError};

use crate::support::*;

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn another_programs_schema_is_left_alone_and_an_empty_one_is_used() {
    let schema = Schema::new();
    schema.sql(&format!(r#"CREATE SCHEMA "{}"; CREATE TABLE entries (note text)"#, schema.name));
    assert_eq!(storage_error(builder().open(schema.location()).await).kind(), StorageErrorKind::NotAWorld);
    assert_eq!(schema.sql("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"), ["entries"]);
    schema.sql("DROP TABLE entries");
    assert_eq!(storage_error(builder().open_existing(schema.location()).await).kind(), StorageErrorKind::NoWorld);
    assert_eq!(length(&schema.world().await).await, 0);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_newer_format_stops_those_who_open_and_those_who_write() {
    let schema = Schema::new();
    let world = schema.world().await;
    set_the_scene(&world).await;
    schema.sql("UPDATE turnlog SET format = 99");
    assert_eq!(storage_error(builder().open(schema.location()).await).kind(), StorageErrorKind::TooNew);
    let refused = world.submit(attack()).await;
    assert!(matches!(refused, Err(SubmitError::Storage(cause)) if cause.kind() == StorageErrorKind::TooNew));
    assert_eq!(schema.sql("SELECT count(*) FROM entries"), [SCENE.to_string()]);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_user_needs_nothing_but_a_schema_of_their_own() {
    let schema = Schema::new();
    let (user, (_, server)) = (&schema.name, schema.url.rsplit_once('@').unwrap());
    schema.sql(&format!(r#"CREATE USER "{user}" PASSWORD 'p@ss'"#));
    let location = schema.by_way_of(&format!("postgres://{user}:p@ss@{server}"));
    assert!(storage_error(builder().open(&location).await).to_string().contains("permission denied"));
    schema.sql(&format!(r#"CREATE SCHEMA "{user}""#));
    assert!(storage_error(builder().open(&location).await).to_string().contains("USAGE"));

    schema.sql(&format!(r#"ALTER SCHEMA "{user}" OWNER TO "{user}""#));
    let world = builder().open(&location).await.unwrap();
    set_the_scene(&world).await;
    world.rebuild_all().await.unwrap();
    assert_clean(&world).await;
    world.close().await.unwrap();
    schema.sql(&format!(r#"DROP OWNED BY "{user}"; DROP USER "{user}""#));
}

#[tokio::test]
async fn a_name_that_sql_would_misread_is_refused_before_connecting() {
    let nobody = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("postgres://app@{}/games", nobody.local_addr().unwrap());
    for name in ["", "a\"; DROP SCHEMA b", "a'", "a\\", "$user", "pg_catalog", "a\0", &"x".repeat(64)] {
        let refused = storage_error(builder().open(Location::from(&url).world(name)).await);
        assert!(refused.to_string().contains("cannot name a world"), "{refused}");
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_host_that_says_nothing_is_passed_over_for_the_next() {
    let (schema, silent) = (Schema::new(), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    let both = schema.url.replace('@', &format!("@{},", silent.local_addr().unwrap()));
    set_the_scene(&builder().open(schema.by_way_of(&both)).await.unwrap()).await;
}

#[derive(Clone, Default)]
struct Transcript(Arc<Mutex<Vec<u8>>>);

impl io::Write for Transcript {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn no_error_debug_output_or_trace_holds_the_password() {
    let (traces, server) = (Transcript::default(), Server::new());
    let writer = traces.clone();
    let subscriber = tracing_subscriber::fmt().with_max_level(tracing::Level::TRACE).with_span_events(FmtSpan::NEW);
    subscriber.with_writer(move || writer.clone()).init();

    let (url, schema) = (server.start().url(), Schema::at(server.url()));
    schema.world().await.close().await.unwrap();
    let impatient = builder().storage_timeout(Duration::from_millis(300));
    let world = impatient.open(schema.location()).await.unwrap();
    let mut said = vec![format!("{world:?} {0} {0:?}", world.location())];
    said.push(std::thread::scope(|scope| scope.spawn(|| format!("{:?}", schema.store())).join().unwrap()));
    for (url, cause) in [
        (url.replace('@', "-staple@"), "password authentication failed"),
        (url.clone() + "_absent", "does not exist"),
        (with_options(&url, "sslmode=require"), "does not support TLS"),
        (with_options(&url, "sslmode=sure"), "sslmode must be"),
        (with_options(&url, "colour=red"), "unknown option `colour`"),
    ] {
        let error = impatient.open(schema.by_way_of(&url)).await.unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
        said.push(format!("{error:?}"));
    }
    server.kill();
    said.push(format!("{:?}", world.submit(attack()).await.unwrap_err()));
    said.push(format!("{:?}", impatient.open(schema.location()).await.unwrap_err()));

    let traces = String::from_utf8_lossy(&traces.0.lock()).into_owned();
    assert!(traces.contains(&format!("127.0.0.1:{} cannot be reached", server.port)));
    for text in said.iter().chain([&traces]) {
        assert!(!text.contains(PASSWORD), "{text}");
    }
}
