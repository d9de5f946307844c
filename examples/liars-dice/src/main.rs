use liars_dice::{player::Player, room::Room, rules::SUPPORT};
use turnlog_cli::Program;
use turnlog_server::Staff;

fn main() -> std::process::ExitCode {
    // Support reads matches and wallets, but sees no dice under a cup.
    let support = Staff::role(SUPPORT).reads::<Room>().reads::<Player>();

    Program::new("liars-dice", liars_dice::worlds())
        .about("Liar's Dice")
        .server(move |server| server.staff(support.clone()))
        .run()
}
