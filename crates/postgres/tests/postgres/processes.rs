//! Real processes on one world. Each is this test program, running one test with [`ORDERS`] set.

use std::{
    env,
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
};

use turnlog::Location;

use crate::support::*;

/// The world, the process's name, and how many attacks it makes.
const ORDERS: &str = "TURNLOG_TEST_ORDERS";

fn spawn(test: &str, schema: &Schema, name: usize, attacks: u64) -> Child {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args([&format!("processes::{test}"), "--exact", "--ignored", "--nocapture"]);
    command.env(ORDERS, format!("{} {name} {attacks}", schema.name)).stdout(Stdio::piped()).spawn().unwrap()
}

async fn obey(orders: &str) {
    let [world, name, attacks] = orders.split(' ').collect::<Vec<_>>()[..] else { panic!("{orders}") };
    let world = builder().open(Location::from(shared_url()).world(world)).await.unwrap();
    set_the_scene(&world).await;
    for round in 0..attacks.parse::<u64>().unwrap() / 5 {
        let mut pending = Vec::new();
        for actor in (0..5).map(|number| format!("{name}-{round}-{number}")) {
            pending.push((world.submit(attack()).actor(&actor).enqueue().await, actor));
        }
        for (pending, actor) in pending {
            println!("\nacknowledged {actor} {}", pending.await.unwrap().position());
        }
        if round % 10 == 0 {
            world.catch_up().await.unwrap();
        }
    }
    world.close().await.unwrap();
}

fn acknowledgements(child: &mut Child) -> impl Iterator<Item = (String, Told)> + use<> {
    BufReader::new(child.stdout.take().unwrap()).lines().filter_map(|line| {
        let (actor, position) = line.as_ref().unwrap().strip_prefix("acknowledged ")?.split_once(' ')?;
        Some((actor.to_owned(), Told::At(position.parse().unwrap())))
    })
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn four_processes_make_a_world_and_attack_the_same_characters() {
    if let Ok(orders) = env::var(ORDERS) {
        return obey(&orders).await;
    }
    let (schema, mut told) = (Schema::new(), Vec::new());
    let test = "four_processes_make_a_world_and_attack_the_same_characters";
    for mut child in [0, 1, 2, 3].map(|name| spawn(test, &schema, name, 200)) {
        told.extend(acknowledgements(&mut child));
        assert!(child.wait().unwrap().success());
    }
    let world = schema.world().await;
    assert_eq!((told.len(), length(&world).await), (800, SCENE + 800));
    assert_kept(&world, &told).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn processes_that_are_killed_under_load_lose_nothing_that_was_acknowledged() {
    if let Ok(orders) = env::var(ORDERS) {
        return obey(&orders).await;
    }
    let (schema, mut told) = (Schema::new(), Vec::new());
    let test = "processes_that_are_killed_under_load_lose_nothing_that_was_acknowledged";
    for name in 0..6 {
        let mut child = spawn(test, &schema, name, u64::MAX);
        let mut lines = acknowledgements(&mut child);
        told.extend(lines.by_ref().take(5 + name * 10));
        assert_eq!(child.try_wait().unwrap(), None);
        child.kill().unwrap();
        told.extend(lines);
        child.wait().unwrap();
    }
    assert_kept(&schema.world().await, &told).await;
}
