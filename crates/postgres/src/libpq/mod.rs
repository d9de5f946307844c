//! Connection settings, from the same sources and with the same meanings as in libpq, which `psql` uses.
//!
//! A parameter is either honoured or refused by name. No error quotes a value, since a password that was not escaped
//! can end up in any of them.

mod environment;
mod login;
mod parameters;
mod password_file;
mod servers;
#[cfg(test)]
mod tests;
mod tls;
mod url;
mod verifier;

use std::time::Duration;

pub use environment::Environment;
pub(crate) use servers::Server;
use tokio_postgres_rustls::MakeRustlsConnect;
use turnlog_runtime::store::Mode;

use self::{parameters::Parameters, tls::Tls};

pub(crate) struct Settings {
    pub(crate) servers: Vec<Server>,
    /// All servers are tried for the first of these, and then all for the next.
    pub(crate) targets: &'static [Target],
    pub(crate) is_balanced: bool,
    /// For each address of each server.
    pub(crate) connect_timeout: Option<Duration>,
    pub(crate) tls: MakeRustlsConnect,
}

/// What a server must be for a connection to it to be kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Target {
    Any,
    ReadWrite,
    ReadOnly,
    Primary,
    Standby,
}

const TARGETS: [(&str, &[Target]); 6] = [
    ("any", &[Target::Any]),
    ("read-write", &[Target::ReadWrite]),
    ("read-only", &[Target::ReadOnly]),
    ("primary", &[Target::Primary]),
    ("standby", &[Target::Standby]),
    ("prefer-standby", &[Target::Standby, Target::Any]),
];

impl Settings {
    pub(crate) fn read(url: &str, environment: &Environment, mode: Mode) -> Result<Self, String> {
        let parameters = Parameters::new(url::parse(url)?, environment)?;
        parameters.refuse_unsupported()?;
        let addresses = servers::addresses(&parameters)?;
        let tls = Tls::read(&parameters, environment, &addresses)?;
        let login = login::config(&parameters)?;
        let mut servers = Vec::new();
        for address in addresses {
            let mut config = login.clone();
            if config.get_password().is_none()
                && let Some(password) = password_file::look_up(&parameters, environment, &address, &login)
            {
                config.password(password);
            }
            if !address.is_socket() {
                config.ssl_mode(tls.mode).ssl_negotiation(tls.negotiation);
            }
            servers.push(Server::new(address, config));
        }

        let has_several = servers.len() > 1;
        let usual_targets: &[Target] =
            if has_several && mode != Mode::ReadOnly { &[Target::ReadWrite] } else { &[Target::Any] };
        // libpq's default is to wait for good, which would leave no time for the next host.
        let seconds = parameters.number("connect_timeout")?.unwrap_or(if has_several { 4 } else { 10 });
        Ok(Self {
            servers,
            targets: parameters.choice("target_session_attrs", &TARGETS)?.unwrap_or(usual_targets),
            is_balanced: parameters.choice("load_balance_hosts", &[("disable", false), ("random", true)])?
                == Some(true),
            connect_timeout: (seconds > 0).then(|| Duration::from_secs(seconds.into())),
            tls: tls.connector,
        })
    }
}
