use std::sync::Arc;

use serde::{Deserialize, Serialize};
use turnlog_core::{Aggregate, Id, Impossible, Name, Timestamp, Viewer};

use super::{GameView, Item, Survivor};
use crate::{GameEvent, Level};

/// One game with its survivors. [`GameView`] is what it shows.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Game {
    pub(crate) id: Id<Self>,
    pub(crate) level: Level,
    pub(crate) ended: bool,
    pub(crate) turn: u64,
    pub(crate) turn_seconds: Option<u32>,
    /// When this turn ends by itself.
    pub(crate) deadline: Option<Timestamp>,
    /// The last turn in which anything happened but its end, or 0.
    pub(crate) last_eventful_turn: u64,
    /// Each is in an `Arc`, so that cloning the state for a command copies only the survivors that the command changes.
    survivors: Vec<Arc<Survivor>>,
}

impl Game {
    /// The living and the dead, in joining order.
    pub(crate) fn survivors(&self) -> impl ExactSizeIterator<Item = &Survivor> {
        self.survivors.iter().map(Arc::as_ref)
    }

    pub(crate) fn find(&self, name: &Name) -> Option<&Survivor> {
        self.survivors().find(|survivor| survivor.name == *name)
    }

    pub(crate) fn owner_of(&self, special: &Name) -> Option<&Survivor> {
        self.survivors().find(|survivor| survivor.has_special(special))
    }

    fn edit(&mut self, name: &Name) -> Result<&mut Survivor, Impossible> {
        let survivor = self.survivors.iter_mut().find(|survivor| survivor.name == *name);
        survivor.map(Arc::make_mut).ok_or_else(|| Impossible::new(format!("{name} never joined the game")))
    }
}

impl Aggregate for Game {
    const KIND: &'static str = "game";
    const VERSION: u32 = 2;
    type Event = GameEvent;
    type View = GameView;

    fn begin(event: &GameEvent) -> Result<Self, Impossible> {
        let GameEvent::Started { game, turn, level, turn_seconds, deadline } = event else {
            return Err(Impossible::new("the game has not started"));
        };
        Ok(Self {
            id: game.clone(),
            level: *level,
            ended: false,
            turn: *turn,
            turn_seconds: *turn_seconds,
            deadline: *deadline,
            last_eventful_turn: 0,
            survivors: Vec::new(),
        })
    }

    fn evolve(&mut self, event: &GameEvent) -> Result<(), Impossible> {
        if !matches!(event, GameEvent::TurnEnded { .. }) {
            self.last_eventful_turn = self.turn;
        }
        match event {
            GameEvent::Started { .. } => return Err(Impossible::new("the game has started already")),
            GameEvent::SurvivorAdded { survivor, level, actions, special, skills, owner } => {
                let joined =
                    Survivor::new(survivor.clone(), *level, *actions, special.clone(), skills.clone(), owner.clone());
                self.survivors.push(Arc::new(joined));
            }
            GameEvent::SurvivorWounded { survivor, total_wounds, .. } => self.edit(survivor)?.wounds = *total_wounds,
            GameEvent::SurvivorDied { survivor, .. } => self.edit(survivor)?.alive = false,
            GameEvent::ZombiesKilled { survivor, experience, picks_earned, .. } => {
                let survivor = self.edit(survivor)?;
                survivor.experience = *experience;
                survivor.picks_earned = *picks_earned;
            }
            GameEvent::SurvivorLeveledUp { survivor, level } => self.edit(survivor)?.level = *level,
            GameEvent::SkillUnlocked { survivor, skill, abilities, .. } => self.edit(survivor)?.learn(skill, abilities),
            GameEvent::ActionTaken { survivor, action, free, actions_left, .. } => {
                self.edit(survivor)?.spend(free.then_some(*action), *actions_left);
            }
            GameEvent::TurnEnded { next_turn, deadline, .. } => {
                (self.turn, self.deadline) = (*next_turn, *deadline);
                for survivor in self.survivors.iter_mut().filter(|survivor| survivor.has_acted()) {
                    Arc::make_mut(survivor).rest();
                }
            }
            GameEvent::EquipmentAcquired { survivor, item, kind, slot } => {
                self.edit(survivor)?.inventory.put(Item { name: item.clone(), kind: *kind }, *slot);
            }
            GameEvent::EquipmentMoved { survivor, item, from, to } => {
                let inventory = &mut self.edit(survivor)?.inventory;
                let moved = inventory.take(item, *from)?;
                inventory.put(moved, *to);
            }
            GameEvent::EquipmentDiscarded { survivor, item, from: Some(from) } => {
                self.edit(survivor)?.inventory.take(item, *from)?;
            }
            GameEvent::EquipmentDiscarded { from: None, .. } => {}
            GameEvent::LevelChanged { level, .. } => self.level = *level,
            GameEvent::Ended { .. } => (self.ended, self.deadline) = (true, None),
            GameEvent::ClockResumed { deadline, .. } => self.deadline = Some(*deadline),
        }
        Ok(())
    }

    fn view(&self, _: &Viewer) -> GameView {
        GameView::of(self)
    }
}
