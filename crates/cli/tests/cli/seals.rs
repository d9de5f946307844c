//! `keygen`, `--key`, `seal`, `head --signed` and the audit's options for them.

use std::fs;

use crate::support::{Done, END_TURN, Folder, START};

/// Gives the public key.
pub(crate) fn keygen(folder: &Folder, file: &str) -> String {
    folder.call(&format!("keygen example.org/arena {file} --key {file}")).exits(0).out.trim().to_owned()
}

#[test]
fn a_key_is_its_owner_s_alone_and_is_never_overwritten() {
    let folder = Folder::new();
    assert!(keygen(&folder, "key").starts_with("example.org/arena+"));
    let key = fs::read(folder.path("key")).unwrap();
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&folder.path("key").metadata().unwrap()) & 0o777, 0o600);
    folder.call("keygen other key").exits(1).tells("exists already");
    folder.call("keygen a+b other").exits(2).tells("no spaces or `+`");
    assert_eq!((fs::read(folder.path("key")).unwrap(), folder.files()), (key, vec!["key".to_owned()]));
}

#[test]
fn a_world_is_adopted_sealed_and_audited() {
    let folder = Folder::after(START);
    let (public, head) = (keygen(&folder, "key"), folder.call("head --key key").exits(0).out.trim().to_owned());
    folder.feed("run - --key key", END_TURN).exits(3).tells("--adopt");
    folder.call("head --signed --key key").exits(1).tells("no seal covers entry 1");
    folder.call(&format!("seal --adopt {head}")).exits(2).tells("without a key");
    folder.call(&format!("seal --adopt {head} --key key")).exits(0);
    folder.feed("run -", END_TURN).exits(3);
    let mut run = folder.command("run -");
    run.env("TURNLOG_KEY", "key");
    Done::of(run, END_TURN).exits(0);

    let signed = folder.call("--key key head --signed").exits(0).out;
    assert!(signed.starts_with(&format!("turnlog head\n{}\n— example.org/arena ", folder.call("head").out)));
    folder.write("heads", format!("{head}\n{signed}"));
    folder.call("export --output log.jsonl").exits(0);
    for audit in ["audit", "audit log.jsonl"] {
        folder.call(&format!("{audit} --trust {public}")).exits(1).prints("seal, position 1");
        let words = format!("{audit} --trust {public} --adopted {head} --heads heads");
        folder.call(&words).exits(0).prints("✓ seal").prints("✓ head");
    }
    folder.write("heads", "");
    folder.call("audit --heads heads").exits(2).tells("holds no head");
}

#[test]
fn nothing_shows_a_private_key_wherever_it_is_put() {
    let folder = Folder::new();
    keygen(&folder, "key");
    let private = fs::read_to_string(folder.path("key")).unwrap().trim().to_owned();
    folder.write("damaged", private.replace("arena", "arenb"));
    let mut told = vec![folder.feed("run - --key key -vvv", START).exits(0)];
    let misplaced = ["run key", "audit key", "import key --db new.db", "audit --heads key", "duel verify key"];
    let spelled_out = ["audit --trust KEY", "head --key KEY", "head --key=KEY", "KEY", "head --key damaged"];
    for words in misplaced.into_iter().chain(spelled_out) {
        told.push(folder.call(&words.replace("KEY", &private)));
    }
    for words in ["head", "head --help"] {
        let mut command = folder.command(words);
        command.env("TURNLOG_KEY", &private);
        told.push(Done::of(command, ""));
    }
    let secret = private.splitn(5, '+').last().unwrap().get(..12).unwrap();
    for done in told {
        assert!(!done.out.contains(secret) && !done.err.contains(secret), "{}{}", done.out, done.err);
    }
}
