use std::{
    collections::VecDeque,
    io::{self, ErrorKind, Read},
};

use turnlog_input::Commands;

use crate::{encodings, shown};

/// Gives one byte or error a read, and then fails where a pipe would keep its reader waiting.
struct Pipe(VecDeque<io::Result<u8>>);

impl Pipe {
    fn holding(bytes: &[u8]) -> Self {
        Self(bytes.iter().copied().map(Ok).collect())
    }
}

impl Read for Pipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let byte = self.0.pop_front().unwrap_or_else(|| Err(io::Error::other("it waited")))?;
        [byte].as_slice().read(buffer)
    }
}

#[test]
fn a_line_is_handed_out_without_waiting_for_another_byte() {
    for (line, end) in [("{}", "\n"), ("{}", "\r"), ("{}", "\r\n"), ("x", "\n"), ("🐉", "\r")] {
        for bytes in encodings(&[line, end].concat()) {
            assert_eq!(shown(Commands::lines(Pipe::holding(&bytes))), [&format!("1: {line}"), "it waited"]);
        }
    }
}

#[test]
fn a_failed_read_is_the_last_item_and_what_it_cut_off_is_no_command() {
    for read in [Commands::lines, Commands::document] {
        assert_eq!(shown(read(Pipe::holding(b"{}\n{\"a\":1"))), ["1: {}", "it waited"]);
    }
}

#[test]
fn an_interrupted_read_is_tried_again() {
    let mut pipe = Pipe::holding(b"{}\n");
    pipe.0.insert(1, Err(ErrorKind::Interrupted.into()));
    assert_eq!(shown(Commands::lines(pipe).take(1)), ["1: {}"]);
}
