//! One sitting at a duel. It narrates the stored events, whichever process wrote them, and then asks for a decision or fights on.

use std::time::Duration;

use tokio::time::sleep;
use turnlog::{
    Error, Id, Position, State, SubmitError, Subscription, World,
    duel::{Choose, Decision, Duel, DuelEvent, DuelState, DuelView, Play, Refusal, SeedSource, Side, Troop},
};

use super::submitting::{ACTOR, random};
use crate::{
    failure::Failure,
    keyboard::Keyboard,
    output::{Output, Text, Tone, to_the_second},
    verbs::duel::narrator::{Narrator, indented, under},
};

const PAUSE: Duration = Duration::from_millis(650);
const LOOK_EVERY: Duration = Duration::from_millis(250);

#[derive(Debug)]
pub(super) struct Bout<'a> {
    out: &'a Output,
    world: &'a World,
    duel: &'a Id<Duel>,
    narrator: Narrator,
    /// The sides that are chosen for at this keyboard.
    sides: Vec<Side>,
    /// What happened up to here is told without pauses. With `None`, everything is.
    live_after: Option<Position>,
    /// With a given seed the duel should be repeatable, so its choices carry no random nonce.
    is_seed_given: bool,
}

impl<'a> Bout<'a> {
    pub(super) async fn join(
        out: &'a Output,
        world: &'a World,
        duel: &'a Id<Duel>,
        only: Option<Side>,
        pauses: bool,
    ) -> Result<Self, Failure> {
        let state = world.state::<Duel>(duel).await?;
        if let Some(side) = only.filter(|&side| !state.side(side).player) {
            return Err(Failure::refused(format!("the computer leads the {side} of {duel}")));
        }
        let is_ours = |&side: &Side| state.side(side).player && only.is_none_or(|only| only == side);
        let (sides, live_after) = (Side::BOTH.into_iter().filter(is_ours).collect(), pauses.then(|| state.position()));
        Ok(Self { out, world, duel, narrator: Narrator(state.into_view()), sides, live_after, is_seed_given: false })
    }

    /// Plays until the duel ends or the player leaves. Tells whether the duel has ended.
    pub(super) async fn play(mut self, keyboard: &mut Keyboard) -> Result<bool, Failure> {
        if self.sides.len() > 1 {
            keyboard.hide()?;
        }
        self.out.lines(under("Duel", [Tone::Strong.of(self.duel)]));
        let (mut events, mut advised_at) = (self.world.subscribe().stream(self.duel.clone()), None);
        while !self.out.is_closed() {
            let state = self.world.state::<Duel>(self.duel).await?;
            self.tell(&mut events, state.position()).await?;
            if state.state == DuelState::Ended {
                let mut aftermath = self.world.subscribe().only::<Troop>().after(state.position().previous());
                self.tell(&mut aftermath, state.position()).await?;
                return Ok(true);
            }
            let Some(&side) = self.sides.iter().find(|&&side| state.side(side).waiting) else {
                self.fight_on(&state).await?;
                continue;
            };
            if advised_at != Some(state.turn) {
                advised_at = Some(state.turn);
                self.out.lines(advice(&state));
            }
            let question = self.question(&state, side);
            tokio::select! {
                decision = keyboard.ask(self.out, &question, understand) => match decision? {
                    Some(decision) => self.choose(&state, side, decision).await?,
                    None => return Ok(false),
                },
                moved = self.until(|now| now.turn != state.turn || !now.side(side).waiting) => {
                    moved?;
                    self.out.line(Tone::Warning.of("the duel has moved on."));
                }
            }
        }
        Ok(false)
    }

    async fn tell(&mut self, events: &mut Subscription, until: Position) -> Result<(), Error> {
        while events.position() < until
            && let Some(event) = events.next().await.transpose()?
        {
            match event.of::<Duel>() {
                Some(DuelEvent::Started { seed_source, .. }) => self.is_seed_given = *seed_source == SeedSource::Given,
                Some(DuelEvent::TurnFought { .. }) if self.live_after.is_some_and(|old| event.position() > old) => {
                    self.out.flushing(sleep(PAUSE)).await;
                }
                _ => {}
            }
            self.out.json(&event);
            self.out.lines(self.narrator.tell(&event));
        }
        self.out.flush();
        Ok(())
    }

    fn question(&self, duel: &DuelView, side: Side) -> Text {
        let unseen = if self.sides.len() > 1 { " (typed unseen)" } else { "" };
        indented(Tone::Strong.of(&duel.side(side).general) + ", your decision" + Tone::Faint.of(unseen))
    }

    async fn choose(&self, duel: &DuelView, side: Side, decision: Decision) -> Result<(), Failure> {
        let nonce = if self.is_seed_given { String::new() } else { hex::encode(random::<16>()?) };
        let choose = Choose::new(self.duel, side, decision)?.turn(duel.turn).nonce(nonce)?;
        match self.world.submit(choose).actor(ACTOR).await {
            Err(SubmitError::Refused(
                late @ (Refusal::StaleTurn { .. } | Refusal::AlreadyChosen { .. } | Refusal::DuelEnded { .. }),
            )) => self.out.line(indented(Tone::Warning.of(format!("Too late: {late}")))),
            Err(error) => return Err(error.into()),
            Ok(_) => {}
        }
        Ok(())
    }

    /// Waits for a player who chooses elsewhere, for as long as the duel gives them.
    async fn fight_on(&self, duel: &State<DuelView>) -> Result<(), Failure> {
        if let Some(other) = Side::BOTH.into_iter().map(|side| duel.side(side)).find(|side| side.waiting) {
            self.out.line(indented(Tone::Faint.of(format!("Waiting for {} to choose…", other.general))));
            tokio::select! {
                moved = self.out.flushing(self.until(|now| now.version() != duel.version())) => return Ok(moved?),
                overdue = self.until_deadline(duel) => overdue?,
            }
        }
        match self.world.submit(Play::new(self.duel)?).actor(ACTOR).expect(self.duel.clone(), duel.version()).await {
            // A conflict means that another process played first. Its turns are narrated from the log, like ours.
            Ok(_) | Err(SubmitError::VersionConflict { .. }) => Ok(()),
            Err(error) => Err(error.into()),
        }
    }

    async fn until(&self, holds: impl Fn(&State<DuelView>) -> bool) -> Result<(), Error> {
        loop {
            sleep(LOOK_EVERY).await;
            if holds(&self.world.state::<Duel>(self.duel).await?) {
                return Ok(());
            }
        }
    }

    async fn until_deadline(&self, duel: &DuelView) -> Result<(), Error> {
        let Some(deadline) = duel.deadline else { return std::future::pending().await };
        while self.world.now().await? < deadline {
            sleep(LOOK_EVERY).await;
        }
        Ok(())
    }
}

fn advice(duel: &DuelView) -> Vec<Text> {
    let option = |beaten: Decision| {
        let mut letters = beaten.counter().to_string();
        let initial = letters.remove(0);
        Tone::Accent.of(format!("[{initial}]")) + Tone::Strong.of(letters) + format!(" beats {beaten}   ")
    };
    let options = option(Decision::Skill) + option(Decision::Attack) + option(Decision::Defend);
    let (winner, beaten) = (duel.tuning.counter_percent, duel.tuning.countered_percent);
    let stakes = format!("The winning decision deals {winner}% damage, the beaten one {beaten}%. [q]uit");
    let deadline = duel.deadline.map(|time| Tone::Warning.of(format!("Choose by {}.", to_the_second(time))));
    under("Decide", [options, Tone::Faint.of(stakes)].into_iter().chain(deadline))
}

/// Reads a decision. The error never quotes the answer, which would show the other player a mistyped choice.
fn understand(answer: &str) -> Result<Decision, String> {
    for (decision, number) in Decision::ALL.into_iter().zip(1_u8..) {
        let begins_its_name = !answer.is_empty() && decision.to_string().starts_with(answer);
        if begins_its_name || answer == number.to_string() {
            return Ok(decision);
        }
    }
    Err("Type a, d or s, or q to leave for now, and then Enter.".to_owned())
}
