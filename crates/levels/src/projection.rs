use turnlog_character::{Character, CharacterEvent};
use turnlog_core::{Plan, Projection, ProjectionError, Recorded, Rows};
use turnlog_game::{Game, GameEvent};

use crate::{LevelKind, LevelRow, LevelValue};

/// The read model that keeps a [`LevelRow`] for every game, survivor and character.
///
/// Its world needs both the Game and the Character rule set.
#[derive(Debug, Clone, Copy)]
pub struct Levels;

impl Projection for Levels {
    const NAME: &'static str = "levels";
    const VERSION: u32 = 1;

    fn plan(plan: &mut Plan) {
        plan.table_with_schema::<LevelRow>()
            .on_only::<Game>(
                &["started", "level_changed", "ended", "survivor_added", "survivor_leveled_up", "survivor_died"],
                follow_game,
            )
            .on_only::<Character>(&["created", "leveled_up", "died"], follow_character);
    }
}

/// Each of these events holds a whole row, so none has to be read first.
fn follow_game(event: &GameEvent, recorded: &Recorded, rows: &mut Rows<'_>) -> Result<(), ProjectionError> {
    let id = recorded.stream().id();
    let (kind, name, level, active) = match event {
        GameEvent::Started { level, .. } | GameEvent::LevelChanged { level, .. } => (LevelKind::Game, id, level, true),
        GameEvent::Ended { level, .. } => (LevelKind::Game, id, level, false),
        GameEvent::SurvivorAdded { survivor, level, .. } | GameEvent::SurvivorLeveledUp { survivor, level, .. } => {
            (LevelKind::Survivor, survivor.as_str(), level, true)
        }
        GameEvent::SurvivorDied { survivor, level, .. } => (LevelKind::Survivor, survivor.as_str(), level, false),
        _ => return Ok(()),
    };
    rows.put(&LevelRow::new(kind, id, name, LevelValue::Color(*level), active))
}

fn follow_character(event: &CharacterEvent, recorded: &Recorded, rows: &mut Rows<'_>) -> Result<(), ProjectionError> {
    let id = recorded.stream().id();
    match event {
        CharacterEvent::Created { level, .. } | CharacterEvent::LeveledUp { level, .. } => {
            rows.put(&LevelRow::new(LevelKind::Character, id, id, LevelValue::Number(*level), true))
        }
        CharacterEvent::Died { .. } => {
            rows.update((LevelKind::Character, id, id), |row: &mut LevelRow| row.active = false)
        }
        _ => Ok(()),
    }
}
