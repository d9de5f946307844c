use futures_util::future::BoxFuture;
use serde::Serialize;
use tokio::sync::oneshot;
use turnlog_engine::Queued;
use turnlog_runtime::Request;

use super::pending::{Typing, as_its_caller_knows_it};
use crate::{
    Accepted, Actor, Caller, Error, Hash, Invalid, Key, Meta, Pending, Sequence, StreamId, SubmitError, Version,
    Viewer, World,
};

/// A command that is about to be submitted. Await it for its result. `R` is its rule set's refusal.
///
/// A value that is not valid makes it fail as [`SubmitError::Invalid`]. If its future is dropped, the command is applied
/// whole or not at all, and sending it again with its [key](Submission::key) tells which.
#[derive(Debug)]
#[must_use = "it does nothing until it is awaited or enqueued"]
pub struct Submission<R> {
    world: World,
    request: Result<Request, Invalid>,
    sequence: Option<Sequence>,
    viewer: Option<Viewer>,
    typing: Typing<R>,
}

impl<R> Submission<R> {
    pub(super) fn new(world: &World, request: Result<Request, Invalid>, typing: Typing<R>) -> Self {
        Self { world: world.clone(), request, sequence: None, viewer: None, typing }
    }

    /// Makes it safe to retry: the same command under the same key gives the first result again, and writes nothing.
    ///
    /// A key has up to 128 characters, and is good for the life of the world. A refusal does not use it up.
    pub fn key(self, key: impl AsRef<str>) -> Self {
        self.with("key", Key::new(key), |request, key| request.key = Some(key))
    }

    /// Sends it as a player, a seat or a member of staff, with their rights and not the host's. It fails as
    /// [`SubmitError::Forbidden`] unless they are among the command's [senders](crate::Command::senders).
    ///
    /// The entry keeps the caller. Each player's and each seat's [keys](Submission::key) are their own.
    pub fn sent_by(self, caller: impl Into<Caller>) -> Self {
        let caller = caller.into();
        let checked = if caller.timer().is_some() || caller.bot().is_some() {
            Err(Invalid::new("only the engine sends commands as a timer or a bot"))
        } else {
            Ok(caller)
        };
        self.with("caller", checked, |request, caller| request.caller = caller)
    }

    /// Records who asked, in up to 128 characters.
    pub fn actor(self, actor: impl AsRef<str>) -> Self {
        self.with("actor", Actor::new(actor), |request, actor| request.actor = Some(actor))
    }

    /// Records anything that serializes as a JSON object. Rules never see it, and the log never forgets it.
    pub fn meta(self, meta: impl Serialize) -> Self {
        self.with("meta", Meta::new(&meta), |request, meta| request.meta = Some(meta))
    }

    /// Fails as [`SubmitError::VersionConflict`] unless `stream` is at `version`, where 0 means not yet created.
    pub fn expect(self, stream: impl Into<StreamId>, version: impl Into<Version>) -> Self {
        let stream = stream.into();
        let known = self.world.engine().registry().require_kind(stream.kind()).map(drop);
        self.with("expect", known, |request, ()| {
            request.expect.insert(stream, version.into());
        })
    }

    /// Lets the result's events hold the secrets that `viewer` may see. By default they hold those of the
    /// [caller](Submission::sent_by)'s seat, and else none.
    pub fn seen_by(self, viewer: Viewer) -> Self {
        Self { viewer: Some(viewer), ..self }
    }

    /// Fails if an earlier command of `sequence` failed in storage, so that it is not applied out of its order.
    pub fn in_sequence(self, sequence: &Sequence) -> Self {
        Self { sequence: Some(sequence.clone()), ..self }
    }

    fn with<T>(mut self, field: &str, value: Result<T, Invalid>, set: impl FnOnce(&mut Request, T)) -> Self {
        self.request = self.request.and_then(|mut request| {
            set(&mut request, value.map_err(|invalid| invalid.in_field(field))?);
            Ok(request)
        });
        self
    }

    /// Waits for a place in the queue, but not for the result. Commands are decided in the order they were enqueued.
    ///
    /// One caller's commands then share commits, which is many times faster than awaiting each.
    ///
    /// ```
    /// use turnlog::{Sequence, character::Create};
    ///
    /// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// # let world = turnlog::World::in_memory().await?;
    /// let (sequence, mut results) = (Sequence::new(), Vec::new());
    /// for number in 1..=100 {
    ///     results.push(world.submit(Create::new(format!("guard-{number}"))?).in_sequence(&sequence).enqueue().await);
    /// }
    /// for (number, result) in (1..).zip(results) {
    ///     assert_eq!(result.await?.position().get(), number);
    /// }
    /// # Ok(()) }
    /// ```
    pub async fn enqueue(self) -> Pending<R> {
        let (world, command, pending) = self.into_parts();
        if let Some(command) = command {
            world.engine().enqueue(command).await;
        }
        pending
    }

    /// Like [`Submission::enqueue`], but the result is [`SubmitError::Overloaded`] if the queue is full.
    pub fn try_enqueue(self) -> Pending<R> {
        let (world, command, pending) = self.into_parts();
        if let Some(command) = command {
            world.engine().try_enqueue(command);
        }
        pending
    }

    /// Tells whether it would be accepted now, and if not why. Nothing is stored, and its key is not used up.
    ///
    /// It gives no events, and rolls with dice of its own, which say nothing of the real ones. A
    /// [caller](Submission::sent_by) other than the host may try only what is
    /// [open to dry runs](crate::Command::OPEN_TO_DRY_RUNS).
    ///
    /// ```
    /// use turnlog::game::{AddSurvivor, Start};
    ///
    /// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// # let world = turnlog::World::in_memory().await?;
    /// world.submit(Start::new("g1")?).dry_run().await?;
    /// assert!(world.submit(AddSurvivor::new("g1", "Ann")?).dry_run().await.is_err());
    /// # Ok(()) }
    /// ```
    pub async fn dry_run(self) -> Result<(), SubmitError<R>> {
        let Self { world, request, typing, .. } = self;
        let mut request = request?;
        let given_key = make_key_private(&mut request);
        let result = match world.read(move |engine| Ok(engine.dry_run(request))).await {
            Ok(result) => result,
            Err(Error::Closed) => Err(SubmitError::Closed),
            Err(other) => Err(SubmitError::Defect(other.to_string())),
        };
        result.map_err(|error| as_its_caller_knows_it(error, given_key, typing))
    }

    fn into_parts(self) -> (World, Option<Queued>, Pending<R>) {
        let Self { world, mut request, sequence, viewer, typing } = self;
        let given_key = request.as_mut().ok().and_then(make_key_private);
        // The host can repeat a seat's command under its stored key, and must not be taken for that seat.
        let is_host = request.as_ref().is_ok_and(|request| request.caller.is_host());
        let viewer = viewer.or(is_host.then_some(Viewer::Public));
        let (reply, replied) = oneshot::channel();
        let command = request.as_ref().map_or("", |request| request.command.command_type.name);
        let pending =
            Pending::new(replied, world.catalog(), viewer, given_key, typing, tracing::debug_span!("submit", command));
        let error = match request {
            Ok(_) if world.is_closed() => SubmitError::Closed,
            Ok(request) => return (world, Some(Queued { request, sequence, appointment: None, reply }), pending),
            Err(invalid) => invalid.into(),
        };
        let _ = reply.send(Err(error));
        (world, None, pending)
    }
}

/// Replaces the key of a player or a seat by one that nobody else can have, and gives the one that was replaced.
fn make_key_private(request: &mut Request) -> Option<Key> {
    let key = request.key.clone()?;
    // A hash, since the parts together may be longer than a key. None of them can hold a line end.
    let (prefix, parts) = match (request.caller.player(), request.caller.seat()) {
        (Some(player), _) => ("turnlog-player", format!("{player}\n{key}")),
        (None, Some(seat)) => ("turnlog-seat", format!("{}\n{}\n{key}", seat.stream(), seat.name().lowercase())),
        (None, None) => return None,
    };
    request.key = Key::new(format!("{prefix}:{}", Hash::of(&[parts.as_bytes()]))).ok();
    Some(key)
}

impl<R: 'static> IntoFuture for Submission<R> {
    type Output = Result<Accepted, SubmitError<R>>;
    type IntoFuture = BoxFuture<'static, Self::Output>;

    fn into_future(self) -> Self::IntoFuture {
        Box::pin(async move { self.enqueue().await.await })
    }
}
