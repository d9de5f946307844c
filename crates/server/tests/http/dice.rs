//! A match for players: each seat has a hidden die, the first to call wins, and support can void it.

use serde::{Deserialize, Serialize};
use serde_json::json;
use turnlog::{
    Aggregate, Changes, Command, Context, Event, Id, Impossible, LoadError, Loaded, Loader, Match, MatchOutcome, Moves,
    Name, Owned, Place, PlayerId, Registrar, RuleSet, Seat, Secret, Senders, Vacant, Viewer, World, WorldBuilder,
};
use turnlog_server::{Server, Staff};

use crate::{cards::Never, support::Running};

pub(crate) fn worlds() -> WorldBuilder {
    World::builder().built_in().rules::<Dice>()
}

pub(crate) fn with_staff(server: Server) -> Server {
    server
        .staff(Staff::role("support").reads::<Game>().forgets_players())
        .staff(Staff::role("referee").reads_secrets_of::<Game>().reads_personal_data())
}

/// A server with the purses of `p1` and `p2`, who sit `north` and `south` at `dice/m1`.
pub(crate) async fn serve() -> Running {
    let server = Running::on(worlds().in_memory().await.unwrap(), with_staff).await;
    set_up(&server).await;
    server
}

pub(crate) async fn set_up(server: &Running) {
    for player in ["p1", "p2"] {
        server.host.submit(json!({ "type": "dice.register", "purse": player })).await.ok();
    }
    open(server, "m1", ["p1", "p2"]).await;
}

pub(crate) async fn open(server: &Running, game: &str, players: [&str; 2]) {
    server.host.submit(json!({ "type": "dice.open", "game": game, "players": players })).await.ok();
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum GameEvent {
    Opened { game: Id<Game> },
    Sat { seat: Name, player: PlayerId, die: Secret<String> },
    Ended { winner: Option<Name> },
}

impl Event for GameEvent {
    fn describe(&self) -> String {
        "Something happened at the table".to_owned()
    }

    fn confides_in(&self, viewer: &Seat) -> bool {
        matches!(self, Self::Sat { seat, .. } if seat == viewer.name())
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Game {
    id: Id<Game>,
    players: Vec<(Name, PlayerId)>,
    dice: Vec<(Name, String)>,
    is_over: bool,
    winner: Option<Name>,
}

impl Aggregate for Game {
    const KIND: &'static str = "dice";
    type Event = GameEvent;
    type View = Self;

    fn begin(event: &GameEvent) -> Result<Self, Impossible> {
        let GameEvent::Opened { game } = event else { return Err(Impossible::new("it has not begun")) };
        Ok(Self { id: game.clone(), players: Vec::new(), dice: Vec::new(), is_over: false, winner: None })
    }

    fn evolve(&mut self, event: &GameEvent) -> Result<(), Impossible> {
        match event {
            GameEvent::Opened { .. } => return Err(Impossible::new("it has begun already")),
            GameEvent::Sat { seat, player, die } => {
                self.players.retain(|(name, _)| name != seat);
                self.players.push((seat.clone(), player.clone()));
                self.dice.push((seat.clone(), die.require()?.clone()));
            }
            GameEvent::Ended { winner } => (self.is_over, self.winner) = (true, winner.clone()),
        }
        Ok(())
    }

    fn view(&self, viewer: &Viewer) -> Self {
        let mut view = self.clone();
        view.dice.retain(|(seat, _)| viewer.may_see(&self.id, seat));
        view
    }
}

impl Match for Game {
    fn seats(&self) -> Vec<Place> {
        self.players.iter().map(|(seat, player)| Place::new(seat.clone()).held_by(player.clone())).collect()
    }

    fn waiting_for(&self) -> Vec<Name> {
        self.players.iter().map(|(seat, _)| seat.clone()).collect()
    }

    fn moves(view: &Self, seat: &Seat) -> Moves {
        Moves::none().and([Call { game: view.id.clone(), seat: seat.name().clone() }])
    }

    fn outcome(&self) -> Option<MatchOutcome> {
        let won = |winner| MatchOutcome::won_by(winner, self.players.iter().map(|(seat, _)| seat));
        self.is_over.then(|| self.winner.as_ref().map_or(MatchOutcome::cancelled(), won))
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum PurseEvent {
    Settled {},
}

impl Event for PurseEvent {
    fn describe(&self) -> String {
        "A purse was settled".to_owned()
    }
}

/// Its id is its player's.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Purse {}

impl Aggregate for Purse {
    const KIND: &'static str = "purse";
    type Event = PurseEvent;
    type View = Self;

    fn begin(_: &PurseEvent) -> Result<Self, Impossible> {
        Ok(Self {})
    }

    fn evolve(&mut self, _: &PurseEvent) -> Result<(), Impossible> {
        Ok(())
    }

    fn view(&self, _: &Viewer) -> Self {
        Self {}
    }
}

impl Owned for Purse {
    fn owner(&self, id: &Id<Self>) -> Option<PlayerId> {
        id.stream().id().parse().ok()
    }
}

#[derive(Serialize, Deserialize)]
struct Register {
    purse: Id<Purse>,
}

impl Command for Register {
    const TYPE: &'static str = "dice.register";
    type Rules = Dice;
    type Scene = Vacant<Purse>;

    fn senders(&self, _: u32) -> Senders {
        Senders::player(&PlayerId::new(self.purse.stream().id()).unwrap())
    }

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.vacant(&self.purse)
    }

    fn decide(&self, purse: &Self::Scene, _: &Context) -> Result<Changes, Never> {
        Ok(Changes::to(purse, [PurseEvent::Settled {}]))
    }
}

fn sat(seat: &str, player: &PlayerId) -> GameEvent {
    GameEvent::Sat { seat: seat.parse().unwrap(), player: player.clone(), die: Secret::new(format!("die of {player}")) }
}

#[derive(Serialize, Deserialize)]
struct Open {
    game: Id<Game>,
    players: Vec<PlayerId>,
}

impl Command for Open {
    const TYPE: &'static str = "dice.open";
    type Rules = Dice;
    type Scene = Vacant<Game>;

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.vacant(&self.game)
    }

    fn decide(&self, game: &Self::Scene, _: &Context) -> Result<Changes, Never> {
        let opened = GameEvent::Opened { game: self.game.clone() };
        Ok(Changes::to(game, [opened, sat("north", &self.players[0]), sat("south", &self.players[1])]))
    }
}

/// Gives `north` to another player.
#[derive(Serialize, Deserialize)]
struct Replace {
    game: Id<Game>,
    player: PlayerId,
}

impl Command for Replace {
    const TYPE: &'static str = "dice.replace";
    type Rules = Dice;
    type Scene = Loaded<Game>;

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.get(&self.game)
    }

    fn decide(&self, game: &Self::Scene, _: &Context) -> Result<Changes, Never> {
        Ok(Changes::to(game, [sat("north", &self.player)]))
    }
}

type Stakes = (Loaded<Game>, Vec<Loaded<Purse>>);

fn stakes(game: &Id<Game>, streams: &Loader<'_>) -> Result<Stakes, LoadError> {
    let game = streams.get(game)?;
    let purses =
        game.players.iter().map(|(_, player)| streams.get(&Id::new(player).unwrap())).collect::<Result<_, _>>()?;
    Ok((game, purses))
}

fn settle((game, purses): &Stakes, winner: Option<Name>) -> Changes {
    let ended = Changes::to(game, [GameEvent::Ended { winner }]);
    purses.iter().fold(ended, |changes, purse| changes.and(purse, [PurseEvent::Settled {}]))
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Call {
    game: Id<Game>,
    seat: Name,
}

impl Command for Call {
    const TYPE: &'static str = "dice.call";
    type Rules = Dice;
    type Scene = Stakes;

    fn senders(&self, _: u32) -> Senders {
        Senders::seat(&self.game, &self.seat).beyond_the_match()
    }

    fn load(&self, streams: &Loader<'_>) -> Result<Stakes, LoadError> {
        stakes(&self.game, streams)
    }

    fn decide(&self, stakes: &Stakes, _: &Context) -> Result<Changes, Never> {
        Ok(settle(stakes, Some(self.seat.clone())))
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Void {
    game: Id<Game>,
}

impl Command for Void {
    const TYPE: &'static str = "dice.void";
    type Rules = Dice;
    type Scene = Stakes;

    fn senders(&self, _: u32) -> Senders {
        Senders::role("support")
    }

    fn load(&self, streams: &Loader<'_>) -> Result<Stakes, LoadError> {
        stakes(&self.game, streams)
    }

    fn decide(&self, stakes: &Stakes, _: &Context) -> Result<Changes, Never> {
        Ok(settle(stakes, None))
    }
}

pub(crate) struct Dice;

impl RuleSet for Dice {
    const NAME: &'static str = "dice";
    const VERSION: u32 = 1;
    type Refusal = Never;

    fn register(rules: &mut Registrar<Self>) {
        rules.aggregate::<Game>().matches::<Game>().aggregate::<Purse>().owned::<Purse>();
        rules.command::<Register>().command::<Open>().command::<Replace>().command::<Call>().command::<Void>();
    }
}
