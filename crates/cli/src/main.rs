//! The `turnlog` command.

use std::process::ExitCode;

use turnlog::World;
use turnlog_cli::Program;

fn main() -> ExitCode {
    Program::new("turnlog", World::builder().built_in())
        .version(env!("CARGO_PKG_VERSION"))
        .about("An event-sourced backend for turn-based games, with a log that proves itself")
        .run()
}
