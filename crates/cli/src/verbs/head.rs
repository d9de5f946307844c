use crate::{failure::Outcome, session::Session, status::Status};

pub(super) async fn run(session: &Session) -> Outcome {
    let head = session.open_read_only().await?.head().await?;
    session.out.json(&head);
    session.out.line(head);
    Ok(Status::Success)
}
