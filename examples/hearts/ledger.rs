//! The public side of a deal: the tricks, the points, and which cards the rules prefer.

use serde::{Deserialize, Serialize};

use super::card::Card;

/// What everybody knows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ledger {
    /// The seats and their cards, in the order of play. Every four are a trick.
    pub played: Vec<(usize, Card)>,
    /// The seat that plays next.
    pub next: usize,
    /// How many illegal cards it has tried in a row.
    pub refused: u32,
    /// How many of the cards were played in the last turn.
    pub fresh: usize,
}

/// The seat with the highest card of the suit that was led.
pub fn taker(trick: &[(usize, Card)]) -> usize {
    let followers = trick.iter().filter(|(_, card)| card.suit() == trick[0].1.suit());
    followers.max_by_key(|(_, card)| card).expect("the lead follows its own suit").0
}

impl Ledger {
    /// Whether every card has been played.
    pub fn is_over(&self) -> bool {
        self.played.len() == 52
    }

    /// The cards of the trick under way.
    pub fn trick(&self) -> &[(usize, Card)] {
        self.played.as_chunks::<4>().1
    }

    /// The cards that are still in some hand.
    pub fn unplayed(&self) -> impl Iterator<Item = Card> {
        Card::deck().filter(|&card| self.played.iter().all(|play| play.1 != card))
    }

    /// Records the next seat's card, and passes the turn on.
    pub fn play(&mut self, card: Card) {
        self.played.push((self.next, card));
        (self.refused, self.fresh) = (0, self.fresh + 1);
        self.next = match self.played.as_chunks::<4>() {
            ([.., trick], []) => taker(trick),
            _ => (self.next + 1) % 4,
        };
    }

    /// The rules of leading and following: a card is legal if its hand has none of a lower tier.
    pub fn tier(&self, card: Card) -> usize {
        let is_broken = || self.played.iter().any(|(_, card)| card.is_heart());
        match self.trick() {
            [] if self.played.is_empty() => usize::from(card != Card::TWO_OF_CLUBS),
            [] => usize::from(card.is_heart() && !is_broken()),
            [(_, led), ..] if card.suit() == led.suit() => 0,
            _ => 1 + usize::from(self.played.len() < 4 && card.points() > 0),
        }
    }

    /// The cards of `hand` that the next seat may play.
    pub fn legal(&self, hand: &[Card]) -> Vec<Card> {
        let lowest = hand.iter().map(|&card| self.tier(card)).min();
        hand.iter().copied().filter(|&card| Some(self.tier(card)) == lowest).collect()
    }

    /// Each seat's points. One that takes all 26 shoots the moon, and gives them to each other seat.
    pub fn points(&self) -> [u32; 4] {
        let mut points = [0; 4];
        for trick in self.played.as_chunks::<4>().0 {
            points[taker(trick)] += trick.iter().map(|(_, card)| card.points()).sum::<u32>();
        }
        if points.contains(&26) { points.map(|own| 26 - own) } else { points }
    }
}
