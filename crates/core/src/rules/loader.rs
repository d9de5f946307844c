use std::{any::Any, fmt, ops::Deref, sync::Arc};

use crate::{
    Aggregate, Draft, Id, Place, StreamId, Version,
    erased::{Halt, StateSource},
};

/// Gives a command the states that it names.
///
/// Ask for what must not exist before what must, so that `already_exists` comes before `not_found`.
pub struct Loader<'a> {
    pub(crate) states: &'a dyn StateSource,
}

impl Loader<'_> {
    /// An aggregate that must exist. If it does not, the command is refused with `not_found`.
    pub fn get<A: Aggregate>(&self, id: &Id<A>) -> Result<Loaded<A>, LoadError> {
        match self.find(id)? {
            Lookup::Found(loaded) => Ok(loaded),
            Lookup::Vacant(_) => Err(LoadError(Halt::NotFound(id.stream().clone()))),
        }
    }

    /// An id that must be free. If it is not, the command is refused with `already_exists`.
    pub fn vacant<A: Aggregate>(&self, id: &Id<A>) -> Result<Vacant<A>, LoadError> {
        match self.find(id)? {
            Lookup::Found(_) => Err(LoadError(Halt::AlreadyExists(id.stream().clone()))),
            Lookup::Vacant(vacant) => Ok(vacant),
        }
    }

    /// The seats of a match of any kind, which must exist. An aggregate that is no match has none.
    pub fn seats(&self, stream: &StreamId) -> Result<Vec<Place>, LoadError> {
        self.states.seats(stream).map_err(LoadError)
    }

    /// An aggregate that may or may not exist.
    pub fn find<A: Aggregate>(&self, id: &Id<A>) -> Result<Lookup<A>, LoadError> {
        let found = self.states.state(id.stream()).map_err(LoadError)?;
        let Some((state, version)) = found else { return Ok(Lookup::Vacant(Vacant { id: id.clone() })) };
        let state = (state as Arc<dyn Any + Send + Sync>).downcast().map_err(|_| {
            LoadError(Halt::Bug(format!("another type than the one it loads is registered as `{}`", A::KIND)))
        })?;
        Ok(Lookup::Found(Loaded { id: id.clone(), version, state }))
    }
}

impl fmt::Debug for Loader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Loader").finish_non_exhaustive()
    }
}

/// Why loading cannot go on. Pass it up with `?`: often the engine only has to fetch a stream and call again.
#[derive(Debug)]
pub struct LoadError(pub(crate) Halt);

/// What [`Loader::find`] found.
#[derive(Debug)]
pub enum Lookup<A> {
    /// The aggregate exists.
    Found(Loaded<A>),
    /// It does not.
    Vacant(Vacant<A>),
}

impl<A: Aggregate> Lookup<A> {
    /// A draft of the aggregate, which begins with `first` if it does not exist yet.
    pub fn draft_or_begin(&self, first: A::Event) -> Draft<A> {
        match self {
            Self::Found(loaded) => loaded.draft(),
            Self::Vacant(vacant) => vacant.draft(first),
        }
    }
}

/// An aggregate as it stands when a command is decided. It dereferences to the state.
#[derive(Debug, Clone)]
pub struct Loaded<A> {
    id: Id<A>,
    version: Version,
    state: Arc<A>,
}

impl<A: Aggregate> Loaded<A> {
    /// Its id.
    pub fn id(&self) -> &Id<A> {
        &self.id
    }

    /// How many events its stream holds.
    pub fn version(&self) -> Version {
        self.version
    }

    /// A copy that follows the events recorded on it, for a rule whose later steps depend on its earlier ones.
    pub fn draft(&self) -> Draft<A> {
        Draft::new(self.id.clone(), A::clone(&self.state))
    }
}

impl<A> Deref for Loaded<A> {
    type Target = A;

    fn deref(&self) -> &A {
        &self.state
    }
}

/// An id that no aggregate has yet. The first event sent to it creates one.
#[derive(Debug, Clone)]
pub struct Vacant<A> {
    id: Id<A>,
}

impl<A> Vacant<A> {
    /// The free id.
    pub fn id(&self) -> &Id<A> {
        &self.id
    }
}

impl<A: Aggregate> Vacant<A> {
    /// The new aggregate after its `first` event, on which more can be recorded.
    ///
    /// # Panics
    ///
    /// If the aggregate cannot begin with that event, which fails the command.
    pub fn draft(&self, first: A::Event) -> Draft<A> {
        Draft::begin(self, first)
    }
}
