//! Has the engines fire timers and move bots, while other things get in between. Heads show that each took effect once.

use std::{collections::BTreeSet, pin::pin};

use turnlog::{BotName, Error, Seat};

use self::Meanwhile::{CallersSend, ClockGoesBack, Nothing, OtherEngineFires};
use super::{
    Engine, Simulation,
    callers::Sender,
    invariants,
    model::{Answer, Order},
};
use crate::{Fault, eventually};

/// What happens after timers were found due, and before they are decided.
#[derive(Clone, Copy)]
enum Meanwhile {
    Nothing,
    OtherEngineFires,
    CallersSend,
    ClockGoesBack,
}

impl Simulation<'_> {
    async fn check_agenda(&mut self, engine: usize) {
        let listed = self.engines[engine].world.timers(usize::MAX).await.unwrap();
        let found = BTreeSet::from_iter(listed.into_iter().map(|timer| (timer.stream, timer.due, timer.seat)));
        let timers = self.model.agenda.timers().map(|(stream, due)| (stream.clone(), Some(due), None));
        let bots = self.model.bots_turns().into_iter().map(|(stream, seat)| (stream, None, Some(seat)));
        assert_eq!(found, timers.chain(bots).collect());
    }

    /// Now and then everybody is away for long enough that the games' clocks rest.
    pub(super) async fn keep_time(&mut self, engine: usize) {
        self.check_agenda(engine).await;
        if self.dice.u8(..8) > 0 {
            let meanwhile = self.dice.choice([Nothing, Nothing, OtherEngineFires, CallersSend, ClockGoesBack]).unwrap();
            return self.fire_timers(engine, meanwhile).await;
        }
        for _ in 0..12 {
            self.surroundings.clock.jump(60);
            self.fire_timers(engine, Nothing).await;
        }
    }

    async fn fire_timers(&mut self, engine: usize, meanwhile: Meanwhile) {
        let (world, faults) = (self.engines[engine].world.clone(), self.engines[engine].faults.clone());
        let orders = self.model.due_orders(self.surroundings.clock.now());
        let hold = faults.hold_writer(&world).await;
        let sent = world.send_due_timers().await.unwrap();
        match meanwhile {
            OtherEngineFires => Box::pin(self.fire_timers(1 - engine, Nothing)).await,
            CallersSend => self.send_batch(1 - engine).await,
            ClockGoesBack => self.surroundings.clock.jump(-self.dice.i64(1..120)),
            Nothing => {}
        }
        let fault = if orders.is_empty() { None } else { self.plan_fault(engine) };
        drop(hold);
        outlast(eventually(sent).await, fault);
        faults.clear();

        for (due, order) in orders.into_iter().filter(|_| fault.is_none_or(Fault::takes_effect)) {
            let outcome = match due <= self.surroundings.clock.now() {
                true if self.take_effect(&order) => "timers fired",
                true => "timers overtaken",
                false => "timers no longer due",
            };
            self.tally.add(outcome, 1);
        }
        assert_eq!(world.head().await.unwrap(), self.model.head(), "after timers, under {fault:?}");
    }

    pub(super) async fn move_bot(&mut self, engine: usize) {
        self.check_agenda(engine).await;
        let Some((stream, name)) = self.dice.choice(self.model.bots_turns()) else { return };
        let worlds = [engine, 1 - engine].map(|engine| self.engines[engine].world.clone());
        let [own_move, rival_move] =
            worlds.each_ref().map(|world| world.move_bot(BotName::random(), Seat::new(stream.clone(), name.clone())));
        let mut fault = None;
        if self.dice.u8(..4) == 0 {
            let (mut own_move, mut hold) = (pin!(own_move), self.engines[engine].faults.hold());
            tokio::select! {
                result = &mut own_move => panic!("the bot did not move: {result:?}"),
                () = hold.reached() => {}
            }
            eventually(rival_move).await.unwrap().unwrap();
            drop(hold);
            eventually(own_move).await.unwrap().unwrap();
            self.tally.add("bots overtaken", 1);
        } else {
            fault = self.plan_fault(engine);
            outlast(eventually(own_move).await.map(Result::unwrap), fault);
            self.engines[engine].faults.clear();
        }

        if fault.is_none_or(Fault::takes_effect) {
            // Which move it picks is the bot's own affair.
            let entries = worlds[0].log().after(self.model.head().position()).first(1).await.unwrap();
            assert_ne!(entries[0].command_type(), "duel.forfeit");
            let (command, sender) = (entries[0].command().parse().unwrap(), Sender::Bot(stream, name));
            assert!(self.take_effect(&Order { command, sender, key: None, expect: None, is_valid: true }));
            self.tally.add("bots moved", 1);
        }
        assert_eq!(worlds[0].head().await.unwrap(), self.model.head(), "after a bot, under {fault:?}");
    }

    fn plan_fault(&mut self, engine: usize) -> Option<Fault> {
        let Engine { faults, .. } = &self.engines[engine];
        self.dice.choice(Fault::ALL).filter(|_| self.dice.u8(..6) == 0).inspect(|&fault| faults.fail(fault))
    }

    /// Only a conflict may keep it from doing so.
    fn take_effect(&mut self, order: &Order) -> bool {
        let seed = *self.surroundings.entropy.lock();
        match self.model.submit(order, self.surroundings.clock.now(), seed) {
            Answer::New(entry) => invariants::check(&self.model, &entry),
            Answer::Refused(code) if code == "version_conflict" => return false,
            answer => panic!("{order:?} gives {answer:?}"),
        }
        true
    }
}

fn outlast<T>(result: Result<T, Error>, fault: Option<Fault>) {
    match result {
        Ok(_) => {}
        Err(Error::Storage(_)) if fault.is_some() => {}
        Err(error) => panic!("under {fault:?}: {error}"),
    }
}
