//! A newer release that holds its rules keeps values as the older one would.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use turnlog::{
    Changes, Command, Context, Id, LoadError, Loaded, Loader, Name, Personal, PlayerId, Registrar, RuleSet, Secret,
    Senders,
};
use turnlog_tests::{Site, assert_sound};

use super::{
    chat::{Address, Chat, ChatEvent, Message, Refusal},
    chatting, player, say, saying, sentences,
};
use crate::support::{Test, code, submit};

on_both_stores!(a_held_release_keeps_values_in_the_older_shape);

struct SignedChats;

impl RuleSet for SignedChats {
    const NAME: &'static str = "chats";
    const VERSION: u32 = 2;
    type Refusal = Refusal;

    fn register(rules: &mut Registrar<Self>) {
        rules.matches::<Chat>().command::<Say>();
    }
}

#[derive(Serialize, Deserialize)]
struct Say {
    chat: Id<Chat>,
    seat: Name,
    about: Option<PlayerId>,
    text: Personal<String>,
    address: Option<Secret<Personal<Address>>>,
    #[serde(default)]
    nicknames: Vec<Personal<Name>>,
    #[serde(default)]
    plain: String,
    /// New in version 2.
    signature: Option<Personal<String>>,
}

impl Command for Say {
    const TYPE: &'static str = "chat.say";
    type Rules = SignedChats;
    type Scene = Loaded<Chat>;

    fn senders(&self, _: u32) -> Senders {
        Senders::seat(&self.chat, &self.seat)
    }

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.get(&self.chat)
    }

    fn decide(&self, chat: &Self::Scene, _: &Context) -> Result<Changes, Refusal> {
        let (seat, text, address) = (self.seat.clone(), self.text.clone(), self.address.clone());
        let message = Message { seat, text, address, nicknames: self.nicknames.clone(), plain: self.plain.clone() };
        Ok(Changes::to(chat, [ChatEvent::Said(message)]))
    }
}

async fn a_held_release_keeps_values_in_the_older_shape(site: &Site) -> Test {
    let old = chatting(site).await;
    let new = site.open_with(Site::builder().rules::<SignedChats>().hold_rules(true)).await;
    let signed = submit(&new, saying("ann", "early", json!({"signature": "A."}))).sent_by(player("ann"));
    assert_eq!(code(&signed.await), "not_active");

    let position = say(&new, "ann", "hello").key("k").await?.position();
    let entry = old.entry(position).await?.unwrap();
    let stored: Value = serde_json::from_str(entry.command())?;
    assert_eq!((entry.rules_version(), stored.get("signature")), (1, None));
    assert!(stored["text"].as_str().unwrap().starts_with("\u{1f}personal=2:1:"), "{stored}");
    for world in [&old, &new] {
        assert_eq!(code(&say(world, "ann", "hello").key("k").await), "repeat");
    }
    assert_eq!(old.personal(&player("ann")).await?.len(), 1);
    assert_eq!(sentences(&old).await, ["hello"]);
    assert_sound(&old).await;
    Ok(())
}
