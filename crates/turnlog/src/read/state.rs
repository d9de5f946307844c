use std::{any::Any, ops::Deref};

use futures_util::future::BoxFuture;
use serde::{Serialize, Serializer, ser::Error as _};
use serde_json::value::{RawValue, to_raw_value};
use turnlog_core::erased::{Shown, handles_in, show};
use turnlog_engine::Engine;
use turnlog_runtime::{AnyState, json::Members};

use crate::{Aggregate, Error, IntoId, Invalid, Moment, Position, StreamId, Version, Viewer, World};

impl World {
    /// An aggregate as the public sees it now. It fails as [`Error::NotFound`] if there is none.
    ///
    /// ```
    /// use turnlog::game::{AddSurvivor, Game, Start};
    ///
    /// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// # let world = turnlog::World::in_memory().await?;
    /// let started = world.submit(Start::new("g1")?).await?;
    /// world.submit(AddSurvivor::new("g1", "Ann")?).await?;
    ///
    /// assert_eq!(world.state::<Game>("g1").await?.survivors.len(), 1);
    /// assert_eq!(world.state::<Game>("g1").at(started.position()).await?.survivors.len(), 0);
    /// # Ok(()) }
    /// ```
    pub fn state<A: Aggregate>(&self, id: impl IntoId<A>) -> StateRequest<A::View> {
        StateRequest::new(self, id.into_id().map(StreamId::from), |engine, state, viewer| {
            let state = (state as &dyn Any).downcast_ref::<A>();
            let other = || Error::Defect(format!("another type is registered as the aggregate `{}`", A::KIND));
            let state = state.ok_or_else(other)?;
            let Shown { view, json } = show(state, viewer);
            let Ok(json) = json else { return Ok((view, None)) };
            let values = engine.personal_values(handles_in(&json))?;
            if values.is_empty() {
                return Ok((view, Some(json)));
            }
            // A view cannot be edited, but it can be made again from a state that has the values.
            let view = values.fill(state).map_or(view, |filled| show(&filled, viewer).view);
            Ok((view, Some(values.show(&json).into_owned())))
        })
    }

    /// Like [`World::state`], as JSON, for a stream of any kind.
    pub fn state_json(&self, stream: impl Into<StreamId>) -> StateRequest<Box<RawValue>> {
        StateRequest::new(self, Ok(stream.into()), |engine, state, viewer| {
            let misfit = |cause| Error::Defect(format!("a view cannot be serialized: {cause}"));
            let view = state.view_as_json(viewer).map_err(misfit)?;
            let values = engine.personal_values(handles_in(view.get()))?;
            if values.is_empty() {
                return Ok((view, None));
            }
            Ok((RawValue::from_string(values.show(view.get()).into_owned()).map_err(misfit)?, None))
        })
    }
}

/// Gives a view and, unless that is JSON itself, its JSON.
type Viewing<V> = fn(&Engine, &dyn AnyState, &Viewer) -> Result<(V, Option<String>), Error>;

/// A state that is about to be read. Await it.
#[derive(Debug)]
#[must_use = "it does nothing until it is awaited"]
pub struct StateRequest<V> {
    world: World,
    stream: Result<StreamId, Invalid>,
    at: Option<Moment>,
    viewer: Viewer,
    view: Viewing<V>,
}

impl<V> StateRequest<V> {
    fn new(world: &World, stream: Result<StreamId, Invalid>, view: Viewing<V>) -> Self {
        Self { world: world.clone(), stream, at: None, viewer: Viewer::Public, view }
    }

    /// As it was at a position or a time.
    pub fn at(self, moment: impl Into<Moment>) -> Self {
        Self { at: Some(moment.into()), ..self }
    }

    /// With the secrets that `viewer` may see.
    pub fn seen_by(self, viewer: Viewer) -> Self {
        Self { viewer, ..self }
    }
}

impl<V: Send + 'static> IntoFuture for StateRequest<V> {
    type Output = Result<State<V>, Error>;
    type IntoFuture = BoxFuture<'static, Self::Output>;

    fn into_future(self) -> Self::IntoFuture {
        let Self { world, stream, at, viewer, view } = self;
        Box::pin(async move {
            let stream = stream?;
            world.engine().registry().require_kind(stream.kind())?;
            let at = match at {
                Some(Moment::Time(time)) => Some(world.position_at(time).await?),
                Some(Moment::Position(position)) => Some(position),
                None => None,
            };
            let read = move |engine: &Engine| {
                let folded = engine.state(&stream, at)?;
                let state = folded.state.ok_or(Error::NotFound(stream))?;
                let (view, json) = view(engine, &*state, &viewer)?;
                Ok(State { view, json, version: folded.version, position: folded.position })
            };
            world.read(read).await
        })
    }
}

/// An aggregate's [view](Aggregate::view), which it dereferences to, with its version.
///
/// As JSON it is the view's fields and `version`. If the view has a `version` of its own, that becomes `view_version`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct State<V> {
    view: V,
    /// The view without the secrets that were withheld, which `view` itself may have had to keep.
    json: Option<String>,
    version: Version,
    position: Position,
}

impl<V> State<V> {
    /// How many events it was folded from. A command can [`expect`](crate::Submission::expect) it.
    pub fn version(&self) -> Version {
        self.version
    }

    /// The entry that holds the last of those events.
    pub fn position(&self) -> Position {
        self.position
    }

    /// The view alone.
    pub fn into_view(self) -> V {
        self.view
    }
}

impl<V> Deref for State<V> {
    type Target = V;

    fn deref(&self) -> &V {
        &self.view
    }
}

impl<V: Serialize> Serialize for State<V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let view = match &self.json {
            Some(json) => json,
            None => &serde_json::to_string(&self.view).map_err(S::Error::custom)?,
        };
        let Members(mut fields) =
            serde_json::from_str(view).map_err(|_| S::Error::custom("a view is a struct with named fields"))?;
        let mut free_name = "version".to_owned();
        while fields.iter().any(|(name, _)| *name == free_name) {
            free_name.insert_str(0, "view_");
        }
        for (name, _) in fields.iter_mut().filter(|(name, _)| name == "version") {
            *name = free_name.clone().into();
        }
        let version = to_raw_value(&self.version).map_err(S::Error::custom)?;
        fields.push(("version".into(), &version));
        serializer.collect_map(fields)
    }
}
