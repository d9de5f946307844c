//! Counts, ranks, cursors and long lists.

use serde_json::json;

use crate::support::{Folder, example, many_starts};

#[test]
fn rows_are_counted_and_ranked() {
    let folder = Folder::after(&example("duel"));
    assert_eq!(folder.rows("standings --count"), [json!({ "count": 3 })]);
    folder.call("query standings --where wins>=1 --count").exits(0).prints("2\n");
    assert_eq!(folder.column("standings --rank wei1", "/rank"), "3");
    assert_eq!(folder.column("query standings --order wins --rank troop=wei1", "/rank"), "1");
    folder.call("standings --rank wei1 --force Wei").exits(0).prints("Rank 1").prints("wei1");
    folder.call("standings --rank nobody").exits(1).tells("no such row");
    folder.call("query standings --as player:ann").exits(1).tells("is granted to player ann");
}

#[test]
fn a_cursor_leads_from_page_to_page() {
    let folder = Folder::after(&example("duel"));
    let first = folder.rows("standings -n 2 --cursor");
    let cursor = first[2]["cursor"].as_str().unwrap();
    folder.call("standings -n 2 --cursor").exits(0).tells(&format!("--cursor {cursor}"));

    let last = folder.rows(&format!("standings -n 2 --cursor {cursor}"));
    assert_eq!((&last[0]["troop"], &last[1]), (&json!("wei1"), &json!({ "cursor": null })));
    folder.call(&format!("query standings --cursor {cursor}")).exits(2).tells("in this order");
}

#[test]
fn a_list_of_many_batches_is_whole_and_aligned_as_one() {
    let late_and_wide = r#"{"type":"game.start","game":"zzzzzzzzzzzzzzzzzzzzzzzzzzzzzz"}"#;
    let folder = Folder::after(&format!("{}\n{late_and_wide}", many_starts(1500)));
    assert_eq!(folder.rows("query levels").len(), 1501);
    let text = folder.call("query levels").exits(0).out;
    let widths: Vec<_> = text.lines().map(str::len).collect();
    assert_eq!(widths, [widths[0]; 1502]);
    folder.call("query levels -n 1200").exits(0).tells("--offset 1200");
}
