//! A few seeds of the simulation.

use turnlog_tests::{
    Fault, Site,
    simulation::{self, Tally},
};

use crate::support::Test;

on_both_stores!(a_seed_gives_the_same_run_every_time_and_on_every_store);

async fn a_seed_gives_the_same_run_every_time_and_on_every_store(site: &Site) -> Test {
    let (mut first, mut second) = Default::default();
    assert_eq!(simulation::run(&Site::file(), 0, &mut first).await, simulation::run(site, 0, &mut second).await);
    assert_eq!(first, second);
    Ok(())
}

#[tokio::test]
async fn a_few_seeds_meet_every_command_event_and_fault_and_find_nothing_wrong() -> Test {
    let catalog = Site::builder().catalog()?;
    let others = [
        "answer repeat",
        "answer key_reused",
        "answer version_conflict",
        "answer invalid",
        "answer forbidden",
        "sent by a player",
        "sent by a seat",
        "timers fired",
        "timers overtaken",
        "timers no longer due",
        "bots moved",
        "bots overtaken",
        "reached a red survivor",
        "reached a character of level 10",
        "reached a missed deadline",
        "reached a draw",
        "clock jumps",
        "deletions of derived data",
        "races",
        "reads",
        "rebuilds",
        "restarts",
    ];
    let wanted = (catalog.commands().map(|command| format!("accepted {}", command.name())))
        .chain(catalog.event_types().map(|event| format!("event {event}")))
        .chain(Fault::ALL.map(|fault| format!("fault {fault:?}")))
        .chain(others.map(str::to_owned));
    let (mut tally, mut unmet) = (Tally::default(), Vec::from_iter(wanted));
    for seed in 1..=5 {
        if !unmet.is_empty() {
            simulation::run(&Site::file(), seed, &mut tally).await;
            unmet.retain(|name| tally.of(name) == 0);
        }
    }
    assert_eq!(unmet, [""; 0], "never met in\n{tally}");
    Ok(())
}
