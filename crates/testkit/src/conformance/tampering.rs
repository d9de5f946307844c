//! What other programs may do to a world.

use turnlog_runtime::store::{Access, Mode};

use super::{
    Site,
    sample::{build, everything, fill, read, scores, write},
};

pub fn the_log_refuses_every_change(site: &dyn Site) {
    let store = site.open(Mode::Create).unwrap();
    let entries = fill(&*store, 5);
    for change in [
        "UPDATE entries SET actor = 'x'",
        "UPDATE events SET data = '{}'",
        "DELETE FROM entries WHERE position = 5",
        "DELETE FROM events",
        "INSERT INTO events VALUES (3, 1, 'late/x', 1, 'late.added', 1, '{}')",
        "INSERT INTO entries SELECT 0, hash, time, NULL, NULL, NULL, NULL, 1, command, NULL FROM entries WHERE position = 1",
    ] {
        assert!(site.run_sql(change).unwrap_err().contains("append-only"), "{change}");
    }
    assert_eq!(everything(&*store), entries);
}

pub fn deleted_derived_data_comes_back(site: &dyn Site) {
    let store = site.open(Mode::Create).unwrap();
    let (entries, live) = (fill(&*store, 5), build(&*store, true, &scores(3)));
    let versions = read(&*store).versions().unwrap();
    site.run_sql("DROP TABLE view_scores").unwrap();
    assert!(!read(&*store).has_tables(&live).unwrap());
    for table in ["versions", "snapshots", "projections", "consumers"] {
        site.run_sql(&format!("DROP TABLE {table}")).unwrap();
    }

    let store = site.open(Mode::ReadOnly).unwrap();
    assert_eq!(everything(&*store), entries);
    assert!(read(&*store).builds().unwrap().is_empty() && read(&*store).consumers().unwrap().is_empty());

    let store = site.open(Mode::Existing).unwrap();
    assert_eq!(write(&*store, Access::Append, |writing| writing.derive_versions().unwrap()), versions);
    assert_eq!(build(&*store, true, &scores(3)), live);
}

pub fn a_missing_index_is_found_and_made_again(site: &dyn Site) {
    let store = site.open(Mode::Create).unwrap();
    site.run_sql("DROP INDEX events_by_stream").unwrap();
    assert_eq!(read(&*store).inspect_indexes().unwrap(), ["the index `events_by_stream` is missing"]);
    write(&*store, Access::Append, |writing| writing.rebuild_indexes(&|| false).unwrap());
    assert_eq!(read(&*store).inspect_indexes().unwrap(), [""; 0]);
}

pub fn a_stray_event_is_found(site: &dyn Site) {
    let store = site.open(Mode::Create).unwrap();
    fill(&*store, 5);
    site.run_sql("INSERT INTO events VALUES (9, 1, 'stray/x', 1, 'stray.added', 1, '{}')").unwrap();
    let defects = read(&*store).inspect_log().unwrap();
    assert_eq!(defects.iter().map(|defect| defect.position).collect::<Vec<_>>(), [Some(9.into())]);
}
