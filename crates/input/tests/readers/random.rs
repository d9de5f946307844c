//! Seeded: no bytes make a reader or the registry panic or hang, and how they are cut makes no difference.

use std::{
    io::{self, Read},
    slice::Chunks,
};

use fastrand::Rng;
use turnlog_input::{Commands, Frame, Lines, ReadError, decode};

use crate::{encodings, registry, shown};

const SCRIPT: &str = r#"{"type":"character.attack","attacker":"ann","target":7,"damage":"1e2","key":"k"}
# A comment.
{
  "Type": "object.create", "object": "é🐉", "kind": "Weapon", "health": 2.0, "damage": 1,
  "meta": {"a": [1.5, {"b": null}]}, "expect": {"object/x": 0}
}
"#;

const SCRAPS: &str =
    r#"{ } [ ] " \ , : # // - . e 0 9e99999 null true \u0000 \ud83d é 99999999999999999999999999999999999999999"#;

struct Pieces<'a>(Chunks<'a, u8>);

impl Read for Pieces<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.next().unwrap_or_default().read(buffer)
    }
}

fn damaged_script(dice: &mut Rng) -> Vec<u8> {
    let scraps: Vec<_> = SCRAPS.split(' ').chain(["\n", "\r", "\n{", "\u{feff}"]).collect();
    let mut text: Vec<char> = SCRIPT.chars().collect();
    for _ in 0..dice.u8(..6) {
        let start = dice.usize(..text.len() - 3);
        text.splice(start..start + dice.usize(..3), dice.choice(&scraps).unwrap().chars());
    }
    let text = String::from_iter(text);
    let text = if dice.u8(..4) == 0 { format!("[{text}]") } else { text };
    let mut bytes = dice.choice(encodings(&text)).unwrap();
    for _ in 0..dice.choice([0, 0, 0, 1, 200]).unwrap() {
        let place = dice.usize(..bytes.len());
        bytes.splice(place..=place, [dice.u8(..)]);
    }
    bytes
}

#[test]
fn any_bytes_give_commands_or_errors_with_their_line() {
    let (registry, mut valid, mut invalid) = (registry(), 0, 0);
    for seed in 0..1500 {
        let bytes = damaged_script(&mut Rng::with_seed(seed));
        for item in Commands::document(&*bytes).chain(Commands::lines(&*bytes)) {
            match item.and_then(|Frame { line, text }| Ok(registry.request_from_json(&text, line)?)) {
                Ok(_) => valid += 1,
                // The registry would turn a panic in a command's serde code into such a message.
                Err(ReadError::Invalid(error)) if error.line().is_some() && !error.to_string().contains("panicked") => {
                    invalid += 1;
                }
                Err(error) => panic!("seed {seed}: {error}"),
            }
        }
    }
    assert!(valid > 1000 && invalid > 1000, "{valid} valid and {invalid} invalid");
}

#[test]
fn any_bytes_read_the_same_however_they_are_cut() {
    for seed in 0..500 {
        let mut dice = Rng::with_seed(seed);
        let bytes = damaged_script(&mut dice);
        let size = dice.usize(1..8);
        let pieces = || Pieces(bytes.chunks(size));
        assert_eq!(shown(Commands::document(pieces())), shown(Commands::document(&*bytes)), "seed {seed}");
        assert_eq!(shown(Lines::new(pieces(), 80)), shown(Lines::new(&*bytes, 80)), "seed {seed}");
        let is_text = Lines::new(&*bytes, usize::MAX).all(|line| line.is_ok());
        assert_eq!(decode(&bytes).is_ok(), is_text, "seed {seed}");
    }
}
