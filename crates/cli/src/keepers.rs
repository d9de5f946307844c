//! The options with which `serve` keeps heads.

use std::{
    io::{self, Write},
    path::PathBuf,
    process::{Child, Command, Stdio},
    time::Duration,
};

use clap::{ArgGroup, Args, ValueHint};
use turnlog::{HeadFile, HeadKeeper, KeeperError, KeepingHeads, KeptHead, World, async_trait};

use crate::failure::Failure;

const LOOK_FOR_EXIT_EVERY: Duration = Duration::from_millis(10);

#[derive(Debug, Args)]
#[command(group = ArgGroup::new("keeper").multiple(true))]
pub(crate) struct Keepers {
    /// Append the log's head to this file whenever it has moved, and write nothing to a log that is behind it
    #[arg(long, group = "keeper", value_name = "FILE", value_hint = ValueHint::FilePath)]
    keep_heads: Option<PathBuf>,
    /// Run this shell command with each such head on its standard input
    #[arg(long, group = "keeper", value_name = "COMMAND")]
    keep_heads_with: Option<String>,
    /// The least time between two kept heads [default: 10]
    #[arg(long, requires = "keeper", value_name = "SECONDS", value_parser = seconds)]
    keep_every: Option<Duration>,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let pause = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    pause.ok_or("expected a number of seconds, such as 10 or 0.5")
}

impl Keepers {
    pub(crate) async fn start(&self, world: &World) -> Result<Vec<KeepingHeads>, Failure> {
        let in_file = self.keep_heads.as_ref().map(|path| world.keep_heads(HeadFile::new(path)));
        let by_program = self.keep_heads_with.clone().map(|command| world.keep_heads(ShellCommand(command)));
        let mut started = Vec::new();
        for mut keep in in_file.into_iter().chain(by_program) {
            if let Some(pause) = self.keep_every {
                keep = keep.every(pause);
            }
            started.push(keep.await?);
        }
        Ok(started)
    }
}

/// Keeps a head by piping it to a shell command. Errors never quote the command, which may hold a token.
struct ShellCommand(String);

#[async_trait]
impl HeadKeeper for ShellCommand {
    async fn keep(&self, head: &KeptHead) -> Result<(), KeeperError> {
        let (shell, option) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
        let mut command = Command::new(shell);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        // The command's output goes to standard error, since this program's standard output may be read as JSON.
        let mut running = Running(command.args([option, &self.0]).stdin(Stdio::piped()).stdout(io::stderr()).spawn()?);
        // This write cannot block, since a head fits into a pipe's buffer. A write error is reported only if the
        // command succeeds: otherwise its exit status says more.
        let written = running.0.stdin.take().map_or(Ok(()), |mut input| input.write_all(head.to_string().as_bytes()));
        loop {
            match running.0.try_wait()? {
                Some(status) if status.success() => return Ok(written?),
                Some(status) => return Err(format!("its command ended with {status}").into()),
                None => tokio::time::sleep(LOOK_FOR_EXIT_EVERY).await,
            }
        }
    }
}

/// A child process. If it still runs when this is dropped, it is killed with whatever it has started.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        if let Ok(None) = self.0.try_wait() {
            #[cfg(unix)]
            let _ = rustix::process::kill_process_group(
                rustix::process::Pid::from_child(&self.0),
                rustix::process::Signal::KILL,
            );
            let _ = self.0.kill().and_then(|()| self.0.wait());
        }
    }
}
