use serde_json::json;
use turnlog::{Bot, Seed};

use crate::support::{bidding, in_full, raise};

#[tokio::test]
async fn the_bot_calls_a_wild_bid_and_never_one_that_its_own_dice_prove() {
    for is_wild in [true, false] {
        let mut scenario = bidding(1, 2, 5);
        let held = in_full(&scenario).seats.remove(1).dice.unwrap().into_iter().find(|die| *die > 1).unwrap();
        raise(&mut scenario, "red", if is_wild { 9 } else { 1 }, held).then_accepted();

        let situation = scenario.situation::<liars_dice::room::Room>("r1", "blue");
        for seed in 0..20 {
            let chosen = liars_dice::bot::Reckoner.choose(&situation, Seed::from([seed; 32])).await.unwrap();
            assert_eq!(chosen.command_type(), if is_wild { "room.call" } else { "room.raise" });
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_bot_beats_random_play_nine_times_in_ten() {
    let worlds = liars_dice::worlds();
    let script = [
        json!({ "type": "player.register", "player": "p1", "name": "Random" }),
        json!({ "type": "room.open", "room": "r1", "player": "p1", "size": 2, "dice": 3 }),
        json!({ "type": "room.start", "room": "r1" }),
    ];
    let script = script.map(|command| worlds.catalog().unwrap().parse(command.to_string()).unwrap());
    let chances = worlds.simulate(script).matches(100).await.unwrap();
    assert!(chances.seats[1].wins >= 90, "{chances:?}");
}
