//! Playing cards, and how they are written.

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// The suits' names, in their order.
pub const SUITS: [&str; 4] = ["clubs", "diamonds", "spades", "hearts"];
const HEARTS: usize = 3;
const RANKS: [&str; 13] = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"];

/// A card. They are numbered from 0 to 51 by suit and then by rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Card(u8);

impl Card {
    /// The card that opens the first trick.
    pub const TWO_OF_CLUBS: Self = Self(0);
    const QUEEN_OF_SPADES: Self = Self(2 * 13 + 10);

    /// Every card, in order.
    pub fn deck() -> impl DoubleEndedIterator<Item = Self> + Clone {
        (0..52).map(Self)
    }

    /// Its place in the deck.
    pub fn number(self) -> usize {
        self.0.into()
    }

    /// Its suit, as a place in [`SUITS`].
    pub fn suit(self) -> usize {
        self.number() / 13
    }

    /// Its rank, as it is written.
    pub fn rank(self) -> &'static str {
        RANKS[self.number() % 13]
    }

    /// Whether it is a heart.
    pub fn is_heart(self) -> bool {
        self.suit() == HEARTS
    }

    /// What it costs the player who takes it.
    pub fn points(self) -> u32 {
        if self == Self::QUEEN_OF_SPADES { 13 } else { self.is_heart().into() }
    }
}

impl Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.rank(), SUITS[self.suit()][..1].to_uppercase())
    }
}

impl FromStr for Card {
    type Err = &'static str;

    /// Reads a rank and a suit's initial, in either order and either case.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = String::from_iter(text.split_whitespace()).to_uppercase().replace('T', "10");
        let is_meant = |card: &Self| {
            let name = card.to_string();
            let (rank, suit) = name.split_at(name.len() - 1);
            text == name || text == [suit, rank].concat()
        };
        (Self::deck().find(is_meant))
            .ok_or("type a rank (2 to 10, J, Q, K, A) and a suit (C, D, S, H), such as QS or 10H")
    }
}

impl From<Card> for String {
    fn from(card: Card) -> Self {
        card.to_string()
    }
}

impl TryFrom<String> for Card {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}
