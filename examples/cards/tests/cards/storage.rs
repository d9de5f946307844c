use cards::rules::{Cut, Deal, Play};
use turnlog::{Id, Name, Viewer};

#[tokio::test]
async fn a_round_goes_on_after_a_restart() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("cards.db");
    let (round, ann, bob) = (Id::new("r1")?, Name::new("Ann")?, Name::new("Bob")?);

    let world = cards::worlds().open(&path).await?;
    world.submit(Deal { round: round.clone(), players: [ann.clone(), bob.clone()] }).await?;
    for (player, nonce) in [(ann.clone(), "heads"), (bob, "tails")] {
        world.submit(Cut { round: round.clone(), player, nonce: nonce.to_owned().try_into()? }).await?;
    }
    world.close().await?;

    let world = cards::worlds().open(&path).await?;
    let view = world.state(&round).seen_by(Viewer::seat(&round, ann.clone())).await?;
    let card = view.hands[&ann][0].ok_or("Ann cannot see her own card")?;
    world.submit(Play { round: round.clone(), player: ann, card }).key("ann-1").await?;

    assert_eq!(world.state(&round).await?.led, Some(card));
    assert!(world.audit().await?.is_clean());
    Ok(())
}
