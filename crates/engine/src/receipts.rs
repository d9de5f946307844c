use turnlog_core::{Name, Seat, StreamId, Viewer};
use turnlog_runtime::{Entry, Folded};
use turnlog_seal::{MatchReceipt, receipt_text};

use crate::{Engine, Error};

impl Engine {
    /// Signs a finished match as one of its seats, or the public, may see it.
    pub fn receipt(&self, stream: &StreamId, seat: Option<&Name>) -> Result<MatchReceipt, Error> {
        // An early check, so that no seals are checked for a running match. The situation may come from a snapshot,
        // which no seal covers, so only the spelling of the seat's name is taken from it.
        let situation = self.situation(stream, seat, None)?;
        if situation.outcome().is_none() {
            return Err(Error::NotEnded(stream.clone()));
        }
        let note = self.sign_stream(stream, |entries| self.receipt_text(stream, situation.seat(), entries))?;
        Ok(note.try_into()?)
    }

    fn receipt_text(&self, stream: &StreamId, seat: Option<&Name>, entries: &[Entry]) -> Result<String, Error> {
        let viewer = seat.map_or(Viewer::Public, |name| Viewer::Seat(Seat::new(stream.clone(), name.clone())));
        let (mut folded, mut events) = (Folded::default(), Vec::new());
        for logged in entries.iter().flat_map(Entry::logged_events).filter(|logged| logged.event.stream == *stream) {
            folded.apply(&self.registry, &logged)?;
            events.push(self.registry.read_event(&logged, &viewer)?);
        }
        let outcome = self.registry.as_match(stream, &folded).map(|state| state.outcome()).transpose();
        let outcome = outcome.map_err(|halt| Error::Defect(halt.to_string()))?.flatten();
        let outcome = outcome.ok_or_else(|| Error::NotEnded(stream.clone()))?;
        Ok(receipt_text(&self.registry, stream, seat, &outcome, &events)?)
    }
}
