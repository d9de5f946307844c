//! Pairs up the lists `host`, `hostaddr` and `port`.

use std::{fmt, net::IpAddr};

use tokio_postgres::Config;

use super::parameters::Parameters;

const DEFAULT_PORT: u16 = 5432;

#[derive(Debug)]
pub(crate) struct Address {
    /// A name, an IP address, or the folder of a Unix socket. Without `host` it is `ip` as text.
    pub(crate) host: String,
    pub(super) is_named: bool,
    /// Where to connect, in place of looking up `host`.
    pub(crate) ip: Option<IpAddr>,
    pub(crate) port: u16,
}

pub(crate) struct Server {
    pub(crate) address: Address,
    /// Everything but the IP address.
    pub(crate) config: Config,
}

impl Server {
    pub(super) fn new(address: Address, mut config: Config) -> Self {
        config.host(&address.host).port(address.port);
        Self { address, config }
    }
}

impl Address {
    pub(crate) fn is_socket(&self) -> bool {
        self.host.starts_with('/')
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.host.escape_debug(), self.port)
    }
}

pub(super) fn addresses(parameters: &Parameters) -> Result<Vec<Address>, String> {
    let list = |keyword| parameters.text(keyword).map_or(Vec::new(), |list| list.split(',').collect());
    let (hosts, ips, ports) = (list("host"), list("hostaddr"), list("port"));
    let [host_name, ip_name, port_name] = ["host", "hostaddr", "port"].map(|keyword| parameters.name(keyword));
    let count = hosts.len().max(ips.len()).max(1);
    if !hosts.is_empty() && !ips.is_empty() && hosts.len() != ips.len() {
        return Err(format!("{host_name} and {ip_name} must have equally many items"));
    }
    if ports.len() > 1 && ports.len() != count {
        return Err(format!("{port_name} must have one item, or one for each host"));
    }

    let mut addresses = Vec::new();
    for index in 0..count {
        let ip: Option<IpAddr> = match ips.get(index) {
            None | Some(&"") => None,
            Some(text) => Some(text.parse().map_err(|_| format!("{ip_name} must hold IP addresses"))?),
        };
        let port = match ports.get(index).or(ports.first()) {
            None | Some(&"") => DEFAULT_PORT,
            Some(text) => match text.trim().parse() {
                Ok(port @ 1..) => port,
                _ => return Err(format!("{port_name} must be a number from 1 to 65535")),
            },
        };
        let host = hosts.get(index).copied().unwrap_or_default();
        let address = match ip {
            Some(ip) if host.is_empty() || host.starts_with('/') => {
                Address { host: ip.to_string(), is_named: false, ip: Some(ip), port }
            }
            // libpq's default is a folder that is chosen when it is built, and so differs between systems.
            None if host.is_empty() => return Err("it names no host: write postgres://USER@HOST/DATABASE".to_owned()),
            None if host.starts_with('@') => return Err(format!("{host_name} cannot be an abstract socket")),
            _ => Address { host: host.to_owned(), is_named: true, ip, port },
        };
        if address.is_socket() && parameters.text("requirepeer").is_some() {
            return Err(format!("{} is not supported", parameters.name("requirepeer")));
        }
        addresses.push(address);
    }
    Ok(addresses)
}
