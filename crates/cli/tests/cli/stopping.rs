//! SIGTERM, Ctrl-C, and a reader who leaves.

use std::{
    io::Write,
    os::unix::process::{CommandExt, ExitStatusExt},
    process::{Command, Stdio},
};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use crate::support::{END_TURN, Folder, Running, START, many_starts};

pub(crate) fn signal(running: &mut Running, signal: Signal) -> &mut Running {
    assert_eq!(kill_process(Pid::from_child(&running.child), signal), Ok(()));
    running
}

#[test]
fn a_signal_ends_a_silent_stream_with_the_read_models_up_to_date() {
    for (kind, status) in [(Signal::TERM, 143), (Signal::INT, 130)] {
        let folder = Folder::new();
        let mut run = folder.spawn("run - --json");
        run.types(START).types("# A comment.").types(END_TURN).awaits(r#""position":2"#);
        signal(&mut run, kind).ends().exits(status).tells("the command on line 3");
        assert_eq!(folder.column("projections", "/lag"), "0 0 0 0");
    }
}

#[test]
fn ctrl_c_stops_the_script_that_runs_the_program() {
    let folder = Folder::new();
    folder.write("second", END_TURN);
    // Tests that run in the background inherit an ignored SIGINT, which a shell cannot undo by itself.
    let mut shell = Command::new("env");
    shell.args(cfg!(target_os = "linux").then_some("--default-signal=INT"));
    shell.args(["bash", "-c", r#""$0" run - --json; "$0" run second; true"#, env!("CARGO_BIN_EXE_turnlog")]);
    shell.current_dir(folder.path("")).env_remove("TURNLOG_DB").process_group(0);
    let mut child = shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (input, output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let mut script = Running::new(child, input, output);
    script.types(START).awaits("accepted");

    // A terminal sends it to the shell and the program alike.
    kill_process_group(Pid::from_child(&script.child), Signal::INT).unwrap();
    script.ends().exits(130).tells("the command on line 1");
    assert_eq!(folder.column("head", "/position"), "1");
    assert_eq!(folder.column("projections", "/lag"), "0 0 0 0");
}

#[test]
fn a_signal_in_mid_file_answers_exactly_the_commands_that_were_applied() {
    let folder = Folder::new();
    folder.write("script", many_starts(20_000));
    let mut run = folder.spawn("run script --json");
    let done = signal(run.awaits("accepted"), Signal::TERM).ends().exits(143);

    let answered = done.rows().len();
    assert!(answered < 20_000);
    done.tells(&format!("the command on line {answered},"));
    assert_eq!(folder.column("head", "/position"), answered.to_string());
    assert_eq!(folder.column("projections", "/lag"), "0 0 0 0");
}

#[test]
fn a_stream_ends_when_nobody_reads_its_results() {
    let (folder, (reader, writer)) = (Folder::new(), std::io::pipe().unwrap());
    drop(reader);
    let mut child =
        folder.command("run -").stdin(Stdio::piped()).stdout(writer).stderr(Stdio::piped()).spawn().unwrap();
    let (mut input, errors) = (child.stdin.take().unwrap(), child.stderr.take().unwrap());
    writeln!(input, "{START}").unwrap();
    assert_eq!(Running::new(child, input, errors).ends().exits(0).out, "");
}

#[test]
fn an_interrupted_import_leaves_no_world() {
    let source = Folder::after(&many_starts(1000));
    let folder = Folder::new();
    let mut import = folder.spawn("import -");
    // That is more than a pipe holds, so the import has begun once it is written.
    import.types(source.call("export").out.trim_end());
    signal(&mut import, Signal::INT).ends().exits(130);
    assert_eq!(import.child.wait().unwrap().signal(), Some(2));
    folder.call("head").exits(1).tells("no world");
}
