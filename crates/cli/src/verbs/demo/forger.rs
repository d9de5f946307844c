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

/// An export of `world` in which the first `genuine` reads `forged`, and whose chain is whole.
pub(super) async fn forge(world: &World, genuine: &str, forged: &str) -> Result<String, Error> {
    let export = String::from_utf8_lossy(&world.export(Vec::new()).await?).replacen(genuine, forged, 1);
    let (mut forgery, mut hash) = (String::new(), Hash::default());
    for line in export.lines() {
        let line: Line<'_> = serde_json::from_str(line).map_err(Invalid::new)?;
        hash = Hash::of(&[hash.as_bytes(), line.entry.get().as_bytes()]);
        forgery += &format!("{{\"hash\":\"{hash}\",\"entry\":{}}}\n", line.entry);
    }
    Ok(forgery)
}
