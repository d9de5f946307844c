use std::io::Read;

use clap::{Args, ValueHint};
use serde_json::json;
use turnlog::{
    Hash, Id, Invalid, World,
    duel::{Duel, EndedBy, Receipt, SeedSource, Side},
};

use crate::{
    failure::{Failure, Outcome},
    input::Input,
    output::{Tone, count},
    session::Session,
    status::Status,
};

/// Far more than the longest duel takes, with the longest names, in any encoding.
const LARGEST_RECEIPT: u64 = 16 << 20;

#[derive(Debug, Args)]
pub(crate) struct Print {
    /// The duel
    id: Id<Duel>,
}

#[derive(Debug, Args)]
pub(crate) struct Verify {
    /// A receipt, or - for standard input
    #[arg(value_hint = ValueHint::FilePath)]
    file: Input,
    /// Also check that it has the commitment that you saw at the duel's start
    #[arg(long, value_name = "HASH")]
    commitment: Option<Hash>,
}

impl Print {
    pub(super) async fn run(self, session: &Session) -> Outcome {
        let receipt = of(&session.open_read_only().await?, &self.id).await?;
        let write = if session.out.is_json() { serde_json::to_string } else { serde_json::to_string_pretty };
        session.out.document(&write(&receipt).map_err(Failure::failed)?);
        Ok(Status::Success)
    }
}

pub(in crate::verbs) async fn of(world: &World, duel: &Id<Duel>) -> Result<Receipt, Failure> {
    let last = world.state::<Duel>(duel).await?.position();
    let (mut subscription, mut events) = (world.subscribe().stream(duel.clone()), Vec::new());
    while subscription.position() < last
        && let Some(event) = subscription.next().await
    {
        events.push(event?);
    }
    Receipt::from_recorded(&events).map_err(Failure::refused)
}

impl Verify {
    pub(super) fn run(self, session: &Session) -> Outcome {
        let receipt = self.read()?;
        let (duel, commitment, out) = (receipt.duel(), receipt.commitment(), &session.out);
        let fault = match self.commitment.filter(|seen| *seen != commitment) {
            Some(seen) => Some((None, format!("its commitment is {commitment}, not {seen}"))),
            None => receipt.verify().err().map(|discrepancy| (discrepancy.turn(), discrepancy.to_string())),
        };
        if let Some((turn, message)) = fault {
            out.json(&json!({ "ok": false, "duel": duel, "turn": turn, "message": message }));
            out.line(Tone::Bad.of("✗ ") + format!("The receipt of {duel} does not hold: {message}"));
            return Ok(Status::Refused);
        }

        let turns = count(receipt.turns() as u64, "turn", "turns");
        let [attacker, defender] = Side::BOTH.map(|side| receipt.duelist(side));
        let winner = receipt.result().winner().map(|side| format!("{} won", receipt.duelist(side).general.name));
        out.json(&json!({
            "ok": true, "duel": duel, "turns": receipt.turns(), "result": receipt.result(), "ended_by": receipt.ended_by(),
            "commitment": commitment, "seed_source": receipt.seed_source(),
        }));
        let result = winner.as_deref().unwrap_or("a draw");
        let (proven, result) = match receipt.ended_by() {
            EndedBy::Fight => (format!("{turns} and the ending follow from its seed"), result.to_owned()),
            ended_by => (
                format!("its seed gives {turns}, but cannot show why the duel ended there"),
                if ended_by == EndedBy::Cancel { "cancelled".to_owned() } else { format!("{result} by forfeit") },
            ),
        };
        out.line(Tone::Good.of("✓ ") + format!("The receipt of {duel} holds: {proven}."));
        out.line(format!("  {attacker} against {defender}: {result}."));
        out.line(format!("  Commitment {commitment}"));
        if receipt.seed_source() == SeedSource::Given {
            out.line(Tone::Warning.of("  Its seed was not drawn, but given by whoever started the duel."));
        }
        if self.commitment.is_none() {
            out.line(Tone::Faint.of("  Receipts are not signed: compare this with the commitment that you saw."));
        }
        Ok(Status::Success)
    }

    fn read(&self) -> Result<Receipt, Failure> {
        let (mut reader, mut bytes) = (self.file.open()?.take(LARGEST_RECEIPT), Vec::new());
        reader.read_to_end(&mut bytes).map_err(|cause| self.file.unreadable(&cause))?;
        if reader.limit() == 0 {
            return Err(self.file.blame(Invalid::too_large("no receipt is as large as 16 MiB")));
        }
        turnlog::from_json(bytes).map_err(|invalid| self.file.blame(invalid))
    }
}
