//! `demo`.

use crate::support::{Done, Folder, START};

#[test]
fn the_demo_tours_everything_in_two_screens_and_leaves_nothing() {
    let folder = Folder::new();
    let mut command = folder.command("demo");
    command.env("TURNLOG_DB", "real.db");
    let mut done = Done::of(command, "").exits(0);
    for scene in
        ["Ann reached level Yellow", "is refused", "nothing is written", "Guan Yu wins!", "Rebuilt", "✗ replay"]
    {
        done = done.prints(scene);
    }
    let legal_forgery: Vec<_> = done.out.lines().skip_while(|line| !line.contains("within the rules")).collect();
    let marks: Vec<_> =
        legal_forgery.iter().skip(1).take(3).map(|line| line.chars().take(9).collect::<String>()).collect();
    assert_eq!(marks, ["  ✓ chain", "  ✓ repla", "  ✗ seal "]);
    assert!(done.out.lines().count() <= 70 && done.out.lines().all(|line| line.chars().count() <= 100));
    assert!(folder.files().is_empty());
    assert_eq!(folder.rows("demo").last().unwrap()["ok"], true);
}

#[test]
fn the_demo_keeps_a_world_that_is_named_but_plays_in_none_that_is_used() {
    let folder = Folder::after(START);
    folder.call("demo --db demo.db").exits(0).prints("turnlog --db demo.db show game night --at 4");
    folder.call("--db demo.db show game night --at 4").exits(0).prints("Axe");
    folder.call("demo --db turnlog.db").exits(1).tells("holds entries");
    assert_eq!(folder.column("head", "/position"), "1");
}
