use serde::Serialize;
use serde_json::{Value, json};
use turnlog_core::{Aggregate, Invalid, Recorded, Viewer};
use turnlog_runtime::Halt;

use crate::{
    Scenario,
    difference::{assert_same, or_fail, to_json, trimmed_to},
};

/// What came of a command.
#[derive(Debug)]
#[must_use = "say what must have come of the command"]
pub struct Outcome<'a> {
    pub(crate) scenario: &'a Scenario,
    pub(crate) result: Result<Result<(), Halt>, Invalid>,
}

impl Outcome<'_> {
    /// Then it is accepted.
    #[track_caller]
    pub fn then_accepted(&self) -> &Self {
        assert!(self.is_accepted(), "expected the command to be accepted, but it {}", self.summary());
        self
    }

    /// Then it yields events of exactly these types, such as `game.started`, in this order.
    #[track_caller]
    pub fn then_types(&self, expected: &[&str]) -> &Self {
        let events = self.events();
        assert_same("the events' types", &json!(expected), &events.iter().map(Recorded::event_type).collect());
        self
    }

    /// Then the events that it sends to aggregates of type `A` are exactly these, secrets included.
    #[track_caller]
    pub fn then_events<A: Aggregate>(&self, expected: impl IntoIterator<Item = A::Event>) -> &Self {
        let events = self.events();
        let actual: Vec<_> = events.iter().filter_map(Recorded::of::<A>).collect();
        assert_same("the events", &to_json(&expected.into_iter().collect::<Vec<_>>()), &to_json(&actual));
        self
    }

    /// Then its events, each as `{"stream", "version", "type", "text", "data"}` with its secrets, have the members of
    /// the list `expected`, such as a `json!` value. They may have more.
    #[track_caller]
    pub fn then_json(&self, expected: impl Serialize) -> &Self {
        let expected: Value = to_json(&expected);
        assert_same("the events", &expected, &trimmed_to(&expected, &to_json(&self.events())));
        self
    }

    /// Then it is refused with this code, such as `not_found`. Gives the refusal's message.
    #[track_caller]
    pub fn then_refused(&self, code: &str) -> String {
        match &self.result {
            Ok(Err(halt)) if self.refusal_code() == Some(code) => halt.to_string(),
            _ => panic!("expected the refusal `{code}`, but the command {}", self.summary()),
        }
    }

    /// Then it is invalid, with a message that contains `words`.
    #[track_caller]
    pub fn then_invalid(&self, words: &str) {
        let matches = self.result.as_ref().is_err_and(|invalid| invalid.to_string().contains(words));
        assert!(matches, "expected invalid input that mentions {words:?}, but the command {}", self.summary());
    }

    /// Whether it was accepted.
    pub fn is_accepted(&self) -> bool {
        matches!(self.result, Ok(Ok(())))
    }

    /// The code that it was refused with, if it was.
    pub fn refusal_code(&self) -> Option<&str> {
        match &self.result {
            Ok(Err(Halt::Refused(refusal))) => Some(refusal.code()),
            Ok(Err(Halt::Forbidden(_))) => Some("forbidden"),
            Ok(Err(Halt::NotFound(_))) => Some("not_found"),
            Ok(Err(Halt::AlreadyExists(_))) => Some("already_exists"),
            _ => None,
        }
    }

    /// Its events with their secrets. It must have been accepted.
    #[track_caller]
    pub fn events(&self) -> Vec<Recorded> {
        self.events_seen_by(&Viewer::Operator)
    }

    /// Its events as `viewer` gets them. It must have been accepted.
    #[track_caller]
    pub fn events_seen_by(&self, viewer: &Viewer) -> Vec<Recorded> {
        let Scenario { world, log, .. } = self.then_accepted().scenario;
        let logged = log.last().into_iter().flat_map(|entry| entry.logged_events());
        let events: Vec<_> =
            or_fail(logged.map(|event| world.registry.read_event(&event, viewer)).collect(), "an event cannot be read");
        let values = world.personal_values();
        events.into_iter().map(|event| world.registry.show_event(event, &values)).collect()
    }

    fn summary(&self) -> String {
        match (&self.result, self.refusal_code()) {
            (Ok(Ok(())), _) => {
                let events = self.scenario.log.last().map(|entry| entry.events.as_slice()).unwrap_or_default();
                format!("was accepted with {events:?}")
            }
            (Ok(Err(halt)), Some(code)) => format!("was refused with `{code}`: {halt}"),
            (Ok(Err(halt)), None) => format!("failed: {halt}"),
            (Err(invalid), _) => format!("is invalid: {invalid}"),
        }
    }
}
