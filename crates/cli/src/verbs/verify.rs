use clap::{Args, ValueHint};
use serde::Serialize;
use serde_json::json;
use turnlog::{CheckedDice, Hash, Invalid, MatchOutcome, MatchReceipt, TrustedKey, VerifiedReceipt};

use crate::{
    failure::Outcome,
    input::Input,
    output::{Text, Tone, count},
    session::Session,
    status::Status,
};

const LIMITS: [&str; 3] = [
    "Checked: who signed it, and that each fair draw follows from a committed seed and the nonces.",
    "The rest is the host's signed word: the moves, any other chance, and that the rules were kept.",
    "An audit can hold that word against the log and the rules.",
];

#[derive(Debug, Args)]
pub(crate) struct Verify {
    /// A receipt, or - for standard input
    #[arg(value_hint = ValueHint::FilePath)]
    file: Input,
    /// The host's public key; repeat it for more
    #[arg(long, required = true, value_name = "PUBLIC_KEY[@POSITION:HASH]")]
    trust: Vec<TrustedKey>,
    /// Also check that its dice have this commitment, which you saw before you sent a nonce; repeat it for more
    #[arg(long, value_name = "HASH")]
    commitment: Vec<Hash>,
    /// Also check that its dice have this nonce, which you sent; repeat it for more
    #[arg(long, allow_hyphen_values = true, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    nonce: Vec<String>,
}

#[derive(Serialize)]
struct Passed<'a> {
    ok: bool,
    #[serde(flatten)]
    receipt: &'a VerifiedReceipt,
    limits: String,
}

impl Verify {
    pub(super) fn run(self, session: &Session) -> Outcome {
        let (receipt, out) = (self.file.receipt()?, &session.out);
        let verified = match self.check(&receipt) {
            Ok(verified) => verified,
            Err(cause) => {
                out.json(&json!({ "ok": false, "stream": receipt.stream(), "message": cause.to_string() }));
                out.line(Tone::Bad.of("✗ ") + format!("The receipt of {} does not hold: {cause}", receipt.stream()));
                return Ok(Status::Refused);
            }
        };
        out.json(&Passed { ok: true, receipt: &verified, limits: LIMITS.join(" ") });
        let VerifiedReceipt { signer, stream, seat, outcome, events, dice, .. } = &verified;
        let whose = seat.as_ref().map_or("the public".to_owned(), ToString::to_string);
        let name = signer.public_key().name();
        out.line(Tone::Good.of("✓ ") + format!("{name} signed this receipt of {stream} for {whose}."));
        out.line(format!("  {}; {}.", count(*events, "event", "events"), ending(outcome)));
        if signer.retired_at().is_some() {
            out.line(
                Tone::Warning.of("  That key is retired: whoever has got hold of it since could have signed this."),
            );
        }
        if dice.is_empty() {
            out.line(Tone::Faint.of("- It has no fair dice to check."));
        }
        out.lines(dice.iter().flat_map(dice_lines));
        out.line("");
        out.lines(LIMITS.map(|line| Tone::Faint.of(line)));
        if !dice.is_empty() && (self.commitment.is_empty() || self.nonce.is_empty()) {
            out.line(Tone::Faint.of("Only you know what you saw and sent: compare with --commitment and --nonce."));
        }
        Ok(Status::Success)
    }

    fn check(&self, receipt: &MatchReceipt) -> Result<VerifiedReceipt, Invalid> {
        let verified = receipt.verify(self.trust.iter().cloned())?;
        let has_commitment = |seen: &&Hash| verified.dice.iter().any(|dice| dice.commitment == **seen);
        if let Some(lacking) = self.commitment.iter().find(|seen| !has_commitment(seen)) {
            return Err(Invalid::new(format!("none of its dice have the commitment {lacking}")));
        }
        let nonces = || verified.dice.iter().flat_map(|dice| dice.nonces.values());
        if let Some(lacking) = self.nonce.iter().find(|sent| !nonces().any(|nonce| nonce.as_str() == *sent)) {
            return Err(Invalid::new(format!("none of its dice have the nonce {lacking}")));
        }
        Ok(verified)
    }
}

fn ending(outcome: &MatchOutcome) -> String {
    match outcome.winner() {
        Some(winner) => format!("{winner} won"),
        None if outcome.is_cancelled() => "it was cancelled".to_owned(),
        None => {
            let ranks: Vec<_> = outcome.ranks().map(|(seat, rank)| format!("{seat} {rank}")).collect();
            format!("the ranks are {}", ranks.join(", "))
        }
    }
}

fn dice_lines(dice: &CheckedDice) -> Vec<Text> {
    let mut lines = vec![Tone::Good.of("✓ ") + format!("The dice with the commitment {} hold.", dice.commitment)];
    for (seat, nonce) in &dice.nonces {
        lines.push(match nonce.as_str() {
            "" => Tone::Warning.of(format!("  {seat} gave no nonce.")),
            nonce => format!("  {seat} gave the nonce {nonce}.").into(),
        });
    }
    if dice.nonces.values().all(|nonce| nonce.as_str().is_empty()) {
        lines.push(Tone::Warning.of("  Without any nonce, the host could have chosen these draws."));
    }
    for draw in &dice.draws {
        let values: Vec<_> = draw.values.iter().map(u32::to_string).collect();
        let whose = draw.seat.as_ref().map_or("all".to_owned(), ToString::to_string);
        let source = if draw.was_shown { "as shown" } else { "not shown at the time" };
        lines
            .push(Text::from(format!("  For {whose}: {}", values.join(", "))) + Tone::Faint.of(format!(" ({source})")));
    }
    lines
}
