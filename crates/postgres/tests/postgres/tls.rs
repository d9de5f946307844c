//! `sslmode` and its certificates, compared with `psql` on a server that knows whether a connection is encrypted.

use std::fs;

use turnlog::StorageErrorKind;

use crate::support::*;

fn openssl(server: &Server, arguments: &str) {
    let arguments = format!("openssl {}", arguments.replace('~', &server.file("")));
    run(&arguments.split_whitespace().collect::<Vec<_>>());
}

/// Makes `NAME.crt` and `NAME.key`, for localhost. Without an issuer it is self-signed, and an authority.
fn certify(server: &Server, name: &str, curve: &str, issuer: Option<&str>) {
    let key = format!("-nodes -newkey ec -pkeyopt ec_paramgen_curve:{curve} -keyout ~{name}.key");
    let subject = format!("-subj /CN={name} -addext subjectAltName=DNS:localhost");
    let issuer = issuer.map(|name| format!("-CA ~{name}.crt -CAkey ~{name}.key -addext basicConstraints=CA:FALSE"));
    openssl(server, &format!("req -x509 {key} {subject} -out ~{name}.crt {}", issuer.unwrap_or_default()));
}

fn serve_as(server: &Server, name: &str) {
    server.sql(&format!("ALTER SYSTEM SET ssl_cert_file = '{}.crt'", server.file(name)));
    server.sql(&format!("ALTER SYSTEM SET ssl_key_file = '{}.key'", server.file(name)));
    server.set("ssl = on");
}

/// Its certificate `server` and the client's certificate `turnlog` come from `ours`. `theirs` is another authority.
fn server_with_tls() -> Server {
    let server = Server::new();
    for (name, issuer) in [("ours", None), ("theirs", None), ("server", Some("ours")), ("turnlog", Some("ours"))] {
        certify(&server, name, "P-256", issuer);
    }
    server.start().sql(&format!("ALTER SYSTEM SET ssl_ca_file = '{}'", server.file("ours.crt")));
    serve_as(&server, "server");
    run(&["mkdir", &server.file(".postgresql")]);
    server
}

fn put_in_home(server: &Server, file: &str, name: &str) {
    run(&["cp", &server.file(file), &server.file(&format!(".postgresql/{name}"))]);
}

fn url(server: &Server, host: &str, options: &str) -> String {
    let url = server.url().replace("127.0.0.1", host);
    if options.is_empty() { url } else { with_options(&url, options) }
}

#[track_caller]
fn alike(server: &Server, host: &str, options: &str, expected: &str) {
    Client { server, url: &url(server, host, options), variables: "" }.assert_alike(expected);
}

#[track_caller]
fn refused(server: &Server, options: &str, expected: &str) {
    let outcome = Client { server, url: &url(server, "localhost", options), variables: "" }.assert_turnlog(expected);
    assert_eq!(outcome.unwrap_err().kind(), StorageErrorKind::Other, "trying again would not help");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn each_sslmode_means_what_it_does_to_libpq() {
    let server = &server_with_tls();
    alike(server, "localhost", "sslmode=disable", "plain");
    alike(server, "localhost", "", "TLSv1.3");
    alike(server, "localhost", "ssl_max_protocol_version=TLSv1.2&sslsni=0", "TLSv1.2");
    alike(server, "", "hostaddr=127.0.0.1&ssl=true", "TLSv1.3");
    alike(server, "127.0.0.1", "sslmode=require&channel_binding=require", "TLSv1.3");
    alike(server, "localhost", "sslmode=require&sslrootcert=~theirs.crt", "UnknownIssuer");
    alike(server, "localhost", "sslmode=prefer&sslrootcert=~theirs.crt", "plain");
    alike(server, "127.0.0.1", "sslmode=verify-ca&sslrootcert=~ours.crt", "TLSv1.3");
    alike(server, "localhost", "sslmode=verify-ca&sslrootcert=~theirs.crt", "UnknownIssuer");
    alike(server, "localhost", "sslmode=verify-ca", "needs sslrootcert");
    alike(server, "localhost", "sslmode=verify-full&sslrootcert=~ours.crt", "TLSv1.3");
    alike(server, "127.0.0.1", "sslmode=verify-full&sslrootcert=~ours.crt", "not valid for name");
    alike(server, "", "hostaddr=127.0.0.1&sslmode=verify-full&sslrootcert=~ours.crt", "needs a host");
    alike(server, "localhost", "sslmode=verify-full", "UnknownIssuer");
    alike(server, "localhost", "sslmode=verify-full&sslrootcert=~absent.crt", "absent.crt");
    alike(server, "localhost", "sslmode=require&sslcert=~turnlog.crt&sslkey=~turnlog.key", "/CN=turnlog");
    refused(server, "sslrootcert=system", "UnknownIssuer");

    serve_as(server, "theirs");
    alike(server, "localhost", "sslmode=verify-full&sslrootcert=~theirs.crt", "TLSv1.3");
    alike(server, "localhost", "sslmode=verify-full&sslrootcert=~ours.crt", "invalid peer certificate");
    fs::write(server.file("empty.crt"), "").unwrap();
    alike(server, "localhost", "sslmode=verify-ca&sslrootcert=~empty.crt", "holds no certificate");

    fs::write(server.file("data/pg_hba.conf"), "hostnossl all all 127.0.0.1/32 scram-sha-256").unwrap();
    server.reload();
    alike(server, "localhost", "", "plain");
    alike(server, "localhost", "sslmode=require", "pg_hba.conf");
    server.set("ssl = off");
    alike(server, "localhost", "sslmode=prefer", "plain");
    alike(server, "localhost", "sslmode=require", "does not support TLS");
    Client { server, url: &server.url(), variables: "PGCHANNELBINDING=require" }.assert_alike("channel binding");
    Client { server, url: &server.url(), variables: "PGREQUIRESSL=1" }.assert_alike("does not support TLS");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_files_in_the_users_home_count() {
    let server = &server_with_tls();
    put_in_home(server, "theirs.crt", "root.crt");
    alike(server, "localhost", "sslmode=require", "UnknownIssuer");
    put_in_home(server, "ours.crt", "root.crt");
    alike(server, "localhost", "sslmode=verify-full", "TLSv1.3");

    put_in_home(server, "turnlog.crt", "postgresql.crt");
    alike(server, "localhost", "sslmode=require", "needs an sslkey");
    put_in_home(server, "turnlog.key", "postgresql.key");
    alike(server, "localhost", "sslmode=require", "/CN=turnlog");
    openssl(server, "pkey -in ~turnlog.key -aes128 -passout pass:secret -out ~locked.key");
    refused(server, "sslkey=~locked.key&sslpassword=secret", "sslpassword");
    run(&["chmod", "644", &server.file(".postgresql/postgresql.key")]);
    alike(server, "localhost", "sslmode=require", "chmod 600");

    put_in_home(server, "ours.crt", "root.crl");
    refused(server, "sslmode=require", "root.crl");
    alike(server, "localhost", "sslmode=disable", "plain");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_certificate_that_libpq_would_encrypt_with_never_leads_to_plain_text() {
    let server = &server_with_tls();
    // Since OpenSSL 3.2 only this option gives version 1. Before that it was unknown, and version 1 the default.
    let request = "req -new -nodes -newkey rsa:2048 -keyout ~old.key -subj /CN=localhost";
    if run(&["sh", "-c", "openssl req -help 2>&1"]).contains("-x509v1") {
        openssl(server, &format!("{request} -x509v1 -config /dev/null -CA ~ours.crt -CAkey ~ours.key -out ~old.crt"));
    } else {
        openssl(server, &format!("{request} -out ~old.csr"));
        openssl(server, "x509 -req -in ~old.csr -CA ~ours.crt -CAkey ~ours.key -out ~old.crt");
    }
    serve_as(server, "old");
    alike(server, "localhost", "", "TLSv1.3");
    alike(server, "localhost", "ssl_max_protocol_version=TLSv1.2&channel_binding=require", "TLSv1.2");
    alike(server, "localhost", "sslcert=~old.crt&sslkey=~old.key", "/CN=localhost");
    refused(server, "sslrootcert=~ours.crt", "X.509 version 3");

    certify(server, "large", "P-521", Some("ours"));
    serve_as(server, "large");
    refused(server, "", "P-384");
    refused(server, "sslmode=allow", "P-384");
}
