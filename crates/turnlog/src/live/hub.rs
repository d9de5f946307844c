//! The task that folds what the tail hears, and hands it to those who follow it.
//!
//! It ends with its last follower. It also ends if the tail lets it go or a state cannot be loaded: its followers then
//! start another, which knows nothing of a log that may have gone back.

use std::{collections::BTreeMap, future::poll_fn, sync::Arc, task::Poll};

use tokio::{
    sync::{mpsc, oneshot},
    task::coop,
};
use turnlog_core::erased::OwnerTag;
use turnlog_runtime::{Folded, Registry, forgotten_by};

use super::{
    board::{Board, Follower, FollowerId},
    states::{Current, States},
};
use crate::{
    Error, Head, StreamId, Version, World,
    follow::tail::{Listener, SharedEntry},
};

/// While many players connect at once, a move waits for the states of no more than these.
const REQUESTS_AT_ONCE: usize = 64;
const ALL_ENTRIES: u64 = u32::MAX as u64;

pub(super) enum HubRequest {
    /// Registers a follower. Once this is answered, it gets every change of its player's streams.
    Add(FollowerId, Follower, oneshot::Sender<()>),
    /// Puts the present state of these streams into the follower's mailbox, and then answers.
    Show(FollowerId, Vec<StreamId>, oneshot::Sender<()>),
    Remove(FollowerId),
}

/// The way to a world's hub, if that runs.
#[derive(Default)]
pub(crate) struct Door(tokio::sync::Mutex<(u64, Option<mpsc::WeakUnboundedSender<HubRequest>>)>);

impl Door {
    /// Gives a new follower's id and its way to the hub, which it starts if need be.
    pub(super) async fn enter(&self, world: &World) -> Result<(FollowerId, mpsc::UnboundedSender<HubRequest>), Error> {
        let (last_id, running) = &mut *self.0.lock().await;
        *last_id += 1;
        if let Some(hub) = running.as_ref().and_then(|hub| hub.upgrade()).filter(|hub| !hub.is_closed()) {
            return Ok((FollowerId(*last_id), hub));
        }
        let (head, listener) = world.listen_from_head().await?;
        let (sender, requests) = mpsc::unbounded_channel();
        let (registry, board, states) = (world.engine().registry().clone(), Board::default(), States::new());
        tokio::spawn(Hub { world: world.clone(), registry, head, board, states }.run(listener, requests));
        *running = Some(sender.downgrade());
        Ok((FollowerId(*last_id), sender))
    }
}

struct Hub {
    world: World,
    registry: Arc<Registry>,
    /// The last entry that it has heard.
    head: Head,
    board: Board,
    states: States,
}

/// A stream that is to be shown in this round.
#[derive(Default)]
struct StreamToShow {
    /// Nothing until it has been loaded.
    current: Option<Current>,
    has_changed: bool,
    asked: Vec<FollowerId>,
}

type Round = BTreeMap<StreamId, StreamToShow>;

impl Hub {
    async fn run(mut self, mut listener: Listener, mut receiver: mpsc::UnboundedReceiver<HubRequest>) {
        let mut requests = Vec::new();
        loop {
            coop::consume_budget().await;
            // The tail is polled after the requests, and outside tokio's budget, so that each request is served with
            // every entry that came before it.
            let next = coop::unconstrained(poll_fn(|context| {
                let received = receiver.poll_recv_many(context, &mut requests, REQUESTS_AT_ONCE);
                match (received, listener.poll_next(context, ALL_ENTRIES)) {
                    (Poll::Ready(0), _) | (_, Poll::Ready(None)) => Poll::Ready(None),
                    (_, Poll::Ready(Some(heard))) => Poll::Ready(Some((heard.entries, heard.head))),
                    (Poll::Ready(_), Poll::Pending) => Poll::Ready(Some((Vec::new(), self.head))),
                    (Poll::Pending, Poll::Pending) => Poll::Pending,
                }
            }));
            let Some((entries, head)) = next.await else { return };
            self.head = head;
            let mut round = Round::new();
            let answers: Vec<_> = requests.drain(..).filter_map(|request| self.serve(request, &mut round)).collect();
            self.fold(&entries, &mut round);
            self.heed_erasures(&entries, &mut round);
            if let Err(error) = self.load(&mut round).await {
                return tracing::warn!(%error, "live views begin anew");
            }
            self.show(round);
            for answer in answers {
                let _ = answer.send(());
            }
        }
    }

    fn serve(&mut self, request: HubRequest, round: &mut Round) -> Option<oneshot::Sender<()>> {
        match request {
            HubRequest::Add(id, follower, answer) => {
                self.board.add(id, follower);
                Some(answer)
            }
            HubRequest::Show(id, streams, answer) => {
                for stream in streams {
                    let due = || StreamToShow { current: self.states.take(&stream), ..StreamToShow::default() };
                    round.entry(stream.clone()).or_insert_with(due).asked.push(id);
                }
                Some(answer)
            }
            HubRequest::Remove(id) => {
                for stream in self.board.remove(id) {
                    if let Some(current) = self.states.take(&stream) {
                        let is_followed = self.board.is_followed(&stream);
                        self.states.keep(stream, current, is_followed, &self.registry);
                    }
                }
                None
            }
        }
    }

    fn fold(&mut self, entries: &[Arc<SharedEntry>], round: &mut Round) {
        for logged in entries.iter().flat_map(|shared| shared.entry().logged_events()) {
            let stream = &logged.event.stream;
            if !round.contains_key(stream) {
                let current = self.states.take(stream);
                if current.is_none() && !(self.board.has_players() && self.registry.has_players(stream.kind())) {
                    continue;
                }
                round.insert(stream.clone(), StreamToShow { current, ..StreamToShow::default() });
            }
            let Some(due) = round.get_mut(stream) else { continue };
            due.has_changed = true;
            if logged.event.version == Version::default().next() {
                due.current = Some(Current::new(Ok(Folded::default())));
            }
            if let Some(current) = &mut due.current {
                current.apply(&logged, &self.registry);
            }
        }
    }

    /// Sends views again that show a player who has been forgotten, so that the values leave the screens too.
    fn heed_erasures(&mut self, entries: &[Arc<SharedEntry>], round: &mut Round) {
        for player in entries.iter().filter_map(|shared| forgotten_by(shared.entry())) {
            for stream in self.states.showing(OwnerTag::of(&player)) {
                let current = self.states.take(&stream);
                round.insert(stream, StreamToShow { current, has_changed: true, asked: Vec::new() });
            }
        }
    }

    async fn load(&mut self, round: &mut Round) -> Result<(), Error> {
        let missing = round.iter().filter(|(_, due)| due.current.is_none()).map(|(stream, _)| stream.clone());
        let (missing, head) = (Vec::from_iter(missing), self.head);
        if missing.is_empty() {
            return Ok(());
        }
        // `derive` has a queue apart from ordinary reads, so that busy readers make no move late.
        for (stream, folded) in self.world.derive("_live", move |engine| engine.states_at(head, &missing)).await? {
            round.entry(stream).or_default().current = Some(Current::new(folded.map_err(|cause| cause.to_string())));
        }
        Ok(())
    }

    fn show(&mut self, round: Round) {
        for (stream, StreamToShow { current, has_changed, asked }) in round {
            let Some(mut current) = current else { continue };
            self.board.show((&stream, &mut current), has_changed, asked, &self.registry);
            let is_followed = self.board.is_followed(&stream);
            self.states.keep(stream, current, is_followed, &self.registry);
        }
    }
}
