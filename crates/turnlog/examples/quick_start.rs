//! Submits commands, prints their history, rebuilds it and audits the log.
//!
//! `cargo run -p turnlog --example quick_start -- game.db` keeps the world in that file; without one it stays in memory.

use turnlog::{
    History, HistoryLine, Id, Location, World,
    game::{AddSurvivor, Game, Start},
};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let world = World::open(std::env::args_os().nth(1).map_or_else(Location::memory, Location::from)).await?;

    // With keys, a second run on the same file changes nothing.
    world.submit(Start::new("g1")?).key("start").await?;
    world.submit(AddSurvivor::new("g1", "Ann")?).key("ann-joins").await?;

    for line in world.query(HistoryLine::of(Id::<Game>::new("g1")?)).await? {
        println!("{}: {}", line.position(), line.text());
    }
    println!("Rebuilt the history to position {}", world.rebuild::<History>().await?);

    let report = world.audit().await?;
    println!("The audit found {} faults in {} entries", report.fault_count, report.entries);
    Ok(world.close().await?)
}
