#![expect(clippy::unwrap_used, clippy::panic, reason = "a helper of tests fails as a test does")]

use std::{
    fs,
    io::{Read, Write},
    path::PathBuf,
    process::{Child, Command, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    thread,
    time::Duration,
};

use serde_json::Value;
use tempfile::TempDir;

pub(crate) const START: &str = r#"{"type":"game.start","game":"g"}"#;
pub(crate) const END_TURN: &str = r#"{"type":"game.end_turn","game":"g"}"#;

/// Only a test that has failed ever waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

/// A folder that the program runs in, and so keeps `turnlog.db` in.
pub(crate) struct Folder(TempDir);

pub(crate) struct Done {
    pub(crate) status: i32,
    pub(crate) out: String,
    pub(crate) err: String,
}

pub(crate) fn example(name: &str) -> String {
    fs::read_to_string(format!("{}/../../examples/scripts/{name}.jsonl", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

pub(crate) fn many_starts(games: usize) -> String {
    (1..=games).map(|number| format!("{{\"type\":\"game.start\",\"game\":\"g{number}\"}}\n")).collect()
}

impl Folder {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With a world in which all of `script` was accepted.
    pub(crate) fn after(script: &str) -> Self {
        let folder = Self::new();
        folder.feed("run -", script).exits(0);
        folder
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub(crate) fn files(&self) -> Vec<String> {
        let names = fs::read_dir(self.0.path()).unwrap().map(|file| file.unwrap().file_name().into_string().unwrap());
        let mut names: Vec<_> = names.collect();
        names.sort();
        names
    }

    /// Runs SQL on the world, as an insider would.
    pub(crate) fn tamper(&self, sql: &str) {
        rusqlite::Connection::open(self.path("turnlog.db")).unwrap().execute_batch(sql).unwrap();
    }

    /// `words` are split at spaces.
    pub(crate) fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_turnlog"));
        for variable in ["TURNLOG_DB", "TURNLOG_WORLD", "TURNLOG_LOG", "NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE"] {
            command.env_remove(variable);
        }
        command.current_dir(self.0.path()).env("TERM", "xterm").args(words.split(' ').filter(|word| !word.is_empty()));
        command
    }

    pub(crate) fn call(&self, words: &str) -> Done {
        self.feed(words, "")
    }

    pub(crate) fn feed(&self, words: &str, input: impl Into<Vec<u8>>) -> Done {
        Done::of(self.command(words), input)
    }

    /// The objects that a successful verb prints with `--json`.
    pub(crate) fn rows(&self, words: &str) -> Vec<Value> {
        self.call(&format!("{words} --json")).exits(0).rows()
    }

    /// One field of each of those objects, joined by spaces.
    pub(crate) fn column(&self, words: &str, pointer: &str) -> String {
        column(&self.rows(words), pointer)
    }

    pub(crate) fn spawn(&self, words: &str) -> Running {
        let mut command = self.command(words);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (input, output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
        Running::new(child, input, output)
    }
}

pub(crate) fn column(rows: &[Value], pointer: &str) -> String {
    let cell = |row: &Value| match row.pointer(pointer).unwrap_or(&Value::Null) {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    rows.iter().map(cell).collect::<Vec<_>>().join(" ")
}

impl Done {
    pub(crate) fn of(command: Command, input: impl Into<Vec<u8>>) -> Self {
        let output = assert_cmd::Command::from_std(command).write_stdin(input).timeout(PATIENCE).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code().unwrap(), out, err }
    }

    #[track_caller]
    pub(crate) fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub(crate) fn prints(self, text: &str) -> Self {
        assert!(self.out.contains(text), "{text:?} is not in:\n{}", self.out);
        self
    }

    #[track_caller]
    pub(crate) fn tells(self, text: &str) -> Self {
        assert!(self.err.contains(text), "{text:?} is not in:\n{}", self.err);
        self
    }

    /// Every line must be a JSON object.
    pub(crate) fn rows(&self) -> Vec<Value> {
        self.out.lines().map(|line| Value::Object(serde_json::from_str(line).unwrap())).collect()
    }
}

/// A program that is being talked to. Its output is read only as far as it is awaited, as by a slow reader.
pub(crate) struct Running {
    pub(crate) child: Child,
    input: Option<Box<dyn Write>>,
    output: Receiver<Vec<u8>>,
    seen: Vec<u8>,
    awaited: usize,
}

impl Running {
    pub(crate) fn new(child: Child, input: impl Write + 'static, mut reader: impl Read + Send + 'static) -> Self {
        let (sender, output) = mpsc::sync_channel(0);
        thread::spawn(move || {
            let mut piece = [0; 4096];
            while let Ok(length @ 1..) = reader.read(&mut piece)
                && sender.send(piece.into_iter().take(length).collect()).is_ok()
            {}
        });
        Self { child, input: Some(Box::new(input)), output, seen: Vec::new(), awaited: 0 }
    }

    pub(crate) fn types(&mut self, line: &str) -> &mut Self {
        self.input.as_mut().unwrap().write_all(format!("{line}\n").as_bytes()).unwrap();
        self
    }

    /// Reads until `text` has come, after whatever was awaited before.
    #[track_caller]
    pub(crate) fn awaits(&mut self, text: &str) -> &mut Self {
        loop {
            let mut unread = self.seen.windows(text.len()).skip(self.awaited);
            if let Some(offset) = unread.position(|window| window == text.as_bytes()) {
                self.awaited += offset + text.len();
                return self;
            }
            assert!(self.read(), "{text:?} is not in:\n{}", String::from_utf8_lossy(&self.seen));
        }
    }

    pub(crate) fn ends_input(&mut self) -> &mut Self {
        self.input = None;
        self
    }

    /// Waits for the program to end by itself.
    pub(crate) fn ends(&mut self) -> Done {
        while self.read() {}
        let err = self.child.stderr.take().map(|err| std::io::read_to_string(err).unwrap()).unwrap_or_default();
        let status = self.child.wait().unwrap();
        // As a shell reports a death by a signal.
        #[cfg(unix)]
        let status =
            status.code().or(std::os::unix::process::ExitStatusExt::signal(&status).map(|signal| 128 + signal));
        #[cfg(not(unix))]
        let status = status.code();
        Done { status: status.unwrap(), out: String::from_utf8_lossy(&self.seen).into_owned(), err }
    }

    fn read(&mut self) -> bool {
        match self.output.recv_timeout(PATIENCE) {
            Err(RecvTimeoutError::Timeout) => panic!("it hangs after:\n{}", String::from_utf8_lossy(&self.seen)),
            piece => piece.map(|piece| self.seen.extend(piece)).is_ok(),
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

/// A script after which the duel `d` waits for the first decisions of the players Ann and Bob.
pub(crate) fn waiting_duel(seed: &str, more: &str) -> String {
    let muster = |troop: &str, name: &str| {
        let general = format!(r#"{{"name":"{name}","strength":80,"intelligence":50,"command":50}}"#);
        format!(r#"{{"type":"troop.muster","troop":"{troop}","force":"{troop}","player":true,"general":{general}}}"#)
    };
    let terms = format!(r#""seed":"{}","tuning":{{"decide_first":true,"max_turns":2}}{more}"#, seed.repeat(8));
    let start = format!(r#"{{"type":"duel.start","duel":"d","attacker":"a","defender":"b",{terms}}}"#);
    format!("{}\n{}\n{start}\n", muster("a", "Ann"), muster("b", "Bob"))
}
