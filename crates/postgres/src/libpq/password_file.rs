//! `~/.pgpass`, whose lines are `host:port:database:user:password`.

use std::{fs, path::PathBuf};

use tokio_postgres::Config;

use super::{environment::Environment, parameters::Parameters, servers::Address};

/// Where builds of libpq look for the server's socket. A line for `localhost` covers it.
const USUAL_SOCKET_FOLDERS: [&str; 3] = ["/tmp", "/run/postgresql", "/var/run/postgresql"];

pub(super) fn look_up(
    parameters: &Parameters,
    environment: &Environment,
    address: &Address,
    login: &Config,
) -> Option<Vec<u8>> {
    let path = parameters.text("passfile").map(PathBuf::from).or_else(|| environment.password_file())?;
    let lines = fs::read(&path).ok()?;
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::mode(&path.metadata().ok()?) & 0o077 != 0 {
        tracing::warn!(file = %path.display(), "the password file is ignored, since others can access it: chmod 600");
        return None;
    }
    let host = if USUAL_SOCKET_FOLDERS.contains(&&*address.host) { "localhost" } else { &address.host };
    let wanted = [host, &address.port.to_string(), login.get_dbname()?, login.get_user()?];
    for line in lines.split(|&byte| byte == b'\n') {
        if let [keys @ .., password] = fields(line.strip_suffix(b"\r").unwrap_or(line)).get(..5).unwrap_or_default()
            && keys.iter().zip(wanted).all(|(key, wanted)| key.is_wildcard() || key.text == wanted.as_bytes())
        {
            return Some(password.text.clone());
        }
    }
    None
}

#[derive(Default)]
struct Field {
    text: Vec<u8>,
    has_escape: bool,
}

impl Field {
    fn is_wildcard(&self) -> bool {
        self.text == b"*" && !self.has_escape
    }
}

fn fields(line: &[u8]) -> Vec<Field> {
    let (mut fields, mut field) = (Vec::new(), Field::default());
    let mut bytes = line.iter().copied();
    while let Some(byte) = bytes.next() {
        match byte {
            b':' => fields.push(std::mem::take(&mut field)),
            b'\\' => {
                field.has_escape = true;
                field.text.push(bytes.next().unwrap_or(byte));
            }
            _ => field.text.push(byte),
        }
    }
    fields.push(field);
    fields
}
