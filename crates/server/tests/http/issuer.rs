//! A studio's sign-in, which writes JWTs without the library that the server reads them with.

use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::SystemTime,
};

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use ring::{
    hmac,
    rand::SystemRandom,
    signature::{ECDSA_P256_SHA256_FIXED_SIGNING, EcdsaKeyPair, Ed25519KeyPair, KeyPair},
};
use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream},
    sync::watch,
};

pub(crate) const SECRET: &str = "a secret that is long enough for HS256";

pub(crate) fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs()
}

/// For an hour from now.
pub(crate) fn claims(player: &str) -> Value {
    json!({ "sub": player, "iat": now(), "exp": now() + 3600 })
}

pub(crate) fn jwt(header: Value, claims: &Value, sign: impl FnOnce(&[u8]) -> Vec<u8>) -> String {
    let message = [&header, claims].map(|part| URL_SAFE_NO_PAD.encode(part.to_string())).join(".");
    format!("{message}.{}", URL_SAFE_NO_PAD.encode(sign(message.as_bytes())))
}

pub(crate) fn mac(secret: impl AsRef<[u8]>) -> impl FnOnce(&[u8]) -> Vec<u8> {
    move |message| hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, secret.as_ref()), message).as_ref().to_vec()
}

pub(crate) fn hs256(secret: &str, claims: &Value) -> String {
    jwt(json!({ "alg": "HS256" }), claims, mac(secret))
}

pub(crate) enum Key {
    Es256(&'static str, EcdsaKeyPair),
    EdDsa(&'static str, Ed25519KeyPair),
}

impl Key {
    pub(crate) fn es256(name: &'static str) -> Self {
        let (kind, random) = (&ECDSA_P256_SHA256_FIXED_SIGNING, SystemRandom::new());
        let document = EcdsaKeyPair::generate_pkcs8(kind, &random).unwrap();
        Self::Es256(name, EcdsaKeyPair::from_pkcs8(kind, document.as_ref(), &random).unwrap())
    }

    pub(crate) fn eddsa(name: &'static str) -> Self {
        let document = Ed25519KeyPair::generate_pkcs8(&SystemRandom::new()).unwrap();
        Self::EdDsa(name, Ed25519KeyPair::from_pkcs8(document.as_ref()).unwrap())
    }

    pub(crate) fn public(&self) -> &[u8] {
        match self {
            Self::Es256(_, pair) => pair.public_key().as_ref(),
            Self::EdDsa(_, pair) => pair.public_key().as_ref(),
        }
    }

    pub(crate) fn jwk(&self) -> Value {
        let part = |range: std::ops::Range<usize>| URL_SAFE_NO_PAD.encode(&self.public()[range]);
        match self {
            Self::Es256(name, _) => {
                json!({ "kid": name, "kty": "EC", "crv": "P-256", "x": part(1..33), "y": part(33..65) })
            }
            Self::EdDsa(name, _) => json!({ "kid": name, "kty": "OKP", "crv": "Ed25519", "x": part(0..32) }),
        }
    }

    pub(crate) fn sign(&self, claims: &Value) -> String {
        match self {
            Self::Es256(name, pair) => jwt(json!({ "alg": "ES256", "kid": name }), claims, |message| {
                pair.sign(&SystemRandom::new(), message).unwrap().as_ref().to_vec()
            }),
            Self::EdDsa(name, pair) => {
                jwt(json!({ "alg": "EdDSA", "kid": name }), claims, |message| pair.sign(message).as_ref().to_vec())
            }
        }
    }
}

#[derive(Clone)]
pub(crate) enum Conduct {
    Lists(Vec<Value>),
    Answers(&'static str, String),
    Hangs,
}

/// Stands in for a provider's JWKS, on loopback.
pub(crate) struct Provider {
    pub(crate) url: String,
    conduct: watch::Sender<Conduct>,
    asked: Arc<AtomicUsize>,
}

impl Provider {
    pub(crate) async fn new(conduct: Conduct) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/jwks.json", listener.local_addr().unwrap());
        let ((conduct, current), asked) = (watch::channel(conduct), Arc::new(AtomicUsize::new(0)));
        let count = asked.clone();
        tokio::spawn(async move {
            while let Ok((socket, _)) = listener.accept().await {
                count.fetch_add(1, Ordering::SeqCst);
                tokio::spawn(answer(socket, current.borrow().clone()));
            }
        });
        Self { url, conduct, asked }
    }

    pub(crate) fn now(&self, conduct: Conduct) {
        self.conduct.send_replace(conduct);
    }

    pub(crate) fn times_asked(&self) -> usize {
        self.asked.load(Ordering::SeqCst)
    }
}

async fn answer(mut socket: TcpStream, conduct: Conduct) -> std::io::Result<()> {
    let mut lines = BufReader::new(&mut socket).lines();
    while lines.next_line().await?.is_some_and(|line| !line.is_empty()) {}
    let (status, body) = match conduct {
        Conduct::Lists(keys) => ("200 OK", json!({ "keys": keys }).to_string()),
        Conduct::Answers(status, body) => (status, body),
        Conduct::Hangs => std::future::pending().await,
    };
    socket.write_all(format!("HTTP/1.1 {status}\r\ncontent-length: {}\r\n\r\n{body}", body.len()).as_bytes()).await
}
