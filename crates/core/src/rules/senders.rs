use std::{any::Any, panic::RefUnwindSafe, sync::Arc};

use crate::{
    Aggregate, Id, Match, Name, PlayerId,
    erased::{AnyState, Condition, Right},
};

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
    pub fn seat<A: Match>(id: &Id<A>, name: &Name) -> Self {
        Self::one(Right::Seat { stream: id.stream().clone(), name: Some(name.clone()), is_confined: true })
    }

    /// Like [`Senders::seat`], for each seat of the match.
    pub fn any_seat<A: Match>(id: &Id<A>) -> Self {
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
        unconfine(&mut self.rights);
        self
    }

    /// These, but only while the aggregate `id` exists and meets `condition`, as for a move that is an option of the match.
    pub fn only_if<A: Aggregate>(
        self,
        id: &Id<A>,
        condition: impl Fn(&A) -> bool + Send + Sync + RefUnwindSafe + 'static,
    ) -> Self {
        let holds = move |state: &dyn AnyState| (state as &dyn Any).downcast_ref().is_some_and(&condition);
        Self::one(Right::OnlyIf {
            stream: id.stream().clone(),
            condition: Condition(Arc::new(holds)),
            rights: self.rights,
        })
    }

    fn one(right: Right) -> Self {
        Self { rights: vec![right] }
    }
}

fn unconfine(rights: &mut [Right]) {
    for right in rights {
        match right {
            Right::Seat { is_confined, .. } => *is_confined = false,
            Right::OnlyIf { rights, .. } => unconfine(rights),
            Right::Player(_) | Right::Role(_) => {}
        }
    }
}
