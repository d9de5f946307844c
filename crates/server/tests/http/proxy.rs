//! The proxy's configuration in the manual, run with nginx.

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Child, Command},
    sync::Arc,
};

use rustls::{
    ClientConfig, RootCertStore,
    pki_types::{CertificateDer, pem::PemObject},
};
use serde_json::json;
use tokio::net::UnixStream;
use tokio_rustls::TlsConnector;

use crate::{
    client::{Connect, Socket},
    dice,
    support::{and, until},
};

const MANUAL: &str = include_str!("../../../../docs/server.md");

struct Nginx(Child);

impl Drop for Nginx {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Changes only where it listens, where its files are, and where the server is.
fn start(folder: &Path, upstream: &str) -> Nginx {
    let (site, here) = (MANUAL.split("```nginx").nth(1).unwrap().split("```").next().unwrap(), folder.display());
    let mut site = site.to_owned();
    for (theirs, ours) in [
        ("listen 443", format!("listen unix:{here}/proxy.sock")),
        ("/etc/ssl/turnlog", here.to_string()),
        ("127.0.0.1:7878", upstream.to_owned()),
    ] {
        assert!(site.contains(theirs), "{theirs}");
        site = site.replace(theirs, &ours);
    }
    let scratch =
        ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(|name| format!("{name}_temp_path {here}/{name};"));
    let main = format!("daemon off; master_process off; pid {here}/pid; events {{}}");
    fs::write(folder.join("conf"), format!("{main} http {{ access_log off; {} {site} }}", scratch.concat())).unwrap();

    // Debian keeps it out of the PATH of all but root.
    let program = if Path::new("/usr/sbin/nginx").exists() { "/usr/sbin/nginx" } else { "nginx" };
    Nginx(Command::new(program).args(["-e", "stderr", "-c"]).arg(folder.join("conf")).spawn().unwrap())
}

fn certify(folder: &Path) -> ClientConfig {
    let words = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out certificate.pem \
                 -subj /CN=game.example -addext subjectAltName=DNS:game.example -addext basicConstraints=CA:FALSE";
    assert!(
        Command::new("openssl").args(words.split_whitespace()).current_dir(folder).output().unwrap().status.success()
    );
    let mut roots = RootCertStore::empty();
    roots.add(CertificateDer::from_pem_file(folder.join("certificate.pem")).unwrap()).unwrap();
    #[allow(deprecated, reason = "the other provider takes minutes to build")]
    let builder = ClientConfig::builder_with_provider(Arc::new(rustls::crypto::ring::default_provider()));
    builder.with_safe_default_protocol_versions().unwrap().with_root_certificates(roots).with_no_client_auth()
}

fn over_tls(socket: PathBuf, tls: TlsConnector) -> Connect {
    Arc::new(move || {
        let (socket, tls) = (UnixStream::connect(socket.clone()), tls.clone());
        Box::pin(async move {
            let socket = tls.connect("game.example".try_into().unwrap(), socket.await.unwrap()).await.unwrap();
            Box::new(socket) as Box<dyn Socket>
        })
    })
}

#[tokio::test]
#[ignore = "needs nginx and openssl"]
async fn a_player_plays_and_is_revoked_through_the_manuals_tls_proxy() {
    let (server, folder) = (dice::serve().await, tempfile::tempdir().unwrap());
    dice::open(&server, "a/b", ["p1", "p2"]).await;
    let socket = folder.path().join("proxy.sock");
    let connect = over_tls(socket.clone(), Arc::new(certify(folder.path())).into());
    let _nginx = start(folder.path(), &server.address.to_string());
    until(async || UnixStream::connect(&socket).await.is_ok()).await;
    let (mut host, mut player) = (server.host.clone(), server.player("p1").await);
    (host.connect, player.connect) = (Some(connect.clone()), Some(connect));

    let state = player.get("/v1/streams/dice/a%2Fb").await;
    assert!(state.headers["server"].to_str().unwrap().starts_with("nginx"));
    assert_eq!(state.ok()["dice"], json!([["north", "die of p1"]]));
    host.submit(and(json!({ "type": "game.start", "game": "g1" }), "meta", json!({ "": "x".repeat(65_000) })))
        .await
        .ok();

    let mut events = player.follow("?stream=dice/a/b&after=now").await;
    let (keyed, call) =
        (player.with("idempotency-key", "k1"), json!({ "type": "dice.call", "game": "a/b", "seat": "north" }));
    keyed.submit(call.clone()).await.ok();
    assert_eq!(keyed.submit(call).await.ok()["repeat"], true);
    assert_eq!(events.next().await.unwrap()["type"], "dice.ended");

    host.post("/v1/revocations", json!({ "player": "p1" })).await.ok();
    assert_eq!(events.next().await, None);
    player.get("/v1/me").await.fails(401, "unauthorized");
}
