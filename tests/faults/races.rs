//! Callers want the same thing at the same instant: in one batch, and on two engines that each have the state cached.

use futures_util::future::join_all;
use serde_json::{Value, json};
use turnlog::{World, character::Object, duel::Duel};
use turnlog_tests::{Clock, Faults, Site, assert_sound, eventually};

use crate::support::{Answer, Test, ann_and_bob, codes, damage, in_one_batch, muster, submit, waiting_duel};

on_both_stores!(
    of_twenty_callers_who_expect_one_version_one_wins,
    of_two_duels_that_claim_one_troop_one_starts,
    of_two_attackers_one_gets_a_weapons_last_point,
    two_choices_at_the_same_instant_both_count,
    of_a_choice_and_its_deadline_exactly_one_takes_effect,
);

#[derive(Debug, Clone, Copy)]
enum Race {
    InOneBatch,
    OnTwoEngines,
    /// The second engine takes its commands first, and gets the lock last.
    Overtaken,
}

const RACES: [Race; 3] = [Race::InOneBatch, Race::OnTwoEngines, Race::Overtaken];

struct Rivals {
    engines: [(World, Faults); 2],
    clock: Clock,
}

impl Rivals {
    async fn at(site: &Site) -> Self {
        let (clock, faults) = (Clock::default(), Faults::default());
        let first = ann_and_bob(site, clock.drive(Site::builder())).await;
        Self { engines: [first, (site.open_with(faults.afflict(clock.drive(Site::builder()))).await, faults)], clock }
    }

    fn world(&self) -> &World {
        &self.engines[0].0
    }

    /// `streams` are those that the commands decide on.
    async fn run(&self, race: Race, streams: &[&str], commands: Vec<Value>) -> Vec<Answer> {
        for (world, _) in &self.engines {
            for stream in streams {
                let fills_the_cache = json!({"type": "game.start", "game": "g", "expect": {*stream: 1_000_000}});
                submit(world, fills_the_cache).await.unwrap_err();
            }
        }
        let [(first, first_faults), (second, second_faults)] = &self.engines;
        if let Race::InOneBatch = race {
            let commands = commands.into_iter().map(|command| submit(first, command));
            return in_one_batch((first, first_faults), None, commands).await;
        }
        let mut holds = [first_faults.hold(), second_faults.hold()];
        let commands = commands.into_iter().zip([first, second].into_iter().cycle());
        let mut pending: Vec<_> = commands.map(|(command, world)| submit(world, command).try_enqueue()).collect();
        join_all(holds.iter_mut().map(|hold| hold.reached())).await;
        let [first_hold, second_hold] = holds;
        drop(first_hold);
        let head_start = if let Race::Overtaken = race { Some(eventually(pending.remove(0)).await) } else { None };
        drop(second_hold);
        head_start.into_iter().chain(eventually(join_all(pending)).await).collect()
    }
}

#[track_caller]
fn assert_one_wins(answers: &[Answer], refusal: &str) {
    let mut losers = codes(answers);
    losers.remove(losers.iter().position(|&code| code == "accepted").unwrap());
    assert_eq!(losers, vec![refusal; answers.len() - 1]);
}

async fn of_twenty_callers_who_expect_one_version_one_wins(site: &Site) -> Test {
    let rivals = Rivals::at(site).await;
    for (version, race) in (1..).zip(RACES) {
        let attack = json!({
            "type": "character.attack", "attacker": "ann", "target": "bob", "damage": 1,
            "expect": {"character/bob": version},
        });
        assert_one_wins(&rivals.run(race, &["character/bob"], vec![attack; 20]).await, "version_conflict");
        assert_eq!(damage(rivals.world()).await, version);
    }
    Ok(())
}

async fn of_two_duels_that_claim_one_troop_one_starts(site: &Site) -> Test {
    let rivals = Rivals::at(site).await;
    for race in RACES {
        let [wanted, one, other] = ["wanted", "one", "other"].map(|troop| format!("{race:?} {troop}"));
        muster(rivals.world(), &[&wanted, &one, &other]).await;
        let duels =
            [one, other].map(|id| json!({"type": "duel.start", "duel": id, "attacker": id, "defender": wanted}));
        assert_one_wins(&rivals.run(race, &[&format!("troop/{wanted}")], duels.into()).await, "already_dueling");
    }
    assert_eq!(rivals.world().list("duel").await?.len(), RACES.len());
    assert_sound(rivals.world()).await;
    Ok(())
}

async fn of_two_attackers_one_gets_a_weapons_last_point(site: &Site) -> Test {
    let rivals = Rivals::at(site).await;
    let world = rivals.world();
    submit(world, json!({"type": "character.create", "character": "cy"})).await?;
    for (uses, race) in (1..).zip(RACES) {
        let axe = format!("{race:?}");
        submit(world, json!({"type": "object.create", "object": axe, "kind": "weapon", "health": 1, "damage": 10}))
            .await?;
        let attacks =
            ["ann", "cy"].map(|id| json!({"type": "character.attack", "attacker": id, "target": "bob", "weapon": axe}));
        assert_one_wins(&rivals.run(race, &[&format!("object/{axe}")], attacks.into()).await, "object_destroyed");
        assert_eq!((damage(world).await, world.state::<Object>(&axe).await?.destroyed), (10 * uses, true));
    }
    Ok(())
}

fn choice(duel: &str, side: &str) -> Value {
    json!({"type": "duel.choose", "duel": duel, "side": side, "decision": "skill", "turn": 0})
}

/// How each side's first decision came about.
async fn origins(world: &World, duel: &str) -> [Value; 2] {
    let lines = world.query(turnlog::HistoryLine::of(turnlog::Id::<Duel>::new(duel).unwrap())).await.unwrap();
    let reveals: Vec<_> = lines.iter().filter(|line| line.event_type() == "duel.decisions_revealed").collect();
    assert_eq!(reveals.len(), 1);
    ["attacker", "defender"].map(|side| json!(reveals[0].data())[side]["origin"].take())
}

async fn two_choices_at_the_same_instant_both_count(site: &Site) -> Test {
    let rivals = Rivals::at(site).await;
    for race in RACES {
        let (world, duel) = (rivals.world(), format!("{race:?}"));
        world.submit(waiting_duel(world, &duel).await).await?;
        let choices = vec![choice(&duel, "attacker"), choice(&duel, "defender")];
        assert_eq!(codes(&rivals.run(race, &[&format!("duel/{duel}")], choices).await), ["accepted"; 2]);
        submit(world, json!({"type": "duel.turn", "duel": duel})).await?;
        assert_eq!(origins(world, &duel).await, ["chosen"; 2]);
    }
    Ok(())
}

async fn of_a_choice_and_its_deadline_exactly_one_takes_effect(site: &Site) -> Test {
    let rivals = Rivals::at(site).await;
    for (race, chooser) in RACES.into_iter().flat_map(|race| [(race, 0), (race, 1)]) {
        let (world, duel) = (rivals.world(), format!("{race:?} {chooser}"));
        world.submit(waiting_duel(world, &duel).await).await?;
        rivals.clock.jump(60);
        let mut commands = vec![json!({"type": "duel.play", "duel": duel})];
        commands.insert(chooser, choice(&duel, "attacker"));
        let answers = rivals.run(race, &[&format!("duel/{duel}")], commands).await;

        let (codes, [origin, _]) = (codes(&answers), origins(world, &duel).await);
        let outcome = (codes[chooser], origin.as_str().unwrap());
        assert!(matches!(outcome, ("accepted", "chosen") | ("stale_turn", "timed_out")), "{duel}: {outcome:?}");
        assert!(matches!(race, Race::OnTwoEngines) || (outcome.1 == "chosen") == (chooser == 0), "{duel}");
    }
    Ok(())
}
