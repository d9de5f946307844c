mod bot;
mod ending;
mod forgetting;
mod lobby;
mod personal;
mod play;
mod self_play;
mod support;
