use turnlog::{
    HistoryLine, Seed, SubmitError, World,
    character::{self, Character},
    duel::{self, Decision, Duel, DuelEvent, DuelResult, General, Receipt, Side, TroopResult},
    factions::Membership,
    game::{self, Game},
    levels::{LevelKind, LevelRow},
    standings::{Standing, WaitingDuel},
};

type Fallible = Result<(), Box<dyn std::error::Error>>;

#[tokio::test]
async fn survivors_and_characters_play() -> Fallible {
    let world = World::in_memory().await?;
    world.submit(game::Start::new("g1")?).await?;
    world.submit(game::AddSurvivor::new("g1", "Ann")?).await?;
    world.submit(game::KillZombie::new("g1", "Ann")?.count(7)?).await?;
    let again = world.submit(game::AddSurvivor::new("g1", "ANN")?).await;
    assert!(matches!(again, Err(SubmitError::Refused(game::Refusal::NameTaken { .. }))));
    let game = world.state::<Game>("g1").await?;
    assert_eq!(game.survivor("Ann").map(|ann| ann.level), Some(game::Level::Yellow));
    assert_eq!(world.query(HistoryLine::of(game.game.clone())).await?[0].event_type(), "game.started");

    world.submit(character::Create::new("ann")?).await?;
    world.submit(character::Create::new("bob")?.level(2)?).await?;
    world.submit(character::Join::new("bob", "Reds")?).await?;
    world.submit(character::Attack::with_damage("bob", "ann", 300)?).await?;
    assert_eq!(world.state::<Character>("ann").await?.health, 700);
    assert_eq!(world.query(Membership::of_faction("reds")?).await?[0].character().as_str(), "bob");
    assert_eq!(world.query(LevelRow::of_kind(LevelKind::Character)).await?.len(), 2);
    Ok(())
}

#[tokio::test]
async fn a_duel_is_fought_and_its_receipt_verifies() -> Fallible {
    let world = World::in_memory().await?;
    let deadlines = tokio::spawn(duel::keep_deadlines(world.clone()));
    let (strong, weak) = (General::new("Guan Yu", 95, 70, 90)?, General::new("Xu Huang", 70, 60, 90)?);
    world.submit(duel::Muster::new("shu", "Shu", strong.clone())?.player(true)).await?;
    world.submit(duel::Muster::new("wei", "Wei", weak.clone())?).await?;
    let mut tuning = duel::Tuning::default().health(40)?;
    tuning.decide_first = true;
    let start = duel::Start::new("d1", "shu", "wei")?.seed(Seed::from([7; 32])).tuning(tuning);
    let mut events = world.submit(start).await?.events().to_vec();
    assert_eq!(world.query(WaitingDuel::longest_first()).await?[0].waiting_for(), [Side::Attacker]);

    let choose = duel::Choose::new("d1", Side::Attacker, Decision::Skill)?.nonce("abc")?;
    events.extend_from_slice(world.submit(choose).await?.events());
    events.extend_from_slice(world.submit(duel::Play::new("d1")?.auto(true)).await?.events());
    assert!(events.iter().any(|event| matches!(event.of::<Duel>(), Some(DuelEvent::Ended { .. }))));

    let mut stream = world.subscribe().only::<Duel>();
    let mut heard = Vec::new();
    for _ in 0..world.state::<Duel>("d1").await?.version().get() {
        heard.push(stream.next().await.unwrap()?);
    }
    let receipt: Receipt = turnlog::from_json(serde_json::to_vec(&Receipt::from_recorded(&heard)?)?)?;
    receipt.verify()?;
    let standings = world.query(Standing::best_first()).await?;
    assert_eq!((standings[0].troop().as_str(), standings[0].wins()), (winning_troop(receipt.result()), 1));
    assert_eq!(
        duel::Matchup::new(strong, weak)
            .strategy(Side::Defender, duel::Strategy::Always(Decision::Defend))
            .fight(5)?
            .duels,
        5
    );
    deadlines.abort();
    Ok(())
}

fn winning_troop(result: DuelResult) -> &'static str {
    match result {
        DuelResult::AttackerWon => "shu",
        DuelResult::DefenderWon => "wei",
        DuelResult::Draw => "nobody",
    }
}

/// These enums were released as exhaustive, so this must compile without a wildcard.
#[allow(dead_code)]
fn is_matched_whole(side: Side, decision: Decision, result: TroopResult) {
    let (Side::Attacker | Side::Defender) = side;
    let (Decision::Attack | Decision::Defend | Decision::Skill) = decision;
    let (TroopResult::Won | TroopResult::Lost | TroopResult::Drew) = result;
}
