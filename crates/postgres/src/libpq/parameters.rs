//! Each of libpq's keywords, with its value from the URL or else from the environment.

use std::collections::BTreeMap;

use super::{
    environment::Environment,
    url::{ESCAPE_IT, Url},
};

/// Those of libpq 18, each with the variable that stands in for it.
const KEYWORDS: &[(&str, Option<&str>)] = &[
    ("application_name", Some("PGAPPNAME")),
    ("channel_binding", Some("PGCHANNELBINDING")),
    ("client_encoding", Some("PGCLIENTENCODING")),
    ("connect_timeout", Some("PGCONNECT_TIMEOUT")),
    ("dbname", Some("PGDATABASE")),
    ("fallback_application_name", None),
    ("gssdelegation", Some("PGGSSDELEGATION")),
    ("gssencmode", Some("PGGSSENCMODE")),
    ("gsslib", Some("PGGSSLIB")),
    ("host", Some("PGHOST")),
    ("hostaddr", Some("PGHOSTADDR")),
    ("keepalives", None),
    ("keepalives_count", None),
    ("keepalives_idle", None),
    ("keepalives_interval", None),
    ("krbsrvname", Some("PGKRBSRVNAME")),
    ("load_balance_hosts", Some("PGLOADBALANCEHOSTS")),
    ("max_protocol_version", Some("PGMAXPROTOCOLVERSION")),
    ("min_protocol_version", Some("PGMINPROTOCOLVERSION")),
    ("oauth_client_id", None),
    ("oauth_client_secret", None),
    ("oauth_issuer", None),
    ("oauth_scope", None),
    ("options", Some("PGOPTIONS")),
    ("passfile", Some("PGPASSFILE")),
    ("password", Some("PGPASSWORD")),
    ("port", Some("PGPORT")),
    ("replication", None),
    ("require_auth", Some("PGREQUIREAUTH")),
    ("requirepeer", Some("PGREQUIREPEER")),
    ("scram_client_key", None),
    ("scram_server_key", None),
    ("service", Some("PGSERVICE")),
    ("ssl_max_protocol_version", Some("PGSSLMAXPROTOCOLVERSION")),
    ("ssl_min_protocol_version", Some("PGSSLMINPROTOCOLVERSION")),
    ("sslcert", Some("PGSSLCERT")),
    ("sslcertmode", Some("PGSSLCERTMODE")),
    ("sslcompression", Some("PGSSLCOMPRESSION")),
    ("sslcrl", Some("PGSSLCRL")),
    ("sslcrldir", Some("PGSSLCRLDIR")),
    ("sslkey", Some("PGSSLKEY")),
    ("sslkeylogfile", None),
    ("sslmode", Some("PGSSLMODE")),
    ("sslnegotiation", Some("PGSSLNEGOTIATION")),
    ("sslpassword", None),
    ("sslrootcert", Some("PGSSLROOTCERT")),
    ("sslsni", Some("PGSSLSNI")),
    ("target_session_attrs", Some("PGTARGETSESSIONATTRS")),
    ("tcp_user_timeout", None),
    ("user", Some("PGUSER")),
];

/// Keywords for what turnlog cannot do, each with the values that do not ask for it.
const UNSUPPORTED: &[(&str, &[&str])] = &[
    ("client_encoding", &["UTF8", "UTF-8", "UNICODE", "auto"]),
    ("gssencmode", &["disable", "prefer"]),
    ("max_protocol_version", &["3.0", "3.2", "latest"]),
    ("min_protocol_version", &["3.0"]),
    ("oauth_client_id", &[]),
    ("oauth_client_secret", &[]),
    ("oauth_issuer", &[]),
    ("oauth_scope", &[]),
    ("replication", &["false", "off", "no", "0"]),
    ("require_auth", &[]),
    ("scram_client_key", &[]),
    ("scram_server_key", &[]),
    ("service", &[]),
    ("sslcertmode", &["disable", "allow"]),
    ("sslkeylogfile", &[]),
];

pub(super) struct Parameters(BTreeMap<&'static str, Given>);

struct Given {
    /// The keyword or the variable, whichever the user wrote.
    name: &'static str,
    /// Only a password may be other than UTF-8.
    value: Vec<u8>,
}

impl Parameters {
    pub(super) fn new(url: Url, environment: &Environment) -> Result<Self, String> {
        let mut given = BTreeMap::new();
        if environment.variable("PGREQUIRESSL").is_some_and(|value| value.starts_with('1')) {
            given.insert("sslmode", Given { name: "PGREQUIRESSL", value: b"require".to_vec() });
        }
        for &(keyword, variable) in KEYWORDS {
            if let Some(name) = variable
                && let Some(value) = environment.variable(name)
            {
                given.insert(keyword, Given { name, value: value.into() });
            }
        }
        for (written, value) in url.values {
            let Some(&(keyword, _)) = KEYWORDS.iter().find(|(keyword, _)| *keyword == written) else {
                if url.may_have_password_in_options {
                    return Err(ESCAPE_IT.to_owned());
                }
                return Err(format!("unknown option `{}`", written.escape_debug()));
            };
            if value.contains(&0) || (keyword != "password" && str::from_utf8(&value).is_err()) {
                return Err(format!("{keyword} must be UTF-8 without NUL"));
            }
            given.insert(keyword, Given { name: keyword, value });
        }
        Ok(Self(given))
    }

    pub(super) fn refuse_unsupported(&self) -> Result<(), String> {
        for &(keyword, harmless) in UNSUPPORTED {
            let Some(value) = self.text(keyword) else { continue };
            if harmless.is_empty() {
                return Err(format!("{} is not supported", self.name(keyword)));
            }
            if !harmless.iter().any(|harmless| harmless.eq_ignore_ascii_case(value)) {
                return Err(format!("{} is supported only as {}", self.name(keyword), alternatives(harmless)));
            }
        }
        Ok(())
    }

    /// What an error calls `keyword`.
    pub(super) fn name(&self, keyword: &'static str) -> &'static str {
        self.0.get(keyword).map_or(keyword, |given| given.name)
    }

    /// An empty value in the URL hides the variable, and asks for the default.
    pub(super) fn bytes(&self, keyword: &str) -> Option<&[u8]> {
        Some(self.0.get(keyword)?.value.as_slice()).filter(|value| !value.is_empty())
    }

    pub(super) fn text(&self, keyword: &str) -> Option<&str> {
        str::from_utf8(self.bytes(keyword)?).ok()
    }

    /// A negative number is read as zero.
    pub(super) fn number(&self, keyword: &'static str) -> Result<Option<u32>, String> {
        let Some(text) = self.text(keyword) else { return Ok(None) };
        let number: i32 = text.trim().parse().map_err(|_| format!("{} must be a whole number", self.name(keyword)))?;
        Ok(Some(number.try_into().unwrap_or(0)))
    }

    /// Refuses an empty value too, so that `sslmode=` cannot undo `PGSSLMODE`.
    pub(super) fn choice<T: Copy>(&self, keyword: &str, choices: &[(&str, T)]) -> Result<Option<T>, String> {
        let Some(Given { name, value }) = self.0.get(keyword) else { return Ok(None) };
        if let Some(&(_, chosen)) = choices.iter().find(|(word, _)| word.as_bytes() == value) {
            return Ok(Some(chosen));
        }
        let words: Vec<_> = choices.iter().map(|&(word, _)| word).collect();
        Err(format!("{name} must be {}", alternatives(&words)))
    }
}

fn alternatives(words: &[&str]) -> String {
    match words {
        [first @ .., last] if !first.is_empty() => format!("{} or {last}", first.join(", ")),
        _ => words.concat(),
    }
}
