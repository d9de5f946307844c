use clap::Args;
use serde_json::json;
use turnlog::Name;

use super::show::StreamArgs;
use crate::{failure::Outcome, keys::OtherKeys, session::Session, status::Status};

#[derive(Debug, Args)]
pub(crate) struct Receipt {
    #[command(flatten)]
    stream: StreamArgs,
    /// With the secrets that this player may see
    #[arg(long, value_name = "NAME")]
    seat: Option<Name>,
    #[command(flatten)]
    other_keys: OtherKeys,
}

impl Receipt {
    pub(super) async fn run(self, session: &Session) -> Outcome {
        let stream = self.stream.id(session)?;
        let world = session.keep(self.other_keys.add_to(session.worlds()).open_read_only(&session.location).await)?;
        let receipt = match self.seat {
            Some(seat) => world.receipt(stream).of(seat).await?,
            None => world.receipt(stream).await?,
        };
        let note = receipt.to_string();
        session.out.json(&json!({ "stream": receipt.stream(), "seat": receipt.seat(), "note": note }));
        if !session.out.is_json() {
            session.out.document(&note);
        }
        Ok(Status::Success)
    }
}
