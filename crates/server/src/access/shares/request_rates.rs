//! How many requests each player and each seat may send, and how many guests may come.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use parking_lot::Mutex;

use crate::{access::Holder, http::Problem};

/// A caller who has been quiet may send this much time's worth of requests at once.
const BURST: Duration = Duration::from_secs(5);
/// Each guest is a new player with a new share. So one may come in each such time, and a minute's worth at once.
const GUEST_COST: Duration = Duration::from_secs(1);
const GUEST_BURST: Duration = Duration::from_secs(60);

/// A rate limiter. Each request adds `cost` to its caller's debt, which shrinks as time passes and may not exceed
/// [`BURST`].
#[derive(Debug)]
pub(crate) struct RequestRates {
    cost: Duration,
    debts: Mutex<Debts>,
}

#[derive(Debug)]
struct Debts {
    paid_off: HashMap<Holder, Instant>,
    guests_paid_off: Instant,
    swept: Instant,
}

impl RequestRates {
    pub(crate) fn new(per_second: u32) -> Self {
        let debts = Debts { paid_off: HashMap::new(), guests_paid_off: Instant::now(), swept: Instant::now() };
        Self { cost: Duration::from_secs(1) / per_second.max(1), debts: Mutex::new(debts) }
    }

    /// Fails if [`RequestRates::spend`] would.
    pub(crate) fn peek(&self, holder: &Holder) -> Result<(), Problem> {
        self.debt_after_one_more(&self.debts.lock(), holder, Instant::now()).map(drop)
    }

    pub(crate) fn spend(&self, holder: &Holder) -> Result<(), Problem> {
        self.spend_at(holder, Instant::now())
    }

    /// All guests have one debt, since nothing tells them apart before they have a token.
    pub(crate) fn spend_on_guest(&self) -> Result<(), Problem> {
        let (mut debts, now) = (self.debts.lock(), Instant::now());
        let debt = debts.guests_paid_off.duration_since(now) + GUEST_COST;
        if debt > GUEST_BURST {
            return Err(Problem::past_share("too many guests are signing in; try again shortly"));
        }
        debts.guests_paid_off = now + debt;
        Ok(())
    }

    fn spend_at(&self, holder: &Holder, now: Instant) -> Result<(), Problem> {
        if !holder.is_rationed() {
            return Ok(());
        }
        let mut debts = self.debts.lock();
        if now.duration_since(debts.swept) > BURST {
            debts.paid_off.retain(|_, paid_off| *paid_off > now);
            debts.swept = now;
        }
        let debt = self.debt_after_one_more(&debts, holder, now)?;
        debts.paid_off.insert(holder.clone(), now + debt);
        Ok(())
    }

    fn debt_after_one_more(&self, debts: &Debts, holder: &Holder, now: Instant) -> Result<Duration, Problem> {
        let debt = debts.paid_off.get(holder).map_or(Duration::ZERO, |paid_off| paid_off.duration_since(now));
        if debt + self.cost > BURST {
            return Err(Problem::past_share("this caller sends too many requests; slow down"));
        }
        Ok(debt + self.cost)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_is_saved_up_for_a_while_and_forgotten_once_it_is_whole() {
        let (rates, start) = (RequestRates::new(10), Instant::now());
        let [one, other] = ["p1", "p2"].map(|id| Holder::Player(id.parse().unwrap()));
        let passed = |holder, second| {
            (0..1000).filter(|_| rates.spend_at(holder, start + Duration::from_secs(second)).is_ok()).count()
        };

        assert_eq!([passed(&one, 0), passed(&other, 0), passed(&Holder::Host, 0)], [50, 50, 1000]);
        assert_eq!([passed(&one, 1), passed(&one, 3), passed(&one, 100)], [10, 20, 50]);
        assert_eq!(rates.debts.lock().paid_off.len(), 1);
    }
}
