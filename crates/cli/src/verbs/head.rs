use clap::Args;
use serde_json::json;

use crate::{failure::Outcome, keys::OtherKeys, output::Bar, session::Session, status::Status};

#[derive(Debug, Args)]
pub(crate) struct Head {
    /// Check every seal, and print the head as a note that is signed with --key
    #[arg(long)]
    signed: bool,
    #[command(flatten)]
    other_keys: OtherKeys,
}

impl Head {
    pub(super) async fn run(self, session: &Session) -> Outcome {
        if !self.signed {
            let head = session.open_read_only().await?.head().await?;
            session.out.json(&head);
            session.out.line(head);
            return Ok(Status::Success);
        }
        let world = session.keep(self.other_keys.add_to(session.worlds()).open_read_only(&session.location).await)?;
        let signed = {
            let bar = Bar::new();
            world.signed_head().on_progress(bar.observer()).await?
        };
        let (head, note) = (signed.head(), signed.to_string());
        session.out.json(&json!({ "position": head.position(), "hash": head.hash(), "note": note }));
        for line in note.lines() {
            session.out.line(line);
        }
        Ok(Status::Success)
    }
}
