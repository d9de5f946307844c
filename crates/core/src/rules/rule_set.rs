use std::marker::PhantomData;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    Aggregate, Command, Match, Owned, Timed,
    erased::{AggregateType, CommandType, MatchType, OwnedType, RuleSetType, TimerType},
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

    /// Whether a refusal's fields go with it as [`details`](crate::AnyRefusal::details), so that a client can word it in the
    /// player's language. A [`Secret`](crate::Secret) among them is `null`. Anything else reaches whoever sent the command.
    const REFUSAL_DETAILS: bool = false;

    /// Lists its aggregates and commands.
    fn register(rules: &mut Registrar<Self>);
}

/// Collects the parts of the rule set `R`.
#[derive(Debug)]
pub struct Registrar<R> {
    parts: RuleSetType,
    /// The aggregates of matches, timers and owners, which need not be added by themselves.
    implied: Vec<AggregateType>,
    rules: PhantomData<fn() -> R>,
}

impl<R: RuleSet> Registrar<R> {
    #[doc(hidden)]
    pub fn collect() -> RuleSetType {
        let mut registrar = Self { parts: RuleSetType::default(), implied: Vec::new(), rules: PhantomData };
        R::register(&mut registrar);
        for implied in registrar.implied {
            if registrar.parts.aggregates.iter().all(|known| known.kind != implied.kind) {
                registrar.parts.aggregates.push(implied);
            }
        }
        registrar.parts
    }

    /// Adds an aggregate with its events.
    pub fn aggregate<A: Aggregate>(&mut self) -> &mut Self {
        self.parts.aggregates.push(AggregateType::of::<A>());
        self
    }

    /// Adds an aggregate whose view the server's OpenAPI document describes in full. It may be a match or timed too.
    pub fn aggregate_with_schema<A: Aggregate<View: JsonSchema>>(&mut self) -> &mut Self {
        self.parts
            .aggregates
            .push(AggregateType { view_schema: Some(A::View::json_schema), ..AggregateType::of::<A>() });
        self
    }

    /// Adds an aggregate as a [`Match`].
    pub fn matches<A: Match>(&mut self) -> &mut Self {
        self.implied.push(AggregateType::of::<A>());
        self.parts.matches.push(MatchType::of::<A>());
        self
    }

    /// Adds an aggregate with its [timer](Timed). It may be a match too.
    pub fn timed<A: Timed>(&mut self) -> &mut Self {
        self.implied.push(AggregateType::of::<A>());
        self.parts.timers.push(TimerType::of::<A>());
        self
    }

    /// Adds an aggregate that is a player's [own](Owned).
    pub fn owned<A: Owned>(&mut self) -> &mut Self {
        self.implied.push(AggregateType::of::<A>());
        self.parts.owned.push(OwnedType::of::<A>());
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
