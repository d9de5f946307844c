//! The known answers were worked out apart from this code, with Python's hashlib. Old logs and receipts depend on them.

use serde_json::{Value, json};
use turnlog_core::{
    Context, DiceEvent, DiceRefusal, FairDice, Name, Nonce, Seed, Timestamp,
    erased::{check_dice, concealed},
};

use crate::assert_fails;

const SEED: &str = "fe8806141b2673b4b7036896d7a773844ac13dd5e50a842252bee37df413719a";

fn context() -> Context {
    Context::new(Timestamp::default(), 1, Seed::from([7; 32]))
}

fn seats() -> [Name; 2] {
    ["Ann", "Bob"].map(Name::literal)
}

fn nonce(text: &str) -> Nonce {
    text.to_owned().try_into().unwrap()
}

#[derive(Default)]
struct Table {
    dice: FairDice,
    events: Vec<DiceEvent>,
}

impl Table {
    fn committed() -> Self {
        let mut table = Self::default();
        table.take(|_| Ok(FairDice::commit(&context(), &seats())));
        table
    }

    fn ready() -> Self {
        let ([ann, bob], mut table) = (seats(), Self::committed());
        table.take(|dice| dice.add_nonce(&ann, &nonce("abc")));
        table.take(|dice| dice.add_nonce(&bob, &nonce("xyz")));
        table
    }

    fn played() -> Self {
        let ([ann, bob], mut table) = (seats(), Self::ready());
        table.take(|dice| dice.roll_for(&ann, 5, 6));
        table.take(|dice| dice.roll(2, 6));
        table.take(|dice| dice.shuffle(10));
        table.take(|dice| dice.deal_to(&bob, 3));
        table.take(|dice| dice.deal(1));
        table.take(|dice| dice.deal_to(&ann, 3));
        table.take(FairDice::open);
        table
    }

    fn take(&mut self, step: impl FnOnce(&FairDice) -> Result<DiceEvent, DiceRefusal>) {
        let event = step(&self.dice).unwrap();
        self.dice.apply(&event).unwrap();
        self.events.push(event);
    }

    fn seen_by_ann(&self) -> Vec<Value> {
        let [ann, _] = seats();
        let seen =
            |event: &DiceEvent| if event.confidant() == Some(&ann) { json!(event) } else { concealed(|| json!(event)) };
        self.events.iter().map(seen).collect()
    }
}

#[test]
fn draws_follow_the_documented_formula() {
    let table = Table::played();
    let commitment = table.dice.commitment().unwrap().to_string();
    assert_eq!(commitment, "6e264c6d566567c4e000c8da33361b7d9a7d20f2dc84306df6a439d8de0c83df");
    let values: Vec<_> = table.events.iter().filter_map(DiceEvent::values).collect();
    assert_eq!(values, [&[5, 4, 6, 1, 4][..], &[5, 2], &[1, 5, 9], &[6], &[4, 7, 3]]);
}

#[test]
fn the_order_in_which_nonces_arrive_changes_no_draw_but_each_nonce_does() {
    let roll = |nonces: [(&'static str, &str); 2]| {
        let mut table = Table::committed();
        for (seat, text) in nonces {
            table.take(|dice| dice.add_nonce(&Name::literal(seat), &nonce(text)));
        }
        table.dice.roll(5, 6).unwrap().values().unwrap().to_vec()
    };
    assert_eq!(roll([("BOB", "xyz"), ("Ann", "abc")]), [5, 4, 6, 1, 4]);
    assert_ne!(roll([("Bob", "xyZ"), ("Ann", "abc")]), [5, 4, 6, 1, 4]);
    assert_ne!(roll([("Bob", "xyz"), ("Ann", "")]), [5, 4, 6, 1, 4]);
}

#[test]
fn steps_out_of_order_are_refused() {
    let ([ann, bob], eve) = (seats(), Name::literal("Eve"));
    assert_eq!(FairDice::default().add_nonce(&ann, &nonce("abc")), Err(DiceRefusal::NoSeed));
    let mut table = Table::committed();
    table.take(|dice| dice.add_nonce(&ann, &nonce("abc")));
    assert_eq!(table.dice.add_nonce(&ann, &nonce("again")), Err(DiceRefusal::NonceNotWanted(ann.clone())));
    assert_eq!(table.dice.add_nonce(&eve, &nonce("abc")), Err(DiceRefusal::NonceNotWanted(eve)));
    for early in [table.dice.roll(1, 6), table.dice.shuffle(2), table.dice.deal(0)] {
        assert_eq!(early, Err(DiceRefusal::NonceMissing(bob.clone())));
    }
    let opened = Table::played().dice;
    for late in [opened.roll(1, 6), opened.deal(1), opened.open(), opened.add_nonce(&ann, &nonce("abc"))] {
        assert_eq!(late, Err(DiceRefusal::NoSeed));
    }
}

#[test]
fn sizes_are_bounded_and_a_deck_runs_out() {
    let mut table = Table::ready();
    for bad in [table.dice.roll(1, 0), table.dice.roll(1001, 6), table.dice.shuffle(1001)] {
        assert_eq!(bad, Err(DiceRefusal::BadSize));
    }
    table.take(|dice| dice.shuffle(3));
    table.take(|dice| dice.deal(2));
    assert_eq!(table.dice.deal(2), Err(DiceRefusal::TooFewCards(1)));
}

#[test]
fn the_rules_can_go_on_without_a_seat_that_sends_no_nonce() {
    let ([ann, bob], mut table) = (seats(), Table::committed());
    table.take(|dice| dice.add_nonce(&ann, &nonce("abc")));
    table.take(FairDice::stop_waiting);
    assert_eq!(table.dice.add_nonce(&bob, &nonce("late")), Err(DiceRefusal::NonceNotWanted(bob)));
    assert_eq!(table.dice.stop_waiting(), Err(DiceRefusal::NotWaiting));
    table.take(|dice| dice.roll(1, 6));
    table.take(FairDice::open);
    assert_eq!(json!(check_dice(&table.seen_by_ann()).unwrap()[0].nonces), json!({"Ann": "abc", "Bob": ""}));
}

#[test]
fn the_fold_takes_no_draw_twice_and_no_new_seed_while_one_is_owed() {
    let (context, mut table) = (context(), Table::ready());
    let (same, fresh) = (FairDice::commit(&context, &seats()), FairDice::commit(&context, &seats()));
    let stale = table.dice.roll(1, 6).unwrap();
    table.take(|dice| dice.roll(1, 6));
    assert_fails(table.dice.apply(&stale), "next step");
    assert_fails(table.dice.apply(&fresh), "has not been opened");
    table.take(FairDice::open);
    assert_fails(table.dice.apply(&same), "next step");
    table.dice.apply(&fresh).unwrap();
}

#[test]
fn the_seed_and_an_early_nonce_are_in_nothing_that_others_see() {
    let mut table = Table::committed();
    table.take(|dice| dice.add_nonce(&Name::literal("Bob"), &nonce("xyz")));
    let sentences: Vec<_> = table.events.iter().map(ToString::to_string).collect();
    let seen = format!("{} {:?} {sentences:?} {:?}", concealed(|| json!(table.dice)), table.seen_by_ann(), table.dice);
    let stored = json!(table.dice).to_string();
    assert!([SEED, "xyz"].iter().all(|secret| stored.contains(secret) && !seen.contains(secret)), "{seen}");
}

#[test]
fn a_check_finds_the_steps_anywhere_and_works_out_the_hidden_draws() {
    let seen = Table::played().seen_by_ann();
    let nested = [json!({"z": seen[0], "a": {"b": [seen[1]]}}), json!({"rest": seen[2..]})];
    let checked = check_dice(&nested).unwrap();
    assert_eq!(checked, check_dice(&seen).unwrap());
    let shown: Vec<_> = checked[0].draws.iter().map(|draw| draw.was_shown).collect();
    assert_eq!((shown, &checked[0].draws[2].values), (vec![true, true, false, true, true], &vec![1, 5, 9]));
}

#[test]
fn a_check_catches_each_way_of_cheating() {
    let honest = Table::played().seen_by_ann();
    let changes = [
        (0, "/step/committed/seed", json!(SEED), "shown before it was opened"),
        (1, "/step/nonce_added/nonce", json!("abd"), "not the one that was given"),
        (2, "/step/mixed/nonces/1", json!("ally"), "step 3 showed [5, 4, 6, 1, 4]"),
        (3, "/step/rolled_for/values/0", json!(1), "step 3 showed [1, 4"),
        (4, "/step/rolled/values/1", json!(6), "step 4 showed"),
        (5, "/step/shuffled/cards", json!(u32::MAX), "at most 1000"),
        (6, "/step/dealt_to/count", json!(4), "step 7 showed"),
        (8, "/step/dealt_to/values", json!([4, 7]), "step 8 showed"),
        (9, "/step/opened/seed", json!("0".repeat(64)), "not the one that was committed to"),
        (9, "/step", json!("lost"), "cannot be read"),
    ];
    for (step, path, value, words) in changes {
        let mut seen = honest.clone();
        *seen[step].pointer_mut(path).unwrap() = value;
        assert_fails(check_dice(&seen), words);
    }
    for step in 0..honest.len() {
        let mut seen = honest.clone();
        seen.remove(step);
        assert_fails(check_dice(&seen), if step == 9 { "never opened" } else { "do not hold" });
    }
    assert_fails(check_dice(honest.iter().chain(&honest)), "out of order");
}
