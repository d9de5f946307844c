use turnlog::{Health, ProjectionStatus};

use crate::{
    failure::Outcome,
    output::{Grid, Text, Tone},
    session::Session,
    status::Status,
};

pub(super) async fn run(session: &Session) -> Outcome {
    let statuses = session.open_read_only().await?.projections().await?;
    session.out.json_lines(&statuses);
    let table = Grid::new(["name", ">version", ">position", ">lag", "health"]);
    session.out.lines(table.with_rows(statuses.iter().map(|status| {
        [
            Tone::Strong.of(&status.name),
            status.version.into(),
            status.position.into(),
            status.lag.into(),
            health(status),
        ]
    })));
    Ok(Status::Success)
}

fn health(status: &ProjectionStatus) -> Text {
    let tone = match status.health {
        Health::Ok => Tone::Good,
        Health::Building => Tone::Warning,
        _ => Tone::Bad,
    };
    let cause = status.cause.as_ref().map(|cause| format!(": {cause}"));
    let rebuild = status.rebuilding.map(|position| format!(" (a rebuild has reached position {position})"));
    tone.of(status.health) + cause.unwrap_or_default() + rebuild.unwrap_or_default()
}
