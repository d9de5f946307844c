//! A situation, for people.

use turnlog::{MatchOutcome, Move, Name, Situation, Timestamp};

use crate::output::{Text, Tone, Tree, to_the_second};

/// The view, then the outcome or whose move it is, then the numbered moves.
pub(super) fn board(situation: &Situation, now: Timestamp) -> Vec<Text> {
    let seat = situation.seat().map(|seat| format!(" as {seat} sees it")).unwrap_or_default();
    let mut lines =
        vec![Tone::Strong.of(situation.stream()) + Tone::Faint.of(format!("{seat}, version {}", situation.version()))];
    lines.extend(Tree::of(situation.view_json()).outline());
    lines.push(standing(situation, now));
    let moves = situation.moves();
    let width = moves.as_slice().len().to_string().len() + 2;
    for (number, listed) in (1..).zip(moves.as_slice()) {
        lines.push(Tone::Accent.of(number).right_in(width) + "  " + in_words(listed, situation));
    }
    if !moves.is_complete() {
        lines.push(Tone::Faint.of("There are more moves than these."));
    }
    lines
}

/// The outcome, or whose move it is and until when.
pub(super) fn standing(situation: &Situation, now: Timestamp) -> Text {
    if let Some(outcome) = situation.outcome() {
        return Tone::Strong.of(verdict(outcome));
    }
    let waiting = match situation.waiting_for() {
        [] => "Nobody is waited for".to_owned(),
        seats => format!("Waiting for {}", seats.iter().map(Name::as_str).collect::<Vec<_>>().join(", ")),
    };
    let clock = situation.due().map(|due| Tone::Warning.of(format!("; the timer is due {}", when(due, now))));
    Text::from(waiting) + clock.unwrap_or_default()
}

/// As in "2026-01-05 10:00:30Z (in 12 s)".
pub(super) fn when(time: Timestamp, now: Timestamp) -> String {
    let span = match time.since(now).max(now.since(time)).as_secs_f64().round() as u64 {
        seconds @ ..120 => format!("{seconds} s"),
        seconds @ ..7200 => format!("{} min", seconds / 60),
        seconds @ ..172_800 => format!("{} h", seconds / 3600),
        seconds => format!("{} days", seconds / 86_400),
    };
    let time_of_day = to_the_second(time);
    if time >= now { format!("{time_of_day} (in {span})") } else { format!("{time_of_day} ({span} ago)") }
}

fn verdict(outcome: &MatchOutcome) -> String {
    if outcome.is_cancelled() {
        return "The match was cancelled".to_owned();
    }
    let mut ranks: Vec<_> = outcome.ranks().collect();
    ranks.sort_by_key(|&(_, rank)| rank);
    let ranks: Vec<_> = ranks.iter().map(|(seat, rank)| format!("{rank}. {seat}")).collect();
    format!("The match is over: {}", ranks.join(", "))
}

/// Leaves out the first field that names the match and the first that names the seat, since every move has those.
fn in_words(listed: &Move, situation: &Situation) -> Text {
    let mut obvious = vec![Text::from(situation.stream().id())];
    obvious.extend(situation.seat().map(Text::from));
    let mut line = Text::from(listed.command_type());
    let Ok(json) = serde_json::value::to_raw_value(listed) else { return line };
    for (name, value) in Tree::of(&json).fields().iter().filter(|(name, _)| name != "type") {
        match obvious.iter().position(|known| *known == value.inline()) {
            Some(index) => drop(obvious.remove(index)),
            None => line = line + "  " + Tone::Faint.of(name) + " " + value.inline(),
        }
    }
    if listed.is_conceding() { line + Tone::Warning.of("  (concedes)") } else { line }
}
