//! A small HTTP client: one connection for each request.

use std::{net::SocketAddr, sync::Arc};

use futures_util::future::BoxFuture;
use http_body_util::{BodyExt, Full};
use hyper::{
    HeaderMap, Request, Response,
    body::{Bytes, Incoming},
    client::conn::http1,
};
use hyper_util::rt::TokioIo;
use serde_json::Value;
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::TcpStream,
};

use crate::support::eventually;

#[derive(Clone)]
pub(crate) struct Client {
    address: SocketAddr,
    headers: Vec<(&'static str, String)>,
    pub(crate) connect: Option<Connect>,
}

pub(crate) trait Socket: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Socket for T {}

/// Another way to the server than its own port.
pub(crate) type Connect = Arc<dyn Fn() -> BoxFuture<'static, Box<dyn Socket>> + Send + Sync>;

#[derive(Debug)]
pub(crate) struct Answer {
    pub(crate) status: u16,
    pub(crate) headers: HeaderMap,
    pub(crate) text: String,
    pub(crate) json: Value,
}

impl Client {
    pub(crate) fn new(address: SocketAddr) -> Self {
        Self { address, headers: vec![("host", address.to_string())], connect: None }
    }

    pub(crate) fn with(&self, header: &'static str, value: &str) -> Self {
        let mut client = self.clone();
        client.headers.push((header, value.to_owned()));
        client
    }

    pub(crate) async fn begin(&self, method: &str, path: &str, body: &str) -> Response<Incoming> {
        let socket = match &self.connect {
            Some(connect) => connect().await,
            None => Box::new(TcpStream::connect(self.address).await.unwrap()),
        };
        let (mut sender, connection) = http1::handshake(TokioIo::new(socket)).await.unwrap();
        tokio::spawn(connection);
        let request = Request::builder().method(method).uri(path);
        let request =
            self.headers.iter().fold(request, |request, (name, value)| request.header(*name, value.as_bytes()));
        eventually(sender.send_request(request.body(Full::new(Bytes::from(body.to_owned()))).unwrap())).await.unwrap()
    }

    pub(crate) async fn send(&self, method: &str, path: &str, body: &str) -> Answer {
        let (head, body) = self.begin(method, path, body).await.into_parts();
        let text = String::from_utf8(eventually(body.collect()).await.unwrap().to_bytes().into()).unwrap();
        let json = serde_json::from_str(&text).unwrap_or_default();
        Answer { status: head.status.as_u16(), headers: head.headers, text, json }
    }

    pub(crate) async fn get(&self, path: &str) -> Answer {
        self.send("GET", path, "").await
    }

    pub(crate) async fn post(&self, path: &str, body: Value) -> Answer {
        self.send("POST", path, &body.to_string()).await
    }

    pub(crate) async fn submit(&self, command: Value) -> Answer {
        self.post("/v1/commands", command).await
    }

    pub(crate) async fn follow(&self, query: &str) -> Events {
        self.open_stream(&format!("/v1/events{query}")).await
    }

    pub(crate) async fn open_stream(&self, path: &str) -> Events {
        let response = self.begin("GET", path, "").await;
        assert_eq!(response.status(), 200);
        assert_eq!(response.headers()["content-type"], "text/event-stream");
        Events { body: response.into_body(), unread: Vec::new(), last_id: String::new() }
    }
}

impl Answer {
    #[track_caller]
    pub(crate) fn ok(self) -> Value {
        assert!((200..300).contains(&self.status), "{}: {}", self.status, self.text);
        self.json
    }

    /// Checks the shape that every error has, and gives its message.
    #[track_caller]
    pub(crate) fn fails(self, status: u16, code: &str) -> String {
        assert_eq!((self.status, self.json["code"].as_str()), (status, Some(code)), "{}", self.text);
        assert_eq!(self.headers["content-type"], "application/json");
        let fields = self.json.as_object().unwrap().keys().filter(|field| status != 409 || *field != "details");
        assert_eq!(Vec::from_iter(fields), ["code", "message", "status"]);
        self.json["message"].as_str().unwrap().to_owned()
    }
}

/// Reads server-sent events as a browser does.
pub(crate) struct Events {
    body: Incoming,
    unread: Vec<u8>,
    pub(crate) last_id: String,
}

impl Events {
    /// The data of the next block, which is null if it has none. Nothing at the stream's end.
    pub(crate) async fn block(&mut self) -> Option<Value> {
        let end = loop {
            match self.unread.windows(2).position(|pair| pair == b"\n\n") {
                Some(end) => break end,
                None => self.unread.extend(eventually(self.body.frame()).await?.ok()?.into_data().unwrap()),
            }
        };
        let block = String::from_utf8(self.unread.drain(..end + 2).collect()).unwrap();
        let field = |name| block.lines().find_map(|line| line.strip_prefix(name));
        self.last_id = field("id: ").unwrap_or(&self.last_id).to_owned();
        Some(field("data: ").map_or(Value::Null, |data| serde_json::from_str(data).unwrap()))
    }

    pub(crate) async fn next(&mut self) -> Option<Value> {
        loop {
            match self.block().await? {
                Value::Null => {}
                event => return Some(event),
            }
        }
    }

    /// All up to the first event of that type, and it too.
    pub(crate) async fn through(&mut self, event_type: &str) -> Vec<Value> {
        let mut events: Vec<Value> = Vec::new();
        while events.last().is_none_or(|last| last["type"] != event_type) {
            events.push(self.next().await.unwrap());
        }
        events
    }
}
