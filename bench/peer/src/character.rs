//! The part of the Character rules that the work uses. A command loads only its target, where turnlog loads two streams.

use cqrs_es::{Aggregate, DomainEvent, event_sink::EventSink};
use serde::{Deserialize, Serialize};
use turnlog_bench_work::{AMOUNT, ATTACKER, Move};

const MAX_HEALTH: u32 = 1000;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Character {
    health: u32,
    level: u32,
    damage_survived: u64,
}

pub enum Command {
    Create(String),
    Play(Move),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Event {
    Created { character: String, level: u32, health: u32 },
    Damaged { character: String, attacker: String, damage: u32, health: u32, damage_survived: u64 },
    Healed { character: String, healer: String, amount: u32, health: u32 },
}

#[derive(Debug, thiserror::Error)]
#[error("the character is dead")]
pub struct Dead;

impl Character {
    pub fn decide(&self, command: Command) -> Result<Event, Dead> {
        Ok(match command {
            Command::Create(character) => Event::Created { character, level: 1, health: MAX_HEALTH },
            Command::Play(_) if self.health == 0 => return Err(Dead),
            Command::Play(Move { target, is_healing: true }) => {
                let health = MAX_HEALTH.min(self.health + AMOUNT);
                Event::Healed { character: target.clone(), healer: target, amount: health - self.health, health }
            }
            Command::Play(Move { target, is_healing: false }) => Event::Damaged {
                character: target,
                attacker: ATTACKER.to_owned(),
                damage: AMOUNT,
                health: self.health.saturating_sub(AMOUNT),
                damage_survived: self.damage_survived + u64::from(AMOUNT),
            },
        })
    }
}

impl DomainEvent for Event {
    fn event_type(&self) -> String {
        match self {
            Self::Created { .. } => "character.created",
            Self::Damaged { .. } => "character.damaged",
            Self::Healed { .. } => "character.healed",
        }
        .to_owned()
    }

    fn event_version(&self) -> String {
        "1".to_owned()
    }
}

impl Aggregate for Character {
    const TYPE: &'static str = "character";
    type Command = Command;
    type Event = Event;
    type Error = Dead;
    type Services = ();

    async fn handle(&mut self, command: Command, _: &(), sink: &EventSink<Self>) -> Result<(), Dead> {
        sink.write(self.decide(command)?, self).await;
        Ok(())
    }

    fn apply(&mut self, event: Event) {
        match event {
            Event::Created { level, health, .. } => (self.level, self.health) = (level, health),
            Event::Damaged { health, damage_survived, .. } => {
                (self.health, self.damage_survived) = (health, damage_survived);
            }
            Event::Healed { health, .. } => self.health = health,
        }
    }
}
