//! A server on loopback, and one connection to it that is kept alive.

use std::{
    future::pending,
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
};

use serde_json::{Value, json};
use tokio::task::JoinHandle;
use turnlog::World;
use turnlog_bench_work::Outcome;
use turnlog_server::{Server, Token};

/// Its requests block, so use it outside the runtime's worker threads.
pub(super) struct Connection {
    socket: BufReader<TcpStream>,
    token: String,
    server: JoinHandle<()>,
}

impl Connection {
    /// It has the host's token.
    pub(super) async fn to(world: &World) -> Outcome<Self> {
        let host = Token::random()?;
        let listening = Server::new(world.clone(), host.clone()).bind("127.0.0.1:0").await?;
        let socket = BufReader::new(TcpStream::connect(listening.address())?);
        Ok(Self { socket, token: host.expose().to_owned(), server: tokio::spawn(listening.run(pending())) })
    }

    pub(super) fn become_player(&mut self, player: &str) -> Outcome {
        let issued = self.ask("POST /v1/tokens", &json!({ "player": player }).to_string())?;
        self.token = issued.get("token").and_then(Value::as_str).ok_or("no token was issued")?.to_owned();
        Ok(())
    }

    /// `request` is a method and a path. Any status but 200 is a failure.
    pub(super) fn ask(&mut self, request: &str, body: &str) -> Outcome<Value> {
        let headers = format!("host: bench\r\nauthorization: Bearer {}\r\ncontent-length: {}", self.token, body.len());
        self.socket.get_mut().write_all(format!("{request} HTTP/1.1\r\n{headers}\r\n\r\n{body}").as_bytes())?;
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            if self.socket.read_line(&mut head)? == 0 {
                return Err("the server hung up".into());
            }
        }
        let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
        let mut answer = vec![0; length.ok_or("the answer has no length")?.parse()?];
        self.socket.read_exact(&mut answer)?;
        if !head.starts_with("HTTP/1.1 200") {
            return Err(format!("{request} failed: {}", String::from_utf8_lossy(&answer)).into());
        }
        Ok(serde_json::from_slice(&answer)?)
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.server.abort();
    }
}
