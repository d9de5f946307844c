//! Kills processes while they open a world, write to it and rebuild its read models.

use std::{iter, path::Path, thread, time::Duration};

use fastrand::Rng;
use futures_util::future::join_all;
use serde_json::{Value, json};
use turnlog::World;

use crate::{
    Site, assert_sound,
    child::{Child, WINDOW},
};

/// What came of some kills.
#[derive(Debug, Default)]
pub struct Tally {
    /// Processes that got SIGKILL.
    pub kills: u64,
    /// Commands that they had acknowledged, all of which were found.
    pub acknowledged: usize,
    /// Commands that were on disk, but whose answers the kill had cut off.
    pub unanswered: usize,
    /// Entries that were audited.
    pub entries: u64,
}

/// Endless commands with keys. Each is accepted only if those before it were, and many touch several streams.
pub fn script(name: &str) -> impl Iterator<Item = String> + Send + use<> {
    let name = name.to_owned();
    (0u64..).flat_map(move |episode| {
        let [a, b, c] = ["a", "b", "c"].map(|letter| format!("{name}-{episode}{letter}"));
        let general = json!({"name": "Guan Yu", "strength": 90, "intelligence": 70, "command": 80});
        let commands = [
            json!({"type": "character.create", "character": a}),
            json!({"type": "character.create", "character": b}),
            json!({"type": "object.create", "object": c, "kind": "weapon", "health": 2, "damage": 500}),
            json!({"type": "character.join", "character": a, "faction": "Reds"}),
            json!({"type": "character.attack", "attacker": a, "target": b, "weapon": c}),
            json!({"type": "character.attack", "attacker": a, "target": b, "weapon": c}),
            json!({"type": "game.start", "game": a}),
            json!({"type": "game.add_survivor", "game": a, "survivor": "Ann"}),
            json!({"type": "game.kill_zombie", "game": a, "survivor": "Ann", "count": 19}),
            json!({"type": "troop.muster", "troop": a, "force": "Shu", "general": general}),
            json!({"type": "troop.muster", "troop": b, "force": "Wei", "general": general}),
            json!({"type": "duel.start", "duel": c, "attacker": a, "defender": b, "tuning": {"health": 20}}),
            json!({"type": "duel.play", "duel": c}),
        ];
        commands.into_iter().enumerate().map(move |(step, mut command)| {
            command["key"] = format!("{a}{step}").into();
            command.to_string()
        })
    })
}

/// Kills two processes at a time on the world at `site`, which may be new,, `rounds` times, and checks it after each.
pub async fn run(program: &Path, site: &Site, rounds: u64, dice: &mut Rng, tally: &mut Tally) {
    let mut commands =
        if site.path().exists() { site.count("SELECT count(*) FROM entries").cast_unsigned() } else { 0 };
    for round in 0..rounds {
        let names = [format!("left{round}"), format!("right{round}")];
        let [mut writer, mut rebuilder] = [(); 2].map(|()| Child::start(program, site));
        writer.feed(script(&names[0]));
        rebuilder.feed(iter::once("rebuild forever".to_owned()).chain(script(&names[1])));
        let mut victims = Vec::from_iter(names.iter().zip([writer, rebuilder]));
        // The second goes on with whatever the first one held when it died.
        dice.shuffle(&mut victims);
        let answers: Vec<_> = victims.into_iter().map(|(name, child)| (name, kill_soon(child, dice))).collect();

        let world = site.open().await;
        for (name, answers) in answers {
            tally.kills += 1;
            commands += send_again(&world, name, &answers, tally).await;
        }
        assert_eq!(world.head().await.unwrap().position().get(), commands, "each command must be there once");
        world.close().await.unwrap();
    }
    let world = site.open().await;
    assert_sound(&world).await;
    world.close().await.unwrap();
    tally.entries += commands;
}

/// Gives the child's answers to commands.
fn kill_soon(child: Child, dice: &mut Rng) -> Vec<Value> {
    // Without waiting for any, the kill may strike while the world is being created or recovered.
    let awaited = if dice.u8(..4) == 0 { 0 } else { dice.usize(1..3 * WINDOW) };
    let mut answers: Vec<_> = (0..awaited).map(|_| child.next_answer()).collect();
    thread::sleep(Duration::from_micros(dice.u64(..30_000)));
    answers.extend(child.kill());
    answers.retain(|answer| answer["status"] != "done");
    answers
}

/// Sends all that the child may have taken again, as a caller would that lost its server, and tells how many that is.
pub(crate) async fn send_again(world: &World, name: &str, answers: &[Value], tally: &mut Tally) -> u64 {
    let mut results = Vec::new();
    for command in script(name).take(answers.len() + WINDOW + 1) {
        results.push(world.submit_json(command).enqueue().await);
    }
    let results: Vec<_> = join_all(results).await.into_iter().map(Result::unwrap).collect();
    for (answer, result) in answers.iter().zip(&results) {
        let mut expected = answer.clone();
        expected["repeat"] = true.into();
        assert_eq!(json!(result), expected, "an acknowledged command must be there, whole");
    }
    let stored = results.iter().take_while(|result| result.is_repeat()).count();
    assert!(results[stored..].iter().all(|result| !result.is_repeat()), "a command overtook one that was lost");
    tally.acknowledged += answers.len();
    tally.unanswered += stored - answers.len();
    results.len() as u64
}
