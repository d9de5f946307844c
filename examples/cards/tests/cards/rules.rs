use cards::{
    round::{Card, Round, RoundEvent},
    rules::{Cards, Play},
    scores::{Score, Scores},
};
use serde_json::json;
use turnlog::{Id, Name, Secret, Viewer};
use turnlog_testkit::Scenario;

fn r1() -> Id<Round> {
    Id::new("r1").unwrap()
}

fn play(player: &'static str, card: Card) -> Play {
    Play { round: r1(), player: Name::literal(player), card }
}

/// Ann leads with 2, 5 and 9. Bob holds 3, 4 and 8.
fn dealt() -> Scenario {
    let hand = |player, cards| RoundEvent::Dealt { round: r1(), player: Name::literal(player), cards };
    let mut scenario = Scenario::new::<Cards>();
    scenario.given_events(r1(), [RoundEvent::Opened { round: r1(), leader: Name::literal("Ann") }]);
    scenario.given_events(r1(), [hand("Ann", Secret::new(vec![2, 5, 9])), hand("Bob", Secret::new(vec![3, 4, 8]))]);
    scenario
}

#[test]
fn the_higher_card_takes_the_trick_and_leads() {
    let mut scenario = dealt();
    scenario.given(play("Ann", 5));
    scenario.when(play("Bob", 8)).then_types(&["round.played", "round.trick_taken"]);
    scenario.then_shows(r1(), json!({"leader": "Bob", "tricks": {"Ann": 0, "Bob": 1}}));
}

#[test]
fn only_the_player_whose_turn_it_is_plays_and_only_a_card_in_hand() {
    dealt().when(play("Eve", 5)).then_refused("not_seated");
    dealt().when(play("Bob", 3)).then_refused("not_your_turn");
    dealt().when(play("Ann", 3)).then_refused("not_in_hand");
}

#[test]
fn a_seat_sees_its_own_hand_and_only_the_size_of_the_other() {
    let view = dealt().view_as(r1(), &Viewer::seat(&r1(), Name::literal("Bob")));
    assert_eq!(json!(view.hands), json!({"Ann": [null, null, null], "Bob": [3, 4, 8]}));
}

#[test]
fn two_tricks_win_the_round_and_a_point() {
    let mut scenario = dealt();
    scenario.given(play("Ann", 9)).given(play("Bob", 3)).given(play("Ann", 5)).given(play("Bob", 4));
    scenario.when(play("Ann", 2)).then_refused("round_over");
    scenario.project::<Scores>().then_rows::<Score>(json!([{"player": "ann", "wins": 1}]));
}

#[test]
fn it_plays_itself() {
    let mut scenario = Scenario::new::<Cards>();
    scenario.given_json(json!({"type": "cards.deal", "round": "r1", "players": ["Ann", "Bob"]}));
    let few_tricks = |round: &Round| round.tricks.values().sum::<u8>() <= 3;
    assert_eq!(scenario.self_play().matches(300).invariant("there are three tricks", few_tricks).run().finished, 300);
}

#[test]
fn nobody_takes_both_seats() {
    let deal = json!({"type": "cards.deal", "round": "r2", "players": ["Ann", "ANN"]});
    dealt().when_json(deal).then_refused("same_player");
}

#[test]
fn a_deal_shows_a_hand_to_its_seat_and_not_to_a_namesake_in_another_round() {
    let mut scenario = Scenario::new::<Cards>();
    scenario.given_json(json!({"type": "cards.deal", "round": "r1", "players": ["Ann", "Bob"]}));
    scenario.given_json(json!({"type": "cards.cut", "round": "r1", "player": "Bob", "nonce": "tails"}));
    let outcome = scenario.when_json(json!({"type": "cards.cut", "round": "r1", "player": "Ann"}));
    let hands_shown = |viewer| -> Vec<bool> {
        let events = outcome.events_seen_by(&viewer);
        events[2..].iter().map(|event| !event.data().get().contains(r#""values":null"#)).collect()
    };
    assert_eq!(hands_shown(Viewer::Public), [false, false]);
    assert_eq!(hands_shown(Viewer::seat(&r1(), Name::literal("Bob"))), [false, true]);
    assert_eq!(hands_shown(Viewer::seat(&Id::<Round>::new("r2").unwrap(), Name::literal("Bob"))), [false, false]);
}
