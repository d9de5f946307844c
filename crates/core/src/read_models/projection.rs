use std::fmt;

use schemars::JsonSchema;

use crate::{
    Aggregate, Readers, Recorded, Row, Rows, Unreadable,
    erased::{Handle, Handler, ProjectionType, TableType, Wanted},
};

/// A read model: tables that are derived from the log, and can be derived again at any time.
///
/// Its handlers see events in the log's order, without secrets unless it is [private](Plan::private). Like rules, they
/// depend on their arguments alone.
pub trait Projection: 'static {
    /// What `turnlog rebuild` calls it: up to 32 of a-z, 0-9 and `_`.
    const NAME: &'static str;

    /// Raise it whenever its tables or handlers change. The read model then rebuilds by itself.
    const VERSION: u32;

    /// Lists its tables and handlers.
    fn plan(plan: &mut Plan);
}

/// The tables and handlers of one [`Projection`].
pub struct Plan(ProjectionType);

impl Plan {
    #[doc(hidden)]
    pub fn collect<P: Projection>() -> ProjectionType {
        let mut plan = Self(ProjectionType::default());
        P::plan(&mut plan);
        plan.0
    }

    /// Declares the table that holds `R`.
    pub fn table<R: Row>(&mut self) -> &mut Self {
        self.0.tables.push(TableType::of::<R>());
        self
    }

    /// Like [`Plan::table`], and the server's OpenAPI document describes its rows by their type, not by their columns.
    pub fn table_with_schema<R: Row + JsonSchema>(&mut self) -> &mut Self {
        self.0.tables.push(TableType { schema: Some(R::json_schema), ..TableType::of::<R>() });
        self
    }

    /// Lets `readers` query the table of `R`. Several grants add up.
    pub fn grant<R: Row>(&mut self, readers: Readers) -> &mut Self {
        self.0.grants.push((R::TABLE.name, readers));
        self
    }

    /// Shows the handlers the events' secrets, and hides the read model from the server's viewers.
    ///
    /// Its tables can be granted to a role, or to the player that a column names, but not to everybody.
    pub fn private(&mut self) -> &mut Self {
        self.0.is_private = true;
        self
    }

    /// Handles every event of the aggregate `A`.
    pub fn on<A: Aggregate>(
        &mut self,
        handler: impl Fn(&A::Event, &Recorded, &mut Rows<'_>) -> Result<(), ProjectionError> + Send + Sync + 'static,
    ) -> &mut Self {
        self.typed::<A>(Wanted { kinds: vec![A::KIND], ..Wanted::default() }, handler)
    }

    /// Handles only the named variants of `A`'s events, as in `&["created", "died"]`. The others are never parsed.
    pub fn on_only<A: Aggregate>(
        &mut self,
        variants: &[&str],
        handler: impl Fn(&A::Event, &Recorded, &mut Rows<'_>) -> Result<(), ProjectionError> + Send + Sync + 'static,
    ) -> &mut Self {
        let types = variants.iter().map(|variant| format!("{}.{variant}", A::KIND)).collect();
        self.typed::<A>(Wanted { types, ..Wanted::default() }, handler)
    }

    /// Handles every event of every aggregate.
    pub fn on_any(
        &mut self,
        handler: impl Fn(&Recorded, &mut Rows<'_>) -> Result<(), ProjectionError> + Send + Sync + 'static,
    ) -> &mut Self {
        self.0.handlers.push(Handler { wanted: Wanted::everything(), handle: Box::new(handler) });
        self
    }

    /// Handles wanted events that this program cannot read. Without this, the projection stalls at the first one.
    ///
    /// A program that can read such an event later rebuilds the read model by itself.
    pub fn on_unreadable(
        &mut self,
        handler: impl Fn(&Unreadable, &mut Rows<'_>) -> Result<(), ProjectionError> + Send + Sync + 'static,
    ) -> &mut Self {
        self.0.fallback = Some(Box::new(handler));
        self
    }

    fn typed<A: Aggregate>(
        &mut self,
        wanted: Wanted,
        handler: impl Fn(&A::Event, &Recorded, &mut Rows<'_>) -> Result<(), ProjectionError> + Send + Sync + 'static,
    ) -> &mut Self {
        let handle: Handle<Recorded> = Box::new(move |recorded, rows| match recorded.of::<A>() {
            Some(event) => handler(event, recorded, rows),
            None => Err(ProjectionError::new(format!("another type is registered as `{}`", A::KIND))),
        });
        self.0.handlers.push(Handler { wanted, handle });
        self
    }
}

impl fmt::Debug for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Plan").field("tables", &self.0.tables).finish_non_exhaustive()
    }
}

/// Why a projection cannot handle an event. It stalls before that entry, and holds up nothing else.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ProjectionError(String);

impl ProjectionError {
    /// Says why.
    pub fn new(cause: impl fmt::Display) -> Self {
        Self(cause.to_string())
    }
}
