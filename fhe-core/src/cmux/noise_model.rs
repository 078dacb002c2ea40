//! How much noise each stage adds, and how likely that is to flip a bit.
//!
//! Variances are on the torus. As is usual for TFHE, the digits of different ciphertexts are
//! taken to be independent and uniform. `docs/parameters.md` explains the bound.

use super::bootstrap::SLOT;
use super::noise::Noise;
use super::params::Params;
use super::ring::{Gadget, N};

/// The variance after each stage of a bootstrap, and the failure probabilities that follow.
#[derive(Clone, Copy, Debug)]
pub struct NoiseModel {
    /// In each coefficient of a row of the rotation key or the trace key.
    pub ring_row: f64,
    /// Added by the key switch.
    pub key_switch: f64,
    /// Added by the modulus switch.
    pub modulus_switch: f64,
    /// In each coefficient after a blind rotation.
    pub rotation: f64,
    /// In each coefficient but the first after a trace, on average.
    pub trace: f64,
    /// In each coefficient after a scheme switch.
    pub scheme_switch: f64,
    /// Added by one CMux, in the worse case of a selector that is 1.
    pub cmux: f64,
    /// The parts of `cmux` that are proportional to the square of one level's rotation error.
    by_level: [f64; Gadget::MAX_LEVELS],
}

/// The variance of rounding to `bits` bits.
fn rounding(bits: u32) -> f64 {
    0.25f64.powi(bits as i32) / 12.0
}

/// The variance of what a gadget's digits leave out of a coefficient.
fn truncation(gadget: Gadget) -> f64 {
    rounding(gadget.base_log * gadget.levels as u32)
}

/// The sum of the squares of a polynomial's digits at one level.
fn digits(gadget: Gadget) -> f64 {
    N as f64 * (4f64.powi(gadget.base_log as i32) + 2.0) / 12.0
}

impl NoiseModel {
    /// The most CMuxes whose noise a ciphertext ever holds.
    pub const MAX_CMUXES: u32 = Noise::MAX_TOTAL;
    /// The squared relative error of a product in doubles, fitted to the measured noise.
    const FFT_ERROR: f64 = 16.0 / (1u128 << 106) as f64;

    /// The model for a parameter set. It is that of a key whose two weights are both three
    /// deviations above their means, and fewer than one key in 500 is noisier.
    pub fn new(params: Params) -> Self {
        let (degree, square) = (N as f64, params.key_parts() as f64 / 4.0);
        // The variance of the square of a centred binomial.
        let ring_weight = degree * square + 3.0 * (degree * square * (2.0 * square - 0.5)).sqrt();
        let blocks = (params.small_dimension / params.block_len) as f64;
        let empty = 1.0 / (params.block_len + 1) as f64;
        let ones = blocks * (1.0 - empty);
        Self::for_key(params, ring_weight, ones + 3.0 * (ones * empty).sqrt())
    }

    /// The model for a key whose coefficients' squares add up to these weights. Multiplying by
    /// the ring key multiplies a variance by its weight.
    pub fn for_key(params: Params, ring_weight: f64, small_weight: f64) -> Self {
        let (n, players) = (params.small_dimension as f64, params.players as f64);
        let has_blocks = params.block_len > 1;
        // What a gadget product takes from rows of this variance, and from its own arithmetic.
        let product = |gadget: Gadget, rows: f64| {
            let arithmetic = Self::FFT_ERROR * (1.0 + ring_weight) / 12.0;
            gadget.levels as f64 * digits(gadget) * (rows + arithmetic)
        };

        let fresh = players * params.ring_variance();
        let ring_row =
            fresh + if has_blocks { players * rounding(Params::ROTATION_BODY_BITS) } else { 0.0 };
        let external_products = n * 2.0 * product(params.rotation, ring_row)
            + small_weight * (1.0 + ring_weight) * truncation(params.rotation);
        // In a block, each external product is multiplied by `X^a - 1`.
        let rotation = external_products * if has_blocks { 2.0 } else { 1.0 };

        // The later steps of a trace halve the energy of an earlier step's noise.
        let trace =
            2.0 * (product(Params::TRACE, ring_row) + ring_weight * truncation(Params::TRACE));
        // A trace leaves the rotation's noise in one coefficient, and the key spreads it again.
        let kept = rotation / N as f64;
        let switch = product(Params::TRACE, fresh * (2.0 * ring_weight + 1.0))
            + 2.0 * ring_weight * ring_weight * truncation(Params::TRACE);

        let (mask, body) = (params.selector, params.selector_body);
        let mut by_level = [0.0; Gadget::MAX_LEVELS];
        by_level[..mask.levels].fill(digits(mask) * kept * ring_weight);
        params.body_levels().for_each(|level| by_level[level] += digits(body) * kept);
        let cmux = by_level.iter().sum::<f64>()
            + product(mask, trace * ring_weight + switch)
            + product(body, trace)
            + ring_weight * truncation(mask)
            + truncation(body);

        let small_rounding = |bits| (small_weight + 1.0) * rounding(bits);
        let small_row = players * params.small_variance() + small_rounding(u16::BITS);
        let gadget = params.key_switch;
        Self {
            ring_row,
            key_switch: gadget.levels as f64 * digits(gadget) * small_row
                + ring_weight * truncation(gadget),
            modulus_switch: small_rounding((2 * N / SLOT).ilog2()),
            rotation,
            trace,
            scheme_switch: (kept + trace) * ring_weight + switch,
            cmux,
            by_level,
        }
    }

    /// A Chernoff bound on the chance that noise of variance `gaussian`, plus the most that a wire
    /// may carry, passes `margin`.
    ///
    /// Much of a CMux's noise is not Gaussian: it is the selector's few rotation errors, each
    /// times a Gaussian. Such a product of variance `v` has the moment generating function
    /// `(1 - t^2 v)^(-1/2)`, and the tail is heaviest when the CMuxes share the fewest selectors.
    fn log2_tail(&self, margin: f64, gaussian: f64) -> f64 {
        const TRIES: u32 = 200;
        let (total, shared) = (f64::from(Noise::MAX_TOTAL), f64::from(Noise::MAX_SHARED));
        let variance = gaussian + total * self.cmux;
        let gaussian = variance - total * self.by_level.iter().sum::<f64>();
        // Every `t` gives a bound, and the best is below that for a Gaussian of the same variance.
        let log_bound = |step: u32| {
            let t = margin / variance * f64::from(step) / f64::from(TRIES);
            let rooms = self.by_level.map(|level| (1.0 - t * t * shared * level).max(0.0));
            let products = -total / shared / 2.0 * rooms.iter().product::<f64>().ln();
            t * t * gaussian / 2.0 + products - t * margin
        };
        1.0 + (1..=TRIES).map(log_bound).fold(0.0, f64::min) / std::f64::consts::LN_2
    }

    /// A bound on the chance that one bootstrap is wrong.
    pub fn log2_bootstrap_failure(&self) -> f64 {
        self.log2_tail(1.0 / 4.0, self.key_switch + self.modulus_switch)
    }

    /// A bound on the chance that one bit opens wrong. Truncating the players' shares takes a
    /// quarter of the margin.
    pub fn log2_opening_failure(&self) -> f64 {
        self.log2_tail(3.0 / 16.0, 0.0)
    }

    /// The larger of the two.
    pub fn log2_failure(&self) -> f64 {
        self.log2_bootstrap_failure().max(self.log2_opening_failure())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_set_fails_less_often_than_it_promises() {
        for params in (1..=Params::MAX_PLAYERS).flat_map(Params::known) {
            let model = NoiseModel::new(params);
            let failures = [model.log2_bootstrap_failure(), model.log2_opening_failure()];
            println!("{} players, n = {}: {failures:.1?}", params.players, params.small_dimension);
            let promise = if params.block_len == 1 { -64.0 } else { -128.0 };
            assert!(model.log2_failure() < promise, "{params:?}: {failures:?}");
            assert!(model.trace < model.cmux / 2f64.powi(30));
        }
    }

    #[test]
    fn the_bound_for_gaussian_noise_is_the_textbook_one() {
        let model = NoiseModel::new(Params::for_players(4).unwrap());
        let model = NoiseModel { cmux: 0.0, by_level: [0.0; Gadget::MAX_LEVELS], ..model };
        // Ten deviations: `2 * exp(-50)`.
        assert!((model.log2_tail(0.25, 0.025 * 0.025) + 71.135).abs() < 0.001);
    }
}
