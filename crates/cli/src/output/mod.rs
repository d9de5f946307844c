//! Everything that the program prints. Only [`Text`] and JSON get through, both escaped, so stored text cannot send a terminal commands.

mod bar;
mod colours;
mod grid;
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
pub(crate) use colours::choose_colours;
pub(crate) use grid::{Grid, Layout};
use serde::Serialize;
pub(crate) use text::{Text, Tone, count, gauge, grouped, is_unprintable, printable, to_the_second};
pub(crate) use tree::Tree;

/// Standard output. The first write error is kept for [`Output::finish`], so that a closed pipe does not cut work
/// short.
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
        for line in lines {
            self.line(line);
        }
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

    pub(crate) fn json_lines(&self, objects: impl IntoIterator<Item = impl Serialize>) {
        for object in objects {
            self.json(&object);
        }
    }

    /// Lines that are the same with and without `--json`.
    pub(crate) fn document(&self, text: &str) {
        for line in text.lines() {
            self.write(|writer| writeln!(writer, "{}", printable(line)));
        }
    }

    /// Writes without escaping, so it is only for bytes that this program made up itself.
    pub(crate) fn verbatim(&self, bytes: &[u8]) {
        self.write(|writer| writer.write_all(bytes));
    }

    pub(crate) fn flush(&self) {
        self.write(Write::flush);
    }

    /// Awaits `next`, and flushes first unless it is ready. So no line is held back, and many still share one write.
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

    /// Like [`Output::flushing`], but gives `None` once standard output is closed.
    pub(crate) async fn while_open<T>(&self, next: impl Future<Output = T>) -> Option<T> {
        let mut next = pin!(self.flushing(next));
        poll_fn(|context| {
            if self.is_closed() {
                return Poll::Ready(None);
            }
            match next.as_mut().poll(context) {
                // The flush may just have found it closed.
                Poll::Pending if self.is_closed() => Poll::Ready(None),
                poll => poll.map(Some),
            }
        })
        .await
    }

    /// Flushes, and gives the first error in writing. A closed pipe does not count as an error.
    pub(crate) fn finish(&self) -> Result<(), &io::Error> {
        self.flush();
        match self.error.get() {
            Some(error) if error.kind() != ErrorKind::BrokenPipe => Err(error),
            _ => Ok(()),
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
