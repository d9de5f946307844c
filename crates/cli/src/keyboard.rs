//! The players' answers, a line each, from a terminal or a pipe.

use std::{
    io::{self, BufRead, IsTerminal, Read},
    thread,
};

use tokio::sync::mpsc;
use turnlog::Error;

use crate::output::{self, Output, Text, Tone};

/// As much as a terminal takes in one line.
const LONGEST_ANSWER: u64 = 4096;

#[derive(Debug)]
pub(crate) struct Keyboard {
    requests: std::sync::mpsc::Sender<Echo>,
    answers: mpsc::UnboundedReceiver<Option<String>>,
    /// Whether a read is under way. It cannot be cancelled, so if its question is dropped, the next question gets its line.
    is_reading: bool,
    echo: Echo,
    #[cfg(unix)]
    usual_mode: Option<rustix::termios::Termios>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Echo {
    Shown,
    Hidden,
}

impl Keyboard {
    pub(crate) fn new() -> Result<Self, Error> {
        let (requests, requested) = std::sync::mpsc::channel();
        let (answer, answers) = mpsc::unbounded_channel();
        thread::Builder::new().name("turnlog-keyboard".to_owned()).spawn(move || {
            for echo in requested {
                if answer.send(read_line(echo)).is_err() {
                    break;
                }
            }
        })?;
        Ok(Self {
            requests,
            answers,
            is_reading: false,
            echo: Echo::Shown,
            #[cfg(unix)]
            usual_mode: rustix::termios::tcgetattr(io::stdin()).ok(),
        })
    }

    pub(crate) fn is_terminal(&self) -> bool {
        io::stdin().is_terminal()
    }

    /// Turns the terminal's echo off until this keyboard is dropped, so that even what is typed before a prompt is
    /// hidden.
    pub(crate) fn hide(&mut self) -> Result<(), Error> {
        self.echo = Echo::Hidden;
        #[cfg(unix)]
        if let Some(mut mode) = self.usual_mode.clone() {
            mode.local_modes.remove(rustix::termios::LocalModes::ECHO);
            set_mode(&mode)?;
        }
        Ok(())
    }

    /// Asks until `understand` takes the answer, in lower case. It gives nothing if the player quits or the input ends.
    pub(crate) async fn ask<T>(
        &mut self,
        out: &Output,
        question: &Text,
        understand: impl Fn(&str) -> Result<T, String>,
    ) -> Result<Option<T>, Error> {
        self.ask_as_typed(out, question, |answer| understand(&answer.to_lowercase())).await
    }

    pub(crate) async fn ask_as_typed<T>(
        &mut self,
        out: &Output,
        question: &Text,
        understand: impl Fn(&str) -> Result<T, String>,
    ) -> Result<Option<T>, Error> {
        loop {
            // A shell turns the echo back on when this program is suspended.
            if self.echo == Echo::Hidden {
                self.hide()?;
            }
            out.prompt(question);
            let answer = self.next_line().await;
            if answer.is_none() || self.echo == Echo::Hidden || !self.is_terminal() {
                out.line("");
            }
            let Some(answer) = answer else { return Ok(None) };
            let answer = answer.trim_start_matches('\u{feff}').trim();
            if answer.eq_ignore_ascii_case("q") || answer.eq_ignore_ascii_case("quit") {
                return Ok(None);
            }
            match understand(answer) {
                Ok(understood) => return Ok(Some(understood)),
                Err(advice) => {
                    out.flush();
                    output::tell(Tone::Warning.of(advice));
                }
            }
        }
    }

    async fn next_line(&mut self) -> Option<String> {
        if !self.is_reading {
            self.is_reading = true;
            self.requests.send(self.echo).ok()?;
        }
        let line = self.answers.recv().await.flatten();
        self.is_reading = false;
        line
    }
}

fn read_line(echo: Echo) -> Option<String> {
    if cfg!(not(unix)) && echo == Echo::Hidden && io::stdin().is_terminal() {
        return console::Term::stderr().read_secure_line().ok();
    }
    let (mut input, mut line) = (io::stdin().lock(), Vec::new());
    let length = input.by_ref().take(LONGEST_ANSWER).read_until(b'\n', &mut line).ok()?;
    if length as u64 == LONGEST_ANSWER && !line.ends_with(b"\n") {
        input.skip_until(b'\n').ok()?;
    }
    (length > 0).then(|| String::from_utf8_lossy(&line).into_owned())
}

#[cfg(unix)]
fn set_mode(mode: &rustix::termios::Termios) -> io::Result<()> {
    Ok(rustix::termios::tcsetattr(io::stdin(), rustix::termios::OptionalActions::Now, mode)?)
}

#[cfg(unix)]
impl Drop for Keyboard {
    fn drop(&mut self) {
        if self.echo == Echo::Hidden
            && let Some(mode) = &self.usual_mode
        {
            let _ = set_mode(mode);
        }
    }
}
