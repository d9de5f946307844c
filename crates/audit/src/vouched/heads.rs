//! The check `head`.

use std::{collections::BTreeMap, ops::RangeInclusive};

use turnlog_core::{Hash, Head, Position};
use turnlog_seal::{KeptHead, Trust};

use crate::{Coverage, Fault, FaultKind, report::Findings};

pub(crate) struct HeadCheck<'a> {
    kept: &'a [KeptHead],
    /// The hash that the log has at each kept head's position.
    found: BTreeMap<Position, Option<Hash>>,
}

impl<'a> HeadCheck<'a> {
    pub(crate) fn new(kept: &'a [KeptHead]) -> Self {
        let mut check = Self { kept, found: kept.iter().map(|kept| (kept.head().position(), None)).collect() };
        check.see(Head::default());
        check
    }

    pub(crate) fn see(&mut self, head: Head) {
        if let Some(found) = self.found.get_mut(&head.position()) {
            found.get_or_insert(head.hash());
        }
    }

    /// Checks each kept head against the log. An unsigned head counts too, since a head can fail a log but never excuse
    /// a fault.
    ///
    /// `bounds` go from the position before the first entry that was read to the last.
    pub(crate) fn finish(
        self,
        trust: &Trust,
        bounds: RangeInclusive<Position>,
        entries: u64,
        findings: &mut Findings,
    ) -> Option<Coverage> {
        let ((start, end), mut checked) = (bounds.into_inner(), 0);
        for kept in self.kept {
            let (head, position) = (kept.head(), kept.head().position());
            if let Some(Err(cause)) = kept.verify(trust).filter(|_| !trust.keys.is_empty()) {
                findings.add(Fault::new(FaultKind::UntrustedHead, position, format!("the kept head {head}: {cause}")));
                continue;
            }
            let cause = match self.found.get(&position).copied().flatten() {
                Some(hash) if hash == head.hash() => {
                    checked = position.since(start).min(entries).max(checked);
                    continue;
                }
                Some(hash) => format!("the log has the hash {hash} here: it was rewritten at or before this entry"),
                None if end < position => format!("the log ends at position {end}: it was cut short"),
                None => "the log has no entry here".to_owned(),
            };
            let message = format!("the kept head {head} does not hold; {cause}");
            findings.add(Fault::new(FaultKind::HeadLost, position, message));
        }
        (!self.kept.is_empty()).then_some(Coverage { checked, unchecked: entries - checked })
    }
}
