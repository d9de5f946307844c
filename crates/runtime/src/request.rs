//! A command together with what its caller says about it.

use std::{any::TypeId, collections::BTreeMap};

use turnlog_core::{Actor, Caller, Command, Hash, Invalid, Key, Meta, Move, Seed, StreamId, Version};
use turnlog_json::{Object, Source};

use crate::{Activate, ERASURE_COMMAND, ReadyCommand, Registry, is_engines_own, json, suggestion};

/// The fields that any command may carry beside its own.
pub(crate) const ENVELOPE: [&str; 5] = ["type", "key", "actor", "meta", "expect"];

/// A valid command, ready for the queue.
#[derive(Debug, Clone)]
pub struct Request {
    pub command: ReadyCommand,
    /// Never read from the JSON.
    pub caller: Caller,
    pub key: Option<Key>,
    pub actor: Option<Actor>,
    pub meta: Option<Meta>,
    pub expect: BTreeMap<StreamId, Version>,
}

impl Registry {
    /// Checks a typed command.
    pub fn request<C: Command>(&self, command: &C) -> Result<Request, Invalid> {
        let known = self.command(C::TYPE).filter(|known| known.type_id == TypeId::of::<C>());
        let known = known.ok_or_else(|| Invalid::new(format!("the command `{}` is not registered", C::TYPE)))?;
        Ok(Request {
            command: ReadyCommand::from_typed(known, command)?,
            caller: Caller::host(),
            key: None,
            actor: None,
            meta: None,
            expect: BTreeMap::new(),
        })
    }

    /// Checks a listed move, or a timer's command, as if it had been posted. Its nonce is made from `chance`.
    pub fn request_for(&self, chosen: &Move, chance: Option<Seed>) -> Result<Request, Invalid> {
        let nonce = chance.map(|seed| format!("{:.32}", Hash::of(&[b"nonce", seed.as_bytes()])));
        self.read_request(&chosen.to_json(nonce.as_deref())?, None)
    }

    /// Reads one JSON object as a person may have written it. Errors count lines from `first_line`.
    pub fn request_from_json(&self, text: &str, first_line: u64) -> Result<Request, Invalid> {
        self.read_request(text, Some(first_line)).map_err(|invalid| invalid.on_line(first_line))
    }

    /// Without a `first_line` the text was made by the rules, and errors name no line.
    pub fn read_request(&self, text: &str, first_line: Option<u64>) -> Result<Request, Invalid> {
        json::check_limits(text, 0)?;
        let mut object = Object::parse(Source::new(text, first_line))?.beside(&ENVELOPE);
        let known = object.take("type", |value| {
            let name = value.read::<String>()?;
            let known = self.command(&name.trim().to_ascii_lowercase());
            // Each of these is only a part of what its own verb does.
            known.filter(|known| ![Activate::TYPE, ERASURE_COMMAND].contains(&known.name)).ok_or_else(|| {
                let names: Vec<_> =
                    self.commands().map(|known| known.name).filter(|name| !is_engines_own(name)).collect();
                Invalid::new(format!("unknown type `{}`; {}", name.escape_debug(), suggestion(&name, &names)))
            })
        })?;
        let known = known.ok_or_else(|| Invalid::new("missing field `type`"))?;
        Ok(Request {
            caller: Caller::host(),
            key: object.take("key", |value| value.read())?,
            actor: object.take("actor", |value| value.read())?,
            meta: object.take("meta", |value| value.text().parse())?,
            expect: object.take("expect", |value| self.read_expectations(value.read()?))?.unwrap_or_default(),
            command: ReadyCommand::from_input(known, object, first_line.is_none())?,
        })
    }

    fn read_expectations(&self, given: BTreeMap<String, Version>) -> Result<BTreeMap<StreamId, Version>, Invalid> {
        let mut expect = BTreeMap::new();
        for (stream, version) in given {
            let stream: StreamId = stream.parse()?;
            self.require_kind(stream.kind())?;
            if expect.insert(stream.clone(), version).is_some() {
                return Err(Invalid::new(format!("{stream} is named twice")));
            }
        }
        Ok(expect)
    }
}
