//! Reads commands, from input or from the log.

use std::{any::Any, fmt, sync::Arc};

use turnlog_core::{
    Command, Impossible, Invalid, Outdated,
    erased::{AnyCommand, CommandType, take_values},
};
use turnlog_json::{Object, Source};

use crate::{contain, json};

/// A valid command, with the form that the log stores.
#[derive(Clone)]
pub struct ReadyCommand {
    pub command_type: CommandType,
    pub json: String,
    pub(crate) typed: Arc<dyn AnyCommand>,
    /// The JSON of its personal values.
    pub(crate) given: Vec<String>,
}

impl ReadyCommand {
    /// Reads the command's own fields as a person may have written them. Only the rules may pass on a personal value's handle.
    pub(crate) fn from_input(
        command_type: &CommandType,
        fields: Object<'_>,
        is_from_rules: bool,
    ) -> Result<Self, Invalid> {
        let read = || {
            let typed = (command_type.from_input)(fields)?;
            take_values(is_from_rules, || typed.to_json())
        };
        let (json, given) = contain(read).map_err(Invalid::new).flatten()?;
        json::check_limits(&json, 0)?;
        // What is decided is what a replay will read, whatever the command's own serde code does.
        let stored = Self::from_stored(command_type, json, command_type.rules_version).map_err(|cause| {
            Invalid::new(format!("`{}` does not read back as it is written: {cause}", command_type.name))
        })?;
        Ok(Self { given, ..stored })
    }

    /// Reads a typed command as if it had come as JSON, so that it cannot hold what JSON input would reject.
    pub(crate) fn from_typed<C: Command>(command_type: &CommandType, command: &C) -> Result<Self, Invalid> {
        let json = serde_json::to_string(command).map_err(Invalid::new)?;
        json::check_limits(&json, 0)?;
        Self::from_input(command_type, Object::parse(Source::new(&json, None))?, false)
    }

    /// Reads a command from an entry that was decided under `rules_version`.
    pub fn from_stored(command_type: &CommandType, json: String, rules_version: u32) -> Result<Self, Impossible> {
        let fields = (json.strip_prefix(r#"{"type":""#))
            .and_then(|rest| rest.strip_prefix(command_type.name)?.strip_prefix('"'))
            .map(|rest| ["{", rest.strip_prefix(',').unwrap_or(rest)].concat())
            .ok_or_else(|| Impossible::new("it does not begin with its type"))?;
        let stored = Outdated::new(command_type.name, rules_version, &fields);
        let typed = contain(|| (command_type.from_stored)(stored)).map_err(Impossible::new).flatten()?;
        Ok(Self { command_type: *command_type, json, typed, given: Vec::new() })
    }

    /// With the JSON that today's rules would store for it.
    pub fn modernized(self) -> Result<Self, Impossible> {
        let json = contain(|| self.typed.to_json().map_err(Impossible::new)).map_err(Impossible::new).flatten()?;
        Ok(Self { json, ..self })
    }

    pub fn downcast<C: Command>(&self) -> Option<&C> {
        (&*self.typed as &dyn Any).downcast_ref()
    }

    /// Whether an entry that holds `json`, decided under `rules_version`, holds this same command.
    pub fn is_same_as(&self, json: &str, rules_version: u32) -> bool {
        let in_todays_shape =
            || Self::from_stored(&self.command_type, json.to_owned(), rules_version).ok()?.typed.to_json().ok();
        self.json == json || contain(in_todays_shape).is_ok_and(|json| json.as_ref() == Some(&self.json))
    }
}

/// Leaves out the fields, which may hold secrets.
impl fmt::Debug for ReadyCommand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.command_type.name)
    }
}
