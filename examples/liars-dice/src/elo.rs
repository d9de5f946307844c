//! Elo ratings in whole numbers, since a rule must come out the same on every machine, for ever.

/// The most that one match can move a rating.
const MOST_POINTS: i32 = 32;
const STEP: i32 = 50;
/// In thousandths, the chance to beat somebody who is rated 0, 50, 100… points lower: 1 / (1 + 10^(-lead / 400)).
const CHANCES: [i32; 17] = [500, 571, 640, 703, 760, 808, 849, 882, 909, 930, 947, 960, 969, 977, 983, 987, 990];

/// How each of `ratings` changes. They come in the order of their ranks, best first.
///
/// Each has beaten all who come later, and gains from each what that one loses.
pub fn changes(ratings: &[i32]) -> Vec<i32> {
    let opponents = ratings.len() as i32 - 1;
    let mut changes = vec![0; ratings.len()];
    for winner in 0..ratings.len() {
        for loser in winner + 1..ratings.len() {
            let surprise = 1000 - chance_to_win(ratings[winner] - ratings[loser]);
            let points = (MOST_POINTS * surprise / opponents + 500) / 1000;
            changes[winner] += points;
            changes[loser] -= points;
        }
    }
    changes
}

fn chance_to_win(lead: i32) -> i32 {
    if lead < 0 {
        return 1000 - chance_to_win(-lead);
    }
    let chance_at = |steps: i32| CHANCES[(steps as usize).min(CHANCES.len() - 1)];
    let (below, above) = (chance_at(lead / STEP), chance_at(lead / STEP + 1));
    below + (above - below) * (lead % STEP) / STEP
}
