//! The table of timers and of bots' turns.

use std::collections::BTreeMap;

use turnlog_core::{BotName, PlayerId, StreamId, Timestamp};
use turnlog_runtime::{
    Appointment, Errand, Holding, RosterKey,
    store::{Agenda, AgendaLoad, Stored, Surveyed},
};

use crate::{
    database::Insert,
    roster,
    transaction::Sql,
    value::{
        Cells,
        SqlType::{self, Integer, Text},
        Value, members,
    },
};

const COLUMNS: [(&str, SqlType); 9] = [
    ("stream", Text),
    ("seat", Text),
    ("version", Integer),
    ("bot", Text),
    ("command", Text),
    ("due", Integer),
    ("wake", Integer),
    ("tries", Integer),
    ("trouble", Text),
];

impl Agenda for Sql<'_> {
    fn appointments_of(&self, bot: Option<&BotName>, until: Timestamp, limit: u64) -> Stored<Vec<Appointment>> {
        let parameters = [bot.map_or("", BotName::as_str).into(), time(until), limit.into()];
        select(self, "WHERE bot = $1 AND wake <= $2 ORDER BY wake LIMIT $3", &parameters)
    }

    fn appointments_after(&self, stream: Option<&StreamId>, limit: u64) -> Stored<Vec<Appointment>> {
        let rest = "WHERE stream > $1 AND stream <= (SELECT max(stream) FROM \
                    (SELECT stream FROM agenda WHERE stream > $1 ORDER BY stream LIMIT $2) AS page) ORDER BY stream, seat";
        select(self, rest, &[stream.map_or("", StreamId::as_str).into(), limit.into()])
    }

    fn replace_appointments(&self, streams: &[&StreamId], appointments: &[Appointment]) -> Stored<()> {
        let listed = || (self.dialect.among)(&format!("SELECT key FROM {}", self.dialect.members));
        if !streams.is_empty() {
            let streams = members(streams.iter().map(|stream| (stream.as_str(), 0)));
            self.session.execute(&format!("DELETE FROM agenda WHERE stream {}", listed()), &[(&streams).into()])?;
        }
        let troubles: Vec<_> = appointments.iter().map(storable_trouble).collect();
        let mut values = Vec::with_capacity(appointments.len() * COLUMNS.len());
        for (Appointment { stream, version, errand, due, wake, tries, .. }, trouble) in
            appointments.iter().zip(&troubles)
        {
            let (bot, command) = match errand {
                Errand::Timer(command) => (Value::Text(""), command.into()),
                Errand::Bot { bot, .. } => (bot.as_str().into(), Value::Null),
                Errand::Unknown => (Value::Null, Value::Null),
            };
            values.extend([stream.as_str().into(), seat(errand), (*version).into(), bot, command]);
            values.extend([due.map_or(Value::Null, time), time(*wake), (*tries).into(), trouble.into()]);
        }
        self.session.insert(&Insert { table: "agenda", columns: &COLUMNS, replacing: &[], values: &values })
    }

    fn lower_edition(&self, kind: &str, edition: Option<u64>) -> Stored<()> {
        if let Some(tip) = &mut *self.tip.borrow_mut() {
            if tip.editions.get(kind).is_some_and(|known| *known <= edition) {
                return Ok(());
            }
            tip.editions.insert(kind.to_owned(), edition);
        }
        let Some(edition) = edition else {
            return self.session.execute("DELETE FROM agenda WHERE stream = '' AND seat = $1", &[kind.into()]);
        };
        let lower = "UPDATE agenda SET version = $2 WHERE stream = '' AND seat = $1 AND version > $2";
        self.session.execute(lower, &[kind.into(), edition.into()])
    }

    fn postpone(&self, earlier: &Appointment, later: &Appointment) -> Stored<()> {
        let update = "UPDATE agenda SET wake = $1, tries = $2, trouble = $3 \
                      WHERE stream = $4 AND seat = $5 AND version = $6 AND tries = $7";
        let trouble = storable_trouble(later);
        let row = [earlier.stream.as_str().into(), seat(&earlier.errand), earlier.version.into(), earlier.tries.into()];
        self.session.execute(update, &[&[time(later.wake), later.tries.into(), (&trouble).into()][..], &row].concat())
    }

    fn end_pauses(&self) -> Stored<()> {
        self.session.execute("UPDATE agenda SET wake = coalesce(due, 0) WHERE trouble IS NOT NULL", &[])
    }

    fn holdings_of(&self, player: &PlayerId, after: &RosterKey, until: u64, limit: u64) -> Stored<Vec<Holding>> {
        roster::of(self, player, after, until, limit)
    }

    fn holdings_after(&self, stream: Option<&StreamId>, limit: u64) -> Stored<Vec<Holding>> {
        roster::after(self, stream, limit)
    }

    fn replace_holdings(&self, streams: &[&StreamId], holdings: &[Holding]) -> Stored<()> {
        roster::replace(self, streams, holdings)
    }

    fn surveyed(&self) -> Stored<BTreeMap<String, Surveyed>> {
        if self.missing.contains(&"roster") {
            return Ok(BTreeMap::new());
        }
        let read = |row: &dyn Cells| {
            (row.text(0), Surveyed { edition: row.number(1), after: row.position(2), has_roster: row.number(3) == 1 })
        };
        let rest = "JOIN roster USING (stream, seat) WHERE stream = ''";
        Ok(self.collect_from("agenda", ("seat, version, wake, ordinal", rest), &[], read)?.into_iter().collect())
    }

    fn save_surveyed(&self, kind: &str, Surveyed { edition, after, has_roster }: Surveyed) -> Stored<()> {
        self.tip.take();
        roster::note_survey(self, kind, has_roster)?;
        let columns = &[("stream", Text), ("seat", Text), ("version", Integer), ("wake", Integer), ("tries", Integer)];
        let values = &["".into(), kind.into(), edition.into(), after.into(), Value::Integer(0)];
        self.session.insert(&Insert { table: "agenda", columns, replacing: &["stream", "seat"], values })
    }

    fn agenda_load(&self) -> Stored<AgendaLoad> {
        let figures = "count(*), count(trouble), min(CASE WHEN trouble IS NULL THEN due END)";
        let mut rows = self.collect_from("agenda", (figures, "WHERE stream <> ''"), &[], |row| AgendaLoad {
            appointments: row.number(0),
            failing: row.number(1),
            first_due: (row.get(2) != Value::Null).then(|| Timestamp::from_unix_micros(row.number(2).cast_signed())),
        })?;
        Ok(rows.pop().unwrap_or_default())
    }

    fn delete_agenda(&self) -> Stored<()> {
        self.session.execute("DELETE FROM roster", &[])?;
        self.session.execute("DELETE FROM agenda", &[])
    }
}

fn time(time: Timestamp) -> Value<'static> {
    Value::Integer(time.unix_micros())
}

fn seat(errand: &Errand) -> Value<'_> {
    match errand {
        Errand::Bot { seat, .. } => seat.as_str().into(),
        Errand::Timer(_) | Errand::Unknown => "".into(),
    }
}

/// PostgreSQL cannot store NUL, and a bot or a rule may say anything.
fn storable_trouble(appointment: &Appointment) -> Option<String> {
    appointment.trouble.as_ref().map(|cause| cause.chars().take(1000).collect::<String>().replace('\0', "\u{fffd}"))
}

fn select(sql: &Sql<'_>, rest: &str, parameters: &[Value<'_>]) -> Stored<Vec<Appointment>> {
    let columns = "stream, seat, version, bot, command, due, wake, tries, trouble";
    sql.collect_from("agenda", (columns, rest), parameters, |row| {
        let time = |column| Timestamp::from_unix_micros(row.number(column).cast_signed());
        let errand = match (row.text(1).parse(), row.text(3).parse(), row.optional_text(4)) {
            (Ok(seat), Ok(bot), _) => Errand::Bot { seat, bot },
            (_, _, Some(command)) => Errand::Timer(command),
            _ => Errand::Unknown,
        };
        Appointment {
            stream: row.stream(0),
            version: row.number(2).into(),
            errand,
            due: (row.get(5) != Value::Null).then(|| time(5)),
            wake: time(6),
            tries: row.small_number(7),
            trouble: row.optional_text(8),
        }
    })
}
