//! A game that puts personal values wherever they can go. Each player has a seat of their own name.

use serde::{Deserialize, Serialize};
use turnlog::{
    Aggregate, Changes, Column, Command, Context, Due, Event, Id, Impossible, LoadError, Loaded, Loader, Match,
    MatchOutcome, Moves, Name, Personal, Place, Plan, PlayerId, Projection, Registrar, Row, RuleSet, Seat, Secret,
    Senders, Table, Timed, Vacant, Viewer,
};

pub(super) struct Chats;

impl RuleSet for Chats {
    const NAME: &'static str = "chats";
    const VERSION: u32 = 1;
    const REFUSAL_DETAILS: bool = true;
    type Refusal = Refusal;

    fn register(rules: &mut Registrar<Self>) {
        rules.matches::<Chat>().timed::<Chat>().command::<Open>().command::<Say>().command::<Close>();
    }
}

#[derive(Debug, Serialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub(super) enum Refusal {
    #[error("it is too late to say {text}")]
    Closed { text: Personal<String> },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Address {
    pub(super) street: String,
    pub(super) number: u32,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Message {
    pub(super) seat: Name,
    pub(super) text: Personal<String>,
    /// Only its own seat sees it.
    pub(super) address: Option<Secret<Personal<Address>>>,
    pub(super) nicknames: Vec<Personal<Name>>,
    pub(super) plain: String,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum ChatEvent {
    Opened { players: Vec<PlayerId> },
    Said(Message),
    Closed { last_words: Option<Personal<String>> },
}

impl Event for ChatEvent {
    fn describe(&self) -> String {
        match self {
            Self::Opened { .. } => "It opened".to_owned(),
            Self::Said(Message { text, .. }) => text.to_string(),
            Self::Closed { last_words: Some(words) } => format!("It closed with “{words}”"),
            Self::Closed { last_words: None } => "It closed".to_owned(),
        }
    }

    fn confidant(&self) -> Option<&Name> {
        if let Self::Said(message) = self { Some(&message.seat) } else { None }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Chat {
    players: Vec<PlayerId>,
    /// The last few.
    messages: Vec<Message>,
    /// A sentence that a fold has written.
    topic: Option<String>,
    is_closed: bool,
}

#[derive(Debug, Serialize)]
pub(super) struct ChatView {
    pub(super) messages: Vec<Message>,
    pub(super) headline: String,
}

impl Aggregate for Chat {
    const KIND: &'static str = "chat";
    type Event = ChatEvent;
    type View = ChatView;

    fn begin(event: &ChatEvent) -> Result<Self, Impossible> {
        let ChatEvent::Opened { players } = event else { return Err(Impossible::new("it is not open")) };
        Ok(Self { players: players.clone(), messages: Vec::new(), topic: None, is_closed: false })
    }

    fn evolve(&mut self, event: &ChatEvent) -> Result<(), Impossible> {
        match event {
            ChatEvent::Said(message) => {
                self.topic.get_or_insert_with(|| format!("{}: {}", message.seat, message.text));
                self.messages.push(message.clone());
            }
            _ => self.is_closed = true,
        }
        self.messages.drain(..self.messages.len().saturating_sub(4));
        Ok(())
    }

    fn view(&self, _: &Viewer) -> ChatView {
        ChatView { messages: self.messages.clone(), headline: self.topic.clone().unwrap_or_default() }
    }
}

impl Match for Chat {
    fn seats(&self) -> Vec<Place> {
        self.players.iter().map(|player| Place::new(Name::new(player).unwrap()).held_by(player.clone())).collect()
    }

    fn waiting_for(&self) -> Vec<Name> {
        Vec::new()
    }

    fn moves(_: &ChatView, _: &Seat) -> Moves {
        Moves::none().incomplete()
    }

    fn outcome(&self) -> Option<MatchOutcome> {
        self.is_closed.then(MatchOutcome::cancelled)
    }
}

impl Timed for Chat {
    fn due(&self, id: &Id<Self>) -> Option<Due> {
        let last = self.messages.last().filter(|last| last.plain.starts_with("bye") && !self.is_closed)?;
        let words = if last.plain == "bye" { last.text.clone() } else { last.plain.clone().into() };
        Some(Due::at_once(Close { chat: id.clone(), last_words: Some(words) }))
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Open {
    chat: Id<Chat>,
    players: Vec<PlayerId>,
}

impl Command for Open {
    const TYPE: &'static str = "chat.open";
    type Rules = Chats;
    type Scene = Vacant<Chat>;

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.vacant(&self.chat)
    }

    fn decide(&self, chat: &Self::Scene, _: &Context) -> Result<Changes, Refusal> {
        Ok(Changes::to(chat, [ChatEvent::Opened { players: self.players.clone() }]))
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Say {
    pub(super) chat: Id<Chat>,
    pub(super) seat: Name,
    pub(super) about: Option<PlayerId>,
    pub(super) text: Personal<String>,
    pub(super) address: Option<Secret<Personal<Address>>>,
    #[serde(default)]
    pub(super) nicknames: Vec<Personal<Name>>,
    #[serde(default)]
    pub(super) plain: String,
}

impl Command for Say {
    const TYPE: &'static str = "chat.say";
    const OPEN_TO_DRY_RUNS: bool = true;
    type Rules = Chats;
    type Scene = Loaded<Chat>;

    fn senders(&self, _: u32) -> Senders {
        Senders::seat(&self.chat, &self.seat).or(Senders::role("support"))
    }

    fn whose(&self) -> Option<PlayerId> {
        self.about.clone()
    }

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.get(&self.chat)
    }

    fn decide(&self, chat: &Self::Scene, _: &Context) -> Result<Changes, Refusal> {
        assert!(self.text.value().is_none(), "a rule has read a personal value");
        if chat.is_closed {
            return Err(Refusal::Closed { text: self.text.clone() });
        }
        let (seat, text, address) = (self.seat.clone(), self.text.clone(), self.address.clone());
        let message = Message { seat, text, address, nicknames: self.nicknames.clone(), plain: self.plain.clone() };
        Ok(Changes::to(chat, [ChatEvent::Said(message)]))
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Close {
    chat: Id<Chat>,
    last_words: Option<Personal<String>>,
}

impl Command for Close {
    const TYPE: &'static str = "chat.close";
    type Rules = Chats;
    type Scene = Loaded<Chat>;

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.get(&self.chat)
    }

    fn decide(&self, chat: &Self::Scene, _: &Context) -> Result<Changes, Refusal> {
        Ok(Changes::to(chat, [ChatEvent::Closed { last_words: self.last_words.clone() }]))
    }
}

/// Its projection is private, so it has the secret too.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Quote {
    position: u64,
    pub(super) text: Personal<String>,
    pub(super) sentence: String,
    pub(super) address: Option<Personal<Address>>,
    nicknames: Vec<Personal<Name>>,
}

impl Row for Quote {
    const TABLE: Table = Table::new(
        "quotes",
        &[
            Column::integer("position").key(),
            Column::text("text"),
            Column::text("sentence"),
            Column::text("address"),
            Column::json("nicknames"),
        ],
    );
}

impl Projection for Quote {
    const NAME: &'static str = "quotes";
    const VERSION: u32 = 1;

    fn plan(plan: &mut Plan) {
        plan.private().table::<Self>().on::<Chat>(|event, recorded, rows| {
            let ChatEvent::Said(Message { seat, text, address, nicknames, .. }) = event else { return Ok(()) };
            rows.put(&Self {
                position: recorded.position().get(),
                text: text.clone(),
                sentence: format!("{seat} said {text}"),
                address: address.as_ref().and_then(Secret::expose).cloned(),
                nicknames: nicknames.clone(),
            })
        });
    }
}
