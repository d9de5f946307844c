//! The verbs that begin a world's seals: `keygen` and `seal`.

use std::{io::ErrorKind, path::PathBuf};

use clap::{Args, ValueHint};
use serde_json::json;
use turnlog::{Head, SigningKey};

use crate::{
    failure::{Failure, Outcome},
    output::{Bar, Tone, count},
    session::Session,
    status::Status,
};

#[derive(Debug, Args)]
pub(crate) struct Keygen {
    /// What its signatures call it, such as example.org/arena
    name: String,
    /// Where to write the private key
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,
}

impl Keygen {
    pub(super) fn run(self, session: &Session) -> Outcome {
        let key = SigningKey::generate(&self.name).map_err(|cause| match cause.kind() {
            ErrorKind::InvalidInput => Failure::invalid(cause),
            _ => Failure::failed(cause),
        })?;
        let file = self.file.display();
        key.write_new(&self.file).map_err(|cause| match cause.kind() {
            ErrorKind::AlreadyExists => Failure::refused(format!("{file} exists already, and is never overwritten")),
            _ => Failure::failed(format!("cannot write {file}: {cause}")),
        })?;
        session.out.json(&json!({ "public_key": key.public_key().to_string() }));
        session.out.line(key.public_key().to_string());
        Ok(Status::Success)
    }
}

#[derive(Debug, Args)]
pub(crate) struct Seal {
    /// Where the log ends, as a clean audit has printed it
    #[arg(long, value_name = "POSITION:HASH")]
    adopt: Head,
}

impl Seal {
    pub(super) async fn run(self, session: &Session) -> Outcome {
        let (head, bar) = (self.adopt, Bar::new());
        let adopted = session.worlds().adopt(&session.location, head).on_progress(bar.observer()).await;
        drop(bar);
        session.keep(adopted)?;
        session.out.json(&head);
        session.out.line(Tone::Good.of("✓ ") + format!("Adopted {}", count(head.position().get(), "entry", "entries")));
        session.out.line(Tone::Faint.of(format!("They count as sealed in an audit with --adopted {head}")));
        Ok(Status::Success)
    }
}
