use turnlog::{Caller, Error, Query, World};

use super::{
    A_NUMBER, Armies, Army, EVERYBODY, NO_ROLE, NOBODY, OWNER_AND_ALLY, OWNER_AND_SUPPORT, player, troops, world,
};
use crate::support::Test;

fn read_by(caller: &str) -> Query<Army> {
    Query::all().limit(10).read_by(caller.parse::<Caller>().unwrap())
}

async fn is_forbidden(world: &World, query: Query<Army>) -> bool {
    matches!(world.query(query.clone()).await, Err(Error::Forbidden(_)))
        && matches!(world.count(query.clone()).await, Err(Error::Forbidden(_)))
        && matches!(world.rank(query, "a").await, Err(Error::Forbidden(_)))
}

#[tokio::test]
async fn without_a_grant_a_table_is_as_forbidden_as_one_that_does_not_exist() -> Test {
    let world = world::<NOBODY>().await?;
    for caller in ["player:ann", "staff:support:sam", "seat:duel/d1:attacker"] {
        assert!(is_forbidden(&world, read_by(caller).equal("no_such_column", 1)).await);
    }
    let missing = world.query_table("armie").read_by(player("ann")).await.unwrap_err();
    assert_eq!(missing.to_string(), r#"no table "armie" is granted to player ann"#);
    assert_eq!(world.query(read_by("host")).await?.len(), 6);
    assert_eq!(world.catalog().tables_granted_to(&player("ann")).count(), 0);
    Ok(())
}

#[tokio::test]
async fn a_player_reads_counts_and_ranks_their_own_rows_and_a_role_all() -> Test {
    let world = world::<OWNER_AND_SUPPORT>().await?;
    let anns = read_by("player:ann");
    assert_eq!(troops(&world.query(anns.clone()).await?), ["ccc", "ee", "a"]);
    assert_eq!(world.count(anns.clone()).await?, 3);
    assert_eq!(world.rank(anns.clone(), "ee").await?.unwrap().rank, 2);
    assert_eq!(world.rank(anns.clone(), "bbb").await?, None);
    assert_eq!(world.query(anns.clone().equal("troop", "bbb")).await?, []);
    assert_eq!(world.query(anns.clone().not_equal("owner", "ann")).await?, []);
    assert!(is_forbidden(&world, anns.equal("owner", "bob")).await);
    assert!(is_forbidden(&world, read_by("seat:duel/d1:ann")).await);

    assert_eq!(world.count(read_by("staff:support:sam")).await?, 6);
    assert_eq!(world.count(read_by("staff:cook:sam")).await?, 0);
    Ok(())
}

#[tokio::test]
async fn of_two_columns_that_grant_rows_the_player_names_one() -> Test {
    let world = world::<OWNER_AND_ALLY>().await?;
    assert!(is_forbidden(&world, read_by("player:cy")).await);
    assert!(is_forbidden(&world, read_by("player:ann").equal("ally", "cy")).await);
    assert_eq!(world.count(read_by("player:cy").equal("ally", "cy")).await?, 6);
    Ok(())
}

#[tokio::test]
async fn a_player_is_refused_by_name_what_has_no_index_or_no_bound() -> Test {
    let world = world::<EVERYBODY>().await?;
    let ask = || read_by("seat:duel/d1:attacker");
    assert_eq!(troops(&world.query(ask().below("size", 4)).await?), ["bbb", "ccc", "ee"]);
    assert_eq!(troops(&world.query(ask().equal("owner", "bob").not_equal("size", 3)).await?), ["dddd", "f"]);

    for (query, named) in [
        (ask().ascending("owner").ascending("size"), "the order `owner,size`"),
        (ask().equal("ally", "cy").above("size", 1), "a filter on `ally` with a filter on `size`"),
        (ask().above("size", 1).ascending("troop"), "a filter on `size` with the order `troop`"),
        (ask().limit(1001), "`limit`"),
        (Query::all().read_by(player("ann")), "`limit`"),
        (ask().offset(10_001), "`offset`"),
    ] {
        let Err(Error::Invalid(refusal)) = world.query(query).await else { panic!("{named} was let through") };
        assert!(refusal.to_string().contains(named), "{refusal}");
    }
    Ok(())
}

#[test]
fn a_grant_that_could_never_serve_is_a_mistake_on_opening() {
    let by_number = World::builder().built_in().projection::<Armies<A_NUMBER>>().catalog().unwrap_err();
    assert!(by_number.to_string().contains("must be a text column"), "{by_number}");
    assert!(World::builder().built_in().projection::<Armies<NO_ROLE>>().catalog().is_err());
}

#[tokio::test]
async fn a_built_in_table_is_granted_by_the_builder() -> Test {
    let grant = || World::builder().grant::<turnlog::standings::Standing>(turnlog::Readers::Everybody);
    let world = grant().built_in().in_memory().await?;
    super::muster(&world, "t1", "Shu").await?;
    assert_eq!(world.query_table("standings").read_by(player("ann")).count().await?, 1);
    assert!(matches!(grant().catalog(), Err(Error::Defect(_))));
    Ok(())
}
