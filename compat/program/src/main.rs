use turnlog_cli::Program;

fn main() -> std::process::ExitCode {
    Program::new("auction", auction::worlds())
        .about("Sealed bids")
        .version("7.1")
        .server(|server| server.seats(auction::seats()))
        .run()
}
