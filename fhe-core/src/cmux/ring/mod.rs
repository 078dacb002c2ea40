//! Polynomials over the torus, modulo `X^N + 1`.
//!
//! A coefficient is a double in `[-1/2, 1/2]`. It resolves 2^-54, far below the 2^-48 of the
//! freshest noise, and it spares every product the conversions to and from integers.

mod exact;
mod fft;
mod kernel;
mod lanes;
mod pages;
#[cfg(test)]
mod tests;

pub use exact::SmallPoly;
pub(crate) use fft::{FLOPS as FFT_FLOPS, POINTS};
pub(crate) use kernel::{BATCH, BLOCK, Glev, KERNELS, Kernel};
pub(crate) use pages::Pages;

use crate::sealed::Slot;
use crate::{Sample, Samples, Sealed};

/// The degree of the ring.
pub const N: usize = 2048;

/// How a value is cut into digits for a product: level `j` weighs `2^(-base_log * (j + 1))`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gadget {
    /// The bits of a digit.
    pub base_log: u32,
    /// The number of digits.
    pub levels: usize,
}

impl Gadget {
    /// The most levels of a gadget for polynomials.
    pub(crate) const MAX_LEVELS: usize = 4;

    /// The weight of a level, as a multiple of 2^-64.
    pub fn weight(self, level: usize) -> u64 {
        1 << (u64::BITS - self.base_log * (level as u32 + 1))
    }
}

/// A multiple of 2^-64 as a point of the torus.
pub(crate) fn to_torus(value: u64) -> f64 {
    value as i64 as f64 / (1u128 << 64) as f64
}

/// A point of the torus as the nearest multiple of 2^-32.
#[inline(always)]
pub(crate) fn to_u32(value: f64) -> u32 {
    // The last place of this sum is worth 2^-32.
    (value + f64::from(3 << 19)).to_bits() as u32
}

#[inline(always)]
fn reduce(value: f64) -> f64 {
    value - value.round_ties_even()
}

/// Runs a plain loop with the widest vectors that the processor has.
#[inline(always)]
pub(crate) fn vectorized<R>(f: impl FnOnce() -> R) -> R {
    pulp::Arch::new().dispatch(f)
}

/// One cache line.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(crate) struct Line([f64; 8]);

impl Line {
    /// The lines of one ciphertext.
    pub const PER_ROW: usize = 2 * N / 8;
}

// SAFETY: a `Line` is 64 bytes of doubles without padding, and any bits are a double.
unsafe impl bytemuck::Zeroable for Line {}
// SAFETY: as above.
unsafe impl bytemuck::Pod for Line {}

#[derive(Clone)]
#[repr(C, align(64))]
pub(crate) struct Poly(pub [f64; N]);

impl Poly {
    pub const ZERO: Self = Self([0.0; N]);

    /// Sets each coefficient to `combine(that of base, that of source * X^-shift)`.
    #[inline(always)]
    fn blend(
        &mut self,
        base: &Self,
        source: &Self,
        shift: usize,
        combine: impl Fn(f64, f64) -> f64,
    ) {
        let sign = if shift % (2 * N) < N { 1.0 } else { -1.0 };
        let (wrapped, straight) = source.0.split_at(shift % N);
        let ((low, high), (base_low, base_high)) =
            (self.0.split_at_mut(straight.len()), base.0.split_at(straight.len()));
        for (out, base, source, sign) in
            [(low, base_low, straight, sign), (high, base_high, wrapped, -sign)]
        {
            for ((out, base), source) in out.iter_mut().zip(base).zip(source) {
                *out = reduce(combine(*base, sign * source));
            }
        }
    }

    /// Becomes `source * X^-shift + sign * base + offset`, with `offset` in every coefficient,
    /// reduced to `[-1/2, 1/2]`.
    pub fn set_shifted(
        &mut self,
        source: &Self,
        shift: usize,
        sign: f64,
        base: &Self,
        offset: f64,
    ) {
        vectorized(
            #[inline(always)]
            || {
                self.blend(
                    base,
                    source,
                    shift,
                    #[inline(always)]
                    |base, source| sign * base + source + offset,
                )
            },
        );
    }

    /// Halves the polynomial, and sets `image` to that half at `X^exponent`, for an odd exponent.
    pub fn halve_and_substitute(&mut self, exponent: usize, image: &mut Self) {
        let mut power = 0;
        for coefficient in &mut self.0 {
            *coefficient *= 0.5;
            // Bit `log N` of the power is the sign, as `X^N = -1`.
            let sign = ((power / N) as u64) << 63;
            image.0[power % N] = f64::from_bits(coefficient.to_bits() ^ sign);
            power = power.wrapping_add(exponent);
        }
    }

    /// Adds `other`, and does not reduce.
    pub fn add(&mut self, other: &Self) {
        vectorized(
            #[inline(always)]
            || self.0.iter_mut().zip(&other.0).for_each(|(sum, term)| *sum += term),
        );
    }

    /// Whether every coefficient is 0, as in the mask of a public constant.
    pub fn is_zero(&self) -> bool {
        self.0.iter().all(|&coefficient| coefficient == 0.0)
    }
}

/// A GLWE ciphertext of rank 1 under the ring key `S`: a mask and a body, whose
/// phase is `body - mask * S`.
#[derive(Clone)]
pub struct Glwe(pub(crate) Box<[Poly; 2]>);

impl Glwe {
    pub(crate) fn zero() -> Self {
        Self(Box::new([Poly::ZERO; 2]))
    }

    /// The ciphertext with this mask and body, in multiples of 2^-64.
    pub fn from_integers(parts: [&[u64; N]; 2]) -> Self {
        let mut glwe = Self::zero();
        for (poly, part) in glwe.0.iter_mut().zip(parts) {
            vectorized(
                #[inline(always)]
                || poly.0.iter_mut().zip(part).for_each(|(slot, &value)| *slot = to_torus(value)),
            );
        }
        glwe
    }

    /// The mask and the body, in multiples of 2^-64.
    pub fn to_integers(&self) -> [[u64; N]; 2] {
        self.0
            .each_ref()
            .map(|poly| poly.0.map(|value| (value * (1u128 << 64) as f64) as i128 as u64))
    }

    /// The bit in the first coefficient, ready to be opened.
    pub fn seal(&self) -> Sealed {
        let bits = vec![Sample { mask: 0, coefficient: 0, body: self.sample_body(0) }];
        let samples = Samples { masks: vec![self.sample_mask()], bits };
        Sealed { samples, public: vec![0], slots: vec![Slot { word: 0, position: 0, sample: 0 }] }
    }

    pub(crate) fn sample_mask(&self) -> Vec<u32> {
        vectorized(
            #[inline(always)]
            || self.0[0].0.iter().map(|&value| to_u32(value)).collect(),
        )
    }

    /// A quarter turn makes the bit the top one of the phase.
    pub(crate) fn sample_body(&self, coefficient: usize) -> u32 {
        to_u32(self.0[1].0[coefficient]).wrapping_add(1 << 30)
    }

    /// `self * X^-shift`, which brings coefficient `shift` to the front.
    pub(crate) fn shifted(&self, shift: usize) -> Self {
        self.shifted_onto(shift, 0.0, self)
    }

    /// `self * X^-shift + sign * base`.
    pub(crate) fn shifted_onto(&self, shift: usize, sign: f64, base: &Self) -> Self {
        let mut sum = Self::zero();
        for part in 0..2 {
            sum.0[part].set_shifted(&self.0[part], shift, sign, &base.0[part], 0.0);
        }
        sum
    }
}
