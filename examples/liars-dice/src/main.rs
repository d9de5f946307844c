use liars_dice::{player::Player, room::Room, rules::SUPPORT};
use turnlog_cli::Program;
use turnlog_server::{Staff, include_web_page};

fn main() -> std::process::ExitCode {
    let page = include_web_page!(
        "page",
        ["index.html", "style.css", "icon.svg", "main.js", "sign-in.js", "lobby.js", "room.js", "receipt.js", "dom.js"]
    );
    // Support reads matches and wallets, but sees no dice under a cup. It also forgets players who ask for that.
    let support = Staff::role(SUPPORT).reads::<Room>().reads::<Player>().forgets_players();

    Program::new("liars-dice", liars_dice::worlds())
        .about("Liar's Dice. To play it in a browser: liars-dice serve --trial")
        .server(move |server| server.web_page(page.clone()).staff(support.clone()))
        .run()
}
