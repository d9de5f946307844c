//! The verb `serve`. The API itself is tested in `turnlog-server`.

#![expect(clippy::unwrap_used, reason = "a helper of tests fails as a test does")]

use std::{
    io::{BufRead, BufReader, Write, read_to_string},
    net::{TcpListener, TcpStream},
    process::{Command, Stdio},
    thread::sleep,
    time::Duration,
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
    launch(folder, command)
}

fn launch(folder: &Folder, mut command: Command) -> (Running, Value) {
    let log = std::fs::File::create(folder.path("log")).unwrap();
    let mut child = command.stdout(Stdio::piped()).stderr(log).spawn().unwrap();
    let (mut output, mut line) = (BufReader::new(child.stdout.take().unwrap()), String::new());
    output.read_line(&mut line).unwrap();
    (Running::new(child, std::io::sink(), output), serde_json::from_str(&line).unwrap())
}

fn ask(printed: &Value, start: &str, token: &str, body: &str) -> String {
    let mut socket = TcpStream::connect(printed["url"].as_str().unwrap().trim_start_matches("http://")).unwrap();
    let headers = format!("host: test\r\nconnection: close\r\nauthorization: Bearer {token}");
    let request = format!("{start} HTTP/1.1\r\n{headers}\r\ncontent-length: {}\r\n\r\n{body}", body.len());
    socket.write_all(request.as_bytes()).unwrap();
    read_to_string(socket).unwrap()
}

fn start_a_game(printed: &Value, token: &str) -> String {
    ask(printed, "POST /v1/commands", token, START)
}

/// Asks again while the answer is that something was late, as it may be on a busy machine.
fn ask_patiently(printed: &Value, start: &str, token: &str, late: &str) -> String {
    for _ in 0..200 {
        match ask(printed, start, token, "") {
            answer if answer.contains(late) => sleep(Duration::from_millis(200)),
            answer => return answer,
        }
    }
    String::new()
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

#[test]
#[ignore = "needs openssl"]
fn players_sign_in_with_a_secret_or_with_keys_from_an_https_server_that_is_trusted() {
    const BY_SECRET: &str = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJwMSIsImF1ZCI6ImRpY2UiLCJpYXQiOjE3MDAwMDAwMDAsImV4cCI6MzI1MDM2ODAwMDB9.\
                             -aWcW7YYtSHd8BVGO8FFs1o4kvI_Ko6RYxSegO-cTro";
    let (folder, jwks) = (Folder::new(), include_str!("../../../server/tests/http/rs256.json"));
    std::fs::write(folder.path("jwks.json"), jwks).unwrap();
    let by_key = serde_json::from_str::<Value>(jwks).unwrap()["token"].as_str().unwrap().to_owned();
    let openssl = |words: &str| {
        let mut command = Command::new("openssl");
        command
            .args(words.split_whitespace())
            .current_dir(folder.path(""))
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        command.spawn().unwrap()
    };
    let mut certify = openssl(
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out certificate.pem \
         -subj /CN=provider -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE",
    );
    assert!(certify.wait().unwrap().success());
    let mut provider = openssl("s_server -accept 127.0.0.1:0 -key key.pem -cert certificate.pem -WWW");
    let mut output = BufReader::new(provider.stdout.take().unwrap());
    let address = (&mut output).lines().find_map(|line| Some(line.ok()?.strip_prefix("ACCEPT ")?.to_owned())).unwrap();
    let _provider = Running::new(provider, std::io::sink(), output);

    let words = format!("serve --json --listen 127.0.0.1:0 --jwks https://{address}/jwks.json");
    folder.call(&words).exits(2).tells("--jwt-audience");
    let command = || folder.command(&format!("{words} --jwt-audience dice"));
    let (_doubting, printed) = launch(&folder, command());
    assert!(ask(&printed, "GET /v1/me", &by_key, "").contains("keys_unavailable"));
    assert!(ask(&printed, "GET /v1/me", BY_SECRET, "").starts_with("HTTP/1.1 401"));

    let mut command = command();
    command.env("SSL_CERT_FILE", folder.path("certificate.pem"));
    command.env("TURNLOG_JWT_SECRET", "the new secret").env("TURNLOG_JWT_SECRET_PREVIOUS", "the previous secret");
    let (_trusting, printed) = launch(&folder, command);
    for token in [&by_key, BY_SECRET] {
        assert!(ask_patiently(&printed, "GET /v1/me", token, "keys_unavailable").contains(r#""player":"p1""#));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn it_raises_its_limit_on_open_files_and_is_unready_for_as_long_as_its_disk_is_full() {
    use rustix::process::{Pid, Resource, Rlimit, getrlimit, prlimit};
    let folder = Folder::new();
    // The signal would end the process, which a full disk does not do.
    let mut shell = Command::new("sh");
    shell.args(["-c", r#"trap '' XFSZ; ulimit -Sn 100; echo $$ > pid; exec "$0" "$@""#, env!("CARGO_BIN_EXE_turnlog")]);
    shell.args(["serve", "--json", "--db", "full.db", "--listen", "127.0.0.1:0"]);
    shell.current_dir(folder.path("")).env("TURNLOG_TOKEN", TOKEN);
    let (_server, printed) = launch(&folder, shell);
    let process = Pid::from_raw(std::fs::read_to_string(folder.path("pid")).unwrap().trim().parse().unwrap());
    let limit = |resource, current| prlimit(process, resource, Rlimit { current, ..getrlimit(resource) }).unwrap();
    let open_files = getrlimit(Resource::Nofile).maximum;
    assert_eq!(limit(Resource::Nofile, open_files).current, open_files);

    let readiness = |late| ask_patiently(&printed, "GET /readyz", TOKEN, late);
    assert!(readiness("not_ready").starts_with("HTTP/1.1 200"));
    let unlimited = limit(Resource::Fsize, Some(1)).current;
    assert!(start_a_game(&printed, TOKEN).contains("the disk is full"));
    limit(Resource::Fsize, Some(std::fs::metadata(folder.path("full.db-wal")).unwrap().len() + 50_000));
    for _ in 0..2 {
        assert!(readiness("did not answer").contains("the disk is full"));
    }
    limit(Resource::Fsize, unlimited);
    assert!(readiness("not_ready").starts_with("HTTP/1.1 200"));
}
