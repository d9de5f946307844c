//! Tries the servers in turn, as libpq does, until one will do.

use std::{
    hash::{BuildHasher, RandomState},
    net::IpAddr,
    sync::atomic::Ordering,
};

use tokio::net::lookup_host;
use tokio_postgres::{Config, config::SslMode};
use turnlog_runtime::store::{StorageErrorKind as Kind, Stored};

use crate::{
    connection::{Connection, within},
    error::Failure,
    event_loop::EventLoop,
    libpq::{Server, Target},
    place::WorldSchema,
};

/// It passes over a server that is away or not the kind that is wanted. One that refuses the login ends the search.
pub(crate) fn connect(place: &WorldSchema) -> Stored<Connection> {
    let settings = &place.settings;
    let mut servers: Vec<_> = settings.servers.iter().enumerate().collect();
    servers.rotate_left(place.favourite.load(Ordering::Relaxed));
    if settings.is_balanced {
        shuffle(&mut servers);
    }
    let mut first_error = None;
    for &target in settings.targets {
        for &(index, server) in &servers {
            match connect_to_server(place, server, target) {
                Ok(connection) => {
                    place.favourite.store(index, Ordering::Relaxed);
                    return Ok(connection);
                }
                Err(error) if error.kind() == Kind::Unavailable => first_error = first_error.or(Some(error)),
                Err(error) => return Err(error),
            }
        }
    }
    Err(first_error.unwrap_or_else(|| place.no_world()))
}

/// Each address has the whole timeout, since the client library would wait for good on one that accepts a connection
/// and says nothing.
fn connect_to_server(place: &WorldSchema, server: &Server, target: Target) -> Stored<Connection> {
    if server.address.is_socket() {
        return connect_to_address(place, &server.config, target);
    }
    let mut result = Err(place.error(Kind::Unavailable, "cannot be reached: its host has no address"));
    for ip in ip_addresses(place, server).map_err(|failure| failure.explain(place))? {
        result = connect_to_address(place, server.config.clone().hostaddr(ip), target);
        if !result.as_ref().is_err_and(|error| error.kind() == Kind::Unavailable) {
            break;
        }
    }
    result
}

fn ip_addresses(place: &WorldSchema, Server { address, .. }: &Server) -> Result<Vec<IpAddr>, Failure> {
    if let Some(ip) = address.ip.or_else(|| address.host.parse().ok()) {
        return Ok(vec![ip]);
    }
    let lookup = within(place.settings.connect_timeout, lookup_host((&*address.host, address.port)));
    let mut ips: Vec<_> = EventLoop::new()?.run(lookup)?.map(|found| found.ip()).collect();
    if place.settings.is_balanced {
        shuffle(&mut ips);
    }
    Ok(ips)
}

fn connect_to_address(place: &WorldSchema, config: &Config, target: Target) -> Stored<Connection> {
    let mut connection = log_in(place, config).map_err(|failure| failure.explain(place))?;
    let (test, wanted) = match target {
        Target::Any => return Ok(connection),
        Target::ReadWrite => ("current_setting('transaction_read_only') = 'off'", "a server that takes writes"),
        Target::ReadOnly => ("current_setting('transaction_read_only') = 'on'", "a read-only server"),
        Target::Primary => ("NOT pg_is_in_recovery()", "a primary"),
        Target::Standby => ("pg_is_in_recovery()", "a standby"),
    };
    if !connection.ask(test, place.settings.connect_timeout).map_err(|failure| failure.explain(place))? {
        return Err(
            place.error(Kind::Unavailable, format!("cannot be reached: target_session_attrs asks for {wanted}"))
        );
    }
    Ok(connection)
}

fn log_in(place: &WorldSchema, config: &Config) -> Result<Connection, Failure> {
    let failure = match Connection::open(config, &place.settings) {
        Err(failure) if config.get_ssl_mode() == SslMode::Prefer && failure.rules_out_tls() => failure,
        result => return result,
    };
    match Connection::open(config.clone().ssl_mode(SslMode::Disable), &place.settings) {
        Ok(connection) => {
            tracing::warn!(cause = %failure.explain(place), "the connection is not encrypted, which sslmode=prefer allows");
            Ok(connection)
        }
        Err(_) => Err(failure),
    }
}

fn shuffle<T>(items: &mut [T]) {
    let random = RandomState::new();
    for last in 1..items.len() {
        items.swap(last, random.hash_one(last) as usize % (last + 1));
    }
}
