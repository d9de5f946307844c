//! Gets one small document over HTTP or HTTPS. It follows no redirect, so keys come only from where the operator said.

use std::{error::Error, net::IpAddr, sync::Arc};

use axum::http::{Request, Uri, header, uri::Scheme};
use http_body_util::{BodyExt, Empty, Limited};
use hyper::{body::Bytes, client::conn::http1};
use hyper_util::rt::TokioIo;
use rustls::{ClientConfig, RootCertStore, pki_types::ServerName};
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::TcpStream,
    task::spawn_blocking,
};
use tokio_rustls::TlsConnector;

const MAX_BYTES: usize = 1024 * 1024;

type DownloadError = Box<dyn Error + Send + Sync>;

pub(super) fn parse(text: &str) -> Result<Uri, String> {
    let url: Uri = text.parse().map_err(|cause| format!("the URL of the JWKS is not valid: {cause}"))?;
    if !matches!(url.scheme_str(), Some("http" | "https")) || authority_of(&url).contains('@') {
        return Err("the URL of the JWKS must begin with https:// or http://, and name no user".to_owned());
    }
    Ok(url)
}

pub(super) fn warn_if_exposed(url: &Uri) {
    let is_local = host_of(url) == "localhost" || host_of(url).parse().is_ok_and(|host: IpAddr| host.is_loopback());
    if url.scheme() == Some(&Scheme::HTTP) && !is_local {
        tracing::warn!("the JWKS is read without TLS, so whoever is on the way to it can sign in as anybody");
    }
}

pub(super) async fn get(url: &Uri) -> Result<Vec<u8>, DownloadError> {
    let is_plain = url.scheme() == Some(&Scheme::HTTP);
    let socket = TcpStream::connect((host_of(url), url.port_u16().unwrap_or(if is_plain { 80 } else { 443 }))).await?;
    if is_plain {
        return exchange(socket, url).await;
    }
    let name = ServerName::try_from(host_of(url).to_owned())?;
    exchange(spawn_blocking(connector).await??.connect(name, socket).await?, url).await
}

/// Blocks, to read the system's authorities.
fn connector() -> Result<TlsConnector, rustls::Error> {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    #[allow(
        deprecated,
        reason = "it lacks only post-quantum key exchange, and the other provider takes minutes to build"
    )]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let builder = ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
    Ok(Arc::new(builder.with_root_certificates(roots).with_no_client_auth()).into())
}

async fn exchange(socket: impl AsyncRead + AsyncWrite + Unpin, url: &Uri) -> Result<Vec<u8>, DownloadError> {
    let query = url.query().map(|query| format!("?{query}")).unwrap_or_default();
    let request = Request::get(format!("{}{query}", url.path()))
        .header(header::HOST, authority_of(url))
        .header(header::ACCEPT, "application/json, application/jwk-set+json")
        .header(header::USER_AGENT, concat!("turnlog/", env!("CARGO_PKG_VERSION")))
        .body(Empty::<Bytes>::new())?;
    let (mut sender, connection) = http1::handshake(TokioIo::new(socket)).await?;
    let answer = async {
        let response = sender.send_request(request).await?;
        if !response.status().is_success() {
            return Err(format!("the answer was {}", response.status()).into());
        }
        Ok(Limited::new(response.into_body(), MAX_BYTES).collect().await?.to_bytes().into())
    };
    // Drives the connection, and never ends: `answer` still gets what was read before the connection closed, or its
    // error.
    let carry = async {
        let _ = connection.await;
        std::future::pending().await
    };
    tokio::select! {
        answer = answer => answer,
        never = carry => never,
    }
}

fn authority_of(url: &Uri) -> &str {
    url.authority().map_or("", |authority| authority.as_str())
}

/// An IPv6 address without its brackets.
fn host_of(url: &Uri) -> &str {
    url.host().unwrap_or_default().trim_matches(['[', ']'])
}
