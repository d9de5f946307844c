//! A program with verbs, tasks and settings of its own. With `AS_ARENA` set, this test is that program.

#![allow(clippy::indexing_slicing, clippy::panic, clippy::unwrap_used, reason = "these are tests")]

#[expect(dead_code, reason = "the tests of the `turnlog` command use the rest")]
#[path = "cli/support.rs"]
mod support;

use std::{
    env,
    process::{Command, ExitCode, Stdio},
    sync::atomic::{AtomicU32, Ordering},
};

use serde_json::json;
use support::{Done, Folder, Running, column};
use turnlog::{World, game};
use turnlog_cli::{Failure, Program, Verb, clap};

/// This is not the verb's line of help.
#[derive(clap::Args)]
struct Join {
    /// Who joins
    survivor: String,
}

fn arena() -> Program {
    let (game, origin, attempts) = ("night".to_owned(), env::var("ORIGIN").unwrap(), AtomicU32::new(0));
    let begin = Verb::new("begin", "Start the game", |world, ()| async move {
        world.submit(game::Start::new("night")?).await?;
        Ok(())
    });
    let join = Verb::new("join", "Add a survivor", move |world, join: Join| {
        let command = game::AddSurvivor::new(game.as_str(), join.survivor);
        async move { Ok(world.submit(command?).await?) }
    });
    Program::new("arena", World::builder().rules::<game::Rules>())
        .version("7.1")
        .verb(begin.creates_world())
        .verb(join)
        .verb(Verb::new("list", "List the games", async |world: World, ()| Ok(world.list("game").await?)))
        .server(move |server| server.allow_origin(&origin))
        .task("opener", move |world| open_at_the_third_attempt(world, attempts.fetch_add(1, Ordering::Relaxed)))
        .task("endless", |_| std::future::pending())
}

async fn open_at_the_third_attempt(world: World, attempt: u32) -> Result<(), Failure> {
    match attempt {
        0 => return Err(Failure::failed("not yet")),
        1 => panic!("still not"),
        _ => world.submit(game::Start::new("by-the-task")?).await?,
    };
    println!("opened");
    Ok(())
}

fn command(folder: &Folder, words: &str) -> Command {
    let mut command = Command::new(env::current_exe().unwrap());
    command.current_dir(folder.path("")).args(words.split(' '));
    command.env("AS_ARENA", "1").env("ORIGIN", "https://arena.example").env("NO_COLOR", "1");
    command
}

fn call(folder: &Folder, words: &str) -> Done {
    Done::of(command(folder, words), "")
}

fn own_verbs_get_the_world_and_end_as_the_built_in_ones_do() {
    let folder = Folder::new();
    call(&folder, "join Ann").exits(1).tells("no world");
    assert_eq!(call(&folder, "begin --json").exits(0).out, "");
    assert_eq!(call(&folder, "join Ann --json").exits(0).rows()[0]["position"], json!(2));
    call(&folder, "join Bob").exits(0).prints("position  3");
    call(&folder, "join ann").exits(1).tells("error: ");
    call(&folder, &format!("join {}", "n".repeat(129))).exits(2).tells("128");
    call(&folder, "join").exits(2).tells("<SURVIVOR>");
    call(&folder, "audit").exits(0).prints("3 entries");
    // The built-in `list` would ask for a kind.
    assert_eq!(column(&call(&folder, "list --json").exits(0).rows(), "/id"), "night");
}

fn help_and_completions_know_own_verbs() {
    let folder = Folder::new();
    call(&folder, "--version").exits(0).prints("arena 7.1");
    call(&folder, "--help").exits(0).prints("Add a survivor").prints("List the games");
    call(&folder, "join --help").exits(0).prints("Add a survivor").prints("Who joins").prints("ARENA_DB");
    call(&folder, "completions fish").exits(0).prints("Add a survivor");
}

fn the_server_takes_settings_from_a_closure() {
    let folder = Folder::new();
    let mut serve = command(&folder, "serve --listen 127.0.0.1:0");
    serve.env("ORIGIN", "nowhere");
    Done::of(serve, "").exits(2).tells("\"nowhere\" is no origin");
}

#[cfg(unix)]
fn a_task_begins_again_until_it_is_done_and_ends_with_the_server() {
    use rustix::process::{Pid, Signal, kill_process};

    let folder = Folder::new();
    let mut serve = command(&folder, "serve --listen 127.0.0.1:0");
    let mut child = serve.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let output = child.stdout.take().unwrap();
    let mut server = Running::new(child, std::io::sink(), output);
    server.awaits("opened");
    kill_process(Pid::from_child(&server.child), Signal::TERM).unwrap();
    server.ends().exits(0).tells("opener").tells("not yet").tells("again in 2 s");
    assert_eq!(column(&call(&folder, "list --json").exits(0).rows(), "/id"), "by-the-task");
}

fn main() -> ExitCode {
    if env::var_os("AS_ARENA").is_some() {
        return arena().run();
    }
    if env::args().any(|word| word == "--list" || word == "--ignored") {
        return ExitCode::SUCCESS;
    }
    own_verbs_get_the_world_and_end_as_the_built_in_ones_do();
    help_and_completions_know_own_verbs();
    the_server_takes_settings_from_a_closure();
    #[cfg(unix)]
    a_task_begins_again_until_it_is_done_and_ends_with_the_server();
    ExitCode::SUCCESS
}
