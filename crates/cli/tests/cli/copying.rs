//! `export`, `import`, `fork` and `backup`.

use crate::support::{Folder, START, example};

#[test]
fn an_import_a_backup_and_a_fork_hold_the_same_entries() {
    let folder = Folder::after(&example("game"));
    let export = folder.call("export").exits(0).out;
    folder.write("log.jsonl", &export);

    assert_eq!(folder.rows("import log.jsonl --db imported.db"), folder.rows("head"));
    folder.call("backup backup.db").exits(0).prints("Copied 20 entries into backup.db");
    assert_eq!(folder.column("fork --at 3 fork.db", "/position"), "3");
    for (world, entries) in [("imported.db", 20), ("backup.db", 20), ("fork.db", 3)] {
        let expected: String = export.split_inclusive('\n').take(entries).collect();
        assert_eq!(folder.call(&format!("export --db {world}")).out, expected);
        folder.call(&format!("audit --db {world}")).exits(0);
    }
}

#[test]
fn nothing_is_overwritten() {
    let folder = Folder::after(START);
    folder.write("notes.txt", "mine");
    folder.write("log.jsonl", folder.call("export").out);
    for words in ["backup notes.txt", "fork --at 1 notes.txt", "backup turnlog.db", "import log.jsonl"] {
        folder.call(words).exits(1);
    }
    assert_eq!(std::fs::read_to_string(folder.path("notes.txt")).unwrap(), "mine");
    assert_eq!(folder.column("head", "/position"), "1");
}

#[test]
fn a_copy_that_fails_leaves_no_world() {
    let folder = Folder::after(&example("game"));
    folder.write("log.jsonl", folder.call("export").out.replace("Crossbow", "Cannon"));
    folder.call("import log.jsonl --db new.db").exits(2).tells("log.jsonl: line 6");
    folder.call("import missing --db new.db").exits(2).tells("cannot read missing");
    folder.call("fork --at 99 new.db").exits(1).tells("the log ends at 20");
    folder.call("backup -").exits(2).tells("turnlog export");
    assert!(folder.files().iter().all(|name| name == "log.jsonl" || name.starts_with("turnlog.db")));
}
