//! GGSW ciphertexts of bits, and the CMux that they select in.

use std::sync::Arc;

use super::key::EvalKey;
use super::ring::{Glev, Glwe, Line, Poly};

/// A GGSW ciphertext of a bit `m`, in the Fourier domain. Its external product with a GLWE
/// ciphertext of `p` is a GLWE ciphertext of `m * p`.
#[derive(Clone)]
pub struct Ggsw {
    /// The GLevs of `-S * m` and of `m`, for the mask and the body of the other factor.
    glevs: Arc<[Vec<Line>; 2]>,
    /// Whether it stands for `1 - m`.
    inverted: bool,
}

impl Ggsw {
    /// The ciphertext of the bit XOR `flip`. It costs no work and adds no noise.
    pub(super) fn flipped(&self, flip: bool) -> Self {
        Self { glevs: Arc::clone(&self.glevs), inverted: self.inverted ^ flip }
    }
}

impl EvalKey {
    /// Completes a GLev of a bit, with the selector's gadget, to a GGSW by scheme switching.
    pub fn glev_to_ggsw(&self, glev: &[Glwe]) -> Ggsw {
        let for_mask: Vec<Glwe> = glev.iter().map(|row| self.scheme_switch(row)).collect();
        let for_body = self.params.body_levels().map(|level| &glev[level]).collect();
        let glevs =
            [Vec::from_iter(&for_mask), for_body].map(|rows| self.kernel.transformed(&rows));
        Ggsw { glevs: Arc::new(glevs), inverted: false }
    }

    /// The CMux: `zero` if the selector is 0; else `one * X^-shift`, with every bit inverted if
    /// `flip`. It is `zero` plus the external product of the selector with the difference.
    ///
    /// The result has the noise of the chosen side, plus [`NoiseModel::cmux`](super::NoiseModel::cmux):
    /// a deviation of about 2^-12 for four players.
    pub fn cmux(&self, selector: &Ggsw, zero: &Glwe, one: &Glwe, shift: usize, flip: bool) -> Glwe {
        let offsets = [0.0, if flip { 0.5 } else { 0.0 }];
        let (mut chosen, mut difference) = (zero.clone(), [Poly::ZERO; 2]);
        for (part, (chosen, difference)) in chosen.0.iter_mut().zip(&mut difference).enumerate() {
            let (zero, one, offset) = (&zero.0[part], &one.0[part], offsets[part]);
            if selector.inverted {
                // The sides change places. A shift by `N` negates.
                chosen.set_shifted(one, shift, 0.0, zero, offset);
                difference.set_shifted(chosen, super::N, 1.0, zero, 0.0);
            } else {
                difference.set_shifted(one, shift, -1.0, zero, offset);
            }
        }
        let ([mask, body], [for_mask, for_body]) = (&difference, &*selector.glevs);
        let factors = [
            (body, Glev { gadget: self.params.selector_body, lines: for_body }),
            (mask, Glev { gadget: self.params.selector, lines: for_mask }),
        ];
        // Between two public constants the mask is zero, and so is its product.
        self.kernel.add_products(&mut chosen, &factors[..if mask.is_zero() { 1 } else { 2 }]);
        chosen
    }
}
