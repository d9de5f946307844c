use crate::{BotName, Name, PlayerId};

/// One seat of a [`Match`](crate::Match), and who holds it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[must_use]
pub struct Place {
    name: Name,
    player: Option<PlayerId>,
    bot: Option<BotName>,
    is_automatic: bool,
}

impl Place {
    /// A seat that belongs to no player. Whoever the host gives it to can play it.
    pub fn new(name: Name) -> Self {
        Self { name, player: None, bot: None, is_automatic: false }
    }

    /// Lets `player` move for it.
    pub fn held_by(self, player: impl Into<Option<PlayerId>>) -> Self {
        Self { player: player.into(), ..self }
    }

    /// Has `bot` move for it.
    pub fn played_by(self, bot: impl Into<Option<BotName>>) -> Self {
        Self { bot: bot.into(), ..self }
    }

    /// Says whether the rules themselves play it, so that it needs nobody.
    pub fn automatic(self, is_automatic: bool) -> Self {
        Self { is_automatic, ..self }
    }

    /// What the rules call it.
    pub fn name(&self) -> &Name {
        &self.name
    }

    /// The player who holds it.
    pub fn player(&self) -> Option<&PlayerId> {
        self.player.as_ref()
    }

    /// The bot that moves for it.
    pub fn bot(&self) -> Option<&BotName> {
        self.bot.as_ref()
    }

    /// Whether a bot or the rules play it.
    pub fn is_computer(&self) -> bool {
        self.is_automatic || self.bot.is_some()
    }
}

impl From<Name> for Place {
    fn from(name: Name) -> Self {
        Self::new(name)
    }
}
