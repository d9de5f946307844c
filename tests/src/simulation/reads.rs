//! States and queries must show all that was acknowledged, and nothing else, whichever engine is asked.

use serde_json::{Value, json};
use turnlog::{
    HistoryLine, Position, Query, Row, StreamId, World,
    character::Character,
    duel::{Duel, Troop},
    factions::Membership,
    game::Game,
    levels::{LevelKind, LevelRow},
    standings::{Standing, WaitingDuel},
};

use super::{Simulation, model::Model};

/// How a stream once stood.
pub(super) struct Memory {
    stream: StreamId,
    position: Position,
    view: String,
}

impl Simulation<'_> {
    pub(super) async fn read_something(&mut self, engine: usize) {
        let world = &self.engines[engine].world;
        if let Some(Memory { stream, position, view }) = self.dice.choice(&self.memories) {
            assert_eq!(world.state_json(stream.clone()).at(*position).await.unwrap().get(), view, "at {position}");
        }
        // What changed last is what a read model that lags would get wrong.
        let Some(stream) = self.dice.choice(self.model.last_changed()) else { return };
        check_stream(world, &self.model, stream).await;
        let (position, view) = (self.model.head().position(), self.model.view_as_json(stream));
        self.memories.push(Memory { stream: stream.clone(), position, view });
        self.tally.add("reads", 1);
    }
}

/// The rows are worked out from the model's states, not by the projections.
pub(super) async fn check_stream(world: &World, model: &Model, stream: &StreamId) {
    let (id, version) = (stream.id(), model.version(stream));
    let state = world.state_json(stream.clone()).await.unwrap();
    assert_eq!((state.get(), state.version().get()), (model.view_as_json(stream).as_str(), version));
    let history = world.query(HistoryLine::of(stream.clone())).await.unwrap();
    assert!(history.iter().map(|line| line.version().get()).eq(1..=version), "{history:#?} is not up to {version}");

    let levels = ["name", "level", "active"];
    if let Some(game) = model.view::<Game>(id).filter(|_| stream.kind() == "game") {
        let survivors = game.survivors.iter().map(|survivor| json!([survivor.name, survivor.level, survivor.alive]));
        let expected = survivors.chain([json!([id, game.level, !game.ended])]);
        check_rows(world, LevelRow::of_game(id).unwrap(), &levels, expected).await;
    }
    if let Some(character) = model.view::<Character>(id).filter(|_| stream.kind() == "character") {
        let query = LevelRow::of_kind(LevelKind::Character).equal("id", id);
        check_rows(world, query, &levels, [json!([id, character.level, character.alive])]).await;
        let factions = character.factions.iter().map(|faction| json!([faction]));
        check_rows(world, Membership::of_character(id).unwrap(), &["faction"], factions).await;
    }
    if let Some(troop) = model.view::<Troop>(id).filter(|_| stream.kind() == "troop") {
        let expected = [json!([troop.captives.len(), troop.eliminated])];
        check_rows(world, Standing::of_troop(&troop.troop), &["captures", "eliminated"], expected).await;
    }
    if let Some(duel) = model.view::<Duel>(id).filter(|_| stream.kind() == "duel") {
        let (attacker, defender) = (duel.attacker.waiting, duel.defender.waiting);
        let expected = (attacker || defender).then(|| json!([version, attacker, defender, duel.deadline]));
        let columns = ["version", "attacker_waiting", "defender_waiting", "deadline"];
        check_rows(world, Query::<WaitingDuel>::all().equal("duel", id), &columns, expected).await;
    }
}

async fn check_rows<R: Row>(world: &World, query: Query<R>, columns: &[&str], rows: impl IntoIterator<Item = Value>) {
    let case = format!("{query:?}");
    let cut = |row: &R| Value::from_iter(columns.iter().map(|column| json!(row)[column].take())).to_string();
    let mut found: Vec<_> = world.query(query).await.unwrap().iter().map(cut).collect();
    let mut expected: Vec<_> = rows.into_iter().map(|row| row.to_string()).collect();
    found.sort();
    expected.sort();
    assert_eq!(found, expected, "{case}");
}
