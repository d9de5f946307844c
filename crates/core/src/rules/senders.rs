use crate::{Id, Name, PlayerId, erased::Right};

/// Who may send a command, beside the host. A caller needs one of these rights, and uses the first that fits.
///
/// A seat is played by whoever the host has given it to, by the player who holds it, and by its bot.
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Senders {
    pub(crate) rights: Vec<Right>,
}

impl Senders {
    /// The host alone.
    pub fn host() -> Self {
        Self::default()
    }

    /// The seat `name` at the match `id`. Its command may change that match only, unless it goes
    /// [beyond it](Senders::beyond_the_match).
    pub fn seat<A>(id: &Id<A>, name: &Name) -> Self {
        Self::one(Right::Seat { stream: id.stream().clone(), name: Some(name.clone()), is_confined: true })
    }

    /// Like [`Senders::seat`], for each seat of the match.
    pub fn any_seat<A>(id: &Id<A>) -> Self {
        Self::one(Right::Seat { stream: id.stream().clone(), name: None, is_confined: true })
    }

    /// This one player, such as the one whom the command names.
    pub fn player(player: &PlayerId) -> Self {
        Self::one(Right::Player(Some(player.clone())))
    }

    /// Every player. The rule learns which from [`Context::caller`](crate::Context::caller).
    pub fn any_player() -> Self {
        Self::one(Right::Player(None))
    }

    /// Staff who have this [`Role`](crate::Role).
    pub fn role(role: &'static str) -> Self {
        Self::one(Right::Role(role))
    }

    /// These, and `others` too.
    pub fn or(mut self, mut others: Self) -> Self {
        self.rights.append(&mut others.rights);
        self
    }

    /// Lets these seats' command change other streams too, as a last move does that pays out.
    pub fn beyond_the_match(mut self) -> Self {
        for right in &mut self.rights {
            if let Right::Seat { is_confined, .. } = right {
                *is_confined = false;
            }
        }
        self
    }

    fn one(right: Right) -> Self {
        Self { rights: vec![right] }
    }
}
