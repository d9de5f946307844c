use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;
use turnlog_core::Position;
use turnlog_runtime::DerivedData;

use super::{Excerpt, excerpt::printable};

/// One of the audit's checks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Check {
    /// The log is whole, well-formed and as it was hashed, and so are the personal values beside it.
    Chain,
    /// Each command, decided again, gives the stored events.
    Replay,
    /// Read models, snapshots and indexes are what the log gives.
    Derived,
    /// The log still holds an entry whose hash was kept elsewhere.
    Head,
    /// A trusted key has sealed every entry.
    Seal,
    /// The log still says what a receipt says.
    Receipt,
}

/// What is wrong.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FaultKind {
    /// Entries are missing, repeated or out of order.
    BrokenSequence,
    /// An entry's hash is not that of its content.
    WrongHash,
    /// A field, a row or a line is not as turnlog writes it.
    Malformed,
    /// An event's version does not follow the last one of its stream.
    WrongVersion,
    /// An entry's rules version is below that of an earlier entry of its rule set.
    RulesFell,
    /// Two entries have the same idempotency key.
    KeyRepeated,
    /// The log's tables or their append-only guards have been changed.
    Unguarded,
    /// The rules do not give what the entry holds.
    AgainstTheRules,
    /// This program lacks the rules to replay an entry with. Another may find it good.
    NotReplayed,
    /// A read model differs from what the log gives.
    WrongReadModel,
    /// A snapshot is damaged, or differs from what the log gives.
    WrongSnapshot,
    /// An index, or the table of versions, does not match the log.
    WrongIndex,
    /// This program cannot derive a read model or a snapshot, or the database did not let a check run. Another audit
    /// may find it good.
    NotCompared,
    /// The log lacks the kept head, or has another hash there.
    HeadLost,
    /// A kept head has a signature, but not that of a trusted key.
    UntrustedHead,
    /// Entries have no seal, or were adopted at a head that the auditor did not name.
    Unsealed,
    /// A seal does not fit its entries, or is by a key that is not trusted for them.
    UntrustedSeal,
    /// The log lacks an event of a receipt, or has it otherwise.
    ReceiptContradicted,
    /// No trusted key has signed a receipt, or this program cannot read its events.
    ReceiptNotCompared,
    /// A personal value is not the one that its handle vouches for.
    PersonalChanged,
    /// A personal value is gone, although its player has not been forgotten.
    PersonalRemoved,
    /// A personal value is kept, although its player has been forgotten.
    PersonalNotErased,
}

impl FaultKind {
    fn check(self) -> Check {
        match self {
            Self::BrokenSequence
            | Self::WrongHash
            | Self::Malformed
            | Self::WrongVersion
            | Self::RulesFell
            | Self::KeyRepeated
            | Self::Unguarded
            | Self::PersonalChanged
            | Self::PersonalRemoved
            | Self::PersonalNotErased => Check::Chain,
            Self::AgainstTheRules | Self::NotReplayed => Check::Replay,
            Self::WrongReadModel | Self::WrongSnapshot | Self::WrongIndex | Self::NotCompared => Check::Derived,
            Self::HeadLost | Self::UntrustedHead => Check::Head,
            Self::Unsealed | Self::UntrustedSeal => Check::Seal,
            Self::ReceiptContradicted | Self::ReceiptNotCompared => Check::Receipt,
        }
    }
}

/// One thing that is wrong, or that could not be checked.
///
/// It displays as one line, or with `{:#}` as several, which add the excerpts.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Fault {
    /// The check that found it.
    pub check: Check,
    /// What is wrong.
    pub kind: FaultKind,
    /// The entry, if it concerns one.
    pub position: Option<Position>,
    /// What is wrong, in a sentence without control characters.
    pub message: String,
    /// The command that was replayed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<Excerpt>,
    /// The table of derived data.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table: Option<String>,
    /// The key of the row in that table.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub row: Option<Excerpt>,
    /// The entry's events, or the row, as stored.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stored: Vec<Excerpt>,
    /// The events that the rules give, or the row that the log gives.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub expected: Vec<Excerpt>,
    /// The command that derives the data again, such as `turnlog rebuild levels`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repair: Option<String>,
    /// What to rebuild to repair it.
    #[serde(skip)]
    pub remedy: Option<DerivedData>,
}

impl Fault {
    pub(crate) fn new(kind: FaultKind, position: impl Into<Option<Position>>, message: impl fmt::Display) -> Self {
        Self {
            check: kind.check(),
            kind,
            position: position.into(),
            message: printable(&message.to_string()),
            command: None,
            table: None,
            row: None,
            stored: Vec::new(),
            expected: Vec::new(),
            repair: None,
            remedy: None,
        }
    }

    /// A fault in `table`, which rebuilding `remedy` repairs.
    pub(crate) fn repairable(kind: FaultKind, table: &str, remedy: DerivedData, message: impl fmt::Display) -> Self {
        Self { table: Some(table.to_owned()), remedy: Some(remedy), ..Self::new(kind, None, message) }
    }

    /// Puts its remedy, if it has one, into words for the operator.
    pub(super) fn advise(&mut self, rebuild_command: &str) {
        if let Some(remedy) = &self.remedy {
            let repair = format!("{rebuild_command} {remedy}");
            self.message += &printable(&format!("; `{repair}` repairs it"));
            self.repair = Some(repair);
        }
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Chain => "chain",
            Self::Replay => "replay",
            Self::Derived => "derived",
            Self::Head => "head",
            Self::Seal => "seal",
            Self::Receipt => "receipt",
        })
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.position {
            Some(position) => write!(f, "{}, position {position}: {}", self.check, self.message)?,
            None => write!(f, "{}: {}", self.check, self.message)?,
        }
        if f.alternate() {
            let labelled =
                [("command", self.command.as_slice()), ("stored", &self.stored), ("expected", &self.expected)];
            for (label, excerpts) in labelled {
                for excerpt in excerpts.iter() {
                    write!(f, "\n  {label:8}  {excerpt}")?;
                }
            }
        }
        Ok(())
    }
}
