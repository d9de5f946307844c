//! The program at a pseudo-terminal.

use std::{error::Error, fs::File, process::Command};

use rustix::{
    fs::{Mode, OFlags},
    process::Signal,
    pty::{self, OpenptFlags},
    termios::{LocalModes, tcgetattr},
};

use crate::{
    stopping::signal,
    support::{Folder, Running, START, many_starts, waiting_duel},
};

type Test<T = ()> = Result<T, Box<dyn Error>>;

/// The running program, and the terminal's own end.
fn at_a_terminal(mut command: Command) -> Test<(Running, File)> {
    let terminal = File::from(pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY)?);
    pty::grantpt(&terminal)?;
    pty::unlockpt(&terminal)?;
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
    let line = rustix::fs::open(pty::ptsname(&terminal, [])?, flags, Mode::empty())?;
    let child = command.stdin(line.try_clone()?).stdout(line.try_clone()?).stderr(line).spawn()?;
    Ok((Running::new(child, terminal.try_clone()?, terminal.try_clone()?), terminal))
}

fn without_colours(folder: &Folder, words: &str) -> Test<(Running, File)> {
    let mut command = folder.command(words);
    command.env("NO_COLOR", "1");
    at_a_terminal(command)
}

#[test]
fn a_terminal_gets_colours_unless_they_are_turned_off() -> Test {
    let folder = Folder::after(START);
    at_a_terminal(folder.command("list game"))?.0.ends().exits(0).prints("\u{1b}[1mg\u{1b}[0m");
    for (mut running, _) in [without_colours(&folder, "list game")?, at_a_terminal(folder.command("list game --json"))?]
    {
        assert!(!running.ends().exits(0).out.contains('\u{1b}'));
    }
    Ok(())
}

#[test]
fn only_people_at_a_terminal_get_a_page_that_they_did_not_ask_for() -> Test {
    let folder = Folder::after(&many_starts(101));
    without_colours(&folder, "levels")?.0.ends().prints("go on with --offset 100");
    assert_eq!(without_colours(&folder, "levels --json")?.0.ends().rows().len(), 101);
    assert_eq!(folder.call("levels").out.lines().count(), 102);
    Ok(())
}

#[test]
fn an_export_is_escaped_for_a_terminal_and_exact_for_a_pipe() -> Test {
    let folder = Folder::after("{\"type\":\"game.start\",\"game\":\"g\",\"meta\":{\"note\":\"\u{9b}2J\"}}");
    without_colours(&folder, "export")?.0.ends().exits(0).prints(r#""\u009b2J""#);
    folder.call("export").prints("\"\u{9b}2J\"");
    Ok(())
}

#[test]
fn a_player_picks_both_generals_from_the_roster() -> Test {
    let folder = Folder::new();
    let (mut play, _) = without_colours(&folder, "duel play --fast")?;
    play.awaits("Your general").types("1").awaits("Your opponent").types("2").awaits("only enemies").types("lu bu");
    play.awaits("Guan Yu of Shu").awaits("Lu Bu of Xu").awaits("your decision").types("quit");
    play.ends().exits(0).prints("› quit").prints("The duel is saved");
    Ok(())
}

#[test]
fn two_players_choices_are_not_echoed_and_outlast_ctrl_c() -> Test {
    let folder = Folder::after(&waiting_duel("5e5e5e5e", ""));
    let (mut play, terminal) = without_colours(&folder, "duel play d")?;
    play.awaits("Ann, your decision")
        .types("SKIL")
        .awaits("Bob, your decision")
        .types("DEFNED")
        .awaits("Type a, d or s");
    let left = signal(&mut play, Signal::INT).ends().exits(130).prints("Go on with: turnlog duel play d");
    assert!(!left.out.contains("SKIL") && !left.out.contains("DEFNED"), "{}", left.out);
    assert!(tcgetattr(terminal)?.local_modes.contains(LocalModes::ECHO));

    let (mut play, _) = without_colours(&folder, "duel play d --fast")?;
    play.awaits("Ann has sealed").awaits("Bob, your decision").types("d");
    play.ends().exits(0).prints("Ann chose skill, which beats defend");
    Ok(())
}
