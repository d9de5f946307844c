//! Checks that the log still says what receipts say.

use std::collections::HashMap;

use turnlog_core::StreamId;
use turnlog_runtime::{Entry, Registry, store::TimedEvent};
use turnlog_seal::{Contradiction, MatchReceipt, Trust};

use crate::{Coverage, Excerpt, Fault, FaultKind, report::Findings};

/// Keeps the events of the receipts' matches as the log goes by.
pub(crate) struct ReceiptCheck<'a> {
    receipts: &'a [MatchReceipt],
    logged: HashMap<StreamId, Vec<TimedEvent>>,
}

impl<'a> ReceiptCheck<'a> {
    pub(crate) fn new(receipts: &'a [MatchReceipt]) -> Self {
        Self { logged: receipts.iter().map(|receipt| (receipt.stream().clone(), Vec::new())).collect(), receipts }
    }

    pub(crate) fn take(&mut self, entry: &Entry) {
        for (stream, logged) in &mut self.logged {
            logged.extend(events_of(entry, stream));
        }
    }

    /// Counts receipts, if there are any. Their signatures are checked only if a key is trusted.
    pub(crate) fn finish(self, registry: &Registry, trust: &Trust, findings: &mut Findings) -> Option<Coverage> {
        let mut coverage = Coverage::default();
        for receipt in self.receipts {
            let fault = self.fault_of(receipt, registry, trust);
            match &fault {
                Some(fault) if fault.kind == FaultKind::ReceiptNotCompared => coverage.unchecked += 1,
                _ => coverage.checked += 1,
            }
            findings.extend(fault);
        }
        (!self.receipts.is_empty()).then_some(coverage)
    }

    fn fault_of(&self, receipt: &MatchReceipt, registry: &Registry, trust: &Trust) -> Option<Fault> {
        let (stream, is_signed) = (receipt.stream(), !trust.keys.is_empty());
        if is_signed && let Err(cause) = receipt.signer(trust) {
            let message = format!("the receipt of {stream} is not the host's word, and proves nothing: {cause}");
            return Some(Fault::new(FaultKind::ReceiptNotCompared, None, message));
        }
        let Contradiction { position, cause, data: (listed, logged), is_undecided } =
            receipt.contradiction(registry, self.logged.get(stream)?)?;
        let (kind, verdict) = match (is_undecided, is_signed) {
            (true, _) => (FaultKind::ReceiptNotCompared, "cannot be compared with the log"),
            (false, true) => (FaultKind::ReceiptContradicted, "is signed by a trusted key, and the log contradicts it"),
            (false, false) => {
                (FaultKind::ReceiptContradicted, "contradicts the log, though nobody checked who signed it")
            }
        };
        let mut fault = Fault::new(kind, position, format!("the receipt of {stream} {verdict}: {cause}"));
        fault.expected.push(Excerpt(listed));
        fault.stored.extend(logged.map(Excerpt));
        Some(fault)
    }
}

fn events_of(entry: &Entry, stream: &StreamId) -> impl Iterator<Item = TimedEvent> {
    let events = (1..).zip(&entry.events).filter(move |(_, event)| event.stream == *stream);
    events.map(|(ordinal, event)| TimedEvent {
        position: entry.position,
        ordinal,
        time: entry.time.clone(),
        event: event.clone(),
    })
}
