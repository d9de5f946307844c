//! The parameters and variables that choose a server and log in to it.

use std::{fs, net::TcpListener};

use turnlog::StorageErrorKind;
use turnlog_runtime::store::{Access, Mode, Store};

use crate::support::*;

#[test]
#[ignore = "needs PostgreSQL"]
fn a_login_comes_from_where_psql_takes_it() {
    let server = Server::new();
    server.start().sql("CREATE USER app PASSWORD 'a:b'");
    server.sql("CREATE DATABASE games OWNER app");
    let alike = |url: &str, variables: &str, expected| {
        let [url, variables] = [url, variables].map(|text| text.replace("=PORT", &format!("={}", server.port)));
        Client { server: &server, url: &url, variables: &variables }.assert_alike(expected);
    };
    alike("postgres://", "PGHOST=127.0.0.1 PGPORT=PORT PGUSER=app PGDATABASE=games PGPASSWORD=a:b", "app games");
    let url = "postgres://app@127.0.0.1/games?port=PORT";
    let options = "keepalives_count=3&target_session_attrs=primary&gssencmode=disable&client_encoding=UTF8";
    alike(&format!("{url}&{options}"), "PGUSER=other PGDATABASE=other PGPASSWORD=a:b PGTZ=UTC", "app games");
    alike(url, "PGPASSWORD=a:b PGTARGETSESSIONATTRS=standby", "asks for a standby");

    alike(url, "", "password missing");
    let lines = format!("# a comment\n*:*:\\*:app:wrong\n127.0.0.1:{}:*:app:a\\:b\r\n*:*:*:*:wrong\n", server.port);
    fs::write(server.file("lines"), lines).unwrap();
    run(&["install", "-m", "600", &server.file("lines"), &server.file(".pgpass")]);
    alike(url, "", "app games");
    alike(url, "PGPASSWORD=other", "authentication failed");
    alike(url, "PGPASSFILE=~lines", "password missing");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn an_address_that_says_nothing_is_passed_over_for_the_next() {
    let (server, silent) = (Server::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let ports = format!("{},{}", silent.local_addr().unwrap().port(), server.start().port);
    let url = format!("postgres://turnlog:{PASSWORD}@/postgres?hostaddr=127.0.0.1,127.0.0.1&port={ports}");
    Client { server: &server, url: &url, variables: "" }.assert_turnlog("turnlog postgres").unwrap();
}

#[test]
#[ignore = "needs PostgreSQL"]
fn target_session_attrs_chooses_among_the_hosts() {
    let primary = Server::new();
    let schema = Schema::at(primary.start().url());
    schema.store();
    let standby = primary.synchronous_standby();
    let reaches_standby = |servers: [&Server; 2], target: &str| {
        let hosts = servers.map(|server| format!("127.0.0.1:{}", server.port)).join(",");
        let url = format!("postgres://turnlog:{PASSWORD}@{hosts}/postgres?target_session_attrs={target}");
        let store = turnlog_postgres::open(&url, &schema.name, Mode::Existing, LONG)?;
        store.begin(Access::Read)?.head()?;
        Ok::<_, turnlog::StorageError>(store.begin(Access::Append).is_err())
    };
    for target in ["primary", "read-write"] {
        assert_eq!(reaches_standby([&standby, &primary], target), Ok(false));
    }
    for target in ["standby", "read-only", "prefer-standby"] {
        assert_eq!(reaches_standby([&primary, &standby], target), Ok(true));
    }
    assert_eq!(reaches_standby([&standby, &primary], "any"), Ok(true));
    assert_eq!(reaches_standby([&primary, &primary], "prefer-standby"), Ok(false));
    assert_eq!(reaches_standby([&standby, &standby], "primary").unwrap_err().kind(), StorageErrorKind::Unavailable);
}
