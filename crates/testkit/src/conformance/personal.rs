//! The personal values beside the log.

use turnlog_core::{PlayerId, Position};
use turnlog_runtime::{
    ERASURE_COMMAND, Entry, PersonalValue, StoredEvent, TOKEN_RULES,
    store::{Access, Store, erasure_after},
};

use super::sample::{read, stream, write};

const AWKWARD: &str = "Zoë's \"100%\" \\";

fn value(position: u64, ordinal: u32, player: &str) -> PersonalValue {
    let value = format!(r#"{{"z":"\u0000 ","a":"{}"}}"#, "é".repeat(position as usize * 3000));
    PersonalValue { position: position.into(), ordinal, player: player.to_owned(), salt: "7".repeat(64), value }
}

fn positions(numbers: &[u64]) -> Vec<Position> {
    numbers.iter().map(|&number| number.into()).collect()
}

pub fn values_are_found_by_their_entry_and_by_their_player(store: &dyn Store) {
    let values = [value(1, 1, "p1"), value(1, 2, "p1"), value(2, 1, AWKWARD), value(10, 1, "p1")];
    write(store, Access::Append, |writing| writing.add_personal(&values).unwrap());
    let reading = read(store);
    assert_eq!(reading.personal_at(&positions(&[10, 3, 2, 1, u64::MAX])).unwrap(), values);
    assert_eq!(reading.personal_at(&positions(&[2])).unwrap(), values[2..3]);
    assert_eq!(reading.personal_of(&PlayerId::new(AWKWARD).unwrap()).unwrap(), values[2..3]);
    assert_eq!(reading.personal_of(&PlayerId::new("p1").unwrap()).unwrap().len(), 3);
}

pub fn an_erasure_blanks_one_players_earlier_values(store: &dyn Store) {
    let values = [value(1, 1, AWKWARD), value(1, 2, "p1"), value(3, 1, AWKWARD)];
    let revoked = StoredEvent {
        stream: stream(TOKEN_RULES, AWKWARD),
        version: 1.into(),
        event_type: format!("{TOKEN_RULES}.revoked"),
        schema: 1,
        data: "{}".to_owned(),
    };
    let command = format!(r#"{{"type":"{ERASURE_COMMAND}"}}"#);
    let erasure = Entry { position: 2.into(), rules: 1, command, events: vec![revoked], ..Entry::default() };
    write(store, Access::Append, |writing| {
        writing.add_personal(&values).unwrap();
        writing.append(&[&erasure]).unwrap();
    });

    let (reading, player) = (read(store), PlayerId::new(AWKWARD).unwrap());
    let stored = reading.personal_at(&positions(&[1, 3])).unwrap();
    assert!(stored[0].is_erased() && stored[0].player == AWKWARD);
    assert_eq!(stored[1..], values[1..]);
    assert_eq!(reading.personal_of(&player).unwrap(), values[2..]);
    assert_eq!(erasure_after(&*reading, &player, 1.into()).unwrap(), Some(erasure));
    assert_eq!(erasure_after(&*reading, &player, 2.into()).unwrap(), None);
}
