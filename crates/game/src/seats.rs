//! A game as a match: a seat for each survivor, their moves, and the turn's timer.

use turnlog_core::{Due, Id, Invalid, Match, MatchOutcome, Move, Moves, Name, Place, Seat, Timed};

use crate::{
    Act, Action, ChooseSkill, Discard, EndTurn, Equip, EquipSlot, Game, GameView, SurvivorView, Unequip,
    rules::{BACKPACK_SIZE, fits},
};

const ACTIONS: [Action; 6] =
    [Action::Move, Action::Melee, Action::Ranged, Action::Magic, Action::Search, Action::Other];

impl Match for Game {
    /// Only the host reports wounds, so only the host can end a game.
    const MAY_WAIT_FOR_HOST: bool = true;
    const SPECTATORS: bool = true;

    fn seats(&self) -> Vec<Place> {
        self.survivors().map(|survivor| Place::new(survivor.name.clone()).held_by(survivor.owner.clone())).collect()
    }

    fn waiting_for(&self) -> Vec<Name> {
        self.survivors()
            .filter(|survivor| survivor.actions_left() > 0 || survivor.free_actions_left().next().is_some())
            .map(|survivor| survivor.name.clone())
            .collect()
    }

    fn moves(view: &GameView, seat: &Seat) -> Moves {
        let Some(survivor) = view.survivor(seat.name()).filter(|survivor| survivor.alive) else { return Moves::none() };
        // The builders check ids and names, which cannot fail for those of a view.
        moves_of(view, survivor).unwrap_or_default().into_iter().collect()
    }

    /// The survivors play together, and a game ends only when all are dead, so they share the first rank.
    fn outcome(&self) -> Option<MatchOutcome> {
        self.ended.then(|| MatchOutcome::ranked(self.survivors().map(|survivor| (survivor.name.clone(), 1))))
    }
}

impl Timed for Game {
    fn due(&self, id: &Id<Self>) -> Option<Due> {
        Some(Due::at(self.deadline?, EndTurn::new(id).ok()?.turn(self.turn)))
    }
}

fn moves_of(GameView { game, turn, .. }: &GameView, survivor: &SurvivorView) -> Result<Vec<Move>, Invalid> {
    let (name, mut moves) = (&survivor.name, Vec::new());
    for action in ACTIONS {
        if survivor.actions_left > 0 || survivor.free_actions_left.contains(&action) {
            moves.push(Act::new(game, name, action)?.turn(*turn).into());
        }
    }
    for skill in &survivor.skill_choices {
        moves.push(ChooseSkill::new(game, name, skill)?.into());
    }

    // A command reaches only the first item of a name.
    let mut items: Vec<&Name> = Vec::new();
    let held = [
        (EquipSlot::LeftHand, &survivor.left_hand),
        (EquipSlot::RightHand, &survivor.right_hand),
        (EquipSlot::Body, &survivor.body),
    ];
    for (item, &kind) in survivor.backpack.iter().zip(&survivor.backpack_kinds) {
        if items.contains(&item) {
            continue;
        }
        items.push(item);
        for (slot, _) in held {
            if fits(kind, survivor.special.as_ref() == Some(item), slot.into()) {
                moves.push(Equip::new(game, name, item, slot)?.into());
            }
        }
    }
    for (slot, item) in held {
        let Some(item) = item else { continue };
        if survivor.backpack.len() < BACKPACK_SIZE {
            moves.push(Unequip::new(game, name, slot)?.into());
        }
        if !items.contains(&item) {
            items.push(item);
        }
    }
    for item in items {
        moves.push(Discard::new(game, name, item)?.into());
    }
    Ok(moves)
}
