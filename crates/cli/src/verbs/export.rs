use std::io::{self, ErrorKind};

use turnlog::Error;

use crate::{
    failure::{Failure, Outcome},
    output::Bar,
    session::Session,
    status::Status,
};

pub(super) async fn run(session: &Session) -> Outcome {
    let world = session.open_read_only().await?;
    // A file or a pipe gets the very bytes that were hashed. A terminal must not.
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
