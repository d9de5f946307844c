use std::{fmt, str::FromStr};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{BotName, Invalid, Name, PlayerId, Role, Seat, StreamId};

/// Who sent a command: the host, a player, a seat, a member of staff, a timer or a bot.
///
/// The engine checks it against the command's [senders](crate::Command::senders), and keeps it in the entry with the right
/// that it used: a player who moves gains the seat, and staff keep the one role that let them in.
///
/// As text it is `host`, `player:ID`, `seat:KIND/ID:NAME` or `staff:ROLE:ID`.
// The JSON is part of the log's format.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(description = "Who sent a command. The host has none of these fields.")]
pub struct Caller {
    /// The seat's match, or the timer's aggregate.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    stream: Option<StreamId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    seat: Option<Name>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    player: Option<PlayerId>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    roles: Vec<Role>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    bot: Option<BotName>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    timer: bool,
    /// A condition of the request, like `expect`, and so no part of the entry.
    #[serde(skip)]
    while_held_by: Option<PlayerId>,
}

impl Caller {
    /// Whoever runs the world, and may send anything. This is the default.
    pub fn host() -> Self {
        Self::default()
    }

    /// A player who also has these roles.
    pub fn staff(player: PlayerId, roles: impl IntoIterator<Item = Role>) -> Self {
        Self { roles: roles.into_iter().collect(), ..player.into() }
    }

    /// A seat, which may send nothing unless `player` holds it when the command is decided.
    ///
    /// It has the seat's rights and none of the player's, and the entry records only the seat.
    pub fn seat_while_held_by(seat: Seat, player: PlayerId) -> Self {
        Self { while_held_by: Some(player), ..seat.into() }
    }

    #[doc(hidden)]
    pub fn fits_holder(&self, holder: Option<&PlayerId>) -> bool {
        self.while_held_by.as_ref().is_none_or(|player| holder == Some(player))
    }

    #[doc(hidden)]
    pub fn timer_of(stream: StreamId) -> Self {
        Self { stream: Some(stream), timer: true, ..Self::default() }
    }

    #[doc(hidden)]
    pub fn bot_at(seat: Seat, bot: BotName) -> Self {
        Self { bot: Some(bot), ..seat.into() }
    }

    #[doc(hidden)]
    pub fn player_at(seat: Seat, player: PlayerId) -> Self {
        Self { player: Some(player), ..seat.into() }
    }

    /// Whether it is the host.
    pub fn is_host(&self) -> bool {
        *self == Self::host()
    }

    /// The person, if it is a player or a member of staff.
    pub fn player(&self) -> Option<&PlayerId> {
        self.player.as_ref()
    }

    /// The seat that it moves for.
    pub fn seat(&self) -> Option<Seat> {
        Some(Seat::new(self.stream.clone()?, self.seat.clone()?))
    }

    /// Its roles, if it is a member of staff.
    pub fn roles(&self) -> &[Role] {
        &self.roles
    }

    /// The bot, if it is one.
    pub fn bot(&self) -> Option<&BotName> {
        self.bot.as_ref()
    }

    /// The aggregate whose timer it is, if it is one.
    pub fn timer(&self) -> Option<&StreamId> {
        self.stream.as_ref().filter(|_| self.timer)
    }
}

impl From<PlayerId> for Caller {
    fn from(player: PlayerId) -> Self {
        Self { player: Some(player), ..Self::default() }
    }
}

impl From<Seat> for Caller {
    fn from(seat: Seat) -> Self {
        Self { stream: Some(seat.stream().clone()), seat: Some(seat.name().clone()), ..Self::default() }
    }
}

impl FromStr for Caller {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let (sort, rest) = text.split_once(':').unwrap_or((text, ""));
        match (sort.trim().to_ascii_lowercase().as_str(), rest.split_once(':'), rest.rsplit_once(':')) {
            ("host", ..) if rest.is_empty() => Ok(Self::host()),
            ("player", ..) => Ok(PlayerId::new(rest)?.into()),
            ("staff", Some((role, player)), _) => Ok(Self::staff(player.parse()?, [role.parse()?])),
            ("seat", _, Some((stream, name))) => Ok(Seat::new(stream.parse()?, name.parse()?).into()),
            _ => Err(Invalid::new(format!(
                "{text:?} is no caller: write player:ID, seat:KIND/ID:NAME, staff:ROLE:ID or host"
            ))),
        }
    }
}

/// In words, as in "player p7 as ann at round/r1".
impl fmt::Display for Caller {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(stream) = self.timer() {
            return write!(f, "the timer of {stream}");
        }
        let who = match (&self.bot, &self.player) {
            (Some(bot), _) => Some(format!("the bot {bot}")),
            (_, Some(player)) if self.roles.is_empty() => Some(format!("player {player}")),
            (_, Some(player)) => {
                let roles: Vec<_> = self.roles.iter().map(Role::as_str).collect();
                Some(format!("{player} of {}", roles.join(", ")))
            }
            (None, None) => None,
        };
        match (who, self.seat()) {
            (Some(who), Some(seat)) => write!(f, "{who} as {} at {}", seat.name(), seat.stream()),
            (None, Some(seat)) => write!(f, "{} at {}", seat.name(), seat.stream()),
            (Some(who), None) => f.write_str(&who),
            (None, None) => f.write_str("the host"),
        }
    }
}
