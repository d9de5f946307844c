//! `sslmode` and its certificates, with the meanings that libpq gives them.

use std::{env, sync::Arc};

use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme,
    client::{
        self,
        danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
    },
    crypto::{self, WebPkiSupportedAlgorithms},
    pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime, pem::PemObject},
    server::ParsedCertificate,
};
use tokio_postgres::config::SslMode;
use tokio_postgres_rustls::MakeRustlsConnect;

pub(crate) struct TlsOptions {
    mode: Option<String>,
    roots: Option<String>,
    certificate: Option<String>,
    key: Option<String>,
}

impl TlsOptions {
    pub(crate) fn from_environment() -> Self {
        let [mode, roots, certificate, key] = ["PGSSLMODE", "PGSSLROOTCERT", "PGSSLCERT", "PGSSLKEY"]
            .map(|name| env::var(name).ok().filter(|value| !value.is_empty()));
        Self { mode, roots, certificate, key }
    }

    /// The option that a URL calls `name`.
    pub(crate) fn option(&mut self, name: &str) -> Option<&mut Option<String>> {
        match name {
            "sslmode" => Some(&mut self.mode),
            "sslrootcert" => Some(&mut self.roots),
            "sslcert" => Some(&mut self.certificate),
            "sslkey" => Some(&mut self.key),
            _ => None,
        }
    }

    pub(crate) fn connector(&self) -> Result<(SslMode, MakeRustlsConnect), String> {
        let file = self.roots.as_deref().filter(|roots| *roots != "system");
        let wants_system = self.roots.is_some() && file.is_none();
        let name = self.mode.as_deref().unwrap_or(if wants_system { "verify-full" } else { "prefer" });
        let mode = match name {
            "disable" => SslMode::Disable,
            "allow" | "prefer" => SslMode::Prefer,
            "require" | "verify-ca" | "verify-full" => SslMode::Require,
            _ => return Err("sslmode must be disable, allow, prefer, require, verify-ca or verify-full".to_owned()),
        };
        let trusted = match (name, file) {
            ("disable", _) => None,
            (_, Some(path)) => Some(certificates("sslrootcert", path)?),
            ("verify-full", None) => Some(rustls_native_certs::load_native_certs().certs),
            // Anybody can get a certificate from the system's authorities, so only the name in it means something.
            _ if wants_system => return Err("sslrootcert=system needs sslmode=verify-full".to_owned()),
            ("verify-ca", None) => return Err("sslmode=verify-ca needs sslrootcert=FILE".to_owned()),
            _ => None,
        };

        #[allow(
            deprecated,
            reason = "it lacks only post-quantum key exchange, and the other provider takes minutes to build"
        )]
        let provider = Arc::new(crypto::ring::default_provider());
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(trusted.iter().flatten().cloned());
        let algorithms = provider.signature_verification_algorithms;
        let verifier = Verifier { trusted, roots, checks_name: name == "verify-full", algorithms };
        let builder = ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
        let builder = builder.map_err(|error| error.to_string())?;
        let builder = builder.dangerous().with_custom_certificate_verifier(Arc::new(verifier));
        let mut config = match (&self.certificate, &self.key) {
            (None, None) => builder.with_no_client_auth(),
            (Some(certificate), Some(key)) => {
                let key = PrivateKeyDer::from_pem_file(key).map_err(|error| format!("sslkey {key}: {error}"))?;
                let identified = builder.with_client_auth_cert(certificates("sslcert", certificate)?, key);
                identified.map_err(|error| format!("sslcert and sslkey cannot be used: {error}"))?
            }
            _ => return Err("sslcert and sslkey need each other".to_owned()),
        };
        config.alpn_protocols = vec![b"postgresql".to_vec()];
        Ok((mode, MakeRustlsConnect::new(config)))
    }
}

fn certificates(option: &str, path: &str) -> Result<Vec<CertificateDer<'static>>, String> {
    match CertificateDer::pem_file_iter(path).and_then(Iterator::collect::<Result<Vec<_>, _>>) {
        Ok(found) if found.is_empty() => Err(format!("{option} {path} holds no certificate in PEM")),
        found => found.map_err(|error| format!("{option} {path}: {error}")),
    }
}

#[derive(Debug)]
struct Verifier {
    /// Nothing if any certificate will do.
    trusted: Option<Vec<CertificateDer<'static>>>,
    roots: RootCertStore,
    checks_name: bool,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _ocsp_response: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let Some(trusted) = &self.trusted else { return Ok(ServerCertVerified::assertion()) };
        let (parsed, algorithms) = (ParsedCertificate::try_from(certificate)?, self.algorithms.all);
        match client::verify_server_cert_signed_by_trust_anchor(&parsed, &self.roots, intermediates, now, algorithms) {
            // A self-signed certificate calls itself an authority, which rustls refuses in a server after it has
            // checked the dates. It will do if it is the very one that is trusted.
            Err(Error::InvalidCertificate(CertificateError::Other(_))) if trusted.contains(certificate) => {}
            result => result?,
        }
        if self.checks_name {
            client::verify_server_name(&parsed, name)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        crypto::verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        crypto::verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
