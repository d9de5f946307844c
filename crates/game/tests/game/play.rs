//! A scenario with one game, in which commands need not repeat the game and the survivor.

use serde_json::{Value, json};
use turnlog_game::{Game, GameView, Rules};
use turnlog_testkit::{Outcome, Scenario};

pub(crate) const FIVE_ITEMS: [&str; 5] = ["Sword", "Shield", "Torch", "Dragon's bile", "Axe"];

pub(crate) struct Play(pub(crate) Scenario);

/// The command `game.VERB` for the game `g`. If it needs a survivor and `fields` names none, it is for Ann.
pub(crate) fn command(verb: &str, mut fields: Value) -> Value {
    fields["type"] = format!("game.{verb}").into();
    fields["game"] = "g".into();
    if !["start", "end_turn"].contains(&verb) && fields.get("survivor").is_none() {
        fields["survivor"] = "Ann".into();
    }
    fields
}

impl Play {
    pub(crate) fn before_start() -> Self {
        Self(Scenario::new::<Rules>())
    }

    pub(crate) fn empty() -> Self {
        Self::before_start().given("start", json!({}))
    }

    pub(crate) fn with_ann() -> Self {
        Self::empty().given("add_survivor", json!({}))
    }

    pub(crate) fn with_ann_and_bob() -> Self {
        Self::with_ann().given("add_survivor", json!({"survivor": "Bob"}))
    }

    #[track_caller]
    pub(crate) fn given(mut self, verb: &str, fields: Value) -> Self {
        self.when(verb, fields).then_accepted();
        self
    }

    pub(crate) fn given_kills(self, survivor: &str, count: u32) -> Self {
        self.given("kill_zombie", json!({"survivor": survivor, "count": count}))
    }

    pub(crate) fn given_dead(self, survivor: &str) -> Self {
        self.given("wound", json!({"survivor": survivor, "wounds": 2}))
    }

    pub(crate) fn given_held(self, item: &str, slot: &str) -> Self {
        self.given("pick_up", json!({"item": item, "slot": slot}))
    }

    pub(crate) fn given_packed(self, items: &[&str]) -> Self {
        items.iter().fold(self, |play, item| play.given_held(item, "backpack"))
    }

    pub(crate) fn when(&mut self, verb: &str, fields: Value) -> Outcome<'_> {
        self.0.when_json(command(verb, fields))
    }

    /// The command yields these events, given as their types without `game.` and with spaces between them.
    #[track_caller]
    pub(crate) fn yields(&mut self, verb: &str, fields: Value, events: &str) -> &mut Self {
        let types: Vec<_> = events.split_whitespace().map(|event| format!("game.{event}")).collect();
        self.when(verb, fields).then_types(&types.iter().map(String::as_str).collect::<Vec<_>>());
        self
    }

    #[track_caller]
    pub(crate) fn refuses(&mut self, verb: &str, fields: Value, code: &str) -> String {
        self.when(verb, fields).then_refused(code)
    }

    pub(crate) fn view(&self) -> GameView {
        self.0.view::<Game>("g")
    }

    #[track_caller]
    pub(crate) fn then_game(&self, expected: Value) {
        self.0.then_shows::<Game>("g", expected);
    }

    #[track_caller]
    pub(crate) fn then_ann(&self, expected: Value) {
        let mut survivors = vec![json!({}); self.view().survivors.len()];
        survivors[0] = expected;
        self.then_game(json!({"survivors": survivors}));
    }
}
