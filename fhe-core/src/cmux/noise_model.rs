//! How much noise each stage adds, and how likely that is to flip a bit.
//!
//! Variances are on the torus. As is usual for TFHE, the digits of different ciphertexts are
//! taken to be independent and uniform.

use super::bootstrap::SLOT;
use super::noise::Noise;
use super::params::Params;
use super::ring::{Gadget, N};

/// The variance after each stage of a bootstrap, and the chances of failure that follow.
#[derive(Clone, Copy, Debug)]
pub struct NoiseModel {
    params: Params,
    /// Added by the switch to the small key.
    pub key_switch: f64,
    /// Added by rounding to the slots of the rotation's table.
    pub rounding: f64,
    /// In each coefficient after a blind rotation.
    pub rotation: f64,
    /// In each coefficient but the first after a trace, on average.
    pub trace: f64,
    /// In each coefficient after a scheme switch.
    pub scheme_switch: f64,
    /// Added by one CMux, in the worse case of a selector that is 1.
    pub cmux: f64,
}

impl NoiseModel {
    /// The most CMuxes whose noise a ciphertext ever holds.
    pub const MAX_CMUXES: u32 = Noise::MAX_TOTAL;
    /// The squared relative error of a product in doubles, fitted to the measured noise.
    const FFT_ERROR: f64 = 15.0 / (1u128 << 106) as f64;

    /// The model for a parameter set. It is that of a key whose two weights are both three
    /// deviations above their means, and fewer than one key in 500 is noisier.
    pub fn new(params: Params) -> Self {
        let (degree, n, square) =
            (N as f64, params.small_dimension as f64, params.key_parts() as f64 / 4.0);
        // The variance of the square of a centred binomial.
        let ring_weight = degree * square + 3.0 * (degree * square * (2.0 * square - 0.5)).sqrt();
        Self::for_key(params, ring_weight, n / 2.0 + 3.0 * n.sqrt() / 2.0)
    }

    /// The model for a key whose coefficients' squares add up to these weights. Multiplying by
    /// the ring key multiplies a variance by its weight.
    pub fn for_key(params: Params, key_weight: f64, small_weight: f64) -> Self {
        let (degree, n, players) = (N as f64, params.small_dimension as f64, params.players as f64);
        let digits = |gadget: Gadget| {
            gadget.levels as f64 * degree * (4f64.powi(gadget.base_log as i32) + 2.0) / 12.0
        };
        let truncation =
            |gadget: Gadget| 0.25f64.powi((gadget.base_log as usize * gadget.levels) as i32) / 12.0;
        // A gadget product of `polys` polynomials with rows of this variance, whose messages
        // multiply the truncation error's variance by `weight`.
        let product = |gadget, polys: f64, rows: f64, weight: f64| {
            polys * digits(gadget) * (rows + Self::FFT_ERROR * (1.0 + key_weight) / 12.0)
                + weight * truncation(gadget)
        };

        let fresh = players * params.ring_variance();
        let rotation =
            n * product(params.rotation, 2.0, fresh, (1.0 + key_weight) * small_weight / n);
        // The later steps of a trace halve the energy of an earlier step's noise.
        let trace = 2.0 * product(Params::TRACE, 1.0, fresh, key_weight);
        // A trace leaves the rotation's noise in one coefficient, and the key spreads it again.
        let body_row = rotation / degree + trace;
        let square_rows = fresh * (2.0 * key_weight + 1.0);
        let scheme_switch = body_row * key_weight
            + product(Params::TRACE, 1.0, square_rows, 2.0 * key_weight * key_weight);
        let cmux =
            product(params.selector, 2.0, (body_row + scheme_switch) / 2.0, 1.0 + key_weight);

        let rounded_to = |step: f64| (small_weight + 1.0) * step * step / 12.0;
        let small_rows = players * params.small_variance() + rounded_to(0.5f64.powi(16));
        let key_switch =
            digits(params.key_switch) * small_rows + key_weight * truncation(params.key_switch);
        Self {
            params,
            key_switch,
            rounding: rounded_to(SLOT as f64 / (2.0 * degree)),
            rotation,
            trace,
            scheme_switch,
            cmux,
        }
    }

    /// A Chernoff bound on the chance that `gaussian` plus the worst data noise passes `margin`.
    ///
    /// A CMux's noise is not Gaussian. It is mostly a selector's few rotation errors, each times
    /// a Gaussian, and a sum of such products has a heavier tail the fewer selectors it has.
    fn log2_tail(&self, margin: f64, gaussian: f64) -> f64 {
        let (total, shared, levels) = (
            f64::from(Noise::MAX_TOTAL),
            f64::from(Noise::MAX_SHARED),
            self.params.selector.levels as f64,
        );
        let bound = |step: u32| {
            let slope = margin / (gaussian + total * self.cmux) * f64::from(step) / 400.0;
            let room = 1.0 - slope * slope * shared * self.cmux / levels;
            if room > 0.0 {
                slope * slope * gaussian / 2.0
                    - slope * margin
                    - total / shared * levels / 2.0 * room.ln()
            } else {
                0.0
            }
        };
        1.0 + (1..=400).map(bound).fold(0.0, f64::min) / std::f64::consts::LN_2
    }

    /// A bound on the chance that one bootstrap is wrong.
    pub fn log2_bootstrap_failure(&self) -> f64 {
        self.log2_tail(1.0 / 4.0, self.key_switch + self.rounding)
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
