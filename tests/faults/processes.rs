//! Real processes share one world, and die.

use std::{fs, path::Path};

use turnlog_tests::{Site, assert_sound, child::Child, kills};

use crate::support::{PROGRAM, entries};

#[tokio::test]
async fn a_killed_process_loses_nothing_that_it_acknowledged() {
    let site = &Site::file();
    let mut tally = kills::Tally::default();
    kills::run(Path::new(PROGRAM), site, 3, &mut fastrand::Rng::with_seed(1), &mut tally).await;
    assert!(tally.kills == 6 && tally.acknowledged > 0, "{tally:?}");
}

#[tokio::test]
async fn four_processes_write_to_one_new_world_and_none_fails_or_starves() {
    let site = &Site::file();
    let mut children = [(); 4].map(|()| Child::start(PROGRAM, site));
    for (number, child) in children.iter_mut().enumerate() {
        child.feed(kills::script(&number.to_string()));
    }
    // Nobody stops before each has had several turns.
    let mut answers: Vec<_> = children.iter().flat_map(|child| (0..130).map(|_| child.next_answer())).collect();
    answers.extend(children.into_iter().flat_map(Child::kill));

    let position = |answer: &serde_json::Value| answer["position"].as_u64().unwrap_or_else(|| panic!("{answer}"));
    let positions: std::collections::BTreeSet<_> = answers.iter().map(position).collect();
    let world = site.open().await;
    assert!(positions.len() == answers.len() && positions.last() <= Some(&entries(&world).await));
    assert_sound(&world).await;
}

#[tokio::test]
async fn the_released_world_migrates_once_when_several_processes_start_at_once() {
    let (site, twin) = (&Site::released(), Site::released());
    let released_entries = entries(&twin.open().await).await;
    let mut children = [(); 4].map(|()| Child::start(PROGRAM, site));
    for (number, child) in children.iter_mut().enumerate() {
        child.feed(kills::script(&number.to_string()).take(13));
    }
    for answer in children.into_iter().flat_map(Child::finish) {
        assert_eq!(answer["status"], "accepted", "{answer}");
    }
    let world = site.open().await;
    assert_eq!(entries(&world).await, released_entries + 4 * 13);
    assert_eq!(site.count("PRAGMA user_version"), twin.count("PRAGMA user_version"));
    assert_sound(&world).await;
}

#[tokio::test]
async fn the_released_world_migrates_whole_when_its_processes_are_killed() {
    let (mut tally, mut dice) = (kills::Tally::default(), fastrand::Rng::with_seed(1));
    for _ in 0..3 {
        kills::run(Path::new(PROGRAM), &Site::released(), 1, &mut dice, &mut tally).await;
    }
}

#[test]
fn the_last_process_to_close_leaves_one_whole_file() {
    let site = Site::file();
    let mut child = Child::start(PROGRAM, &site);
    child.feed(kills::script("only").take(50));
    assert_eq!(child.finish().len(), 50);
    assert_eq!(fs::read_dir(site.path().parent().unwrap()).unwrap().count(), 1);
    assert_eq!(site.count("SELECT count(*) FROM entries"), 50);
}
