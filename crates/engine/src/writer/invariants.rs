//! What must hold of a batch before it is stored. A log is for ever, so the writer does not go on if it does not.

use std::collections::{HashMap, HashSet};

use turnlog_core::Head;

use super::batch::Decided;

/// Names the first invariant that `decided`, which follows `previous` and answers some of `commands`, breaks.
pub(super) fn check(previous: Head, commands: usize, decided: &Decided) -> Result<(), &'static str> {
    if decided.replies.len() > commands || (decided.replies.is_empty() && commands > 0) {
        return Err("a batch answers at least its first command, and none twice");
    }
    let (mut head, mut keys, mut versions) = (previous, HashSet::new(), HashMap::new());
    for entry in decided.new_entries() {
        if entry.position != head.position().next() {
            return Err("positions have no gaps");
        }
        if entry.key.as_ref().is_some_and(|key| !keys.insert(key)) {
            return Err("a key is used once");
        }
        for event in &entry.events {
            if versions.insert(&event.stream, event.version).is_some_and(|last| last.next() != event.version) {
                return Err("versions have no gaps");
            }
        }
        head = entry.head();
    }
    if head != decided.head {
        return Err("the next batch follows this one's last entry");
    }
    for (stream, version) in versions {
        if decided.folds.get(stream).is_none_or(|folded| folded.version != version) {
            return Err("a cached state has all its stream's events");
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use turnlog_core::StreamId;
    use turnlog_runtime::{Entry, Folded, StoredEvent};

    use super::*;
    use crate::Committed;

    /// Checks entries that each have a position, a key and one event of this version.
    fn broken_by(entries: &[(u64, &str, u64)], spoil: fn(&mut Decided)) -> Option<&'static str> {
        let stream = StreamId::new("toy", "1").unwrap();
        let mut decided = Decided {
            head: Head::default(),
            replies: Vec::new(),
            folds: Default::default(),
            fetched: HashMap::new(),
            personal: Vec::new(),
        };
        for &(position, key, version) in entries {
            let (event_type, data) = Default::default();
            let event = StoredEvent { stream: stream.clone(), version: version.into(), event_type, schema: 1, data };
            let entry =
                Entry { position: position.into(), key: Some(key.to_owned()), events: vec![event], ..Entry::default() };
            decided.head = entry.head();
            decided.folds.insert(stream.clone(), Folded { version: version.into(), ..Folded::default() });
            decided.replies.push(Ok(Committed { entry, is_repeat: false, personal: Default::default() }));
        }
        spoil(&mut decided);
        check(Head::default(), 2, &decided).err()
    }

    #[test]
    fn each_broken_invariant_is_named() {
        let good = [(1, "a", 1), (2, "b", 2)];
        assert_eq!(broken_by(&good, |_| ()), None);
        assert!(broken_by(&[], |_| ()).unwrap().contains("first command"));
        assert!(broken_by(&[(1, "a", 1), (3, "b", 2)], |_| ()).unwrap().contains("positions"));
        assert!(broken_by(&[(1, "a", 1), (2, "a", 2)], |_| ()).unwrap().contains("key"));
        assert!(broken_by(&[(1, "a", 1), (2, "b", 3)], |_| ()).unwrap().contains("versions"));
        assert!(broken_by(&good, |decided| decided.head = Head::default()).unwrap().contains("next batch"));
        assert!(broken_by(&good, |decided| decided.folds.clear()).unwrap().contains("cached state"));
    }
}
