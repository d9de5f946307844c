use std::{
    fmt::Display,
    io::{self, ErrorKind},
    path::{Path, PathBuf},
};

use clap::{Args, ValueHint};
use turnlog::{Error, World};

use crate::{
    failure::{Failure, Outcome},
    output::Bar,
    session::Session,
    status::Status,
};

#[derive(Debug, Args)]
pub(crate) struct Export {
    /// A new file to write it to, whole or not at all; - is standard output
    #[arg(long, short, value_name = "FILE", value_hint = ValueHint::FilePath)]
    output: Option<PathBuf>,
}

impl Export {
    pub(super) async fn run(self, session: &Session) -> Outcome {
        let world = session.open_read_only().await?;
        match self.output {
            Some(path) if path.as_os_str() != "-" => to_file(session, &world, &path).await,
            _ => to_standard_output(session, &world).await,
        }
    }
}

/// The file gets its name only once it is whole and synced, since a part of an export would import as a shorter log.
async fn to_file(session: &Session, world: &World, path: &Path) -> Outcome {
    let in_use =
        || Failure::refused(format!("{} exists already", path.display())).hint("name a new file, or remove it");
    let cannot_write = |cause: &dyn Display| Failure::failed(format!("cannot write {}: {cause}", path.display()));
    if path.symlink_metadata().is_ok() {
        return Err(in_use());
    }
    let signals = session.listen_for_signals()?;
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let draft = tempfile::Builder::new().prefix(".export-").tempfile_in(folder);
    let (file, draft) = draft.map_err(|cause| cannot_write(&cause))?.into_parts();

    let bar = Bar::new();
    let export = world.export(file).on_progress(bar.observer());
    match signals.stop(export, &format!("{} was not written", path.display())).await? {
        Ok(file) => file.sync_all().map_err(|cause| cannot_write(&cause))?,
        Err(Error::Io(cause)) => return Err(cannot_write(&cause)),
        Err(error) => return Err(error.into()),
    }
    match draft.persist_noclobber(path) {
        Ok(()) => {}
        Err(failed) if failed.error.kind() == ErrorKind::AlreadyExists => return Err(in_use()),
        Err(failed) => return Err(cannot_write(&failed.error)),
    }
    #[cfg(unix)]
    std::fs::File::open(folder).and_then(|folder| folder.sync_all()).map_err(|cause| cannot_write(&cause))?;
    Ok(Status::Success)
}

async fn to_standard_output(session: &Session, world: &World) -> Outcome {
    // A file or a pipe gets the very bytes that were hashed. For a terminal, control characters are escaped.
    if session.out.is_terminal() {
        let mut entries = world.log().read();
        while let Some(entry) = session.out.while_open(entries.next()).await.flatten() {
            session.out.document(&entry?.to_line());
        }
        return Ok(Status::Success);
    }
    let bar = Bar::new();
    match world.export(io::stdout()).on_progress(bar.observer()).await {
        Ok(_) => Ok(Status::Success),
        Err(Error::Io(cause)) if cause.kind() == ErrorKind::BrokenPipe => Ok(Status::Success),
        Err(Error::Io(cause)) => Err(Failure::cannot_write(&cause)),
        Err(error) => Err(error.into()),
    }
}
