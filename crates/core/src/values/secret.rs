//! Secrets take themselves out of what is shown, so that a rule author cannot forget to.
//!
//! Serde passes no context to a field, so what to do with a secret is kept per thread.

use std::{borrow::Cow, cell::Cell, fmt, marker::PhantomData};

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Visitor};

use crate::Impossible;

/// The JSON key that tags a secret under `Treatment::Mark`. The NUL keeps it apart from any game's fields.
pub(crate) const MARK: &str = "\0secret";

/// How secrets serialize. They are numbered from 0 in the order in which they come.
pub(crate) enum Treatment {
    /// As `null`.
    ConcealAll,
    /// Those with these numbers as `null`.
    Conceal(Vec<usize>),
    /// As `{MARK: [number, value]}`.
    Mark,
}

thread_local! {
    /// The treatment in force, and the number of the next secret. Without one, secrets serialize in clear, as the log
    /// needs them.
    static TREATMENT: Cell<Option<(Treatment, usize)>> = const { Cell::new(None) };
    static MET_SECRET: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work` under `treatment`, and tells how many secrets it serialized.
pub(crate) fn treated<T>(treatment: Treatment, work: impl FnOnce() -> T) -> (T, usize) {
    /// Ends the treatment after a panic too: left on, it would store secrets as `null`.
    struct Restore(Option<(Treatment, usize)>);

    impl Drop for Restore {
        fn drop(&mut self) {
            TREATMENT.set(self.0.take());
        }
    }

    let _restore = Restore(TREATMENT.replace(Some((treatment, 0))));
    let result = work();
    (result, TREATMENT.take().map_or(0, |(_, count)| count))
}

/// Runs `work` with every secret serializing as `null`.
pub fn concealed<T>(work: impl FnOnce() -> T) -> T {
    treated(Treatment::ConcealAll, work).0
}

/// Runs `work`, and tells whether it deserialized a secret.
pub fn watching<T>(work: impl FnOnce() -> T) -> (T, bool) {
    MET_SECRET.set(false);
    let result = work();
    (result, MET_SECRET.get())
}

/// A field that only the raw log, the rules and the seats they confide in get to see.
///
/// Everybody else receives the event with the secret absent, which is `null` in JSON. For that reason an optional
/// secret is an `Option<Secret<T>>`, never a `Secret<Option<T>>`. To make a secret public, put its value into a
/// later event as a plain field.
///
/// In a [view](crate::Aggregate::view) a secret is absent too, except for the operator, and for a seat to which the view
/// gives it while it keeps it from the public.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Secret<T>(Option<T>);

impl<T> Secret<T> {
    /// Hides `value`.
    pub const fn new(value: T) -> Self {
        Self(Some(value))
    }

    /// The value, unless it was withheld from this viewer.
    pub const fn expose(&self) -> Option<&T> {
        self.0.as_ref()
    }

    /// The value, for [`Aggregate::evolve`](crate::Aggregate::evolve), from which nothing is withheld.
    pub fn require(&self) -> Result<&T, Impossible> {
        self.expose().ok_or_else(|| Impossible::new("its secret is missing"))
    }
}

impl<T> fmt::Debug for Secret<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret(..)")
    }
}

impl<T: Serialize> Serialize for Secret<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Some(value) = self.expose() else { return serializer.serialize_none() };
        // The treatment is off while `value` serializes, so a nested secret is shown or hidden with this one.
        let Some((treatment, number)) = TREATMENT.take() else { return serializer.serialize_some(value) };
        let result = match &treatment {
            Treatment::Conceal(numbers) if !numbers.contains(&number) => serializer.serialize_some(value),
            Treatment::ConcealAll | Treatment::Conceal(_) => serializer.serialize_none(),
            Treatment::Mark => serializer.collect_map([(MARK, (number, value))]),
        };
        TREATMENT.set(Some((treatment, number + 1)));
        result
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Secret<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Inner<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Inner<T> {
            type Value = Option<T>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a secret")
            }

            fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<Option<T>, D::Error> {
                Option::deserialize(deserializer)
            }
        }

        MET_SECRET.set(true);
        // Asking for an option right away would make serde take a missing field for an absent secret.
        deserializer.deserialize_newtype_struct("Secret", Inner(PhantomData)).map(Self)
    }
}

impl<T: JsonSchema> JsonSchema for Secret<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("Secret_{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let mut schema = generator.subschema_for::<T>();
        schema.insert("x-secret".to_owned(), true.into());
        schema
    }
}
