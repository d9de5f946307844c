use clap::Args;
use serde_json::value::RawValue;
use turnlog::{Actor, Error, LogEntry, Mark, StorageErrorKind, StreamId, Timestamp};

use crate::{
    failure::Outcome,
    output::{self, Output, Text, Tone},
    session::Session,
    status::Status,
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
    /// Only entries after this one; as POSITION@TIME, fail if the log has gone back and lost it
    #[arg(long, value_name = "POSITION")]
    after: Option<Mark>,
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
        let mut search = session.open_read_only().await?.log().resume(self.after.unwrap_or_default());
        if let Some(stream) = self.stream {
            search = search.stream(stream);
        }
        if let Some(name) = &self.of_type {
            search = search.of_type(name);
        }
        if let Some(actor) = self.actor {
            search = search.actor(actor);
        }
        if let Some(time) = self.since {
            search = search.since(time);
        }
        if let Some(time) = self.until {
            search = search.until(time);
        }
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
                Err(error @ Error::Rewound { .. }) => return Err(error.into()),
                Err(Error::Storage(cause)) if cause.kind() == StorageErrorKind::Displaced => {
                    return Err(Error::Storage(cause).into());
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
    // turnlog stores no white space between tokens. A line end there is valid JSON, but would break the one object a line.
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
    let mut lines = vec![heading];
    for (label, text) in parts {
        if let Some(text) = text {
            lines.push(labelled(label, text.into()));
        }
    }
    for event in entry.events() {
        let place = format!("{} v{}", event.stream(), event.version());
        let text = Tone::Good.of(event.event_type()) + " " + Tone::Accent.of(place) + " " + event.data();
        lines.push(labelled("event", text));
    }
    lines
}
