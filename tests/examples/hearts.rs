//! Hearts against a plain referee who sees every hand.

#[path = "../../examples/hearts/card.rs"]
mod card;
#[path = "../../examples/hearts/ledger.rs"]
mod ledger;
#[path = "../../examples/hearts/rules.rs"]
pub mod rules;
#[path = "../../examples/hearts/text.rs"]
mod text;

use std::sync::Arc;

use fhe_core::BackendName;
use frog_engine::{Local, Options, Record};
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use self::card::Card;
use self::ledger::Ledger;
use self::rules::Hearts;
use crate::Twins;

/// The rules on cards as text, with none of the example's code.
#[derive(Default)]
struct Plain {
    hands: Vec<Vec<String>>,
    trick: Vec<(usize, String)>,
    next: usize,
    broken: bool,
    points: [u32; 4],
}

impl Plain {
    fn legal(&self) -> Vec<String> {
        let hand = &self.hands[self.next];
        let only = |keep: &dyn Fn(&str) -> bool| {
            let kept: Vec<_> = hand.iter().filter(|card| keep(card)).cloned().collect();
            (!kept.is_empty()).then_some(kept)
        };
        let legal = match self.trick.first() {
            None if hand.len() == 13 => only(&|card| card == "2C"),
            None => only(&|card| self.broken || !card.ends_with('H')),
            Some((_, led)) => only(&|card| card.ends_with(&led[led.len() - 1..]))
                .or(only(&|card| hand.len() < 13 || !(card.ends_with('H') || card == "QS"))),
        };
        legal.unwrap_or(hand.clone())
    }

    fn play(&mut self, card: String) {
        self.hands[self.next].retain(|own| *own != card);
        self.broken |= card.ends_with('H');
        self.trick.push((self.next, card));
        self.next = (self.next + 1) % 4;
        if self.trick.len() == 4 {
            let trick = std::mem::take(&mut self.trick);
            let suit = trick[0].1.chars().last().unwrap();
            let rank = |card: &str| card.ends_with(suit).then(|| "234567891JQKA".find(&card[..1]));
            self.next = trick.iter().max_by_key(|(_, card)| rank(card)).unwrap().0;
            for (_, card) in trick {
                self.points[self.next] +=
                    if card == "QS" { 13 } else { card.ends_with('H').into() };
            }
        }
    }
}

fn names(cards: &[Card]) -> Vec<String> {
    cards.iter().map(Card::to_string).collect()
}

#[test]
fn deals_with_illegal_and_late_cards_go_as_under_a_plain_referee() {
    for seed in 0..60 {
        let (mut game, rng) = (Twins::new(&Hearts, seed), &mut ChaCha8Rng::seed_from_u64(seed));
        let hands: Vec<_> = game.report().views.iter().map(|view| names(&view.hand)).collect();
        assert!(Card::deck().all(|card| hands.concat().contains(&card.to_string())));
        let next = hands.iter().position(|hand| hand.contains(&"2C".into())).unwrap();
        let (mut plain, mut refused) = (Plain { hands, next, ..Plain::default() }, 0);
        while !game.clear.is_over() {
            let (legal, before) = (plain.legal(), game.ledger().played.len());
            let hand = &game.report().views[plain.next].hand;
            assert_eq!(game.report().asked, [plain.next]);
            assert_eq!(names(hand), plain.hands[plain.next]);
            assert_eq!(names(&game.ledger().legal(hand)), legal);
            let attempt = match rng.random_range(0..10) {
                0 => None,
                1 => Card::deck().choose(rng),
                _ => hand.choose(rng).copied(),
            };
            game.play(&[attempt]);
            let attempt = attempt.map(|card| card.to_string());
            let card = match attempt {
                Some(card) if legal.contains(&card) => card,
                Some(_) if refused < 2 => {
                    refused += 1;
                    assert_eq!(
                        (game.ledger().played.len(), game.ledger().refused),
                        (before, refused)
                    );
                    continue;
                }
                _ => legal[0].clone(),
            };
            assert_eq!(game.ledger().played[before..], [(plain.next, card.parse().unwrap())]);
            plain.play(card);
            refused = 0;
        }
        assert!(plain.hands.iter().all(Vec::is_empty));
        let moon = plain.points.contains(&26);
        assert_eq!(game.scores(), plain.points.map(|own| if moon { 26 - own } else { own }));
    }
}

#[test]
fn whoever_takes_every_point_shoots_the_moon() {
    // Each seat has one whole suit, and the one with the hearts leads every trick.
    let mut ledger = Ledger { played: Vec::new(), next: 0, refused: 0, fresh: 0 };
    let deck: Vec<_> = Card::deck().collect();
    ledger.played =
        (0..13).flat_map(|rank| [3, 0, 1, 2].map(|suit| (suit, deck[13 * suit + rank]))).collect();
    assert_eq!(ledger.points(), [26, 26, 26, 0]);
}

#[test]
fn the_others_see_the_same_whichever_illegal_card_is_tried() {
    let after = |card| {
        let mut game = Twins::new(&Hearts, 2);
        game.play(&[Some(card)]);
        game.report().clone()
    };
    let reports: Vec<_> = Card::deck().skip(1).map(after).collect();
    assert!(reports.iter().all(|report| *report == reports[0]));
    assert_eq!(reports[0].ledger.as_ref().map(|l| (l.played.len(), l.refused)), Some((0, 1)));
}

/// No program sends such inputs, so the test writes them into a record.
#[test]
fn numbers_that_are_no_card_are_refused_and_departed_seats_are_played_for() {
    let options = Options { backend: BackendName::Clear, seed: Some(1), ..Options::default() };
    let mut local = Local::<Hearts>::recorded(Hearts, options, Arc::new(|_, _| {})).unwrap();
    let first = local.report().asked[0];
    local.scores().unwrap();
    let mut record: Value = serde_json::from_str(&local.record().unwrap().to_json()).unwrap();
    let turn = |bits: Option<&str>, gone: &[usize]| {
        let inputs = Vec::from_iter((0..4).map(|seat| bits.filter(|_| seat == first)));
        json!({ "inputs": inputs, "gone": gone })
    };
    let others = Vec::from_iter((0..4).filter(|&seat| seat != first));
    let mut turns = vec![turn(Some("111111"), &[]), turn(Some("001011"), &[]), turn(None, &others)];
    turns.extend((0..12).map(|_| turn(None, &[])));
    record["history"]["turns"] = turns.into();

    let mut replay = Record::from_json(&record.to_string()).unwrap().replay::<Hearts>().unwrap();
    let ledgers: Vec<_> = replay.by_ref().map(|report| report.unwrap().ledger.unwrap()).collect();
    assert_eq!((ledgers[2].refused, ledgers[2].played.len()), (2, 0));
    assert!(ledgers.last().unwrap().is_over());
    assert!([26, 78].contains(&replay.scores().unwrap().iter().sum()));
}

#[test]
fn random_bots_play_a_deal_in_52_cheap_turns() {
    let mut game = Twins::new(&Hearts, 0);
    game.play_bots(&["random"; 4], 0);
    assert_eq!(game.report().turn, 52);
    assert!([26, 78].contains(&game.scores().iter().sum()));
    let costs = game.rehearsal.unwrap().costs_by_scope();
    let of = |name| costs.iter().find(|scope| scope.0 == name).unwrap().1.bootstraps;
    assert_eq!((of("hands"), of("attempts")), (2 * 52, 0));
}

#[test]
fn a_person_is_told_what_is_wrong() {
    let mut game = Twins::new(&Hearts, 2);
    let hand = |game: &Twins<Hearts>| game.report().views[game.ledger().next].hand.clone();
    let retort = |game: &Twins<Hearts>, line: &str| game.retort(game.ledger().next, line);
    assert!(retort(&game, "1X").contains("such as QS"));
    assert!(retort(&game, &hand(&game)[12].to_string()).contains("two of clubs opens"));
    assert_eq!(retort(&game, " c 2\r"), "");
    game.play(&["2c".parse().ok()]);
    assert!(retort(&game, "2c").starts_with("You do not hold 2C. You may play: "));
    assert!(retort(&game, &hand(&game)[12].to_string()).contains("follow suit with clubs"));
    assert!(game.screen(game.ledger().next).contains(" led 2C."));
    assert_eq!("th".parse(), "10H".parse::<Card>());
}
