//! Which streams each role may read.

use turnlog::{Aggregate, Catalog, Role};

/// What staff with one role may read, beside what they may as players. Without a grant that is nothing.
///
/// Which commands they may send is said by each command, with [`Senders::role`](turnlog::Senders::role).
///
/// ```
/// use turnlog::duel::{Duel, Troop};
/// use turnlog_server::Staff;
///
/// let support = Staff::role("support").reads::<Duel>().reads::<Troop>();
/// let referee = Staff::role("referee").reads_secrets_of::<Duel>();
/// ```
#[derive(Debug, Clone)]
#[must_use = "give it to `Server::staff`"]
pub struct Staff {
    role: String,
    grants: Vec<(&'static str, Depth)>,
    reads_personal_data: bool,
    forgets_players: bool,
}

/// How much of a stream is granted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Depth {
    Public,
    Secrets,
}

impl Staff {
    /// Those whose token names `role` in its claim `roles`.
    pub fn role(role: impl Into<String>) -> Self {
        Self { role: role.into(), grants: Vec::new(), reads_personal_data: false, forgets_players: false }
    }

    /// Lets them list every `A`, and read its state, history and events without its secrets.
    pub fn reads<A: Aggregate>(mut self) -> Self {
        self.grants.push((A::KIND, Depth::Public));
        self
    }

    /// Like [`Staff::reads`], and lets them ask for the secrets as the host can, also while a match is running.
    pub fn reads_secrets_of<A: Aggregate>(mut self) -> Self {
        self.grants.push((A::KIND, Depth::Secrets));
        self
    }

    /// Lets them read all the [personal values](turnlog::Personal) of any player, secret ones too.
    pub fn reads_personal_data(self) -> Self {
        Self { reads_personal_data: true, ..self }
    }

    /// Lets them have any player [forgotten](turnlog::World::forget).
    pub fn forgets_players(self) -> Self {
        Self { forgets_players: true, ..self }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Grants(Vec<Staff>);

impl Grants {
    pub(crate) fn add(&mut self, staff: Staff) {
        self.0.push(staff);
    }

    /// Finds the grants that could never apply.
    pub(crate) fn check(&self, catalog: &Catalog) -> Result<(), String> {
        for Staff { role, grants, .. } in &self.0 {
            if !Role::new(role).is_ok_and(|clean| clean.as_str() == role) {
                return Err(format!("{role:?} is no role: give it 1 to 128 characters, with no space around them"));
            }
            if let Some((kind, _)) = grants.iter().find(|(kind, _)| catalog.kinds().all(|known| known != *kind)) {
                return Err(format!("the role {role} is granted the kind `{kind}`, which this world does not have"));
            }
        }
        Ok(())
    }

    /// The most that any of `roles` is granted of `kind`.
    pub(super) fn depth(&self, roles: &[Role], kind: &str) -> Option<Depth> {
        let grants = self.of(roles).flat_map(|staff| &staff.grants);
        grants.filter(|(granted, _)| *granted == kind).map(|(_, depth)| *depth).max()
    }

    pub(crate) fn may_read_personal_data(&self, roles: &[Role]) -> bool {
        self.of(roles).any(|staff| staff.reads_personal_data)
    }

    pub(crate) fn may_forget(&self, roles: &[Role]) -> bool {
        self.of(roles).any(|staff| staff.forgets_players)
    }

    fn of(&self, roles: &[Role]) -> impl Iterator<Item = &Staff> {
        self.0.iter().filter(|staff| roles.iter().any(|role| role.as_str() == staff.role))
    }
}
