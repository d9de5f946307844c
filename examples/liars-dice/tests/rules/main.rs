mod bot;
mod ending;
mod lobby;
mod play;
mod self_play;
mod support;
