use std::ops::Deref;

use crate::{Aggregate, Id, Loaded, StreamId, Vacant, erased::AnyEvent};

/// The events that a command decided on, in order, for any number of streams. They are stored all or not at all.
#[derive(Debug, Default)]
#[must_use]
pub struct Changes {
    pub(crate) events: Vec<(StreamId, Box<dyn AnyEvent>)>,
}

impl Changes {
    /// Accepts the command although nothing happens.
    pub fn none() -> Self {
        Self::default()
    }

    /// Sends `events` to one aggregate.
    pub fn to<A: Aggregate>(target: &impl Target<A>, events: impl IntoIterator<Item = A::Event>) -> Self {
        Self::none().and(target, events)
    }

    /// Then sends `events` to `target`.
    pub fn and<A: Aggregate>(mut self, target: &impl Target<A>, events: impl IntoIterator<Item = A::Event>) -> Self {
        for event in events {
            self.push(target, event);
        }
        self
    }

    /// Then adds the events of a [`Draft`], or of other changes.
    pub fn merge(mut self, later: impl Into<Self>) -> Self {
        self.events.append(&mut later.into().events);
        self
    }

    /// Then sends one event to `target`.
    pub fn push<A: Aggregate>(&mut self, target: &impl Target<A>, event: A::Event) {
        self.events.push((target.target_id().stream().clone(), Box::new(event)));
    }
}

/// An aggregate that a command has loaded, and so may send events to: a [`Loaded`] or a [`Vacant`].
#[diagnostic::on_unimplemented(
    message = "events cannot be sent to `{Self}`",
    note = "pass the `Loaded` or `Vacant` that the command's `load` returned"
)]
pub trait Target<A>: sealed::Sealed<A> {}

impl<A: Aggregate> Target<A> for Loaded<A> {}
impl<A: Aggregate> Target<A> for Vacant<A> {}

mod sealed {
    use super::{Aggregate, Id, Loaded, Vacant};

    pub trait Sealed<A> {
        fn target_id(&self) -> &Id<A>;
    }

    impl<A: Aggregate> Sealed<A> for Loaded<A> {
        fn target_id(&self) -> &Id<A> {
            self.id()
        }
    }

    impl<A: Aggregate> Sealed<A> for Vacant<A> {
        fn target_id(&self) -> &Id<A> {
            self.id()
        }
    }
}

/// An aggregate with the events decided so far applied to it. It dereferences to that state, and becomes [`Changes`].
#[derive(Debug)]
pub struct Draft<A> {
    id: Id<A>,
    state: A,
    changes: Changes,
}

impl<A: Aggregate> Draft<A> {
    pub(super) fn new(id: Id<A>, state: A) -> Self {
        Self { id, state, changes: Changes::none() }
    }

    /// A new aggregate after its first event.
    #[expect(clippy::panic, reason = "there is no state to go on with, and a rule's panic fails only its command")]
    pub(super) fn begin(vacant: &Vacant<A>, first: A::Event) -> Self {
        match A::begin_with_id(vacant.id(), &first) {
            Ok(state) => Self { id: vacant.id().clone(), state, changes: Changes::to(vacant, [first]) },
            Err(cause) => panic!("{} cannot begin with this event: {cause}", vacant.id().stream()),
        }
    }

    /// Its events, and then those of another stream's draft, or other changes.
    pub fn merge(self, later: impl Into<Changes>) -> Changes {
        self.changes.merge(later)
    }

    /// Adds `event` and applies it. If it is [`Impossible`](crate::Impossible), the command fails once it is decided.
    pub fn record(&mut self, event: A::Event) {
        // The engine folds the same event again, and reports the error then.
        let _ = self.state.evolve(&event);
        self.changes.events.push((self.id.stream().clone(), Box::new(event)));
    }
}

impl<A> Deref for Draft<A> {
    type Target = A;

    fn deref(&self) -> &A {
        &self.state
    }
}

impl<A> From<Draft<A>> for Changes {
    fn from(draft: Draft<A>) -> Self {
        draft.changes
    }
}
