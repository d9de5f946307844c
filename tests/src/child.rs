//! A process of its own that holds a world open, and answers each line of its input with a line of JSON.
//!
//! A line is a command, or one of `query`, `rebuild`, `rebuild forever`, `backup PATH`, `import PATH`
//! (of its own export), `forget PLAYER` and `limit BYTES`.

use std::{
    io::{self, BufRead, BufReader, Write},
    path::Path,
    process::{self, ChildStdin, Command, Stdio},
    sync::mpsc,
    thread,
    time::Duration,
};

use futures_util::{FutureExt, StreamExt, future::LocalBoxFuture, stream};
use serde_json::{Value, json};
use turnlog::{Error, Location, World};

use crate::{Site, checks::PATIENCE};

/// The most commands that a child has taken and not yet answered.
pub(crate) const WINDOW: usize = 64;

/// The child's side. It ends with its input.
pub async fn serve(location: Location) {
    let world = Site::builder().snapshot_every(3).catch_up_every(Duration::from_millis(20)).open(location).await;
    let world = world.unwrap();
    let (sender, mut lines) = tokio::sync::mpsc::channel(WINDOW);
    thread::spawn(move || io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.blocking_send(line)));
    let mut answers =
        stream::poll_fn(|context| lines.poll_recv(context)).map(|line| answer(&world, &line)).buffered(WINDOW);
    while let Some(answer) = answers.next().await {
        println!("{answer}");
    }
    world.close().await.unwrap();
}

fn answer(world: &World, line: &str) -> LocalBoxFuture<'static, Value> {
    if line.starts_with('{') {
        let pending = world.submit_json(line).try_enqueue();
        return pending
            .map(|result| result.map_or_else(|error| json!(error), |accepted| json!(accepted)))
            .boxed_local();
    }
    let failed = |error: Error| json!({"status": "failed", "message": error.to_string()});
    let done = carry_out(world.clone(), line.to_owned());
    done.map(move |result| result.map_or_else(failed, |rows| json!({"status": "done", "rows": rows}))).boxed_local()
}

async fn carry_out(world: World, line: String) -> Result<usize, Error> {
    match line.split_once(' ').unwrap_or((&line, "")) {
        ("query", "") => return Ok(world.query_table("levels").await?.len()),
        ("rebuild", "") => world.rebuild_all().await?,
        ("rebuild", "forever") => drop(tokio::spawn(async move {
            while world.rebuild_all().await.is_ok() {}
            process::abort();
        })),
        ("backup", path) => _ = world.backup(path).await?,
        ("import", path) => {
            let export = io::Cursor::new(world.export(Vec::new()).await?);
            Site::builder().import(path, export).await?.close().await?;
        }
        ("forget", player) => _ = world.forget(&player.parse()?).await.unwrap(),
        ("limit", bytes) => limit_file_size(bytes.parse().ok()),
        _ => panic!("{line:?} is no request"),
    }
    Ok(0)
}

#[cfg(unix)]
fn limit_file_size(bytes: Option<u64>) {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
    let Rlimit { maximum, .. } = getrlimit(Resource::Fsize);
    setrlimit(Resource::Fsize, Rlimit { current: bytes.or(maximum), maximum }).unwrap();
}

#[cfg(not(unix))]
fn limit_file_size(_: Option<u64>) {
    panic!("only Unix limits the size of files");
}

/// The parent's side. The process is killed when this is dropped.
#[derive(Debug)]
pub struct Child {
    process: process::Child,
    answers: mpsc::Receiver<Value>,
}

impl Child {
    /// Starts `program`, which is this package's, on the world at `site`.
    pub fn start(program: impl AsRef<Path>, site: &Site) -> Self {
        Self::start_as(Command::new(program.as_ref()), site)
    }

    /// Like [`Child::start`], with a command that has been prepared.
    pub fn start_as(mut command: Command, site: &Site) -> Self {
        command.arg("child").arg(site.path()).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = command.spawn().unwrap();
        let (output, (sender, answers)) = (BufReader::new(process.stdout.take().unwrap()), mpsc::channel());
        // A kill may cut the last line short.
        let mut whole_lines = output.lines().map_while(|line| serde_json::from_str(&line.ok()?).ok());
        thread::spawn(move || whole_lines.try_for_each(|answer| sender.send(answer)));
        Self { process, answers }
    }

    /// Sends one line, and waits for its answer.
    pub fn ask(&mut self, line: impl ToString) -> Value {
        writeln!(self.process.stdin.as_ref().unwrap(), "{}", line.to_string()).unwrap();
        self.next_answer()
    }

    /// Sends lines as fast as the child takes them, and then ends its input.
    pub fn feed(&mut self, mut lines: impl Iterator<Item = String> + Send + 'static) {
        let mut input: ChildStdin = self.process.stdin.take().unwrap();
        thread::spawn(move || lines.try_for_each(|line| input.write_all((line + "\n").as_bytes())));
    }

    /// Waits for the next answer.
    pub fn next_answer(&self) -> Value {
        self.answers.recv_timeout(PATIENCE).expect("the child gave no answer")
    }

    /// Sends SIGKILL, and gives the answers that had not been read yet.
    pub fn kill(mut self) -> Vec<Value> {
        assert_eq!(self.process.try_wait().unwrap(), None, "the child ended by itself");
        self.process.kill().unwrap();
        self.process.wait().unwrap();
        self.answers.iter().collect()
    }

    /// Ends its input, waits until it has closed the world, and gives the answers that had not been read yet.
    pub fn finish(mut self) -> Vec<Value> {
        assert!(self.process.wait().unwrap().success(), "the child failed");
        self.answers.iter().collect()
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        let _ = (self.process.kill(), self.process.wait());
    }
}
