//! An insider who edits an export, and covers the tracks by redoing every hash.

use serde::Deserialize;
use serde_json::value::RawValue;
use turnlog::{Error, Hash, Invalid, World};

/// A line of an export, without its hash.
#[derive(Deserialize)]
struct Line<'a> {
    #[serde(borrow)]
    entry: &'a RawValue,
}

/// An export of `world` in which `genuine` reads `forged` up to so many `times`, and whose chain is whole.
pub(super) async fn forge(world: &World, (genuine, forged): (&str, &str), mut times: usize) -> Result<String, Error> {
    let export = String::from_utf8_lossy(&world.export(Vec::new()).await?).into_owned();
    let (mut forgery, mut hash) = (String::new(), Hash::default());
    for line in export.lines() {
        if line.starts_with(r#"{"seal":"#) {
            forgery.extend([line, "\n"]);
            continue;
        }
        let found = line.matches(genuine).count().min(times);
        times -= found;
        let line = line.replacen(genuine, forged, found);
        let line: Line<'_> = serde_json::from_str(&line).map_err(Invalid::new)?;
        hash = Hash::of(&[hash.as_bytes(), line.entry.get().as_bytes()]);
        forgery += &format!("{{\"hash\":\"{hash}\",\"entry\":{}}}\n", line.entry);
    }
    Ok(forgery)
}
