//! Holds the noise of real joint keys against the model.

use std::sync::Arc;

use super::measure_noise;
use crate::{Circle, KeySet, Seed};

/// The same keys in every run.
pub fn keys(players: usize) -> KeySet {
    let seeds = (0..players).map(|seat| Seed([(16 * players + seat) as u8; 32])).collect();
    let (circle, public) = Circle::ceremony(seeds, &(Arc::new(|_, _| {}) as _)).unwrap();
    KeySet { public, shares: circle.parties.iter().map(|party| party.share().clone()).collect() }
}

fn check_noise(players: usize) {
    let mut strays = Vec::new();
    for measurement in measure_noise(&keys(players)) {
        let allowed = match measurement.stage {
            // Security needs at least this much noise, and the model at most.
            "rotation key" => 0.97..1.03,
            "key switch key" => 0.95..1.05,
            "key switch" | "modulus switch" => 0.8..1.15,
            "rotation" => 0.9..1.03,
            "trace" | "isolation" => 0.6..1.1,
            "scheme switch" => 0.75..1.2,
            // Half the selectors are 0, and pass on no truncation error.
            "cmux" | "deepest circuit" => 0.5..1.15,
            stage => panic!("{stage} has no range"),
        };
        let ratio = measurement.measured / measurement.predicted;
        println!("{players} players, {}: {ratio:.3}", measurement.stage);
        strays.extend((!allowed.contains(&ratio)).then_some(measurement));
    }
    assert!(strays.is_empty(), "{players} players: {strays:?}");
}

#[test]
fn noise_follows_the_model_for_one_player() {
    check_noise(1);
}

#[test]
fn noise_follows_the_model_for_two_players() {
    check_noise(2);
}

#[test]
fn noise_follows_the_model_for_three_players() {
    check_noise(3);
}

#[test]
fn noise_follows_the_model_for_four_players() {
    check_noise(4);
}

#[test]
fn noise_follows_the_model_for_six_players() {
    check_noise(6);
}

#[test]
fn noise_follows_the_model_for_eight_players() {
    check_noise(8);
}
