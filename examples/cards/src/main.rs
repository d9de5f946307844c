fn main() -> std::process::ExitCode {
    turnlog_cli::Program::new("cards", cards::worlds()).about("A small card game").run()
}
