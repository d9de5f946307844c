use serde::{Deserialize, Serialize};
use turnlog::{Aggregate, Event, Impossible, Outdated, Viewer};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PurseEvent {
    Filled { coins: u32 },
    Paid { coins: u32 },
}

impl Event for PurseEvent {
    const SCHEMAS: &'static [(&'static str, u32)] = &[("filled", 2)];

    fn describe(&self) -> String {
        match self {
            Self::Filled { coins } => format!("{coins} coins came in"),
            Self::Paid { coins } => format!("{coins} coins went out"),
        }
    }

    fn upcast(old: &Outdated<'_>) -> Result<Self, Impossible> {
        #[derive(Deserialize)]
        struct FilledV1 {
            dozens: u32,
        }
        match (old.name(), old.version()) {
            ("filled", 1) => old.parse().map(|FilledV1 { dozens }| Self::Filled { coins: dozens * 12 }),
            _ => Err(old.unknown()),
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Purse {
    pub coins: u32,
}

impl Aggregate for Purse {
    const KIND: &'static str = "purse";
    const VERSION: u32 = 2;
    type Event = PurseEvent;
    type View = Self;

    fn begin(event: &PurseEvent) -> Result<Self, Impossible> {
        let mut purse = Self { coins: 0 };
        purse.evolve(event)?;
        Ok(purse)
    }

    fn evolve(&mut self, event: &PurseEvent) -> Result<(), Impossible> {
        let coins = match event {
            PurseEvent::Filled { coins } => self.coins.checked_add(*coins),
            PurseEvent::Paid { coins } => self.coins.checked_sub(*coins),
        };
        self.coins = coins.ok_or_else(|| Impossible::new("no purse holds that"))?;
        Ok(())
    }

    fn view(&self, _: &Viewer) -> Self {
        self.clone()
    }
}
