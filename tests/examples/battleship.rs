//! Battleship against a plain grid of ships.

#[path = "../../examples/battleship/bot.rs"]
mod bot;
#[path = "../../examples/battleship/rules.rs"]
pub mod rules;
#[path = "../../examples/battleship/text.rs"]
mod text;

use std::collections::HashMap;

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use self::rules::Battleship;
use self::text::{Action, Fleet};
use crate::Twins;

const FLEET: &str = "a1 across, c3 down, e5 across, j2 down, f9 across";

/// The ship in each cell, found with none of the rules' code; `None` for an illegal fleet.
fn plain_sea(fleet: Fleet) -> Option<HashMap<u32, usize>> {
    let mut sea = HashMap::new();
    for (ship, length) in [5, 4, 3, 3, 2].into_iter().enumerate() {
        let (first, down) = (fleet[ship] % 128, fleet[ship] / 128);
        for along in 0..length {
            let (x, y) = (first % 10 + along * (1 - down), first / 10 + along * down);
            if x > 9 || y > 9 || sea.insert(10 * y + x, ship).is_some() {
                return None;
            }
        }
    }
    Some(sea)
}

#[test]
fn a_fleet_is_accepted_only_if_it_is_in_the_sea_and_apart() {
    let mut accepted = 0;
    for seed in 0..40 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let fleets = [(); 2].map(|()| {
            let mut fleet = bot::fleet(rng);
            fleet[rng.random_range(0..5)] = rng.random_range(0..256);
            fleet
        });
        let mut game = Twins::new(&Battleship, seed);
        game.play(&fleets.map(|fleet| Some(Action::Place(fleet))));
        let legal = fleets.map(|fleet| plain_sea(fleet).is_some());
        assert_eq!(game.ledger().placed, legal, "{fleets:?}");
        assert_eq!(fleets.map(|fleet| text::flaw(&fleet).is_none()), legal);
        if legal != [true; 2] {
            assert_eq!(game.report().asked, Vec::from_iter((0..2).filter(|&seat| !legal[seat])));
        }
        accepted += legal.iter().filter(|&&legal| legal).count();
    }
    assert!((15..65).contains(&accepted), "a poor test: {accepted} of 80 were legal");
}

#[test]
fn shots_are_answered_as_on_a_plain_grid_and_take_no_bootstrap() {
    for seed in 0..8 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let fleets = [(); 2].map(|()| bot::fleet(rng));
        let mut seas = fleets.map(|fleet| plain_sea(fleet).unwrap());
        let mut game = Twins::new(&Battleship, seed);
        game.play(&fleets.map(|fleet| Some(Action::Place(fleet))));
        let before = game.rehearsal.is_some().then(|| game.bootstraps());
        // Every ship's cell, among late, repeated and wild shots.
        let mut plans = [1, 0].map(|target| {
            let mut plan: Vec<_> = seas[target].keys().map(|&cell| Some(cell)).collect();
            plan.sort_unstable();
            plan.extend((0..30).map(|shot| (shot > 2).then(|| rng.random_range(0..128))));
            plan.shuffle(rng);
            plan
        });
        for seat in (0..2).cycle() {
            assert_eq!(game.report().asked, [seat]);
            let (shot, sea) = (plans[seat].pop().unwrap(), &mut seas[1 - seat]);
            let answer = match shot.and_then(|cell| sea.remove(&cell)) {
                None => 0,
                Some(ship) if sea.values().any(|&other| other == ship) => 1,
                Some(ship) => 2 + ship as u32,
            };
            game.play(&[shot.map(Action::Shoot)]);
            assert_eq!(game.ledger().shots.last(), Some(&(shot.unwrap_or(127), answer)));
            assert_eq!(game.report().views[seat].fleet, Some(fleets[seat]));
            if sea.is_empty() {
                break;
            }
        }
        assert!(game.clear.is_over());
        assert_eq!(game.scores(), seas.map(|sea| sea.len() as u32));
        assert_eq!(game.rehearsal.is_some().then(|| game.bootstraps()), before);
    }
}

#[test]
fn seats_that_never_act_cannot_hold_up_a_match() {
    let fleet = FLEET.parse().ok();
    let mut game = Twins::new(&Battleship, 2);
    game.play(&[None, fleet]);
    (0..4).for_each(|_| game.play(&[None]));
    assert!(game.clear.is_over() && game.screen(0).contains("last try"));
    assert_eq!(game.scores(), [0, 17]);

    let mut game = Twins::new(&Battleship, 2);
    game.play(&[fleet, fleet]);
    (0..200).for_each(|_| game.play(&[None]));
    assert!(game.clear.is_over());
    assert_eq!(game.scores(), [17, 17]);
}

#[test]
fn random_bots_sink_a_fleet() {
    for seed in 2..12 {
        let mut game = Twins::new(&Battleship, seed);
        game.play_bots(&["random"; 2], seed);
        assert_eq!(game.scores().iter().filter(|&&afloat| afloat == 0).count(), 1);
    }
}

#[test]
fn a_person_is_told_what_is_wrong() {
    let mut game = Twins::new(&Battleship, 2);
    let overlapping = FLEET.replace("c3", "c1");
    for (line, retort) in [
        ("", "five ships"),
        ("k1", "no cell"),
        ("a1 up, c3 d", "`across` or `down`"),
        ("a1 a, c3 d", "five ships"),
        ("b2", "Place your fleet first"),
        (&FLEET.replace("a1", "g1"), "The carrier, of 5 cells, sticks out"),
        (&overlapping, "The carrier and the battleship overlap at c1"),
    ] {
        assert!(game.retort(0, line).contains(retort), "{line}: {}", game.retort(0, line));
    }
    assert_eq!(game.retort(0, " Random\r"), "");
    game.play(&[overlapping.parse().ok(), FLEET.parse().ok()]);
    assert!(game.screen(0).contains("overlap at c1. Try again"));
    for line in [FLEET, "F 9", "a1", "g9", "a2"] {
        game.play(&[line.parse().ok()]);
        assert_eq!(
            line == "g9",
            game.screen(1).starts_with("They shot at g9 and sank your destroyer")
        );
    }
    assert!(game.screen(0).contains(" 1 X # # # # . . . . .       1 . ."), "{}", game.screen(0));
    assert!(game.retort(0, "f9").contains("already"));
}
