//! A forger who has the program and write access to a sealed world, but not its key, and who must always be caught.

mod changes;

use std::{collections::BTreeMap, fs};

use fastrand::Rng;
use turnlog::{
    AuditReport, Check, Error, KeptHead, SigningKey, World,
    character::{Attack, Create},
    game,
};

use self::changes::{Forgery, NAME, program};
use crate::{Faults, Site};

const CHANGES_PER_WORLD: u64 = 100;

/// How often each kind of change was made, and how often honest entries followed one.
pub type Tally = BTreeMap<String, u64>;

/// What the host does about the time of the change.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Host {
    Rests,
    Restarts,
    KeepsRunning,
}

/// Makes `changes` changes, each to a fresh copy of a world, and panics unless each is caught.
pub async fn run(seed: u64, changes: u64) -> Tally {
    let (mut dice, mut tally) = (Rng::with_seed(seed), Tally::new());
    for first in (0..changes).step_by(CHANGES_PER_WORLD as usize) {
        let victim = Victim::new(&mut dice).await;
        for number in first..changes.min(first + CHANGES_PER_WORLD) {
            let change = dice.choice(Forgery::ALL).unwrap();
            let host = dice.choice([Host::Rests, Host::Restarts, Host::KeepsRunning]).unwrap();
            let what = format!("seed {seed}, change {number}: {change:?}, while the host {host:?}");
            let has_written = victim.suffer(change, host, &mut dice, &what).await;
            *tally.entry(format!("{change:?}")).or_default() += 1;
            *tally.entry("followed by honest entries".to_owned()).or_default() += u64::from(has_written);
        }
    }
    tally
}

/// A closed, sealed world, and its last kept head.
struct Victim {
    site: Site,
    key: SigningKey,
    kept: KeptHead,
}

impl Victim {
    async fn new(dice: &mut Rng) -> Self {
        let (site, key, faults) = (Site::file(), SigningKey::generate(NAME).unwrap(), Faults::default());
        let world = site.open_with(faults.afflict(program().rules::<game::Rules>().key(key.clone()))).await;
        for id in ["ann", "bob"] {
            world.submit(Create::new(id).unwrap()).await.unwrap();
        }
        for _ in 0..dice.u32(3..8) {
            let hold = faults.hold_writer(&world).await;
            let blow = |_| world.submit(Attack::with_damage("ann", "bob", 1).unwrap()).actor("lobby").try_enqueue();
            let commit: Vec<_> = (0..dice.u32(1..5)).map(blow).collect();
            drop(hold);
            for blow in commit {
                blow.await.unwrap();
            }
        }
        let kept = world.signed_head().await.unwrap();
        world.close().await.unwrap();
        let victim = Self { site, key, kept };

        let unchanged = victim.copy();
        let host = victim.start(&unchanged).await;
        assert_eq!(victim.go_on(host).await, (true, true));
        assert!(victim.audit(&unchanged, true).await.is_clean());
        victim
    }

    fn copy(&self) -> Site {
        let copy = Site::file();
        fs::copy(self.site.path(), copy.path()).unwrap();
        copy
    }

    async fn start(&self, site: &Site) -> Result<World, Error> {
        program().key(self.key.clone()).open_existing(site.location()).await
    }

    /// Tells whether the host has written, and whether it has signed a head.
    async fn go_on(&self, host: Result<World, Error>) -> (bool, bool) {
        let Ok(world) = host else { return (false, false) };
        let has_written = world.submit(Create::new("honest").unwrap()).await.is_ok();
        let has_signed = world.signed_head().await.is_ok();
        // Its read model may be ahead of a log that was cut.
        let _ = world.close().await;
        (has_written, has_signed)
    }

    async fn audit(&self, site: &Site, with_kept_head: bool) -> AuditReport {
        let world = program().open_read_only(site.location()).await.unwrap();
        let audit = world.audit().skip_derived().trust(self.key.public_key());
        let report = audit.heads(with_kept_head.then(|| self.kept.clone())).await.unwrap();
        world.close().await.unwrap();
        report
    }

    /// Tells whether honest entries have followed the change.
    async fn suffer(&self, change: Forgery, host: Host, dice: &mut Rng, what: &str) -> bool {
        let site = self.copy();
        let running = if host == Host::KeepsRunning { Some(self.start(&site).await) } else { None };
        if let Some(Ok(world)) = &running {
            world.submit(Create::new("early").unwrap()).await.unwrap();
        }
        change.make(&site, self.kept.head().position().get(), dice).await;
        let (has_written, has_signed) = match running {
            Some(running) => self.go_on(running).await,
            None if host == Host::Restarts => self.go_on(self.start(&site).await).await,
            None => (false, false),
        };
        change.follow_up(&site);

        // A log that was only cut short is a true one, and nothing but a kept head tells it from the whole.
        let is_cut = change == Forgery::CutOffTheEnd;
        assert!(is_cut || !has_signed, "{what}: the host has signed a head");
        let report = self.audit(&site, is_cut).await;
        let due = match change {
            Forgery::CutOffTheEnd => Check::Head,
            Forgery::EditWithoutNewHashes => Check::Chain,
            _ => Check::Seal,
        };
        assert!(!report.is_clean() && report.faults.iter().any(|fault| fault.check == due), "{what}: {report:#?}");
        has_written
    }
}
