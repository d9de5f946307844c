use std::collections::BTreeMap;

use super::{Fault, FaultKind};

const KEPT_OF_A_KIND: usize = 100;
/// How many faults of one derived table are listed. One rebuild repairs them all, so a few are enough.
const KEPT_OF_A_TABLE: usize = 10;

/// Counts every fault, and keeps the first of each kind, so that a flood of one kind hides no other.
#[derive(Debug, Default)]
pub(crate) struct Findings {
    kept: BTreeMap<(FaultKind, Option<String>), Vec<Fault>>,
    count: u64,
}

impl Findings {
    pub(crate) fn add(&mut self, fault: Fault) {
        self.count += 1;
        let limit = if fault.table.is_some() { KEPT_OF_A_TABLE } else { KEPT_OF_A_KIND };
        let kept = self.kept.entry((fault.kind, fault.table.clone())).or_default();
        kept.insert(kept.partition_point(|earlier| earlier.position <= fault.position), fault);
        kept.truncate(limit);
    }

    pub(crate) fn count_unlisted(&mut self, faults: u64) {
        self.count += faults;
    }

    /// The fault of the most basic kind.
    pub(crate) fn first(&self) -> Option<&Fault> {
        self.kept.values().flatten().next()
    }

    pub(crate) fn merge(&mut self, other: Self) {
        let count = self.count + other.count;
        self.extend(other.kept.into_values().flatten());
        self.count = count;
    }

    /// The faults that were kept, in the report's order, and the number of all.
    pub(crate) fn into_sorted(self) -> (Vec<Fault>, u64) {
        let mut faults: Vec<_> = self.kept.into_values().flatten().collect();
        faults.sort_by_key(|fault| (fault.check, fault.position.is_none(), fault.position));
        (faults, self.count)
    }
}

impl Extend<Fault> for Findings {
    fn extend<I: IntoIterator<Item = Fault>>(&mut self, faults: I) {
        for fault in faults {
            self.add(fault);
        }
    }
}
