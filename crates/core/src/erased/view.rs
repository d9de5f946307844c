//! Makes a view without the secrets that its viewer may not see.
//!
//! A view that hands a secret to the public has not chosen who sees it, so that secret is withheld from seats too. One that
//! only this seat's view holds was chosen for it.

use serde::Serialize;
use serde_json::Value;

use crate::{
    Aggregate, Viewer,
    values::secret::{MARK, Treatment, treated},
};

/// A view as one viewer may have it.
#[derive(Debug)]
pub struct Shown<V> {
    pub view: V,
    /// It lacks the withheld secrets even where they could not be taken out of `view`.
    pub json: serde_json::Result<String>,
}

struct FoundSecret {
    number: usize,
    path: String,
    value: Value,
}

pub fn show<A: Aggregate>(state: &A, viewer: &Viewer) -> Shown<A::View> {
    let view = state.view(viewer);
    if *viewer == Viewer::Operator {
        return Shown { json: serde_json::to_string(&view), view };
    }
    let (without_secrets, count) = treated(Treatment::ConcealAll, || serde_json::to_string(&view));
    if count == 0 {
        return Shown { view, json: without_secrets };
    }
    let Ok(withheld) = also_public(&view, &state.view(&Viewer::Public)) else {
        return Shown { view, json: without_secrets };
    };
    let json = to_json_without(&view, &withheld);
    let scrubbed = json.as_ref().ok().and_then(|json| scrubbed_view(state, viewer, &withheld, json));
    Shown { view: scrubbed.unwrap_or(view), json }
}

/// The secrets of `view` that `public` holds too: at the same place, or else anywhere.
fn also_public(view: &impl Serialize, public: &impl Serialize) -> serde_json::Result<Vec<FoundSecret>> {
    let (mut remaining, mut withheld, mut moved) = (secrets_in(view)?, Vec::new(), Vec::new());
    for public in secrets_in(public)? {
        match remaining.iter().position(|own| own.path == public.path && own.value == public.value) {
            Some(index) => withheld.push(remaining.remove(index)),
            None => moved.push(public.value),
        }
    }
    withheld.extend(remaining.into_iter().filter(|own| moved.contains(&own.value)));
    Ok(withheld)
}

/// A view cannot be edited, but it can be made again from a state that lacks the withheld secrets. That counts only if it
/// gives `json`, which it does not if the view depends on a secret that it does not show.
fn scrubbed_view<A: Aggregate>(state: &A, viewer: &Viewer, withheld: &[FoundSecret], json: &str) -> Option<A::View> {
    if withheld.is_empty() {
        return None;
    }
    let mut in_state = secrets_in(state).ok()?;
    in_state.retain(|secret| withheld.iter().any(|other| other.value == secret.value));
    let scrubbed: A = serde_json::from_str(&to_json_without(state, &in_state).ok()?).ok()?;
    let view = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| scrubbed.view(viewer))).ok()?;
    let is_the_same = serde_json::to_value(&view).ok()? == serde_json::from_str::<Value>(json).ok()?;
    is_the_same.then_some(view)
}

fn to_json_without(value: &impl Serialize, secrets: &[FoundSecret]) -> serde_json::Result<String> {
    let numbers = secrets.iter().map(|secret| secret.number).collect();
    treated(Treatment::Conceal(numbers), || serde_json::to_string(value)).0
}

fn secrets_in(value: &impl Serialize) -> serde_json::Result<Vec<FoundSecret>> {
    let (marked, count) = treated(Treatment::Mark, || serde_json::to_value(value));
    let mut found = Vec::new();
    collect(marked?, "", &mut found)?;
    if found.len() != count {
        return Err(serde::ser::Error::custom("a secret was serialized where it cannot be told apart"));
    }
    Ok(found)
}

fn collect(value: Value, path: &str, found: &mut Vec<FoundSecret>) -> serde_json::Result<()> {
    match value {
        Value::Object(members) => {
            for (name, member) in members {
                if name == MARK {
                    let (number, value) = serde_json::from_value(member)?;
                    found.push(FoundSecret { number, path: path.to_owned(), value });
                } else {
                    collect(member, &format!("{path}/{name}"), found)?;
                }
            }
        }
        Value::Array(items) => {
            for (index, item) in items.into_iter().enumerate() {
                collect(item, &format!("{path}/{index}"), found)?;
            }
        }
        _ => {}
    }
    Ok(())
}
