//! An insider who edits an export, and covers the tracks by redoing every hash.

use turnlog::{Error, Hash, World};

/// An export of `world` in which the first `genuine` reads `forged`, and whose chain is whole.
pub(super) async fn forge(world: &World, genuine: &str, forged: &str) -> Result<String, Error> {
    let export = String::from_utf8_lossy(&world.export(Vec::new()).await?).replacen(genuine, forged, 1);
    let entries = export.lines().filter_map(|line| line.split_once(r#","entry":"#)?.1.strip_suffix('}'));
    let lines = entries.scan(Hash::default(), |hash, entry| {
        *hash = Hash::of(&[hash.as_bytes(), entry.as_bytes()]);
        Some(format!("{{\"hash\":\"{hash}\",\"entry\":{entry}}}\n"))
    });
    Ok(lines.collect())
}
