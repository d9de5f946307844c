use clap::Args;
use serde_json::value::RawValue;
use turnlog::{Actor, LogEntry, LogSearch, Position, StreamId, Timestamp};

use crate::{
    failure::{Outcome, Status},
    output::{self, Output, Text, Tone},
    session::Session,
};

#[derive(Debug, Args)]
pub(crate) struct Log {
    /// Only entries with an event of this stream
    #[arg(long, value_name = "KIND/ID")]
    stream: Option<StreamId>,
    /// Only entries with a command or an event of this type
    #[arg(long = "type", value_name = "TYPE")]
    of_type: Option<String>,
    /// Only entries that this actor asked for
    #[arg(long)]
    actor: Option<Actor>,
    /// Only entries after this one
    #[arg(long, value_name = "POSITION")]
    after: Option<Position>,
    /// Only entries from this time on, such as 2026-01-05 or 2026-01-05T10:00:00Z
    #[arg(long, value_name = "TIME")]
    since: Option<Timestamp>,
    /// Only entries up to this time; a date alone is the start of that day, in UTC
    #[arg(long, value_name = "TIME")]
    until: Option<Timestamp>,
    /// At most this many entries
    #[arg(long, short = 'n', value_name = "N")]
    limit: Option<u64>,
    /// Go on with the entries that any process appends
    #[arg(long, short)]
    follow: bool,
}

impl Log {
    pub(super) async fn run(self, session: &Session) -> Outcome {
        let search = session.open_read_only().await?.log().after(self.after.unwrap_or_default());
        let search = self.stream.into_iter().fold(search, LogSearch::stream);
        let search = self.of_type.as_deref().into_iter().fold(search, LogSearch::of_type);
        let search = self.actor.into_iter().fold(search, LogSearch::actor);
        let search = self.since.into_iter().fold(search, LogSearch::since);
        let search = self.until.into_iter().fold(search, LogSearch::until);
        let mut entries = if self.follow { search.follow() } else { search.read() };

        let mut left = self.limit.unwrap_or(u64::MAX);
        while left > 0
            && let Some(entry) = session.out.while_open(entries.next()).await.flatten()
        {
            match entry {
                Ok(entry) => {
                    print(&session.out, &entry);
                    left -= 1;
                }
                // The database may come back, and the entries then go on where they were.
                Err(error) if self.follow => output::warn(error),
                Err(error) => return Err(error.into()),
            }
        }
        Ok(Status::Success)
    }
}

fn print(out: &Output, entry: &LogEntry) {
    if !out.is_json() {
        return out.lines(in_lines(entry));
    }
    let line = entry.to_line();
    // White space between tokens is damage too, and a line end there would split the object.
    match serde_json::from_str::<&RawValue>(&line).ok().filter(|_| !line.contains(['\n', '\r', '\t'])) {
        Some(object) => out.json(&object),
        None => out.json(&serde_json::json!({ "hash": entry.hash(), "position": entry.position(), "damaged": line })),
    }
}

fn in_lines(entry: &LogEntry) -> Vec<Text> {
    let heading = Tone::Accent.of(format!("#{}", entry.position())) + "  " + Tone::Strong.of(entry.command_type());
    let heading = heading + "  " + Tone::Faint.of(format!("{}  {:.12}", entry.time(), entry.hash()));
    let labelled = |label: &str, text: Text| Tone::Faint.of(format!("  {label:<9}")) + text;
    let parts = [
        ("actor", entry.actor()),
        ("key", entry.key()),
        ("meta", entry.meta()),
        ("seed", entry.seed()),
        ("command", Some(entry.command())),
    ];
    let parts = parts.into_iter().filter_map(|(label, text)| Some(labelled(label, text?.into())));
    let events = entry.events().map(|event| {
        let place = format!("{} v{}", event.stream(), event.version());
        labelled("event", Tone::Good.of(event.event_type()) + " " + Tone::Accent.of(place) + " " + event.data())
    });
    [heading].into_iter().chain(parts).chain(events).collect()
}
