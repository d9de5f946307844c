/// To whom a table is [granted](crate::Plan::grant), beside the host. Without a grant, no player or seat can read it.
///
/// What they ask of it must be served by its key or by one of its indexes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Readers {
    /// Every player, seat and member of staff reads every row.
    Everybody,
    /// A player reads the rows that hold their id in this column, which must begin the key or an index.
    PlayerIn(&'static str),
    /// Staff who have this [`Role`](crate::Role) read every row.
    Role(&'static str),
}
