//! The verb `serve`. The API itself is tested in `turnlog-server`.

#![expect(clippy::unwrap_used, reason = "a helper of tests fails as a test does")]

use std::{
    io::{BufRead, BufReader, Write, read_to_string},
    net::{TcpListener, TcpStream},
    process::Stdio,
};

use rustix::process::Signal;
use serde_json::Value;

use crate::{
    stopping::signal,
    support::{Done, Folder, Running, START},
};

const TOKEN: &str = "a-token-from-the-environment";

/// The server, and the line that it printed.
fn serve(folder: &Folder, token: Option<&str>) -> (Running, Value) {
    serve_with(folder, token, &[])
}

fn serve_with(folder: &Folder, token: Option<&str>, arguments: &[&str]) -> (Running, Value) {
    let mut command = folder.command("serve --json --listen 127.0.0.1:0 -vvv");
    command.args(arguments);
    command.env_remove("TURNLOG_TOKEN").env_remove("TURNLOG_VIEWER_TOKEN");
    command.envs(token.map(|token| ("TURNLOG_TOKEN", token)));
    let log = std::fs::File::create(folder.path("log")).unwrap();
    let mut child = command.stdout(Stdio::piped()).stderr(log).spawn().unwrap();
    let (mut output, mut line) = (BufReader::new(child.stdout.take().unwrap()), String::new());
    output.read_line(&mut line).unwrap();
    (Running::new(child, std::io::sink(), output), serde_json::from_str(&line).unwrap())
}

fn start_a_game(printed: &Value, token: &str) -> String {
    let mut socket = TcpStream::connect(printed["url"].as_str().unwrap().trim_start_matches("http://")).unwrap();
    let headers = format!("host: test\r\nconnection: close\r\nauthorization: Bearer {token}");
    let request = format!("POST /v1/commands HTTP/1.1\r\n{headers}\r\ncontent-length: {}\r\n\r\n{START}", START.len());
    socket.write_all(request.as_bytes()).unwrap();
    read_to_string(socket).unwrap()
}

#[test]
fn it_makes_a_token_and_a_world_and_ends_cleanly_on_either_signal() {
    for kind in [Signal::TERM, Signal::INT] {
        let folder = Folder::new();
        let (mut server, printed) = serve(&folder, None);
        let token = printed["token"].as_str().unwrap();
        assert!(printed["console"].as_str().unwrap().ends_with(&format!("/#token={token}")));
        assert!(start_a_game(&printed, token).starts_with("HTTP/1.1 200"));

        signal(&mut server, kind).ends().exits(0);
        assert_eq!(folder.column("projections", "/position"), "1 1 1 1");
    }
}

#[test]
fn a_token_that_was_given_is_neither_printed_nor_traced() {
    let folder = Folder::new();
    let (mut server, printed) = serve(&folder, Some(TOKEN));
    assert!(start_a_game(&printed, TOKEN).starts_with("HTTP/1.1 200"));

    let done = signal(&mut server, Signal::TERM).ends().exits(0);
    let log = std::fs::read_to_string(folder.path("log")).unwrap();
    assert!(log.contains("/v1/commands"));
    assert!(!format!("{printed}{}{log}", done.out).contains(TOKEN));
}

#[test]
fn a_taken_address_or_an_empty_token_is_explained() {
    let (folder, taken) = (Folder::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let words = format!("serve --listen {}", taken.local_addr().unwrap());
    folder.call(&words).exits(2).tells("cannot listen on").tells("--listen");

    let mut command = folder.command(&words);
    command.env("TURNLOG_TOKEN", "");
    Done::of(command, "").exits(2).tells("TURNLOG_TOKEN");
}

#[test]
fn it_keeps_heads_and_does_not_write_to_a_log_that_is_behind_them() {
    let folder = Folder::new();
    let public = crate::seals::keygen(&folder, "key");
    let keeping =
        |command| ["--key", "key", "--keep-heads", "heads", "--keep-heads-with", command, "--keep-every", "0.1"];
    let read = |name| std::fs::read_to_string(folder.path(name)).unwrap();
    let (mut server, printed) = serve_with(&folder, Some(TOKEN), &keeping("cat >> piped; echo chatter; exit 7"));
    assert!(start_a_game(&printed, TOKEN).starts_with("HTTP/1.1 200"));
    assert!(!signal(&mut server, Signal::TERM).ends().exits(0).out.contains("chatter"));
    assert!(read("log").contains("exit status: 7") && !read("log").contains("PRIVATE"));
    assert!(read("heads") == folder.call("head --signed --key key").out && read("piped").starts_with(&read("heads")));

    std::fs::remove_file(folder.path("turnlog.db")).unwrap();
    let (mut server, printed) = serve_with(&folder, Some(TOKEN), &keeping("cat"));
    assert!(start_a_game(&printed, TOKEN).starts_with("HTTP/1.1 50"));
    signal(&mut server, Signal::TERM).ends().exits(0);
    assert!(read("log").contains("no longer has its entry 1"));
    folder.call(&format!("audit --trust {public} --heads heads")).exits(1).prints("it was cut short");
}
