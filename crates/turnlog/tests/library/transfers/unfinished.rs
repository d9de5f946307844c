//! Imports that fail or are killed after much has gone in.

use std::{
    env,
    io::{self, BufRead, BufReader, Write},
    process::{Command, Stdio},
};

use turnlog::{Error, World};

use crate::{
    forgery::{Outcome, built_in, export_of, reader},
    support::{Scratch, Test, create_characters},
};

const DESTINATION: &str = "TURNLOG_TEST_IMPORT_INTO";

async fn long_export() -> Outcome<String> {
    let world = World::in_memory().await?;
    create_characters(&world, (0..1100).map(|number| number.to_string())).await?;
    export_of(&world).await
}

/// No entry is there, and the next attempt works.
async fn check_untouched(scratch: &Scratch, existed: bool, export: &str) -> Test {
    assert_eq!(scratch.path.exists(), existed);
    if existed {
        assert_eq!(World::open(&scratch.path).await?.head().await?.position().get(), 0);
    }
    assert!(export_of(&World::builder().import(&scratch.path, reader(export)).await?).await? == export);
    Ok(())
}

async fn destination(exists: bool) -> Outcome<Scratch> {
    let scratch = Scratch::new()?;
    if exists {
        World::open(&scratch.path).await?.close().await?;
    }
    Ok(scratch)
}

#[tokio::test]
async fn an_import_that_fails_on_its_last_line_leaves_no_entry() -> Test {
    let export = long_export().await?;
    for exists in [false, true] {
        let scratch = destination(exists).await?;
        let result = built_in().import(&scratch.path, reader(format!("{export}oops"))).await;
        assert!(matches!(&result, Err(Error::Invalid(invalid)) if invalid.line() == Some(1101)), "{result:?}");
        check_untouched(&scratch, exists, &export).await?;
    }
    Ok(())
}

#[tokio::test]
async fn an_import_that_is_killed_leaves_no_entry() -> Test {
    // The test runs itself as the process that is killed.
    if let Some(path) = env::var_os(DESTINATION) {
        built_in().import(path, io::stdin()).on_progress(|_| println!("under way")).await?;
        return Ok(());
    }
    let export = long_export().await?;
    for exists in [false, true] {
        let scratch = destination(exists).await?;
        let mut child = Command::new(env::current_exe()?)
            .args(["an_import_that_is_killed_leaves_no_entry", "--nocapture"])
            .env(DESTINATION, &scratch.path)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        // Its input stays open, so it cannot finish.
        child.stdin.as_mut().ok_or("no pipe")?.write_all(export.as_bytes())?;
        let mut output = BufReader::new(child.stdout.as_mut().ok_or("no pipe")?).lines().map_while(Result::ok);
        assert!(output.any(|line| line.ends_with("under way")));
        child.kill()?;
        child.wait()?;
        check_untouched(&scratch, exists, &export).await?;
    }
    Ok(())
}
