//! A new SQLite world is filled under another name, and takes its own only once it is whole.

use std::{
    fs::{self, File},
    io::{self, ErrorKind},
    path::{Path, PathBuf},
};

use tempfile::TempPath;
use turnlog_engine::Error;
use turnlog_runtime::store::{StorageError, StorageErrorKind};

/// A file beside the destination. Dropping it deletes it; a killed process leaves it behind as `NAME.XXXXXX.partial`.
#[derive(Debug)]
pub struct Staging {
    file: TempPath,
    _journals: Journals,
    /// Absolute, since the working directory may change before the world is whole.
    destination: PathBuf,
}

/// Deletes what SQLite leaves beside a database that it could not close cleanly.
#[derive(Debug)]
struct Journals([PathBuf; 2]);

impl Drop for Journals {
    fn drop(&mut self) {
        for journal in self.0.iter() {
            drop(fs::remove_file(journal));
        }
    }
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

fn database_with_journal_at(path: &Path) -> Option<&str> {
    let database = ["-wal", "-shm", "-journal"].iter().find_map(|suffix| path.to_str()?.strip_suffix(suffix))?;
    Path::new(database).is_file().then_some(database)
}

fn failure(destination: &Path, cause: impl std::fmt::Display) -> Error {
    StorageError::new(StorageErrorKind::Other, format!("{} cannot be created: {cause}", destination.display())).into()
}

impl Staging {
    /// Gives nothing if the destination has to be filled in place: something is there already, or a deleted database
    /// has left a journal, which SQLite would play into a file that is moved under its name.
    pub fn beside(destination: &Path) -> Result<Option<Self>, Error> {
        if let Some(database) = database_with_journal_at(destination) {
            return Err(failure(destination, format!("SQLite would delete it as a journal of {database}")));
        }
        if ["", "-wal", "-journal"].iter().any(|suffix| with_suffix(destination, suffix).symlink_metadata().is_ok()) {
            return Ok(None);
        }
        let absolute = std::path::absolute(destination).map_err(|cause| failure(destination, cause))?;
        let (Some(folder), Some(name)) = (absolute.parent().filter(|folder| folder.is_dir()), absolute.file_name())
        else {
            return Err(failure(destination, "its folder does not exist"));
        };
        let prefix = with_suffix(name.as_ref(), ".");
        // `File::create_new` gives it the permissions of any new file. `tempfile` would make it private to its owner.
        let made =
            tempfile::Builder::new().prefix(&prefix).suffix(".partial").make_in(folder, |path| File::create_new(path));
        let file = made.map_err(|cause| failure(destination, cause.kind()))?.into_temp_path();
        let _journals = Journals(["-wal", "-shm"].map(|suffix| with_suffix(&file, suffix)));
        Ok(Some(Self { file, _journals, destination: absolute }))
    }

    /// Where to make the world.
    pub fn path(&self) -> &Path {
        &self.file
    }

    /// Gives the world its name, unless that has been taken meanwhile, and tells its absolute path. It must be closed.
    pub fn publish(self) -> Result<PathBuf, Error> {
        let Self { file, _journals, destination } = self;
        // Closing moves the journal into the file, and says nothing if it could not.
        if with_suffix(&file, "-wal").metadata().is_ok_and(|journal| journal.len() > 0) {
            return Err(failure(&destination, "its last writes did not reach the file; the disk may be full"));
        }
        let folder = file.parent().map(Path::to_owned);
        match file.persist_noclobber(&destination).map_err(|failed| failed.error) {
            Ok(()) => {
                if let Some(folder) = folder {
                    sync_folder(folder).map_err(|cause| failure(&destination, cause))?;
                }
                Ok(destination)
            }
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                Err(Error::Occupied(format!("{} exists already", destination.display())))
            }
            Err(error) => Err(failure(&destination, error)),
        }
    }
}

/// Makes a rename durable. Windows cannot open a folder as a file.
fn sync_folder(folder: PathBuf) -> io::Result<()> {
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}
