use std::path::PathBuf;

use clap::{Args, ValueHint};
use turnlog::{AuditReport, Check, Coverage, DerivedCoverage, Excerpt, Fault, Head, KeptHead, StreamId, TrustedKey};

use crate::{
    failure::{Failure, Outcome},
    input::Input,
    output::{Bar, Text, Tone, count, grouped},
    session::Session,
    status::Status,
};

#[derive(Debug, Args)]
pub(crate) struct Audit {
    /// An export to audit in place of the world, or - for standard input
    #[arg(value_hint = ValueHint::FilePath)]
    file: Option<Input>,
    /// Also check that the log still holds this head, which you kept elsewhere
    #[arg(long, value_name = "POSITION:HASH")]
    head: Option<Head>,
    /// Also check that it holds every head in this file, as `serve --keep-heads` writes one; repeat it for more
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    heads: Vec<Input>,
    /// Also check that this key has sealed every entry; repeat it for more keys
    #[arg(long, value_name = "PUBLIC_KEY[@POSITION:HASH]")]
    trust: Vec<TrustedKey>,
    /// Take the entries up to this head as sealed, if a trusted key has adopted it
    #[arg(long, value_name = "POSITION:HASH", requires = "trust")]
    adopted: Option<Head>,
    /// Also check that the log still says what this receipt says; repeat it for more
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    receipt: Vec<Input>,
    /// Check only the entries of one stream, as for a dispute
    #[arg(long, value_name = "KIND/ID", conflicts_with_all = ["file", "head", "heads", "resume"])]
    stream: Option<StreamId>,
    /// Check only what is new since the last clean audit with this file, which keeps the progress
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, conflicts_with_all = ["file", "skip_replay"])]
    resume: Option<PathBuf>,
    /// Do not decide the commands again
    #[arg(long)]
    skip_replay: bool,
    /// Do not compare read models, snapshots and indexes with the log
    #[arg(long)]
    skip_derived: bool,
}

impl Audit {
    pub(super) async fn run(self, session: &Session) -> Outcome {
        // Read first, since a head that is kept meanwhile would lie past the end of what is audited.
        let heads = self.heads.iter().map(heads_in).collect::<Result<Vec<_>, _>>()?;
        let mut audit = match &self.file {
            Some(file) => session.worlds().audit_export(file.open()?),
            None => session.open_read_only().await?.audit(),
        };
        for file in &self.receipt {
            audit = audit.receipt(file.receipt()?);
        }
        let is_signature_unchecked = !self.receipt.is_empty() && self.trust.is_empty();
        if let Some(stream) = &self.stream {
            audit = audit.stream(stream.clone());
        }
        if let Some(file) = self.resume {
            audit = audit.resume(file);
        }
        for key in self.trust {
            audit = audit.trust(key);
        }
        audit = audit.adopted(self.adopted).heads(heads.into_iter().flatten());
        if self.skip_replay {
            audit = audit.skip_replay();
        }
        if self.skip_derived {
            audit = audit.skip_derived();
        }
        let report = {
            let bar = Bar::new();
            audit.head(self.head).rebuild_command(session.command_line("rebuild")).on_progress(bar.observer()).await?
        };
        if let Some(file) = &self.file
            && report.is_clean()
        {
            file.warn_if_empty(report.entries);
        }

        let out = &session.out;
        out.json(&report);
        out.lines(report.faults.iter().flat_map(fault_lines));
        out.lines(check_lines(&report));
        out.line("");
        out.line(verdict(&report));
        out.lines(report.left_out.iter().map(|sentence| Tone::Warning.of(sentence)));
        if is_signature_unchecked {
            out.line(Tone::Warning.of("Without --trust, nobody has checked who signed a receipt."));
        }
        if report.is_clean() && self.stream.is_none() {
            out.line(Tone::Faint.of("Keep this head elsewhere, and give it to the next audit with --head:"));
            out.line(report.head);
        }
        Ok(Status::of_check(report.is_clean()))
    }
}

fn heads_in(file: &Input) -> Result<Vec<KeptHead>, Failure> {
    let mut heads = Vec::new();
    KeptHead::read_each(file.open()?, |kept| heads.push(kept)).map_err(|cause| file.unreadable(&cause))?;
    if heads.is_empty() { Err(Failure::invalid(format!("{} holds no head", file.name()))) } else { Ok(heads) }
}

fn fault_lines(fault: &Fault) -> Vec<Text> {
    let place = fault.position.map(|position| format!(", position {position}")).unwrap_or_default();
    let mut lines = vec![Tone::Bad.of(format!("{}{place}: ", fault.check)) + &fault.message];
    lines.extend(excerpt_lines(fault.command.as_ref(), &fault.stored, &fault.expected));
    lines
}

/// With an empty line after them.
pub(super) fn excerpt_lines(command: Option<&Excerpt>, stored: &[Excerpt], expected: &[Excerpt]) -> Vec<Text> {
    let excerpts = [
        ("command", Tone::Plain, command.map_or(&[][..], std::slice::from_ref)),
        ("stored", Tone::Warning, stored),
        ("expected", Tone::Good, expected),
    ];
    let mut lines = Vec::new();
    for (label, tone, excerpts) in excerpts {
        for excerpt in excerpts {
            lines.push(Tone::Faint.of(format!("  {label:<10}")) + tone.of(excerpt));
        }
    }
    lines.push(Text::default());
    lines
}

/// A line for each check, and for `seal` and `receipt` if they were asked for.
pub(super) fn check_lines(report: &AuditReport) -> Vec<Text> {
    let checks = &report.checks;
    let line = |check: Check, covered: Option<String>, is_whole: bool| {
        let mark = match covered {
            _ if report.faults.iter().any(|fault| fault.check == check) => Tone::Bad.of("✗ "),
            None => Tone::Faint.of("- "),
            Some(_) if is_whole => Tone::Good.of("✓ "),
            Some(_) => Tone::Warning.of("! "),
        };
        mark + Tone::Strong.of(check).left_in(9) + covered.map_or_else(|| Tone::Faint.of("not checked"), Text::from)
    };
    let of_entries = |check, coverage: Option<Coverage>, done: &str| {
        let covered = coverage.map(|coverage| {
            let checked = format!("{} {done}", count(coverage.checked, "entry", "entries"));
            if coverage.unchecked == 0 { checked } else { format!("{checked}, {} not", grouped(coverage.unchecked)) }
        });
        // A kept head cannot vouch for later entries, so those do not make its check incomplete.
        line(check, covered, check == Check::Head || coverage.is_none_or(|coverage| coverage.unchecked == 0))
    };
    let mut lines = vec![
        of_entries(Check::Chain, Some(checks.chain), "hashed again"),
        of_entries(Check::Replay, checks.replay, "decided again"),
        line(Check::Derived, checks.derived.as_ref().map(compared), true),
        of_entries(Check::Head, checks.head, "vouched for by the kept head"),
    ];
    if let Some(seal) = checks.seal {
        lines.push(of_entries(Check::Seal, Some(seal), "held against their seals"));
    }
    if let Some(receipts) = checks.receipt {
        let compared = format!("{} held against the log", count(receipts.checked, "receipt", "receipts"));
        lines.push(line(Check::Receipt, Some(compared), receipts.unchecked == 0));
    }
    lines
}

fn compared(derived: &DerivedCoverage) -> String {
    let rows = count(derived.rows, "row", "rows");
    let read_models = count(derived.read_models.len() as u64, "read model", "read models");
    format!("{rows} of {read_models} and {} compared with the log", count(derived.snapshots, "snapshot", "snapshots"))
}

fn verdict(report: &AuditReport) -> Text {
    let (entries, listed) = (count(report.entries, "entry", "entries"), report.faults.len() as u64);
    let faults = count(report.fault_count, "fault", "faults");
    match report.fault_count {
        _ if report.is_clean() => Tone::Good.of("Clean: ") + format!("no fault in {entries}."),
        0 => Tone::Bad.of("Not clean: ") + format!("some of {entries} could not be checked."),
        all if all == listed => Tone::Bad.of("Not clean: ") + format!("{faults} in {entries}."),
        _ => Tone::Bad.of("Not clean: ") + format!("{faults} in {entries}; the first of each kind are listed."),
    }
}
