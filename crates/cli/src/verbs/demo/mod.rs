//! `demo`: a tour of the three games, the read models and the audit. Every line tells what really came of a call.

mod forger;
mod story;

use std::io::Cursor;

use turnlog::{
    Accepted, AuditReport, Error, HistoryLine, Id, Location, SigningKey, World,
    duel::{Duel, DuelEvent},
    levels::LevelRow,
};

use super::{
    audit,
    duel::{narrator::Narrator, receipt},
    levels,
};
use crate::{
    failure::{Failure, Outcome},
    output::{Output, Text, Tone},
    session::Session,
    status::Status,
};

struct Demo<'a> {
    session: &'a Session,
    out: &'a Output,
    world: World,
}

pub(super) async fn run(session: &Session) -> Outcome {
    // The variable for `--db` is ignored here, since it probably names a real world.
    // So is the key, or that world's log could be replaced by the demo's.
    let (location, worlds) = if session.options.names_db {
        (session.location.clone(), session.worlds())
    } else {
        (Location::memory(), session.worlds().key(None))
    };
    let world = session.keep(worlds.open(&location).await)?;
    if world.head().await?.position().get() > 0 {
        let occupied = Error::Occupied(format!("{location} holds entries, and the demo plays only in an empty world"));
        return Err(Failure::from(occupied).hint("name a new one with --db, or leave --db out"));
    }
    let demo = Demo { session, out: &session.out, world };
    demo.game().await?;
    demo.character().await?;
    demo.duel().await?;
    demo.read_models().await?;
    let status = demo.audit().await?.max(demo.seals().await?);
    demo.what_next();
    Ok(status)
}

impl Demo<'_> {
    async fn game(&self) -> Result<(), Failure> {
        self.out.line(heading("Game", "commands go in, rules decide, and events go to the log"));
        self.submit(story::GAME).await?;
        self.history("game", "night").await?;
        if let Err(refusal) = self.world.submit_json(story::GAME_REFUSED).await {
            self.out.json(&refusal);
            self.say(Tone::Warning.of("  ✗  ") + format!("Bob tries to move, and is refused: {refusal}"));
        }
        Ok(())
    }

    async fn character(&self) -> Result<(), Failure> {
        self.chapter("Character", "a command with a key is safe to send twice");
        self.submit(story::CHARACTER).await?;
        self.history("character", "Mira").await?;
        for again in self.submit(&[story::CHARACTER_REPEATED]).await?.iter().filter(|again| again.is_repeat()) {
            self.out.json(again);
            let answer =
                format!("The last blow is sent again: the answer is #{}, and nothing is written", again.position());
            self.say(Tone::Good.of("  =  ") + answer);
        }
        Ok(())
    }

    async fn duel(&self) -> Result<(), Failure> {
        self.chapter("Duel", "sealed decisions, and dice that a player can check");
        let (duel, results) = (Id::<Duel>::new(story::DUEL_ID)?, self.submit(story::DUEL).await?);
        let narrator = Narrator(self.world.state::<Duel>(&duel).await?.into_view());
        for event in results.iter().flat_map(Accepted::events) {
            self.out.json(event);
            let shown = if matches!(event.of::<Duel>(), Some(DuelEvent::Started { .. })) { 2 } else { usize::MAX };
            self.say_all(narrator.tell(event).into_iter().take(shown));
        }
        let receipt = receipt::of(&self.world, &duel).await?;
        receipt.verify().map_err(Failure::refused)?;
        let commitment = format!("{:.12}…", receipt.commitment());
        self.say(
            Tone::Good.of("✓ ") + format!("Every roll follows from the seed that was committed to as {commitment}"),
        );
        Ok(())
    }

    async fn read_models(&self) -> Result<(), Failure> {
        self.chapter("Read models", "SQL tables that are derived from the log");
        let rows = self.world.query(LevelRow::highest_first()).await?;
        self.out.json_lines(&rows);
        self.say_all(levels::table(&rows));

        self.world.rebuild_all().await?;
        if self.world.query(LevelRow::highest_first()).await? != rows {
            return Err(Failure::refused("the rebuilt levels differ from the live ones"));
        }
        let names = self.session.catalog.projections().collect::<Vec<_>>().join(", ");
        self.say(Tone::Good.of("✓ ") + format!("Rebuilt {names}: the levels are the same"));
        Ok(())
    }

    async fn audit(&self) -> Outcome {
        self.chapter("Audit", "the log proves itself");
        let head = self.world.head().await?;
        let report = self.world.audit().head(head).await?;
        self.out.json(&report);
        self.say_all(audit::check_lines(&report));

        let (genuine, forged) = story::FORGERY;
        let forgery = forger::forge(&self.world, story::FORGERY, 1).await?;
        let exposure = self.session.worlds().audit_export(Cursor::new(forgery)).await?;
        self.out.line("");
        self.say(format!("In a copy, a cheat turns Ann's {genuine} into {forged} and redoes every hash:").into());
        self.expose(&exposure, 1);
        Ok(Status::of_check(report.is_clean() && !exposure.is_clean()))
    }

    /// Shows how seals expose a forgery. It uses a second world, since sealing the demo's would make that need a key.
    async fn seals(&self) -> Outcome {
        let key = SigningKey::generate("demo")?;
        let sealed = self.session.keep(self.session.worlds().key(key.clone()).in_memory().await)?;
        for command in story::GAME {
            sealed.submit_json(command).await?;
        }
        let (genuine, forged) = story::LEGAL_FORGERY;
        let forgery = forger::forge(&sealed, story::LEGAL_FORGERY, usize::MAX).await?;
        let exposure = self.session.worlds().audit_export(Cursor::new(forgery)).trust(key.public_key()).await?;
        self.say(format!("In a sealed copy, another gives {genuine}'s game to {forged}, all within the rules:").into());
        self.expose(&exposure, 2);
        Ok(Status::of_check(!exposure.is_clean()))
    }

    /// Prints the first `checks` lines of the audit, which the forgery passes, and then the first fault.
    fn expose(&self, report: &AuditReport, checks: usize) {
        self.say_all(audit::check_lines(report).into_iter().take(checks));
        if let Some(fault) = report.faults.first() {
            let place = fault.position.map(|position| format!("#{position}: ")).unwrap_or_default();
            self.say(Tone::Bad.of("✗ ") + Tone::Strong.of(fault.check).left_in(9) + place + &fault.message);
        }
    }

    fn what_next(&self) {
        let (session, name) = (self.session, &self.session.name);
        let look = if session.options.names_db {
            (session.command_line("show game night --at 4"), "look into this world's past")
        } else {
            (format!("{name} demo --db demo.db"), "keep this world, to look around in it")
        };
        let steps = [(format!("{name} duel play"), "fight a duel"), look, (format!("{name} --help"), "see every verb")];
        let width = steps.iter().map(|(command, _)| Text::from(command).width()).max().unwrap_or(0);
        self.chapter("Next", "");
        for (command, purpose) in steps {
            self.say(Tone::Accent.of(command).left_in(width) + "  " + Tone::Faint.of(purpose));
        }
    }

    async fn submit(&self, commands: &[&str]) -> Result<Vec<Accepted>, Failure> {
        let mut results = Vec::new();
        for command in commands {
            results.push(self.world.submit_json(command).actor("demo").await?);
        }
        Ok(results)
    }

    async fn history(&self, kind: &str, id: &str) -> Result<(), Failure> {
        for line in self.world.query(HistoryLine::of(self.session.catalog.stream(kind, id)?)).await? {
            self.out.json(&line);
            self.say(Tone::Accent.of(format!("#{}", line.position())).right_in(3) + "  " + line.text());
        }
        Ok(())
    }

    fn chapter(&self, title: &str, point: &str) {
        self.out.line("");
        self.out.line(heading(title, point));
    }

    fn say_all(&self, lines: impl IntoIterator<Item = Text>) {
        for line in lines {
            self.say(line);
        }
    }

    fn say(&self, line: Text) {
        self.out.line(Text::from("  ") + line);
    }
}

fn heading(title: &str, point: &str) -> Text {
    Tone::Strong.of(title.to_uppercase()) + "  " + Tone::Faint.of(point)
}
