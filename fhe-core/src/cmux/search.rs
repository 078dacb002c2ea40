//! A search of the noise model for cheap parameter sets.

use super::noise_model::NoiseModel;
use super::params::{Params, gadget};
use super::ring::{BLOCK, Gadget};
use super::stages::Stage;

/// A parameter set to study. It can be modelled, and timed with a [`TimingKey`](super::TimingKey),
/// but it never becomes [`Params`], so no key for a match can be made with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Candidate(pub(super) Params);

impl From<Params> for Candidate {
    fn from(params: Params) -> Self {
        Self(params)
    }
}

/// Pairs of gadgets for the mask and the body of a CMux's input.
fn selector_gadgets() -> impl Iterator<Item = [Gadget; 2]> {
    let masks = [(8, 2), (7, 2), (7, 3), (6, 3), (5, 3), (5, 4), (4, 4), (3, 4)];
    masks.into_iter().flat_map(|(bits, levels)| {
        let bodies = (2..=levels).map(move |fewer| gadget(bits, fewer));
        let halved = (levels == 4).then_some(gadget(2 * bits, 2));
        bodies.chain(halved).map(move |body| [gadget(bits, levels), body])
    })
}

impl Candidate {
    /// The set with a block key whose circuit bootstrap and CMux take the fewest operations, of
    /// those that fail at most once in `2^-log2_failure`. The noise follows the security curve, for
    /// small keys of 600 to 960 coefficients. `None` if no set will do, or for 0 or over 8 players.
    pub fn cheapest(players: usize, log2_failure: f64) -> Option<Self> {
        Params::for_players(players)?;
        let mut sets = Vec::new();
        for n in (600..=960).step_by(4 * BLOCK) {
            for rotation in [gadget(15, 2), gadget(10, 3)] {
                for selector in selector_gadgets() {
                    let key_switches = [(4, 3), (3, 3), (3, 4), (2, 5), (2, 6), (2, 7), (1, 13)];
                    sets.extend(key_switches.map(|(bits, levels)| {
                        Self(Params::blocks(players, n, rotation, selector, gadget(bits, levels)))
                    }));
                }
            }
        }
        sets.sort_by_cached_key(|set| set.flops());
        sets.into_iter().find(|set| set.model().log2_failure() <= log2_failure)
    }

    /// The operations of one key switch, one circuit bootstrap and one CMux.
    pub fn flops(self) -> u64 {
        Stage::ALL.iter().map(|stage| stage.work(self).flops).sum()
    }

    /// Its noise and its failure probability.
    pub fn model(self) -> NoiseModel {
        NoiseModel::new(self.0)
    }

    /// How many players hold the key.
    pub fn players(self) -> usize {
        self.0.players
    }

    /// The length of the small key.
    pub fn small_dimension(self) -> usize {
        self.0.small_dimension
    }

    /// The gadgets of the rotation, of a CMux's mask and body, and of the key switch.
    pub fn gadgets(self) -> [Gadget; 4] {
        [self.0.rotation, self.0.selector, self.0.selector_body, self.0.key_switch]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rarer_failure_costs_more_and_no_shipped_set_is_cheaper() {
        for players in [2, 4, 8] {
            let [lax, strict] =
                [-40.0, -128.0].map(|log2| Candidate::cheapest(players, log2).unwrap());
            let shipped = Candidate::from(Params::for_players(players).unwrap());
            assert!(strict.model().log2_failure() <= -128.0);
            assert!(lax.flops() < strict.flops() && strict.flops() <= shipped.flops());
        }
    }

    #[test]
    fn impossible_requests_find_nothing() {
        for (players, log2) in [(0, -64.0), (9, -64.0), (4, -1e6), (4, f64::NAN)] {
            assert_eq!(Candidate::cheapest(players, log2), None);
        }
    }
}
