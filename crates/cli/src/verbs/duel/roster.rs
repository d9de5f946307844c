//! Generals to fight with when none have been mustered. The figures are this project's own.

use std::str::FromStr;

use turnlog::{Invalid, duel::General};

use crate::output::{Grid, Text, Tone};

/// A general of the roster, with the force that he fought for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Champion {
    pub(super) name: &'static str,
    pub(super) force: &'static str,
    /// Strength, intelligence and command.
    figures: [u32; 3],
}

pub(super) const GUAN_YU: Champion = Champion { name: "Guan Yu", force: "Shu", figures: [96, 72, 91] };

pub(super) const ROSTER: [Champion; 9] = [
    GUAN_YU,
    Champion { name: "Zhang Fei", force: "Shu", figures: [99, 38, 81] },
    Champion { name: "Jiang Wei", force: "Shu", figures: [87, 93, 88] },
    Champion { name: "Xiahou Dun", force: "Wei", figures: [91, 61, 86] },
    Champion { name: "Zhang Liao", force: "Wei", figures: [90, 79, 97] },
    Champion { name: "Deng Ai", force: "Wei", figures: [84, 94, 90] },
    Champion { name: "Gan Ning", force: "Wu", figures: [93, 68, 80] },
    Champion { name: "Lu Meng", force: "Wu", figures: [82, 88, 94] },
    Champion { name: "Lu Bu", force: "Xu", figures: [108, 31, 77] },
];

impl Champion {
    pub(super) fn general(self) -> Result<General, Invalid> {
        let [strength, intelligence, command] = self.figures;
        General::new(self.name, strength, intelligence, command)
    }

    /// As in `guan-yu`.
    pub(super) fn slug(self) -> String {
        self.name.to_lowercase().replace(' ', "-")
    }
}

/// By number, or by name in any letter case and with or without its space.
impl FromStr for Champion {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let bare = |name: &str| name.to_lowercase().replace('ü', "u").replace([' ', '-', '_'], "");
        for (champion, number) in ROSTER.into_iter().zip(1_u8..) {
            if bare(text) == bare(champion.name) || bare(text) == number.to_string() {
                return Ok(champion);
            }
        }
        Err(Invalid::new(format!("the roster has {}", ROSTER.map(|champion| champion.name).join(", "))))
    }
}

pub(super) fn table() -> Grid {
    let row = |(champion, number): (Champion, u8)| {
        let who = [Tone::Accent.of(number), Tone::Strong.of(champion.name), champion.force.into()];
        who.into_iter().chain(champion.figures.map(Text::from))
    };
    Grid::new([">", "general", "force", ">strength", ">intelligence", ">command"])
        .with_rows(ROSTER.into_iter().zip(1..).map(row))
}
