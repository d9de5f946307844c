//! `sslmode` and its certificates, against a server that knows whether a connection is encrypted.

use std::fs;

use turnlog_runtime::store::{Mode, StorageErrorKind};

use crate::support::*;

/// Makes `NAME.crt` and `NAME.key`, for localhost. Without an issuer it is self-signed, and an authority.
fn certify(server: &Server, name: &str, issuer: Option<&str>) {
    let files = |name: &str| ["crt", "key"].map(|ending| server.file(&format!("{name}.{ending}")));
    let ([certificate, key], subject) = (files(name), format!("/CN={name}"));
    let mut command = vec!["openssl", "req", "-x509", "-nodes", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"];
    command.extend([
        "-subj",
        &subject,
        "-addext",
        "subjectAltName=DNS:localhost",
        "-out",
        &certificate,
        "-keyout",
        &key,
    ]);
    let issuer = issuer.map(files);
    if let Some([certificate, key]) = &issuer {
        command.extend(["-CA", certificate, "-CAkey", key, "-addext", "basicConstraints=CA:FALSE"]);
    }
    run(&command);
}

fn serve_as(server: &Server, name: &str) {
    server.sql(&format!("ALTER SYSTEM SET ssl_cert_file = '{}.crt'", server.file(name)));
    server.sql(&format!("ALTER SYSTEM SET ssl_key_file = '{}.key'", server.file(name)));
    server.set("ssl = on");
}

/// Connects to the host by that name, and tells how it went. `~` stands for the server's folder.
fn connect(server: &Server, host: &str, options: &str) -> String {
    static COUNT: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(0);
    let name = COUNT.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
    let options = format!("application_name={name}&{}", options.replace('~', &server.file("")));
    let url = with_options(&server.url().replace("127.0.0.1", host), &options);
    match turnlog_postgres::open(&url, "world", Mode::Create, LONG) {
        Ok(_store) => {
            let how = "CASE WHEN ssl THEN 'encrypted' || coalesce(client_dn, '') ELSE 'plain' END";
            let ours = format!("pg_stat_ssl JOIN pg_stat_activity USING (pid) WHERE application_name = '{name}'");
            server.sql(&format!("SELECT DISTINCT {how} FROM {ours}")).concat()
        }
        Err(error) => {
            assert_eq!(error.kind(), StorageErrorKind::Other, "trying again would not help: {error}");
            error.to_string()
        }
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn each_sslmode_means_what_it_does_to_libpq() {
    let server = Server::new();
    let check = |host, options, expected: &str| {
        let outcome = connect(&server, host, options);
        assert!(outcome.contains(expected), "{host}?{options}: {outcome}");
    };
    server.start();
    check("localhost", "sslmode=prefer", "plain");
    check("localhost", "sslmode=require", "does not support TLS");

    for (name, issuer) in [("ours", None), ("theirs", None), ("server", Some("ours")), ("turnlog", Some("ours"))] {
        certify(&server, name, issuer);
    }
    server.sql(&format!("ALTER SYSTEM SET ssl_ca_file = '{}'", server.file("ours.crt")));
    serve_as(&server, "server");
    check("localhost", "sslmode=disable", "plain");
    check("localhost", "", "encrypted");
    check("127.0.0.1", "sslmode=require&channel_binding=require", "encrypted");
    check("localhost", "sslmode=require&sslrootcert=~theirs.crt", "UnknownIssuer");
    check("127.0.0.1", "sslmode=verify-ca&sslrootcert=~ours.crt", "encrypted");
    check("localhost", "sslmode=verify-ca&sslrootcert=~theirs.crt", "UnknownIssuer");
    check("localhost", "sslmode=verify-ca", "needs sslrootcert");
    check("localhost", "sslmode=verify-full&sslrootcert=~ours.crt", "encrypted");
    check("127.0.0.1", "sslmode=verify-full&sslrootcert=~ours.crt", "not valid for name");
    check("localhost", "sslmode=verify-full", "UnknownIssuer");
    check("localhost", "sslrootcert=system", "UnknownIssuer");
    check("localhost", "sslmode=verify-full&sslrootcert=~absent.crt", "absent.crt");
    check("localhost", "sslmode=require&sslcert=~turnlog.crt&sslkey=~turnlog.key", "encrypted/CN=turnlog");

    serve_as(&server, "theirs");
    check("localhost", "sslmode=verify-full&sslrootcert=~theirs.crt", "encrypted");
    check("localhost", "sslmode=verify-full&sslrootcert=~ours.crt", "invalid peer certificate");
    fs::write(server.file("empty.crt"), "").unwrap();
    check("localhost", "sslmode=verify-ca&sslrootcert=~empty.crt", "holds no certificate");
}
