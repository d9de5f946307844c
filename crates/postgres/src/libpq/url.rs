//! Takes a `postgres://` URL apart into keywords and values.

use percent_encoding::percent_decode_str;

pub(super) const ESCAPE_IT: &str =
    "its host, port or options are not valid; in a password, write ? as %3F and & as %26";

pub(super) struct Url {
    /// A later value of a keyword replaces an earlier one.
    pub(super) values: Vec<(String, Vec<u8>)>,
    /// Whether an unescaped password may have spilled into the options. Then errors must not quote an option's name.
    pub(super) may_have_password_in_options: bool,
}

pub(super) fn parse(url: &str) -> Result<Url, String> {
    let (_, rest) = url.split_once("://").ok_or("it does not begin with postgres://")?;
    let (address, options) = rest.split_once('?').unwrap_or((rest, ""));
    // libpq ends the password at the first `@`, and would look up the rest of it as a host.
    let (credentials, address) = address.rsplit_once('@').unwrap_or(("", address));
    let (user, password) = credentials.split_once(':').unwrap_or((credentials, ""));
    let (servers, database) = address.split_once('/').unwrap_or((address, ""));
    let (mut hosts, mut ports) = (Vec::new(), Vec::new());
    for server in servers.split(',') {
        let (host, port) = host_and_port(server).ok_or(ESCAPE_IT)?;
        hosts.push(host);
        ports.push(port);
    }

    let (hosts, ports) = (hosts.join(","), ports.join(","));
    let parts = [("user", user), ("password", password), ("host", &hosts), ("port", &ports), ("dbname", database)];
    let mut values = Vec::new();
    for (keyword, value) in parts {
        if !value.is_empty() {
            values.push((keyword.to_owned(), percent_decode_str(value).collect()));
        }
    }
    for option in options.split('&').filter(|option| !option.is_empty()) {
        let (keyword, value) = option.split_once('=').ok_or(ESCAPE_IT)?;
        let keyword = percent_decode_str(keyword).decode_utf8_lossy();
        let (keyword, value) = match (&*keyword, value) {
            ("ssl", "true") | ("requiressl", "1") => ("sslmode", "require"),
            ("requiressl", "0") => ("sslmode", "prefer"),
            // The client library's own name for it.
            ("keepalives_retries", _) => ("keepalives_count", value),
            other => other,
        };
        values.push((keyword.to_owned(), percent_decode_str(value).collect()));
    }
    Ok(Url { values, may_have_password_in_options: options.contains('@') || options.contains("password=") })
}

fn host_and_port(server: &str) -> Option<(&str, &str)> {
    let Some(bracketed) = server.strip_prefix('[') else {
        return Some(server.split_once(':').unwrap_or((server, "")));
    };
    match bracketed.split_once(']')? {
        (host, "") => Some((host, "")),
        (host, rest) => Some((host, rest.strip_prefix(':')?)),
    }
}
