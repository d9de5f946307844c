//! Begins a duel between generals of the roster.

use clap::Args;
use turnlog::{
    Id, Invalid, Seed, World,
    duel::{Duel, Muster, Start},
};

use super::submitting::{ACTOR, random};
use crate::{
    failure::Failure,
    keyboard::Keyboard,
    output::{Output, Tone},
    session::Session,
    verbs::duel::{
        roster::{self, Champion, GUAN_YU, ROSTER},
        tuning::Tuned,
    },
};

#[derive(Debug, Args)]
pub(super) struct Setup {
    /// Your general, by name [default: asked for at a terminal, otherwise drawn]
    #[arg(long, value_name = "GENERAL")]
    attacker: Option<Champion>,
    /// The opposing general
    #[arg(long, value_name = "GENERAL")]
    defender: Option<Champion>,
    /// A person leads the defender too. Choices are not echoed
    #[arg(long, short = '2')]
    pub(super) two_player: bool,
    /// Fix the dice with 64 hex digits
    #[arg(long, value_name = "HEX")]
    seed: Option<Seed>,
    #[command(flatten)]
    tuned: Tuned,
}

impl Setup {
    /// It gives nothing, and has stored nothing, if the player quits first.
    pub(super) async fn start(
        self,
        session: &Session,
        keyboard: &mut Keyboard,
    ) -> Result<Option<(World, Id<Duel>)>, Failure> {
        let Some((attacker, defender)) = self.champions(&session.out, keyboard).await? else { return Ok(None) };
        let world = session.open_or_create().await?;
        // New troops each time, since a general may be captured and a troop eliminated.
        let suffix = hex::encode(random::<4>()?);
        let troop = |champion: Champion| format!("{}-{suffix}", champion.slug());
        for (champion, is_player) in [(attacker, true), (defender, self.two_player)] {
            let muster = Muster::new(troop(champion), champion.force, champion.general()?)?.player(is_player);
            world.submit(muster).actor(ACTOR).await?;
        }
        let duel = Id::new(format!("duel-{suffix}"))?;
        let mut start =
            Start::new(&duel, troop(attacker), troop(defender))?.tuning(self.tuned.tuning.unwrap_or_default());
        if let Some(seed) = self.seed {
            start = start.seed(seed);
        }
        world.submit(start).actor(ACTOR).await?;
        Ok(Some((world, duel)))
    }

    async fn champions(&self, out: &Output, keyboard: &mut Keyboard) -> Result<Option<(Champion, Champion)>, Failure> {
        let is_asking = keyboard.is_terminal() && !out.is_json();
        let asks_attacker = is_asking && self.attacker.is_none();
        let asks_defender = is_asking && self.defender.is_none() && (asks_attacker || self.two_player);
        if asks_attacker || asks_defender {
            out.lines(roster::table());
            out.line("");
        }
        let mut pick = async |given: Option<Champion>, asks: bool, role: &str, opponent: Option<Champion>| {
            let drawn = self.draw(opponent)?;
            if !asks {
                return Ok::<_, Failure>(Some(facing(opponent, given.unwrap_or(drawn))?));
            }
            let question = Tone::Strong.of(role) + Tone::Faint.of(format!(" (a number, or Enter for {})", drawn.name));
            let understand = |answer: &str| {
                let champion = if answer.is_empty() { Ok(drawn) } else { answer.parse() };
                champion.and_then(|champion| facing(opponent, champion)).map_err(|invalid| invalid.to_string())
            };
            Ok(keyboard.ask(out, &question, understand).await?)
        };
        let [first, second] =
            if self.two_player { ["Player 1", "Player 2"] } else { ["Your general", "Your opponent"] };
        let Some(attacker) = pick(self.attacker, asks_attacker, first, self.defender).await? else { return Ok(None) };
        let Some(defender) = pick(self.defender, asks_defender, second, Some(attacker)).await? else { return Ok(None) };
        if asks_attacker || asks_defender {
            out.line("");
        }
        Ok(Some((attacker, defender)))
    }

    /// A given seed fixes the generals too, so that the whole duel can be repeated.
    fn draw(&self, opponent: Option<Champion>) -> Result<Champion, Failure> {
        let [lot, ..] = match self.seed {
            Some(seed) => *seed.as_bytes(),
            None => random()?,
        };
        let enemies = ROSTER.into_iter().filter(|&champion| facing(opponent, champion).is_ok());
        Ok(enemies.cycle().nth(lot.into()).unwrap_or(GUAN_YU))
    }
}

fn facing(opponent: Option<Champion>, champion: Champion) -> Result<Champion, Invalid> {
    match opponent.filter(|opponent| opponent.force == champion.force) {
        Some(Champion { name, force, .. }) => {
            Err(Invalid::new(format!("{name} and {} both fight for {force}, and only enemies duel", champion.name)))
        }
        None => Ok(champion),
    }
}
