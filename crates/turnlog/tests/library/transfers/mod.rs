//! Export, import, fork and backup.

mod copies;
mod importing;
mod unfinished;

use crate::{forgery::Outcome, support::Scratch};

/// The names of the files in the world's folder.
fn files(scratch: &Scratch) -> Outcome<Vec<String>> {
    let folder = std::fs::read_dir(scratch.path.parent().ok_or("no folder")?)?;
    folder.map(|file| Ok(file?.file_name().to_string_lossy().into_owned())).collect()
}
