//! Who sends a command, and whether they may: worked out from the manual and the views, not from the rules' own rights.

use fastrand::Rng;
use serde_json::{Value, json};
use turnlog::{
    Caller, Hash, Name, StreamId,
    duel::{Duel, Side},
    game::Game,
};

use super::model::Model;

pub(super) const PLAYERS: [&str; 3] = ["p1", "p2", "p3"];

#[derive(Debug, Clone)]
pub(super) enum Sender {
    Host,
    Player(String),
    /// No built-in command is granted to a role, so staff have only their rights as players.
    Staff(String),
    Seat(StreamId, Name),
    Bot(StreamId, Name),
    Timer(StreamId),
}

impl Sender {
    /// Mostly somebody who may send `command`.
    pub(super) fn pick(command: &Value, model: &Model, dice: &mut Rng) -> Self {
        let anybody = dice.choice(PLAYERS).unwrap().to_owned();
        let Some((stream, named)) = seat_that_may_send(command) else {
            let seat = command["duel"].as_str().map(|id| Self::Seat(stream_of("duel", id), Side::Attacker.seat()));
            return match dice.u8(..40) {
                0 => Self::Player(anybody),
                1 => seat.unwrap_or(Self::Staff(anybody)),
                _ => Self::Host,
            };
        };
        let (mut seats, careless) = (model.seats(&stream), dice.u8(..10) == 0);
        seats.retain(|(name, _)| careless || named.as_ref().is_none_or(|named| named == name));
        match (dice.u8(..20), dice.choice(seats)) {
            (0..7, Some((_, Some(owner)))) => Self::Player(owner),
            (7, Some((_, Some(owner)))) => Self::Staff(owner),
            (8..13, Some((name, _))) => Self::Seat(stream, Name::new(name.as_str().to_uppercase()).unwrap()),
            (13, Some((name, _))) if careless => Self::Seat(stream_of(stream.kind(), "another"), name),
            (14, _) => Self::Player(anybody),
            _ => Self::Host,
        }
    }

    pub(super) fn sort(&self) -> &'static str {
        match self {
            Self::Host => "the host",
            Self::Player(_) | Self::Staff(_) => "a player",
            Self::Seat(..) => "a seat",
            Self::Bot(..) | Self::Timer(_) => "the engine",
        }
    }

    /// As the library's user names it. Only the engine sends for timers and bots.
    pub(super) fn to_caller(&self) -> Caller {
        let text = match self {
            Self::Host => "host".to_owned(),
            Self::Player(player) => format!("player:{player}"),
            Self::Staff(player) => format!("staff:support:{player}"),
            Self::Seat(stream, name) => format!("seat:{stream}:{name}"),
            Self::Bot(..) | Self::Timer(_) => panic!("{self:?} is the engine's"),
        };
        text.parse().unwrap()
    }

    /// Each player's and each seat's keys are their own.
    pub(super) fn stored_key(&self, key: &str) -> String {
        let (sort, owner) = match self {
            Self::Player(player) | Self::Staff(player) => ("player", player.clone()),
            Self::Seat(stream, name) => ("seat", format!("{stream}\n{}", name.lowercase())),
            _ => return key.to_owned(),
        };
        format!("turnlog-{sort}:{}", Hash::of(&[format!("{owner}\n{key}").as_bytes()]))
    }

    /// The members of the entry that say who sent it, or else the code that the command is turned away with.
    pub(super) fn admit(&self, command: &Value, model: &Model) -> Result<String, &'static str> {
        let (stream, named) = match self {
            Self::Host => return Ok(String::new()),
            Self::Timer(stream) => {
                return Ok(format!(r#","actor":"deadline","caller":{{"stream":"{stream}","timer":true}}"#));
            }
            _ => seat_that_may_send(command).ok_or("forbidden")?,
        };
        // A retry can name a match whose start was lost. Only its own seat may learn that.
        if model.version(&stream) == 0 {
            return Err(if matches!(self, Self::Seat(own, _) if *own == stream) { "not_found" } else { "forbidden" });
        }
        if command["type"] == "duel.forfeit" && !model.view::<Duel>(stream.id()).unwrap().may_forfeit {
            return Err("forbidden");
        }
        let admitted = model.seats(&stream).into_iter().find_map(|(name, owner)| {
            let is_this_seat = |claimed: &StreamId, seat: &Name| *claimed == stream && *seat == name;
            let who = match self {
                _ if named.as_ref().is_some_and(|named| *named != name) => return None,
                Self::Player(player) | Self::Staff(player) if owner.as_ref() == Some(player) => {
                    format!(r#","player":"{player}""#)
                }
                Self::Seat(claimed, seat) if is_this_seat(claimed, seat) => String::new(),
                Self::Bot(claimed, seat) if is_this_seat(claimed, seat) => r#","bot":"random""#.to_owned(),
                _ => return None,
            };
            Some(format!(r#","caller":{{"stream":"{stream}","seat":{}{who}}}"#, json!(name)))
        });
        admitted.ok_or("forbidden")
    }
}

pub(super) fn stream_of(kind: &str, id: &str) -> StreamId {
    StreamId::from_stored(&[kind, id].join("/"))
}

/// The match, and the seat's name unless any will do.
fn seat_that_may_send(command: &Value) -> Option<(StreamId, Option<Name>)> {
    let text = |field: &str| command[field].as_str().unwrap();
    let (kind, seat) = match text("type") {
        "duel.choose" | "duel.forfeit" => ("duel", Some(text("side"))),
        "duel.turn" | "duel.play" if command["auto"] != true => ("duel", None),
        "game.act" | "game.equip" | "game.unequip" | "game.discard" | "game.choose_skill" => {
            ("game", Some(text("survivor")))
        }
        _ => return None,
    };
    Some((stream_of(kind, text(kind)), seat.map(|seat| Name::new(seat).unwrap())))
}

impl Model {
    /// Each with its owner.
    pub(super) fn seats(&self, stream: &StreamId) -> Vec<(Name, Option<String>)> {
        if stream.kind() == "game" {
            let survivors = self.view::<Game>(stream.id()).unwrap().survivors.into_iter();
            return survivors.map(|survivor| (survivor.name, survivor.owner.map(|owner| owner.to_string()))).collect();
        }
        let duel = self.view::<Duel>(stream.id()).unwrap();
        Side::BOTH.map(|side| (side.seat(), duel.side(side).owner.as_ref().map(ToString::to_string))).into()
    }
}
