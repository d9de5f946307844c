//! How events read in a history.

use turnlog_core::Event;

use crate::{Action, GameEvent, Slot};

impl Event for GameEvent {
    fn describe(&self) -> String {
        match self {
            Self::Started { game, .. } => format!("Game {game} started"),
            Self::SurvivorAdded { survivor, special: None, .. } => format!("{survivor} joined the game"),
            Self::SurvivorAdded { survivor, special: Some(special), .. } => {
                format!("{survivor} joined the game, with {special} as special item")
            }
            Self::SurvivorWounded { survivor, wounds, total_wounds } => {
                format!("{survivor} was dealt {} and now has {total_wounds}", counted(*wounds, "wound"))
            }
            Self::SurvivorDied { survivor, .. } => format!("{survivor} died"),
            Self::ZombiesKilled { survivor, count, experience, .. } => {
                format!("{survivor} killed {} and now has {experience} experience", counted(*count, "zombie"))
            }
            Self::SurvivorLeveledUp { survivor, level } => format!("{survivor} reached level {level}"),
            Self::SkillUnlocked { survivor, skill, chosen, .. } => {
                format!("{survivor} {} the skill {skill}", if *chosen { "chose" } else { "unlocked" })
            }
            Self::ActionTaken { survivor, action, free, actions_left, .. } => {
                let price = if *free { " for free" } else { "" };
                format!("{survivor} {}{price} and has {} left", deed(*action), counted(*actions_left, "action"))
            }
            Self::TurnEnded { turn, .. } => format!("Turn {turn} ended"),
            Self::EquipmentAcquired { survivor, item, slot, .. } => {
                let place = if *slot == Slot::Body { "on" } else { "in" };
                format!("{survivor} picked up {item} and put it {place} the {slot}")
            }
            Self::EquipmentMoved { survivor, item, from, to } => {
                format!("{survivor} moved {item} from the {from} to the {to}")
            }
            Self::EquipmentDiscarded { survivor, item, from: Some(from) } => {
                format!("{survivor} discarded {item} from the {from}")
            }
            Self::EquipmentDiscarded { survivor, item, from: None } => {
                format!("{survivor} had no room for {item} and left it behind")
            }
            Self::LevelChanged { level, previous } => {
                format!("The game {} to level {level}", if level > previous { "rose" } else { "dropped" })
            }
            Self::ClockResumed { turn, .. } => format!("The clock runs again in turn {turn}"),
            Self::Ended { level, turn } => format!("The game ended on turn {turn} at level {level}"),
        }
    }
}

fn counted(count: u32, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn deed(action: Action) -> &'static str {
    match action {
        Action::Move => "moved",
        Action::Melee => "attacked in melee",
        Action::Ranged => "attacked at range",
        Action::Magic => "cast a spell",
        Action::Search => "searched",
        Action::Other => "acted",
    }
}
