//! Everything that the program prints. Only [`Text`] and JSON get through, so no stored byte can steer a terminal.

mod bar;
mod table;
mod text;
mod tree;

use std::{
    cell::{OnceCell, RefCell},
    future::poll_fn,
    io::{self, BufWriter, ErrorKind, IsTerminal, Stdout, Write},
    pin::pin,
    task::Poll,
};

pub(crate) use bar::Bar;
use serde::Serialize;
pub(crate) use table::Table;
pub(crate) use text::{Text, Tone, count, gauge, grouped, is_unprintable, printable, to_the_second};
pub(crate) use tree::Tree;

use crate::failure::Failure;

/// Standard output. It keeps its first error for the end, so that work is not cut short by a reader who has left.
#[derive(Debug)]
pub(crate) struct Output {
    is_json: bool,
    writer: RefCell<BufWriter<Stdout>>,
    error: OnceCell<io::Error>,
}

impl Output {
    pub(crate) fn new(is_json: bool) -> Self {
        Self { is_json, writer: RefCell::new(BufWriter::with_capacity(1 << 16, io::stdout())), error: OnceCell::new() }
    }

    pub(crate) fn is_json(&self) -> bool {
        self.is_json
    }

    pub(crate) fn is_terminal(&self) -> bool {
        io::stdout().is_terminal()
    }

    /// Whether writing has failed, as it does when the pipe is closed.
    pub(crate) fn is_closed(&self) -> bool {
        self.error.get().is_some()
    }

    /// A line for people, which `--json` leaves out.
    pub(crate) fn line(&self, text: impl Into<Text>) {
        if !self.is_json {
            self.write(|writer| writeln!(writer, "{}", text.into().render(console::colors_enabled())));
        }
    }

    pub(crate) fn lines(&self, lines: impl IntoIterator<Item = Text>) {
        lines.into_iter().for_each(|line| self.line(line));
    }

    /// A question, with the cursor left behind it.
    pub(crate) fn prompt(&self, question: &Text) {
        if !self.is_json {
            self.write(|writer| write!(writer, "{} › ", question.render(console::colors_enabled())));
        }
        self.flush();
    }

    /// A line for programs, which only `--json` prints.
    pub(crate) fn json(&self, object: &impl Serialize) {
        if self.is_json {
            self.write(|writer| writeln!(writer, "{}", printable(&serde_json::to_string(object)?)));
        }
    }

    /// Lines that are the same with and without `--json`.
    pub(crate) fn document(&self, text: &str) {
        text.lines().for_each(|line| self.write(|writer| writeln!(writer, "{}", printable(line))));
    }

    /// Bytes that hold nothing of the user's.
    pub(crate) fn verbatim(&self, bytes: &[u8]) {
        self.write(|writer| writer.write_all(bytes));
    }

    pub(crate) fn flush(&self) {
        self.write(Write::flush);
    }

    /// Awaits `next`, and flushes if that takes a wait: lines then come at once, yet in large writes when they are many.
    pub(crate) async fn flushing<T>(&self, next: impl Future<Output = T>) -> T {
        let mut next = pin!(next);
        poll_fn(|context| {
            let poll = next.as_mut().poll(context);
            if poll.is_pending() {
                self.flush();
            }
            poll
        })
        .await
    }

    /// Like [`Output::flushing`], but gives up once nobody reads.
    pub(crate) async fn while_open<T>(&self, next: impl Future<Output = T>) -> Option<T> {
        let mut next = pin!(self.flushing(next));
        poll_fn(|context| {
            let poll = if self.is_closed() { Poll::Pending } else { next.as_mut().poll(context) };
            if poll.is_pending() && self.is_closed() { Poll::Ready(None) } else { poll.map(Some) }
        })
        .await
    }

    pub(crate) fn finish(&self) -> Result<(), Failure> {
        self.flush();
        match self.error.get().filter(|error| error.kind() != ErrorKind::BrokenPipe) {
            Some(error) => Err(Failure::cannot_write(error)),
            None => Ok(()),
        }
    }

    fn write(&self, write: impl FnOnce(&mut BufWriter<Stdout>) -> io::Result<()>) {
        if !self.is_closed()
            && let Err(error) = write(&mut self.writer.borrow_mut())
        {
            self.error.get_or_init(|| error);
        }
    }
}

/// A line on standard error.
pub(crate) fn tell(text: Text) {
    let _ = io::stderr().write_all((text.render(console::colors_enabled_stderr()) + "\n").as_bytes());
}

pub(crate) fn warn(message: impl Into<Text>) {
    tell(Tone::Warning.of("warning: ") + message);
}
