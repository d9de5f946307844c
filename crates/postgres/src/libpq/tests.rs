//! What the settings come to, without connecting. The tests beside the crate compare connections with `psql`'s.

use std::time::Duration;

use tokio_postgres::config::{ChannelBinding, SslMode};
use turnlog_runtime::store::Mode;

use super::{Environment, Settings, Target};

/// `variables` is written as in a shell.
fn read(url: &str, variables: &str) -> Result<Settings, String> {
    let pairs = variables.split_whitespace().map(|pair| pair.split_once('=').unwrap());
    let variables = pairs.map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
    Settings::read(url, &Environment { variables, home: None }, Mode::Create)
}

fn addresses(url: &str, variables: &str) -> String {
    let servers = read(url, variables).unwrap().servers;
    servers.iter().map(|server| server.address.to_string()).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_password_may_hold_signs_that_were_not_escaped() {
    let url = "POSTGRESQL://app:p@ss/w:rd%3F%FF@db:6432/games?application_name=a@b";
    let config = &read(url, "").unwrap().servers[0].config;
    assert_eq!(config.get_password(), Some(&b"p@ss/w:rd?\xff"[..]));
    assert_eq!(addresses(url, ""), "db:6432");
    assert_eq!((config.get_dbname(), config.get_application_name()), (Some("games"), Some("a@b")));
}

#[test]
fn an_option_beats_the_address_which_beats_the_environment() {
    for (url, variables, expected) in [
        ("postgres://db", "", "db:5432"),
        ("postgres://db", "PGPORT=1 PGHOST=other", "db:1"),
        ("postgres://db:2", "PGPORT=1", "db:2"),
        ("postgres://db:2?port=3", "PGPORT=1", "db:3"),
        ("postgres://db?port=", "PGPORT=1", "db:5432"),
        ("postgres://db:2?host=a,b", "", "a:2 b:2"),
        ("postgres://a,[::1]:2,[::2]", "PGPORT=1", "a:5432 ::1:2 ::2:5432"),
        ("postgres://", "PGHOST=a,b PGPORT=1,2", "a:1 b:2"),
        ("postgres://?hostaddr=192.0.2.1,192.0.2.2&port=1", "", "192.0.2.1:1 192.0.2.2:1"),
        ("postgres://app@/games?host=/sockets", "", "/sockets:5432"),
        ("postgres://%2Fsockets:2/games", "", "/sockets:2"),
    ] {
        assert_eq!(addresses(url, variables), expected, "{variables} {url}");
    }
}

#[test]
fn variables_fill_in_the_login() {
    let variables = "PGUSER=app PGPASSWORD=pw PGDATABASE=games PGAPPNAME=arena PGOPTIONS=-x PGCHANNELBINDING=require \
        PGREQUIRESSL=1 PGCONNECT_TIMEOUT=7 PGTARGETSESSIONATTRS=standby PGLOADBALANCEHOSTS=random PGSSLMODE=";
    let settings = read("postgres://db?fallback_application_name=other", variables).unwrap();
    let config = &settings.servers[0].config;
    let texts = [config.get_user(), config.get_dbname(), config.get_application_name(), config.get_options()];
    assert_eq!(texts, ["app", "games", "arena", "-x"].map(Some));
    assert_eq!(config.get_password(), Some(&b"pw"[..]));
    assert_eq!((config.get_channel_binding(), config.get_ssl_mode()), (ChannelBinding::Require, SslMode::Require));
    assert_eq!((settings.connect_timeout, settings.targets), (Some(Duration::from_secs(7)), &[Target::Standby][..]));
    assert!(settings.is_balanced);
}

#[test]
fn tcp_options_have_libpqs_names_and_units() {
    let options = "keepalives_idle=1&keepalives_interval=2&keepalives_count=3&tcp_user_timeout=4&connect_timeout=0";
    let settings = read(&format!("postgres://db?{options}"), "").unwrap();
    let config = &settings.servers[0].config;
    assert_eq!(config.get_keepalives_idle(), Duration::from_secs(1));
    assert_eq!(config.get_keepalives_interval(), Some(Duration::from_secs(2)));
    assert_eq!(config.get_keepalives_retries(), Some(3));
    assert_eq!(config.get_tcp_user_timeout(), Some(&Duration::from_millis(4)));
    assert_eq!(settings.connect_timeout, None);
    let config = &read("postgres://db?keepalives=0&keepalives_retries=5", "").unwrap().servers[0].config;
    assert_eq!((config.get_keepalives(), config.get_keepalives_retries()), (false, Some(5)));
}

#[test]
fn several_hosts_must_take_writes_unless_the_url_says_otherwise() {
    assert_eq!(read("postgres://a,b", "").unwrap().targets, [Target::ReadWrite]);
    assert_eq!(read("postgres://a,b?target_session_attrs=any", "").unwrap().targets, [Target::Any]);
}

#[test]
fn a_socket_needs_no_tls() {
    let servers = read("postgres://?host=/sockets,db&sslmode=require", "").unwrap().servers;
    assert_eq!([0, 1].map(|index| servers[index].config.get_ssl_mode()), [SslMode::Disable, SslMode::Require]);
    assert!(read("postgres://?host=/sockets&sslmode=verify-ca", "").is_ok());
}

#[test]
fn what_cannot_be_done_is_refused_by_the_name_that_it_was_given() {
    let url = |options: &str| format!("postgres://app@db/games?{options}");
    for option in [
        "gssencmode=require",
        "client_encoding=LATIN1",
        "service=games",
        "require_auth=scram-sha-256",
        "replication=database",
        "sslcertmode=require",
        "min_protocol_version=3.2",
        "oauth_issuer=x",
        "scram_client_key=x",
        "sslkeylogfile=x",
        "sslnegotiation=direct",
        "sslmode=",
        "ssl_max_protocol_version=TLSv1.1",
        "target_session_attrs=master",
        "port=0",
        "port=1,2",
        "hostaddr=db",
        "keepalives_count=many",
        "host=%40abstract",
        "user=%00",
        "ssl=false",
        "requirepeer=postgres&host=/sockets",
        "sslcrl=x&sslmode=verify-full",
        "sslcrldir=x&sslmode=verify-full",
    ] {
        let error = read(&url(option), "").err().expect(option);
        assert!(error.contains(option.split_once('=').unwrap().0), "{option}: {error}");
    }
    for variable in ["PGSERVICE=games", "PGREQUIREAUTH=md5", "PGGSSENCMODE=require", "PGPORT=x", "PGCHANNELBINDING=x"] {
        let error = read(&url(""), variable).err().expect(variable);
        assert!(error.contains(variable.split_once('=').unwrap().0), "{variable}: {error}");
    }
    assert_eq!(read(&url("sslmod=require"), "").err().unwrap(), "unknown option `sslmod`");
}

#[test]
fn no_error_quotes_a_password() {
    for url in [
        "postgres://app:hunter?hunter@db/games",
        "postgres://app:1?hunter=hunter@db/games",
        "postgres://app:hunter@hunter?hunter@db/games",
        "postgres://app:hunter/games",
        "postgres://db/games?password=hunter&hunter=hunter",
        "postgres://app:hunter@/games",
    ] {
        assert!(!read(url, "").err().unwrap().contains("hunter"), "{url}");
    }
}
