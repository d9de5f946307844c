//! What is stored today must be readable for good.

mod fixtures;
mod shapes;

use std::{fs, path::PathBuf};

use crate::forgery::Outcome;

fn folder() -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests", "fixtures"].iter().collect()
}

/// What the example scripts leave out: labels, awkward text and numbers, drawn seeds, a duel left waiting, and a bot.
const ADDITIONS: &str = r#"
    {"type":"game.start","game":"Zoë's \"game\" \\ 100% <b>/😀","key":"k\"1","actor":"lobby\\é",
     "meta":{"z":9007199254740993,"a":[18446744073709551615,245.44444444444446,1E+400],"":"\u0000\n"}}
    {"type":"troop.muster","troop":"north","force":"North","general":{"name":"Red","strength":80,"intelligence":50,"command":60},"player":true}
    {"type":"troop.muster","troop":"south","force":"South","general":{"name":"Blue","strength":75,"intelligence":70,"command":60},"player":true}
    {"type":"duel.start","duel":"open","attacker":"north","defender":"south","decision_seconds":60,"tuning":{"decide_first":true},"key":"k2"}
    {"type":"duel.choose","duel":"open","side":"attacker","decision":"defend","nonce":"sealed"}
    {"type":"_bots.seat","stream":"duel/open","seat":"defender","bot":"random"}"#;

/// A script with every type of command, which gives every type of event.
pub(crate) fn every_type() -> Outcome<String> {
    let example = |name| fs::read_to_string(folder().join(format!("../../../../examples/scripts/{name}.jsonl")));
    let scripts = ["game", "character", "duel", "game-clock", "duel-owners"].map(example);
    Ok(scripts.into_iter().collect::<Result<Vec<_>, _>>()?.join("\n") + "\n" + ADDITIONS)
}
