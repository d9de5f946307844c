//! Runs the simulation, the forger, the kills or the power cuts for as long as it is asked to.

use std::{collections::HashMap, env, error::Error, process::ExitCode, time::Instant};

use turnlog::Location;
use turnlog_tests::{Site, child, forger, kills, simulation};

const USAGE: &str = "\
usage: turnlog-stress simulate [--postgres] [--seconds N] [--commands N] [--seed N]
       turnlog-stress forge [--times N] [--seed N]
       turnlog-stress kill [--times N]
       turnlog-stress cut [--times N] [--seed N]

simulate  plays one world for each seed from --seed on, until both the time and the number of commands are reached;
          with --postgres, on the server that TURNLOG_TEST_POSTGRES names
forge     makes that many changes to sealed worlds, each of which the audit must catch
kill      kills that many processes under load
cut       cuts the power that many times, during commands, migrations, backups and imports (Linux, with `cc`)";

/// After this many rounds of two kills a world is audited, and a new one begins.
const ROUNDS_PER_WORLD: u64 = 5;

type Outcome<T> = Result<T, Box<dyn Error>>;

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let arguments: Vec<_> = env::args().skip(1).collect();
    match run(&arguments.iter().map(String::as_str).collect::<Vec<_>>()).await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}\n\n{USAGE}");
            ExitCode::from(2)
        }
    }
}

async fn run(arguments: &[&str]) -> Outcome<()> {
    match arguments {
        ["simulate", rest @ ..] => {
            let site = if rest.contains(&"--postgres") { Site::schema } else { Site::file };
            let rest = &Vec::from_iter(rest.iter().copied().filter(|&argument| argument != "--postgres"));
            let [seconds, commands, seed] = options(rest, ["--seconds", "--commands", "--seed"])?;
            let seed = seed.unwrap_or_else(|| fastrand::u32(..).into());
            simulate(site, seed, seconds.unwrap_or(0), commands.unwrap_or(0)).await;
        }
        ["forge", rest @ ..] => {
            let ([times, seed], start) = (options(rest, ["--times", "--seed"])?, Instant::now());
            let (times, seed) = (times.unwrap_or(1000), seed.unwrap_or_else(|| fastrand::u32(..).into()));
            let tally = forger::run(seed, times).await;
            println!("{tally:#?}\nAll {times} changes of seed {seed} were caught, after {:.0?}.", start.elapsed());
        }
        ["kill", rest @ ..] => {
            let [times] = options(rest, ["--times"])?;
            kill(times.unwrap_or(10)).await?;
        }
        #[cfg(target_os = "linux")]
        ["cut", rest @ ..] => {
            let [times, seed] = options(rest, ["--times", "--seed"])?;
            cut(times.unwrap_or(100), seed.unwrap_or_else(|| fastrand::u32(..).into())).await?;
        }
        ["child", place] => child::serve(Location::from(*place)).await,
        _ => return Err("say what to run".into()),
    }
    Ok(())
}

fn options<const N: usize>(arguments: &[&str], names: [&str; N]) -> Outcome<[Option<u64>; N]> {
    let mut given = HashMap::new();
    for pair in arguments.chunks(2) {
        match pair {
            [name, number] if names.contains(name) => {
                given.insert(*name, number.parse().map_err(|_| format!("{name} takes a whole number"))?)
            }
            _ => return Err(format!("`{}` is no option with its number", pair.join(" ")).into()),
        };
    }
    Ok(names.map(|name| given.get(name).copied()))
}

async fn simulate(new_site: fn() -> Site, mut seed: u64, seconds: u64, commands: u64) {
    let (start, mut tally) = (Instant::now(), simulation::Tally::default());
    loop {
        let head = simulation::run(&new_site(), seed, &mut tally).await;
        println!("seed {seed}: {head}");
        if start.elapsed().as_secs() >= seconds && tally.of("commands") >= commands {
            break;
        }
        seed = seed.wrapping_add(1);
    }
    println!("\n{tally}\nNo fault in {} commands, after {:.0?}.", tally.of("commands"), start.elapsed());
}

async fn kill(times: u64) -> Outcome<()> {
    let (start, mut tally, mut dice) = (Instant::now(), kills::Tally::default(), fastrand::Rng::new());
    while tally.kills < times {
        let rounds = (times - tally.kills).div_ceil(2).min(ROUNDS_PER_WORLD);
        kills::run(&env::current_exe()?, &Site::file(), rounds, &mut dice, &mut tally).await;
        let kills::Tally { kills, acknowledged, unanswered, entries } = tally;
        println!(
            "{kills} kills: {acknowledged} commands acknowledged, {unanswered} stored unanswered, {entries} audited"
        );
    }
    println!("Nothing was lost, after {:.0?}.", start.elapsed());
    Ok(())
}

#[cfg(target_os = "linux")]
async fn cut(times: u64, mut seed: u64) -> Outcome<()> {
    use turnlog_tests::power::{Rig, Tally, Work};
    const CUTS_PER_RECORDING: u64 = 25;

    let (start, mut tally, rig) = (Instant::now(), Tally::default(), Rig::new(&env::current_exe()?));
    while tally.cuts < times {
        let work = Work::of_seed(seed);
        rig.cut(work, seed, CUTS_PER_RECORDING.min(times - tally.cuts), &mut tally).await;
        println!("seed {seed}: {work:?}, {} cuts so far", tally.cuts);
        seed = seed.wrapping_add(1);
    }
    println!("\n{tally:#?}\nNothing was lost, after {:.0?}.", start.elapsed());
    Ok(())
}
