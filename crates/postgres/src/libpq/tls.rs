//! `sslmode`, and the files and options that go with it.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use rustls::{
    ClientConfig, SupportedProtocolVersion,
    crypto::{self, CryptoProvider},
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
    sign::{CertifiedKey, SingleCertAndKey},
    version::{TLS12, TLS13},
};
use tokio_postgres::config::{SslMode, SslNegotiation};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::{environment::Environment, parameters::Parameters, servers::Address, verifier::Verifier};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Protection {
    Disable,
    Prefer,
    Require,
    VerifyCa,
    VerifyFull,
}

/// libpq's `allow` tries plain text first. It reaches the same servers as `prefer`, which is the safer.
const PROTECTIONS: [(&str, Protection); 6] = [
    ("disable", Protection::Disable),
    ("allow", Protection::Prefer),
    ("prefer", Protection::Prefer),
    ("require", Protection::Require),
    ("verify-ca", Protection::VerifyCa),
    ("verify-full", Protection::VerifyFull),
];

const NEGOTIATIONS: [(&str, SslNegotiation); 2] =
    [("postgres", SslNegotiation::Postgres), ("direct", SslNegotiation::Direct)];

type Certificates = Vec<CertificateDer<'static>>;

pub(super) struct Tls {
    pub(super) mode: SslMode,
    pub(super) negotiation: SslNegotiation,
    pub(super) connector: MakeRustlsConnect,
}

impl Tls {
    pub(super) fn read(
        parameters: &Parameters,
        environment: &Environment,
        addresses: &[Address],
    ) -> Result<Self, String> {
        let usual = if trusts_system(parameters) { Protection::VerifyFull } else { Protection::Prefer };
        let mut protection = parameters.choice("sslmode", &PROTECTIONS)?.unwrap_or(usual);
        let negotiation = parameters.choice("sslnegotiation", &NEGOTIATIONS)?.unwrap_or(SslNegotiation::Postgres);
        if negotiation == SslNegotiation::Direct && protection < Protection::Require {
            return Err(format!("{}=direct needs sslmode=require or stricter", parameters.name("sslnegotiation")));
        }
        if addresses.iter().all(Address::is_socket) {
            protection = Protection::Disable;
        }
        let checks_name = protection == Protection::VerifyFull;
        if checks_name && addresses.iter().any(|address| !address.is_named) {
            return Err("sslmode=verify-full needs a host beside hostaddr".to_owned());
        }

        #[allow(
            deprecated,
            reason = "it lacks only post-quantum key exchange, and the other provider takes minutes to build"
        )]
        let provider = Arc::new(crypto::ring::default_provider());
        let (trusted, identity) = match protection {
            Protection::Disable => (None, None),
            _ => (trusted(parameters, environment, protection)?, identity(parameters, environment, &provider)?),
        };
        let verifier = Verifier::new(trusted, checks_name, provider.signature_verification_algorithms);
        let builder = ClientConfig::builder_with_provider(provider).with_protocol_versions(&versions(parameters)?);
        let builder = builder.map_err(|error| error.to_string())?;
        let builder = builder.dangerous().with_custom_certificate_verifier(Arc::new(verifier));
        let mut config = match identity {
            Some(identity) => builder.with_client_cert_resolver(Arc::new(SingleCertAndKey::from(identity))),
            None => builder.with_no_client_auth(),
        };
        config.alpn_protocols = vec![b"postgresql".to_vec()];
        config.enable_sni = parameters.text("sslsni").is_none_or(|value| value.starts_with('1'));
        let mode = match protection {
            Protection::Disable => SslMode::Disable,
            Protection::Prefer => SslMode::Prefer,
            _ => SslMode::Require,
        };
        Ok(Self { mode, negotiation, connector: MakeRustlsConnect::new(config) })
    }
}

fn trusts_system(parameters: &Parameters) -> bool {
    parameters.text("sslrootcert") == Some("system")
}

/// The authorities that the server's certificate must come from, or nothing if any certificate will do.
fn trusted(
    parameters: &Parameters,
    environment: &Environment,
    protection: Protection,
) -> Result<Option<Certificates>, String> {
    let named = parameters.text("sslrootcert").map(PathBuf::from);
    let file = if trusts_system(parameters) { None } else { named.or_else(|| environment.tls_file("root.crt")) };
    let name = parameters.name("sslrootcert");
    let trusted = match (file, protection) {
        (Some(file), _) => certificates(name, &file)?,
        (None, Protection::VerifyFull) => rustls_native_certs::load_native_certs().certs,
        // Anybody can get a certificate from the system's authorities, so only the name in it means something.
        (None, _) if trusts_system(parameters) => return Err(format!("{name}=system needs sslmode=verify-full")),
        (None, Protection::VerifyCa) => return Err("sslmode=verify-ca needs sslrootcert=FILE".to_owned()),
        (None, _) => return Ok(None),
    };
    for keyword in ["sslcrl", "sslcrldir"] {
        if parameters.text(keyword).is_some() {
            return Err(format!("{} is not supported: revocation lists are not checked", parameters.name(keyword)));
        }
    }
    if let Some(list) = environment.tls_file("root.crl") {
        return Err(format!("sslcrl is {} by default, but revocation lists are not checked", list.display()));
    }
    Ok(Some(trusted))
}

/// The client's own certificate and key, if it has any.
fn identity(
    parameters: &Parameters,
    environment: &Environment,
    provider: &CryptoProvider,
) -> Result<Option<CertifiedKey>, String> {
    let file = |keyword, usual| parameters.text(keyword).map(PathBuf::from).or_else(|| environment.tls_file(usual));
    if parameters.choice("sslcertmode", &[("disable", false), ("allow", true)])? == Some(false) {
        return Ok(None);
    }
    let Some(certificate) = file("sslcert", "postgresql.crt") else { return Ok(None) };
    let Some(path) = file("sslkey", "postgresql.key") else {
        return Err(format!("the client's certificate {} needs an sslkey", certificate.display()));
    };
    let unusable = |cause: String| format!("{} {}: {cause}", parameters.name("sslkey"), path.display());
    let key = PrivateKeyDer::from_pem_file(&path).map_err(|error| {
        unusable(format!("{error}; it must be PEM and not encrypted, as sslpassword is not supported"))
    })?;
    if is_exposed(&path) {
        return Err(unusable("others can access it; use chmod 600, or 640 if root owns it".to_owned()));
    }
    let key = provider.key_provider.load_private_key(key).map_err(|error| unusable(error.to_string()))?;
    // Unlike `with_client_auth_cert`, this takes a certificate of X.509 version 1.
    Ok(Some(CertifiedKey::new(certificates(parameters.name("sslcert"), &certificate)?, key)))
}

#[cfg(unix)]
fn is_exposed(key: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    key.metadata().is_ok_and(|file| file.mode() & if file.uid() == 0 { 0o037 } else { 0o077 } != 0)
}

#[cfg(not(unix))]
fn is_exposed(_: &Path) -> bool {
    false
}

fn certificates(name: &str, path: &Path) -> Result<Certificates, String> {
    match CertificateDer::pem_file_iter(path).and_then(Iterator::collect::<Result<Vec<_>, _>>) {
        Ok(found) if found.is_empty() => Err(format!("{name} {} holds no certificate in PEM", path.display())),
        found => found.map_err(|error| format!("{name} {}: {error}", path.display())),
    }
}

fn versions(parameters: &Parameters) -> Result<Vec<&'static SupportedProtocolVersion>, String> {
    let minor = |keyword, usual| {
        let Some(text) = parameters.text(keyword) else { return Ok(usual) };
        let known = ["TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3"].iter().position(|name| name.eq_ignore_ascii_case(text));
        known.ok_or_else(|| format!("{} must be TLSv1.2 or TLSv1.3", parameters.name(keyword)))
    };
    match (minor("ssl_min_protocol_version", 2)?, minor("ssl_max_protocol_version", 3)?) {
        (0..=2, 2) => Ok(vec![&TLS12]),
        (0..=2, 3) => Ok(vec![&TLS13, &TLS12]),
        (3, 3) => Ok(vec![&TLS13]),
        _ => Err(format!(
            "{} must be at least TLSv1.2, and not below the minimum",
            parameters.name("ssl_max_protocol_version")
        )),
    }
}
