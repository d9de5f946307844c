use std::{collections::BTreeMap, fmt};

use serde::{
    Serialize,
    de::{DeserializeOwned, IgnoredAny},
};

use crate::{Impossible, Name, Seat};

/// Everything that can happen to one kind of aggregate.
///
/// It is an enum with `#[serde(rename_all = "snake_case")]`, whose variants have named fields, wrap a struct that has,
/// or have none. The variant `SurvivorAdded` of the aggregate `game` is stored as the type `game.survivor_added`.
pub trait Event: Serialize + DeserializeOwned + fmt::Debug + Send + Sync + 'static {
    /// The schema of each variant whose shape has changed, as in `&[("dealt", 2)]`. The others are at 1.
    const SCHEMAS: &'static [(&'static str, u32)] = &[];

    /// One sentence for the history, such as "Ann reached level Yellow". Secrets may be absent.
    fn describe(&self) -> String;

    /// The seat at this event's own match that sees its [`Secret`](crate::Secret)s. By default none does.
    fn confidant(&self) -> Option<&Name> {
        None
    }

    /// Whether the player at `seat` sees this event's secrets, beside its [confidant](Event::confidant).
    ///
    /// The seat may be at any match, so compare more than its name: [`Seat::is`] does.
    fn confides_in(&self, seat: &Seat) -> bool {
        let _ = seat;
        false
    }

    /// Reads an event that was stored under an earlier schema. It must use no rule constant, since those may change.
    ///
    /// It gives the variant that the event was stored as: readers pick events by their stored type.
    fn upcast(old: &Outdated<'_>) -> Result<Self, Impossible> {
        Err(old.unknown())
    }
}

/// An event or a command that was stored in an earlier shape.
pub struct Outdated<'a> {
    name: &'a str,
    version: u32,
    json: &'a str,
}

impl<'a> Outdated<'a> {
    #[doc(hidden)]
    pub fn new(name: &'a str, version: u32, json: &'a str) -> Self {
        Self { name, version, json }
    }

    /// An event's variant, such as `survivor_added`, or a command's type.
    pub fn name(&self) -> &str {
        self.name
    }

    /// An event's schema, or the rules version that a command was decided under.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// Reads the stored fields into a struct of the earlier shape.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Impossible> {
        serde_json::from_str(self.json).map_err(|error| Impossible::new(turnlog_json::misfit(&error)))
    }

    /// Fails if it has the field `name`, which came with a later version.
    ///
    /// A command's upcaster says so for an optional field. The audit then finds an old entry that has it, and a program that
    /// holds its rules at that version refuses it.
    pub fn ensure_without(&self, name: &str) -> Result<(), Impossible> {
        if self.parse::<BTreeMap<String, IgnoredAny>>()?.contains_key(name) {
            return Err(Impossible::new(format!("version {} has no field `{name}`", self.version)));
        }
        Ok(())
    }

    /// The error for a shape that the upcaster does not know.
    pub fn unknown(&self) -> Impossible {
        Impossible::new(format!("nothing upcasts version {} of `{}`", self.version, self.name))
    }
}

/// Leaves out the fields, which may hold secrets.
impl fmt::Debug for Outdated<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Outdated").field("name", &self.name).field("version", &self.version).finish_non_exhaustive()
    }
}
