//! Exports as they are written, as editors save them, and as they should not be.

use fastrand::Rng;
use serde_json::Value;
use turnlog::{Error, FaultKind, Location, World};

use super::files;
use crate::{
    forgery::{Outcome, Victim, built_in, export_of, faults, play, reader, rechained},
    support::{Scratch, Test, create_characters},
};

async fn sample() -> Outcome<String> {
    export_of(&Victim::new().await?.read_only().await?).await
}

#[tokio::test]
async fn an_export_round_trips_byte_for_byte_however_it_was_saved() -> Test {
    let export = sample().await?;
    assert_eq!(export, rechained(&export));
    let windows = format!("\u{feff}{}", export.replace('\n', "\r\n"));
    let utf16: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in
        [export.clone().into(), export.trim_end().into(), export.replace('\n', " \r\r").into(), windows.into(), utf16]
    {
        assert!(built_in().audit_export(reader(saved.clone())).await?.is_clean());
        let scratch = Scratch::new()?;
        let world = built_in().import(&scratch.path, reader(saved)).await?;
        assert_eq!(export_of(&world).await?, export);
        assert!(world.projections().await?.iter().all(|status| status.lag == 0));
        world.close().await?;
        assert_eq!(files(&scratch)?, ["world.db"]);
    }
    Ok(())
}

#[tokio::test]
async fn meta_keeps_every_digit_and_its_order_and_keys_stay_taken() -> Test {
    let meta = r#"{"z":9007199254740993,"a":18446744073709551615,"m":245.44444444444446,"b":"\u0000","z":1.0E0}"#;
    let command = format!(r#"{{"type":"game.start","game":"g","key":"k","meta":{meta}}}"#);
    let world = World::in_memory().await?;
    play(&world, &command).await?;

    let copy = built_in().import(Location::memory(), reader(export_of(&world).await?)).await?;
    assert_eq!(copy.log().first(1).await?[0].meta(), Some(meta));
    assert!(copy.audit().head(world.head().await?).await?.is_clean());
    assert!(copy.submit_json(command).await?.is_repeat());
    Ok(())
}

#[tokio::test]
async fn a_bad_export_is_refused_by_line_and_cause_and_leaves_nothing() -> Test {
    let export = sample().await?;
    let values = || export.lines().flat_map(serde_json::from_str::<Value>);
    let without_third: String =
        export.lines().filter(|line| !line.contains(r#""position":3"#)).map(|line| format!("{line}\n")).collect();
    let cases = [
        (export.replace("lobby", "admin"), 1, "does not match its hash"),
        (without_third, 3, "entry 3 is missing"),
        (export.repeat(2), 10, "entry 1 stands where entry 10 is due"),
        (export.get(..export.len() - 20).ok_or("short")?.to_owned(), 9, "cut short"),
        (rechained(&export.replace(r#""key":"second""#, r#""key":"first""#)), 2, "key is that of entry 1"),
        (rechained(&export.replace(r#""version":4"#, r#""version":18446744073709551615"#)), 4, "version 4 is due"),
        (rechained(&export.replace("game/h", r"game/\u0000")), 9, "no name of a stream"),
        (export.replace(r#""rules":2"#, r#""rules":"2""#), 1, "damaged"),
        (values().map(|line| format!("{line:#}\n")).collect(), 1, "reformatted"),
        (format!("{:#}", Value::from_iter(values())), 1, "reformatted"),
        (export.replace(r#"":"#, r#"": "#), 1, "reformatted"),
        (export.replace('ë', r"\u00eb"), 2, "reformatted"),
        (r#"{"type":"game.start","game":"g"}"#.to_owned(), 1, "no line of an export"),
        ("SQLite format 3\0".to_owned(), 1, "not text"),
    ];
    for (text, line, cause) in cases {
        let scratch = Scratch::new()?;
        let refused = built_in().import(&scratch.path, reader(text.clone())).await;
        let is_it = |invalid: &turnlog::Invalid| invalid.line() == Some(line) && invalid.to_string().contains(cause);
        assert!(matches!(&refused, Err(Error::Invalid(invalid)) if is_it(invalid)), "{cause}: {refused:?}");
        assert_eq!(files(&scratch)?, [""; 0]);

        let report = built_in().audit_export(reader(text)).await?;
        assert!(report.faults.iter().any(|fault| fault.message.contains(cause)), "{cause}: {report:?}");
    }
    Ok(())
}

#[tokio::test]
async fn an_audit_goes_on_past_lines_that_are_damaged_or_reformatted() -> Test {
    let export = sample().await?;
    let report = built_in().audit_export(reader(export.replace(r#"{"position":4"#, "?"))).await?;
    assert_eq!(
        (faults(&report), report.entries, report.checks.chain.unchecked),
        (vec![(FaultKind::Malformed, 4)], 8, 1)
    );

    let report = built_in().audit_export(reader(export.replace(r#"{"hash":"#, r#"{ "hash":"#))).await?;
    assert_eq!((faults(&report), report.checks.chain.unchecked), (vec![(FaultKind::Malformed, 1)], 9));
    Ok(())
}

#[tokio::test]
async fn a_key_that_is_repeated_pages_later_is_refused() -> Test {
    let world = World::in_memory().await?;
    play(&world, r#"{"type":"game.start","game":"g","key":"first"}"#).await?;
    create_characters(&world, (0..1100).map(|number| number.to_string())).await?;
    play(&world, r#"{"type":"game.start","game":"h","key":"last"}"#).await?;

    let forged = rechained(&export_of(&world).await?.replace(r#""key":"last""#, r#""key":"first""#));
    let refused = built_in().import(Location::memory(), reader(forged)).await.err().ok_or("it was imported")?;
    assert_eq!(refused.to_string(), "line 1102: its key is that of entry 1 too");
    Ok(())
}

#[tokio::test]
async fn an_import_takes_an_empty_world_but_no_other() -> Test {
    let (export, scratch) = (sample().await?, Scratch::new()?);
    let open_meanwhile = World::open(&scratch.path).await?;
    built_in().import(&scratch.path, reader(export.clone())).await?;
    play(&open_meanwhile, r#"{"type":"game.end_turn","game":"g"}"#).await?;

    let again = built_in().import(&scratch.path, reader(export)).await;
    assert!(matches!(&again, Err(Error::Occupied(cause)) if cause.contains("world.db holds a world")), "{again:?}");
    let report = open_meanwhile.audit().await?;
    assert_eq!((report.is_clean(), report.entries), (true, 10));
    Ok(())
}

#[tokio::test]
async fn no_bytes_make_the_reader_panic_and_import_takes_just_what_the_chain_check_passes() -> Test {
    let export = sample().await?;
    let scraps: [&[u8]; 12] =
        [b"\"", b"\\", b"{", b"]", b"\n", b"\0", b"\xff\xfe", b"-", b"0", b"18446744073709551615", b"\\ud800", b"null"];
    let mut random = Rng::with_seed(4);
    for round in 0..400 {
        let mut bytes = export.clone().into_bytes();
        for _ in 0..random.u8(1..4) {
            let start = random.usize(..bytes.len());
            let (end, noise) = (bytes.len().min(start + random.usize(..4)), [random.u8(..), random.u8(..)]);
            bytes.splice(
                start..end,
                random.choice(scraps.into_iter().chain([&noise[..]]).collect::<Vec<_>>()).ok_or("none")?.to_vec(),
            );
        }
        if round % 2 == 0 {
            bytes = rechained(&String::from_utf8_lossy(&bytes)).into();
        }
        // A panic would come back as an error.
        let report = built_in().audit_export(reader(bytes.clone())).await?;
        let is_chain_whole = report.faults.iter().all(|fault| fault.check != turnlog::Check::Chain);
        match World::builder().import(Location::memory(), reader(bytes)).await {
            Ok(world) => assert!(is_chain_whole && world.head().await? == report.head, "round {round}"),
            Err(Error::Invalid(cause)) => assert!(!is_chain_whole, "round {round}: {cause}"),
            Err(other) => return Err(format!("round {round}: {other}").into()),
        }
    }
    Ok(())
}
