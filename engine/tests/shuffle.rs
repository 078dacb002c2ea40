//! Shuffling and dealing, and showing something to a set of seats.

use std::collections::BTreeMap;
use std::future::poll_fn;
use std::pin::pin;
use std::sync::Arc;

use fhe_core::{Backend, BackendName};
use frog_engine::{Game, Impossible, Input, Inputs, Local, Options, Referee};
use serde::{Deserialize, Serialize};

/// Shuffles a deck, and shows an equal part of it to each audience.
#[derive(Clone, Serialize, Deserialize)]
struct Deal {
    seats: usize,
    cards: u32,
    audiences: Vec<Vec<usize>>,
}

impl Game for Deal {
    const NAME: &'static str = "deal";
    /// How often the deal waited for the players: for openings, and for their switches.
    type State<B: Backend> = u32;
    type Action = u8;
    type View = Vec<u32>;
    type Ledger = u32;

    fn seats(&self) -> usize {
        self.seats
    }

    async fn start<B: Backend>(&self, referee: &Referee<B>) -> Result<u32, Impossible> {
        let mut deal = pin!(async {
            let mut deck: Vec<_> =
                (0..self.cards).map(|card| referee.backend().word(card)).collect();
            referee.shuffle("deck", &mut deck).await;
            for (audience, hand) in
                self.audiences.iter().zip(deck.chunks(deck.len() / self.audiences.len()))
            {
                referee.show(audience.clone(), hand.to_vec());
            }
            // The hands would go out at the end of the turn, where this count could not see them.
            referee.open([]).await;
        });
        let mut waits = 0;
        poll_fn(|context| {
            let polled = deal.as_mut().poll(context);
            waits += u32::from(polled.is_pending());
            polled
        })
        .await;
        Ok(waits)
    }

    async fn turn<B: Backend>(
        &self,
        _: &Referee<B>,
        _: &mut u32,
        _: &Inputs<B>,
    ) -> Result<(), Impossible> {
        unreachable!("nobody is asked for an action")
    }

    fn scores<B: Backend>(&self, b: &B, _: &u32) -> Vec<B::Word> {
        vec![b.word(0); self.seats]
    }

    fn ledger<B: Backend>(&self, waits: &u32) -> Option<u32> {
        Some(*waits)
    }

    fn view(&self, _: usize, words: &[u32], _: Option<&u32>) -> Result<Vec<u32>, Impossible> {
        Ok(words.to_vec())
    }

    fn encode(&self, _: &u8) -> Input {
        Input::secret([])
    }

    fn random_action(&self, _: &Vec<u32>, _: Option<&u32>, _: &mut impl rand::Rng) -> u8 {
        0
    }
}

fn sorted(mut cards: Vec<u32>) -> Vec<u32> {
    cards.sort_unstable();
    cards
}

#[test]
fn dealing_52_cards_to_four_takes_at_most_400_bootstraps_and_3_openings() {
    let deal = Deal { seats: 4, cards: 52, audiences: (0..4).map(|seat| vec![seat]).collect() };
    // With no seed, each seat sets its own switches under a pad, as in a hosted match.
    let local = Local::<Deal>::rehearse(deal, &Options::default()).unwrap();
    let (report, cost) = (local.report(), local.cost());
    assert!(report.views.iter().all(|hand| hand.len() == 13));
    assert!(!report.views.concat().is_sorted());
    assert_eq!(sorted(report.views.concat()), Vec::from_iter(0..52));
    println!("{cost:?}, {:?} waits", report.ledger);
    assert!(cost.bootstraps <= 400 && report.ledger.unwrap() <= 3);
}

#[test]
fn one_players_shuffle_of_a_small_deck_is_uniform() {
    // The limits are those that a fair shuffle passes in all but one run in 10^9, for the players'
    // own permutations cannot be seeded. Uniform switches would score about 450 for 3 cards.
    for (cards, orders, limit) in [(3, 6, 51.0), (4, 24, 90.0), (5, 120, 237.0)] {
        for seeded in [false, true] {
            let (deals, mut counts) = (3600, BTreeMap::<_, u32>::new());
            for seed in 0..deals {
                let deal = Deal { seats: 1, cards, audiences: vec![vec![0]] };
                let (backend, seed) = (BackendName::Clear, seeded.then_some(seed));
                let options = Options { backend, seed, ..Options::default() };
                let local = Local::<Deal>::rehearse(deal, &options).unwrap();
                *counts.entry(local.report().views[0].clone()).or_default() += 1;
            }
            let expected = deals as f64 / orders as f64;
            let term = |&count: &u32| (f64::from(count) - expected).powi(2) / expected;
            let chi_squared: f64 = counts.values().map(term).sum();
            assert_eq!(counts.len(), orders);
            assert!(chi_squared < limit, "{chi_squared} for {cards} cards");
        }
    }
}

#[test]
fn under_real_keys_a_set_of_seats_sees_what_it_is_shown_and_no_other_seat_does() {
    let deal = Deal { seats: 3, cards: 6, audiences: vec![vec![0, 2], vec![1, 2]] };
    let local = Local::<Deal>::start(deal, Options::default(), Arc::new(|_, _| {})).unwrap();
    let views = &local.report().views;
    assert_eq!((views[0].len(), views[1].len()), (3, 3));
    assert_eq!(views[2], views[..2].concat());
    assert_eq!(sorted(views[2].clone()), Vec::from_iter(0..6));
}
