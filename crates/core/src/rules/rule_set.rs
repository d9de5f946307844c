use std::marker::PhantomData;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    Aggregate, Command,
    erased::{AggregateType, CommandType, RuleSetType},
};

/// One game: its aggregates and commands, under one version.
pub trait RuleSet: Sized + 'static {
    /// What messages call it: a-z, 0-9 and `_`.
    const NAME: &'static str;

    /// Raise it whenever a command would be decided differently or changes its shape, and keep the old behaviour
    /// behind [`Context::rules_version`](crate::Context::rules_version) for the entries that were decided by it.
    const VERSION: u32;

    /// Why it says no: an enum with `#[serde(rename_all = "snake_case")]`. The variant's name is the refusal's code,
    /// and its `Display` is the message.
    type Refusal: std::error::Error + Serialize + Send + Sync + 'static;

    /// Lists its aggregates and commands.
    fn register(rules: &mut Registrar<Self>);
}

/// Collects the parts of the rule set `R`.
#[derive(Debug)]
pub struct Registrar<R> {
    parts: RuleSetType,
    rules: PhantomData<fn() -> R>,
}

impl<R: RuleSet> Registrar<R> {
    #[doc(hidden)]
    pub fn collect() -> RuleSetType {
        let mut registrar = Self { parts: RuleSetType::default(), rules: PhantomData };
        R::register(&mut registrar);
        registrar.parts
    }

    /// Adds an aggregate with its events.
    pub fn aggregate<A: Aggregate>(&mut self) -> &mut Self {
        self.parts.aggregates.push(AggregateType::of::<A>());
        self
    }

    /// Adds a command. The server's OpenAPI document gives only the names of its fields.
    pub fn command<C: Command<Rules = R>>(&mut self) -> &mut Self {
        self.parts.commands.push(CommandType::of::<C>(None));
        self
    }

    /// Adds a command whose fields the server's OpenAPI document describes in full.
    pub fn command_with_schema<C: Command<Rules = R> + JsonSchema>(&mut self) -> &mut Self {
        self.parts.commands.push(CommandType::of::<C>(Some(C::json_schema)));
        self
    }
}
