use crate::{Aggregate, Id, PlayerId};

/// An aggregate that is one player's own, such as a wallet. Register it with [`Registrar::owned`](crate::Registrar::owned).
///
/// Its owner may read it and follows it live, without its [secrets](crate::Secret). Other players may not. Who may change
/// it is said by each command, in [`Command::senders`](crate::Command::senders).
pub trait Owned: Aggregate {
    /// Whose it is now.
    fn owner(&self, id: &Id<Self>) -> Option<PlayerId>;
}
