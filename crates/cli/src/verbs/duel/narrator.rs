//! A duel's events, told blow by blow.

use turnlog::{
    Id, Name, Recorded,
    duel::{Blow, BlowOutcome, Duel, DuelEvent, DuelView, Duelist, EndedBy, Origin, Side, Stance, Troop, TroopEvent},
};

use crate::output::{Text, Tone, gauge};

const MARGIN: usize = 10;
const HEALTH_BAR: usize = 16;

/// Tells one duel. A view from any moment of it will do, since only the generals and their full health are read.
#[derive(Debug)]
pub(in crate::verbs) struct Narrator(pub(in crate::verbs) DuelView);

impl Narrator {
    /// Nothing for an event that the players need not hear of.
    pub(in crate::verbs) fn tell(&self, event: &Recorded) -> Vec<Text> {
        match (event.of::<Duel>(), event.of::<Troop>()) {
            (Some(event), _) => self.tell_of_duel(event),
            (_, Some(event)) => self.tell_of_troop(event).map(indented).into_iter().collect(),
            _ => Vec::new(),
        }
    }

    fn tell_of_duel(&self, event: &DuelEvent) -> Vec<Text> {
        match event {
            DuelEvent::Started { attacker, defender, commitment, .. } => {
                let dice = Tone::Faint.of(commitment);
                [
                    under("Attacker", [introduce(attacker)]),
                    under("Defender", [introduce(defender)]),
                    under("Dice", [dice]),
                ]
                .concat()
            }
            DuelEvent::DecisionSealed { general, .. } => {
                vec![indented(Tone::Faint.of(format!("{general} has sealed a decision.")))]
            }
            DuelEvent::DecisionsRevealed { attacker, defender, .. } => {
                under("Revealed", [stance(attacker, defender), stance(defender, attacker)])
            }
            DuelEvent::TurnFought { turn, blows, attacker_health, defender_health, .. } => {
                let blows = Text::joined(blows.iter().map(blow), " ").unwrap_or_default();
                let bars = self.health(Side::Attacker, *attacker_health) + "   ";
                under(&format!("Turn {turn}"), [blows, bars + self.health(Side::Defender, *defender_health)])
            }
            DuelEvent::Ended { result, ended_by, .. } => {
                let verdict = match result.winner() {
                    None if *ended_by == EndedBy::Cancel => Tone::Warning.of("The duel is cancelled."),
                    None => Tone::Warning.of("Both still stand. It is a draw."),
                    Some(side) => {
                        let loses = if *ended_by == EndedBy::Forfeit { "forfeits" } else { "falls" };
                        Tone::Good.of(format!("{} {loses}. {} wins!", self.name(side.opponent()), self.name(side)))
                    }
                };
                under("Result", [verdict])
            }
            _ => Vec::new(),
        }
    }

    fn tell_of_troop(&self, event: &TroopEvent) -> Option<Text> {
        match event {
            TroopEvent::DuelLeft { troop, previous_morale, morale, .. } => {
                let tone = if morale < previous_morale { Tone::Warning } else { Tone::Good };
                let change = tone.of(format!("{previous_morale} → {morale}"));
                Some(Text::from(format!("Morale of {}'s troop: ", self.leader(troop))) + change)
            }
            TroopEvent::GeneralCaptured { general, captor, .. } => {
                Some(Tone::Strong.of(format!("{general} is taken captive by {}!", self.leader(captor))))
            }
            TroopEvent::Eliminated { troop, .. } => {
                Some(Tone::Bad.of(format!("{}'s troop is eliminated.", self.leader(troop))))
            }
            _ => None,
        }
    }

    fn name(&self, side: Side) -> &Name {
        &self.0.side(side).general
    }

    fn leader(&self, troop: &Id<Troop>) -> &Name {
        self.name(if self.0.attacker.troop == *troop { Side::Attacker } else { Side::Defender })
    }

    fn health(&self, side: Side, health: u32) -> Text {
        let full = self.0.side(side).max_health;
        let share = f64::from(health) / f64::from(full);
        let tone = match share {
            ..=0.25 => Tone::Bad,
            ..=0.5 => Tone::Warning,
            _ => Tone::Good,
        };
        let figure = Text::from(health).right_in(full.to_string().len());
        Tone::Faint.of(self.name(side)) + " " + gauge(tone, share, HEALTH_BAR) + " " + figure
    }
}

/// `lines` with a heading in the margin of the first.
pub(in crate::verbs) fn under(heading: &str, lines: impl IntoIterator<Item = Text>) -> Vec<Text> {
    let with_margin = |(index, line)| match index {
        0 => Tone::Accent.of(heading).left_in(MARGIN) + line,
        _ => indented(line),
    };
    lines.into_iter().enumerate().map(with_margin).collect()
}

pub(in crate::verbs) fn indented(line: Text) -> Text {
    Text::default().left_in(MARGIN) + line
}

fn introduce(duelist: &Duelist) -> Text {
    let general = &duelist.general;
    let figures =
        format!(": strength {}, intelligence {}, command {}", general.strength, general.intelligence, general.command);
    Tone::Strong.of(duelist) + figures
}

fn stance(own: &Stance, other: &Stance) -> Text {
    let how = match own.origin {
        Origin::Chosen => "chose",
        Origin::TimedOut => "ran out of time and takes",
        _ => "takes",
    };
    let effect = match (own.decision.beats(other.decision), other.decision.beats(own.decision)) {
        (true, _) => Tone::Good.of(format!(", which beats {}: {}% damage.", other.decision, own.percent)),
        (_, true) => Tone::Warning.of(format!(", and is countered: {}% damage.", own.percent)),
        _ => format!(", and is matched: {}% damage.", own.percent).into(),
    };
    Text::from(format!("{} {how} ", own.general)) + Tone::Strong.of(own.decision) + effect
}

fn blow(blow: &Blow) -> Text {
    let Blow { striker, damage, .. } = blow;
    match blow.outcome {
        BlowOutcome::Miss => Tone::Faint.of(format!("{striker} misses.")),
        BlowOutcome::Critical => Tone::Bad.of(format!("{striker} lands a critical hit for {damage}!")),
        _ => format!("{striker} hits for {damage}.").into(),
    }
}
