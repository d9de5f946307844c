//! Commands with their types erased.

use std::{
    any::{Any, TypeId},
    fmt,
    sync::Arc,
};

use schemars::{Schema, SchemaGenerator};

use super::{
    Halt, contain, introspect, json,
    lenient::{Object, Source},
};
use crate::{AnyRefusal, Changes, Command, Context, Impossible, Invalid, Loader, Outdated, RuleSet};

pub(super) trait AnyCommand: Any + Send + Sync {
    fn run(&self, streams: &Loader<'_>, context: &Context) -> Result<Changes, Halt>;
    /// The clean form that the log stores.
    fn to_json(&self) -> Result<String, Invalid>;
}

impl<C: Command> AnyCommand for C {
    fn run(&self, streams: &Loader<'_>, context: &Context) -> Result<Changes, Halt> {
        let scene = self.load(streams).map_err(|error| error.0)?;
        self.decide(&scene, context).map_err(|refusal| Halt::Refused(AnyRefusal::new(refusal)))
    }

    fn to_json(&self) -> Result<String, Invalid> {
        let fields = serde_json::to_string(self).map_err(Invalid::new)?;
        let rest = fields.strip_prefix('{').ok_or_else(|| Invalid::new("a command is a struct with named fields"))?;
        Ok([r#"{"type":""#, C::TYPE, if rest == "}" { "\"" } else { "\"," }, rest].concat())
    }
}

type Parsed<E> = Result<Arc<dyn AnyCommand>, E>;

/// A registered command.
#[derive(Debug, Clone, Copy)]
pub struct CommandType {
    pub name: &'static str,
    pub rule_set: &'static str,
    pub rules_version: u32,
    /// Nothing if it is not a plain struct, which the registry refuses.
    pub fields: Option<&'static [&'static str]>,
    pub schema: Option<fn(&mut SchemaGenerator) -> Schema>,
    pub type_id: TypeId,
    from_input: for<'a> fn(Object<'a>) -> Parsed<Invalid>,
    from_stored: for<'a> fn(Outdated<'a>) -> Parsed<Impossible>,
}

impl CommandType {
    pub(crate) fn of<C: Command>(schema: Option<fn(&mut SchemaGenerator) -> Schema>) -> Self {
        Self {
            name: C::TYPE,
            rule_set: C::Rules::NAME,
            rules_version: C::Rules::VERSION,
            fields: introspect::fields::<C>(),
            schema,
            type_id: TypeId::of::<C>(),
            from_input: |fields| Ok(Arc::new(fields.read::<C>()?)),
            from_stored: |stored| match stored.version < C::Rules::VERSION {
                true => Ok(Arc::new(C::upcast(&stored)?)),
                false => Ok(Arc::new(stored.parse::<C>()?)),
            },
        }
    }

    /// Reads the command's own fields as a person may have written them.
    pub(super) fn read_input(&self, fields: Object<'_>) -> Result<ReadyCommand, Invalid> {
        let json = contain(|| (self.from_input)(fields)?.to_json()).map_err(Invalid::new).flatten()?;
        json::check_limits(&json, 0)?;
        // What is decided is what a replay will read, whatever the command's own serde code does.
        self.read_stored(json, self.rules_version)
            .map_err(|cause| Invalid::new(format!("`{}` does not read back as it is written: {cause}", self.name)))
    }

    /// Reads a typed command as if it had come as JSON, so that it cannot hold what JSON input would reject.
    pub(super) fn read_typed<C: Command>(&self, command: &C) -> Result<ReadyCommand, Invalid> {
        let json = serde_json::to_string(command).map_err(Invalid::new)?;
        json::check_limits(&json, 0)?;
        self.read_input(Object::parse(Source::new(&json, None))?)
    }

    /// Reads a command from an entry that was decided under `rules_version`.
    pub fn read_stored(&self, json: String, rules_version: u32) -> Result<ReadyCommand, Impossible> {
        let fields = (json.strip_prefix(r#"{"type":""#))
            .and_then(|rest| rest.strip_prefix(self.name)?.strip_prefix('"'))
            .map(|rest| ["{", rest.strip_prefix(',').unwrap_or(rest)].concat())
            .ok_or_else(|| Impossible::new("it does not begin with its type"))?;
        let stored = Outdated { name: self.name, version: rules_version, json: &fields };
        let typed = contain(|| (self.from_stored)(stored)).map_err(Impossible::new).flatten()?;
        Ok(ReadyCommand { command_type: *self, json, typed })
    }
}

/// A valid command, with the form that the log stores.
#[derive(Clone)]
pub struct ReadyCommand {
    pub command_type: CommandType,
    pub json: String,
    pub(super) typed: Arc<dyn AnyCommand>,
}

impl ReadyCommand {
    pub fn downcast<C: Command>(&self) -> Option<&C> {
        (&*self.typed as &dyn Any).downcast_ref()
    }

    /// Whether an entry that holds `json`, decided under `rules_version`, holds this same command.
    pub fn is_same_as(&self, json: &str, rules_version: u32) -> bool {
        let in_todays_shape =
            || self.command_type.read_stored(json.to_owned(), rules_version).ok()?.typed.to_json().ok();
        self.json == json || contain(in_todays_shape).is_ok_and(|json| json.as_ref() == Some(&self.json))
    }
}

/// Leaves out the fields, which may hold secrets.
impl fmt::Debug for ReadyCommand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.command_type.name)
    }
}
