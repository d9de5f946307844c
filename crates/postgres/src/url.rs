//! Reads a `postgres://` URL. No error quotes it, since a password that was not escaped can end up in any part.

use std::{env, error::Error as _};

use percent_encoding::percent_decode_str;
use tokio_postgres::Config;

use crate::tls::TlsOptions;

pub(crate) struct Url {
    /// One for each host, since the driver would wait for good on one that accepts a connection and says nothing.
    pub(crate) servers: Vec<Config>,
    pub(crate) tls: TlsOptions,
}

impl Url {
    pub(crate) fn parse(url: &str) -> Result<Self, String> {
        let (_, rest) = url.split_once("://").ok_or("it does not begin with postgres://")?;
        let (address, query) = rest.split_once('?').unwrap_or((rest, ""));
        // The driver ends the password at the first `@`, and would look up the rest of it as a host.
        let (credentials, address) = match address.rsplit_once('@') {
            Some((credentials, address)) => (credentials.replace('@', "%40") + "@", address),
            None => (String::new(), address),
        };
        let (hosts, database) = address.split_once('/').unwrap_or((address, ""));

        let mut tls = TlsOptions::from_environment();
        let mut others = Vec::new();
        for parameter in query.split('&').filter(|parameter| !parameter.is_empty()) {
            let (name, value) = parameter.split_once('=').ok_or(ESCAPE_IT)?;
            match tls.option(name) {
                Some(option) => *option = Some(percent_decode_str(value).decode_utf8_lossy().into_owned()),
                None => others.push(format!("{}={}", name.replace('@', "%40"), value.replace('@', "%40"))),
            }
        }

        let may_quote = !query.contains('@') && !query.contains("password=");
        let server =
            |host| configure(&format!("postgres://{credentials}{host}/{database}?{}", others.join("&")), may_quote);
        Ok(Self { servers: hosts.split(',').map(server).collect::<Result<_, _>>()?, tls })
    }
}

fn configure(url: &str, may_quote: bool) -> Result<Config, String> {
    let mut config = url.parse::<Config>().map_err(|error| match error.source() {
        Some(cause) if may_quote => cause.to_string(),
        _ => ESCAPE_IT.to_owned(),
    })?;
    if config.get_hosts().is_empty() && config.get_hostaddrs().is_empty() {
        return Err("it names no host: write postgres://USER@HOST/DATABASE".to_owned());
    }
    if let (None, Ok(password)) = (config.get_password(), env::var("PGPASSWORD")) {
        config.password(password);
    }
    Ok(config)
}

const ESCAPE_IT: &str = "its host, port or options are not valid; in a password, write ? as %3F and & as %26";

#[cfg(test)]
mod tests {
    use tokio_postgres::config::Host;

    use super::*;

    #[test]
    fn a_password_may_hold_signs_that_were_not_escaped() {
        let config =
            &Url::parse("POSTGRESQL://app:p@ss/w:rd%3F@db:6432/games?application_name=a@b").unwrap().servers[0];
        assert_eq!(config.get_password(), Some(&b"p@ss/w:rd?"[..]));
        assert_eq!((config.get_hosts(), config.get_ports()), (&[Host::Tcp("db".to_owned())][..], &[6432][..]));
        assert_eq!((config.get_dbname(), config.get_application_name()), (Some("games"), Some("a@b")));
    }

    #[test]
    #[cfg(unix)]
    fn a_socket_is_named_among_the_options() {
        let servers = Url::parse("postgres://app@/games?host=/sockets").unwrap().servers;
        assert_eq!(servers[0].get_hosts(), [Host::Unix("/sockets".into())]);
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
            assert!(!Url::parse(url).err().unwrap().contains("hunter"), "{url}");
        }
    }

    #[test]
    fn an_unknown_option_is_named() {
        assert_eq!(Url::parse("postgres://app:x@db/games?sslmod=require").err().unwrap(), "unknown option `sslmod`");
    }
}
