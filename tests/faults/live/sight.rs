use serde_json::json;
use turnlog::{Seat, Sight};
use turnlog_tests::Site;

use super::parlour::{open, parlour, player, record, stream};
use crate::support::Test;

on_both_stores!(a_player_sees_a_stream_as_its_seats_its_owner_a_spectator_or_not_at_all);

async fn a_player_sees_a_stream_as_its_seats_its_owner_a_spectator_or_not_at_all(site: &Site) -> Test {
    let world = site.open_with(parlour()).await;
    for name in ["hall/h", "den/d", "purse/p"] {
        open(&world, name, &[("a", "ann"), ("b", "bob"), ("c", "ann")]).await?;
    }
    world.submit(turnlog::character::Create::new("ann")?).await?;
    let seats = |name, seats: &[&str]| {
        Sight::Seats(seats.iter().map(|seat| Seat::new(stream(name), seat.parse().unwrap())).collect())
    };
    for (name, who, sight) in [
        ("hall/h", "ann", seats("hall/h", &["a", "c"])),
        ("den/d", "bob", seats("den/d", &["b"])),
        ("hall/h", "cy", Sight::Spectator),
        ("hall/none", "cy", Sight::Spectator),
        ("den/d", "cy", Sight::Hidden),
        ("den/none", "cy", Sight::Hidden),
        ("purse/p", "ann", Sight::Owner),
        ("purse/p", "bob", Sight::Hidden),
        ("character/ann", "ann", Sight::Hidden),
    ] {
        assert_eq!(world.sight(stream(name), &player(who)).await?, sight, "{who} at {name}");
    }

    record(&world, "den/d", json!([{"seated": {"seat": "b", "player": null}}])).await?;
    assert_eq!(world.sight(stream("den/d"), &player("bob")).await?.viewer(), None);
    Ok(())
}
