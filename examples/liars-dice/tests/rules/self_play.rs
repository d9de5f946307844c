//! Random matches. The kit itself checks that listed moves are accepted, that no match sticks, and that no dice leak.

use liars_dice::{
    player::Player,
    room::{Phase, Room},
    rules::{STARTING_COINS, STARTING_RATING},
};
use turnlog_testkit::States;

use crate::support::gathered;

const MATCHES: u64 = 12;

/// What players have put into a room and not got back. It is negative if one has won the fees of the house's bots.
fn taken_from_players(room: &Room) -> i64 {
    let fees = i64::from(room.fee) * room.cups.iter().filter(|cup| cup.player.is_some()).count() as i64;
    match room.phase {
        Phase::Cancelled => 0,
        Phase::Settled if room.playing().any(|cup| cup.player.is_some()) => fees - i64::from(room.pot()),
        _ => fees,
    }
}

fn coins_are_conserved(states: &States<'_>) -> bool {
    let spent = |player: &Player| i64::from(STARTING_COINS) - i64::from(player.coins);
    states.all().map(spent).sum::<i64>() == states.all().map(taken_from_players).sum::<i64>()
}

fn ratings_are_conserved(states: &States<'_>) -> bool {
    let has_bots = states.all::<Room>().any(|room| room.cups.iter().any(|cup| cup.bot.is_some()));
    has_bots || states.all::<Player>().map(|player| player.rating - STARTING_RATING).sum::<i32>() == 0
}

fn ranks_are_all_given(room: &Room) -> bool {
    let is_given = |rank| room.cups.iter().any(|cup| cup.rank == Some(rank));
    room.phase != Phase::Settled || (1..=room.size).all(is_given)
}

#[test]
fn random_matches_of_every_size_end_and_conserve_coins() {
    for (people, size, dice) in [(2, 2, 5), (1, 3, 2), (3, 4, 1), (5, 5, 1), (4, 6, 2)] {
        let scenario = gathered(people, size, dice);
        let played = scenario
            .self_play()
            .matches(MATCHES)
            .invariant_across("coins are conserved", coins_are_conserved)
            .invariant_across("among people, ratings are conserved", ratings_are_conserved)
            .invariant("each rank is given once", ranks_are_all_given)
            .invariant("a cup holds the dice that its seat has left", |room: &Room| {
                room.phase != Phase::Bidding || room.cups.iter().all(|cup| cup.dice.len() as u32 == cup.dice_left)
            })
            .invariant("the seed is opened at the end, and no sooner", |room: &Room| {
                room.dice.is_committed() == matches!(room.phase, Phase::Shaking | Phase::Bidding | Phase::Won)
            })
            .run();
        assert_eq!(played.finished, MATCHES);
    }
}

#[test]
#[should_panic(expected = "the invariant \"nobody gains\" does not hold")]
fn a_claim_that_the_payout_breaks_is_found_out() {
    let nobody_gains = |states: &States<'_>| states.all::<Player>().all(|player| player.coins <= STARTING_COINS);
    gathered(2, 2, 1).self_play().invariant_across("nobody gains", nobody_gains).run();
}
