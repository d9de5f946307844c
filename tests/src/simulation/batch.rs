//! Sends commands that share one commit, and compares each answer with the model's.

use futures_util::future::join_all;
use turnlog::{Accepted, StreamId, SubmitError};

use super::{
    Engine, Simulation,
    callers::Sender,
    commands, invariants,
    model::{Answer, Order},
};
use crate::{Fault, eventually};

impl Simulation<'_> {
    pub(super) async fn send_batch(&mut self, engine: usize) {
        let fault = self.dice.choice(Fault::ALL).filter(|_| self.dice.u8(..6) == 0);
        let undo = fault.filter(|fault| !fault.takes_effect()).map(|_| self.model.clone());
        let batch = self.plan_batch();
        let is_kept = undo.map(|before| self.model = before).is_none();
        let struck = fault.filter(|&fault| shows_in(&batch, fault));

        let Engine { world, faults } = &self.engines[engine];
        let hold = faults.hold_writer(world).await;
        fault.inspect(|&fault| faults.fail(fault));
        let send = |order: &Order| world.submit_json(order.to_json()).sent_by(order.sender.to_caller()).try_enqueue();
        let results: Vec<_> = batch.iter().map(|(order, _)| send(order)).collect();
        drop(hold);
        let results = eventually(join_all(results)).await;
        faults.clear();
        assert_eq!(world.head().await.unwrap(), self.model.head(), "after {struck:?} in {batch:#?}\n{results:#?}");

        self.tally.add("batches", 1);
        struck.inspect(|fault| self.tally.add(format!("fault {fault:?}"), 1));
        for ((order, answer), result) in batch.into_iter().zip(results) {
            let expected = expected(&answer, struck.and_then(Fault::code));
            assert_eq!(summary(&result), expected, "{order:?} under {struck:?} gave {result:?}");
            self.count(&order, &answer, &result, is_kept);
            match result.as_ref().map_err(SubmitError::status) {
                _ if order.key.is_none() => {}
                Err("failed" | "unknown") => self.retries.push_back(order),
                _ => self.answered.push(order),
            }
        }
    }

    /// The model decides each command as it is made, so that the next one can build on it.
    fn plan_batch(&mut self) -> Vec<(Order, Answer)> {
        self.surroundings.clock.jump(self.dice.i64(0..2));
        let (now, seed) = (self.surroundings.clock.now(), std::array::from_fn(|_| self.dice.u8(..)).into());
        *self.surroundings.entropy.lock() = seed;
        let most = self.dice.choice([1, 5, 20, 60]).unwrap();
        let mut batch: Vec<(Order, Answer)> = Vec::new();
        for index in 0..self.dice.u32(1..=most) {
            let order = match self.dice.u8(..100) {
                // The first is valid, so that the batch reaches the writer.
                _ if index == 0 => self.new_order(),
                0..50 if !self.retries.is_empty() => self.retries.pop_front().unwrap(),
                50..53 => self.dice.choice(&batch).unwrap().0.clone(),
                53..56 if !self.answered.is_empty() => self.dice.choice(&self.answered).unwrap().clone(),
                56 => {
                    Order { key: self.dice.choice(&self.answered).and_then(|old| old.key.clone()), ..self.new_order() }
                }
                57..59 => commands::spoil(self.new_order(), &mut self.dice),
                _ => self.new_order(),
            };
            let answer = self.model.submit(&order, now, seed);
            if let Answer::New(entry) = &answer {
                invariants::check(&self.model, entry);
            }
            self.sent += 1;
            batch.push((order, answer));
        }
        batch
    }

    fn new_order(&mut self) -> Order {
        let command = self.cast.next_command(&self.model, &mut self.dice);
        let key = (self.dice.u8(..4) > 0).then(|| format!("key-{}", self.sent));
        let expect = (self.dice.u8(..10) == 0).then(|| {
            let stream = self.dice.choice(self.model.streams()).cloned().unwrap_or(StreamId::from_stored("game/none"));
            let version = self.model.version(&stream).saturating_sub((self.dice.u8(..4) == 0).into());
            (stream, version)
        });
        let sender = Sender::pick(&command, &self.model, &mut self.dice);
        Order { command, sender, key, expect, is_valid: true }
    }

    fn count(&mut self, order: &Order, answer: &Answer, result: &Result<Accepted, SubmitError>, is_kept: bool) {
        let name = |accepted: &Accepted| if accepted.is_repeat() { "repeat" } else { "accepted" };
        self.tally.add("commands", 1);
        self.tally.add(format!("answer {}", result.as_ref().map_or_else(SubmitError::code, name)), 1);
        if let (Answer::New(entry), true) = (answer, is_kept) {
            self.tally.add(format!("accepted {}", order.command["type"].as_str().unwrap()), 1);
            self.tally.add(format!("sent by {}", order.sender.sort()), 1);
            for event in &entry.events {
                self.tally.add(format!("event {}", event.event_type), 1);
                invariants::milestone(event).inspect(|milestone| self.tally.add(format!("reached {milestone}"), 1));
            }
        }
    }
}

/// A batch of refusals never comes to its commit, and one that only repeats is found in the log whatever became of that.
fn shows_in(batch: &[(Order, Answer)], fault: Fault) -> bool {
    batch.iter().any(|(_, answer)| match answer {
        Answer::New(_) => true,
        Answer::Repeat(_) => !matches!(fault, Fault::LostAnswer { .. }),
        Answer::Refused(_) | Answer::Invalid => fault == Fault::NoLock,
    })
}

/// `failure` is the code for those commands of the batch that would have been accepted.
fn expected(answer: &Answer, failure: Option<&str>) -> String {
    match (answer, failure) {
        (Answer::Invalid, _) => "invalid".to_owned(),
        (Answer::Refused(code), None) => code.clone(),
        // It may rest on a neighbour that was never stored.
        (Answer::Refused(_), Some(_)) => "storage".to_owned(),
        (_, Some(code)) => code.to_owned(),
        (Answer::New(entry) | Answer::Repeat(entry), None) => {
            let events = entry.events.iter().map(|event| (&event.stream, event.version, event.event_type.as_str()));
            format!("{:?}", (entry.position, matches!(answer, Answer::Repeat(_)), Vec::from_iter(events)))
        }
    }
}

fn summary(result: &Result<Accepted, SubmitError>) -> String {
    match result {
        Err(error) => error.code().to_owned(),
        Ok(accepted) => {
            let events = accepted.events().iter().map(|event| (event.stream(), event.version(), event.event_type()));
            format!("{:?}", (accepted.position(), accepted.is_repeat(), Vec::from_iter(events)))
        }
    }
}
