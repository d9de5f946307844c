//! A game server's hooks into a duel: it starts, asks for decisions, ends, and a general is captured.
//!
//! `cargo run --example duel_hooks`

use turnlog::{
    World,
    duel::{Choose, Decision, Duel, DuelEvent, General, Muster, Play, Side, Start, Troop, TroopEvent, Tuning},
};

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let world = World::in_memory().await?;
    tokio::spawn(world.keep_time());

    world.submit(Muster::new("shu", "Shu", General::new("Guan Yu", 97, 75, 95)?)?.player(true)).await?;
    world.submit(Muster::new("wei", "Wei", General::new("Pang De", 94, 70, 80)?)?).await?;
    let always_capture = Tuning::default().capture_percent(100)?;
    world.submit(Start::new("fancheng", "shu", "wei")?.tuning(always_capture).decision_seconds(1)?).await?;

    // It begins with what is stored, so it does not matter that the duel has started already.
    let mut events = world.subscribe().only::<Duel>().only::<Troop>();
    while let Some(event) = events.next().await {
        let event = event?;
        match event.of::<Duel>() {
            Some(DuelEvent::Started { duel, .. }) => {
                println!("{}", event.describe());
                world.submit(Play::new(duel)?).await?;
            }
            Some(DuelEvent::DecisionRequired { turn: 3, .. }) => println!("Turn 3: the player lets the deadline pass"),
            Some(DuelEvent::DecisionRequired { duel, turn, .. }) => {
                println!("Turn {turn}: the player chooses skill");
                world.submit(Choose::new(duel, Side::Attacker, Decision::Skill)?.turn(*turn)).await?;
                world.submit(Play::new(duel)?).await?;
            }
            Some(DuelEvent::Ended { captured, .. }) => {
                println!("{}", event.describe());
                if !captured {
                    break;
                }
            }
            _ => {}
        }
        if let Some(TroopEvent::GeneralCaptured { general, captor, .. }) = event.of::<Troop>() {
            println!("{general} is now a prisoner of {captor}");
            break;
        }
    }
    Ok(world.close().await?)
}
