//! The secret side of a deal: who holds which card.

use fhe_core::Backend;
use frog_engine::{Ask, Game, Impossible, Input, Inputs, Referee};
use rand::Rng;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use super::card::Card;
use super::ledger::Ledger;
use super::text;

/// After this many illegal cards in a row, the rules play one for the seat.
pub const TRIES: u32 = 3;
const CARD_BITS: u32 = 6;
/// The bit that tells an opened card from a refusal.
const LEGAL: u32 = 1 << CARD_BITS;

fn code(card: Card) -> u32 {
    LEGAL + card.number() as u32
}

/// The game. It has no settings.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Hearts;

/// What one seat knows beyond the ledger.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct View {
    /// The seat.
    pub seat: usize,
    /// Its cards, after the deal and whenever it is to play. At other times the list is empty.
    pub hand: Vec<Card>,
}

/// A deal under way.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Deal<B: Backend> {
    /// For each card, the seat that it was dealt to. It never changes.
    owners: Vec<B::Word>,
    ledger: Ledger,
}

impl<B: Backend> Deal<B> {
    fn holds(&self, b: &B, seat: usize, card: Card) -> B::Bit {
        b.scope("hands", || b.equal(&self.owners[card.number()], &b.word(seat as u32)))
    }

    /// Shows a seat one bit for each card that is still in play.
    fn show_hand(&self, referee: &Referee<B>, seat: usize) {
        let b = referee.backend();
        referee
            .show([seat], self.ledger.unplayed().map(|card| b.pack([self.holds(b, seat, card)])));
    }

    /// `word` of the first card that the next seat holds, by tier. That card is always legal.
    fn of_first_held(&self, b: &B, word: impl Fn(Card) -> B::Word) -> B::Word {
        let mut cards: Vec<_> = self.ledger.unplayed().collect();
        cards.sort_by_key(|&card| self.ledger.tier(card));
        cards.into_iter().rfold(b.word(0), |later, card| {
            b.select(&self.holds(b, self.ledger.next, card), &word(card), &later)
        })
    }

    /// `LEGAL + number` if the next seat may play that card, else 0. So an illegal attempt shows
    /// neither the card nor the reason. Only inputs and owners choose, so it takes no bootstrap.
    fn attempt(&self, b: &B, number: &B::Word) -> B::Word {
        let mut held = [(); 3].map(|()| vec![b.word(0); 52]);
        for card in self.ledger.unplayed() {
            let holds = self.holds(b, self.ledger.next, card);
            held[self.ledger.tier(card)][card.number()] = b.pack([holds]);
        }
        let is_held_in = held.map(|tier| b.index(number, &tier));
        let legal = self.of_first_held(b, |card| is_held_in[self.ledger.tier(card)].clone());
        b.when(&b.bit_of(&legal, 0), &b.or_words(number, &b.word(LEGAL)))
    }

    /// Puts the card that an opening named on the table.
    fn play(&mut self, opened: u32) -> Result<(), Impossible> {
        let card = self.ledger.unplayed().find(|card| code(*card) == opened);
        card.map(|card| self.ledger.play(card)).ok_or(Impossible)
    }

    /// Plays for the next seat if `forced`, and for seats that have gone. Then asks the next one.
    async fn go_on(&mut self, referee: &Referee<B>, mut forced: bool) -> Result<(), Impossible> {
        while !self.ledger.is_over() {
            if !forced && referee.present().contains(self.ledger.next) {
                referee.ask(self.ledger.next, Ask::Secret(CARD_BITS));
                self.show_hand(referee, self.ledger.next);
                break;
            }
            let b = referee.backend();
            let card = b.scope("forced cards", || self.of_first_held(b, |card| b.word(code(card))));
            self.play(referee.open([card]).await[0])?;
            forced = false;
        }
        Ok(())
    }
}

impl Game for Hearts {
    const NAME: &'static str = "hearts";
    const FEWEST_POINTS_WIN: bool = true;
    type State<B: Backend> = Deal<B>;
    type Action = Card;
    type View = View;
    type Ledger = Ledger;

    fn seats(&self) -> usize {
        4
    }

    async fn start<B: Backend>(&self, referee: &Referee<B>) -> Result<Deal<B>, Impossible> {
        // Shuffling the owners deals as well as shuffling the cards, and takes 2 bits a card.
        let mut owners: Vec<_> = (0..52).map(|card| referee.backend().word(card % 4)).collect();
        referee.shuffle("deal", &mut owners).await;
        let next = referee.open([owners[Card::TWO_OF_CLUBS.number()].clone()]).await[0] as usize;
        let ledger = Ledger { played: Vec::new(), next, refused: 0, fresh: 0 };
        let mut deal = Deal { owners, ledger };
        deal.go_on(referee, false).await?;
        let waiting = referee.present().without(deal.ledger.next);
        waiting.iter().for_each(|seat| deal.show_hand(referee, seat));
        Ok(deal)
    }

    async fn turn<B: Backend>(
        &self,
        referee: &Referee<B>,
        deal: &mut Deal<B>,
        inputs: &Inputs<B>,
    ) -> Result<(), Impossible> {
        let b = referee.backend();
        deal.ledger.fresh = 0;
        let Some(bits) = inputs.secret(deal.ledger.next) else {
            return deal.go_on(referee, true).await;
        };
        let outcome = b.scope("attempts", || deal.attempt(b, &b.pack(bits.to_vec())));
        match referee.open([outcome]).await[0] {
            0 => deal.ledger.refused += 1,
            card => deal.play(card)?,
        }
        deal.go_on(referee, deal.ledger.refused == TRIES).await
    }

    fn scores<B: Backend>(&self, b: &B, deal: &Deal<B>) -> Vec<B::Word> {
        deal.ledger.points().map(|points| b.word(points)).into()
    }

    fn ledger<B: Backend>(&self, deal: &Deal<B>) -> Option<Ledger> {
        Some(deal.ledger.clone())
    }

    fn public_scores(&self, ledger: &Ledger) -> Option<Vec<u32>> {
        Some(ledger.points().into())
    }

    fn view(&self, seat: usize, held: &[u32], ledger: Option<&Ledger>) -> Result<View, Impossible> {
        let ledger = ledger.expect("every turn has a ledger");
        let cards = ledger.unplayed().zip(held).filter(|&(_, &held)| held == 1);
        let hand: Vec<_> = cards.map(|(card, _)| card).collect();
        let played = ledger.played.iter().filter(|play| play.0 == seat).count();
        let is_whole = held.is_empty() || hand.len() + played == 13;
        is_whole.then_some(View { seat, hand }).ok_or(Impossible)
    }

    fn encode(&self, card: &Card) -> Input {
        Input::secret([(card.number() as u32, CARD_BITS)])
    }

    fn random_action(&self, view: &View, ledger: Option<&Ledger>, rng: &mut impl Rng) -> Card {
        let legal = ledger.expect("every turn has a ledger").legal(&view.hand);
        legal.choose(rng).copied().unwrap_or(Card::TWO_OF_CLUBS)
    }

    fn objection(&self, &card: &Card, view: &View, ledger: Option<&Ledger>) -> Option<String> {
        text::objection(card, &view.hand, ledger?)
    }

    fn seat_name(&self, seat: usize) -> String {
        text::SEATS[seat].into()
    }

    fn help(&self) -> String {
        text::HELP.into()
    }

    fn describe(&self, view: &View, ledger: Option<&Ledger>) -> String {
        text::describe(view, ledger.expect("every turn has a ledger"))
    }
}
