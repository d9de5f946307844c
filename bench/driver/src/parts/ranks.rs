use turnlog_bench_work::Outcome;

use super::{heading, rounded};
use crate::{
    jobs::Job,
    runner::{Runner, run},
};

pub(crate) fn ranks(runner: &Runner, rows: usize, postgres: Option<&str>) -> Outcome {
    let title = format!("A leaderboard of {} rows", rounded(rows as f64));
    heading(&[
        &title,
        "Rank ms",
        "Best ten and a rank over HTTP, ms",
        "Count ms",
        "First page ms",
        "Late page ms",
        "Filling it, s",
    ]);
    for (store, url) in [("SQLite", None)].into_iter().chain(postgres.map(|url| ("PostgreSQL", Some(url)))) {
        let measure = |is_granted| {
            let (file, world) = (runner.scratch()?, url.map(|_| format!("bench_{:x}", fastrand::u64(..))));
            run(url.unwrap_or(&file.path), &Job::Ranks { rows, is_granted, world })
        };
        let results = runner.in_turns([&|| measure(true), &|| measure(false)])?;
        for (table, result) in ["granted", "not granted"].into_iter().zip(results) {
            let figures = ["rank_ms", "http_rank_ms", "count_ms", "first_page_ms", "late_page_ms", "fill_s"];
            println!(
                "| {store}, {table} | {} |",
                figures.map(|figure| format!("{:.2}", result.of(figure))).join(" | ")
            );
        }
    }
    Ok(())
}
