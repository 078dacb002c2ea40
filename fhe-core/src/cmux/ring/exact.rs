//! Exact products with a secret polynomial.

use zeroize::Zeroize;

use super::{KERNELS, N, Poly};

/// A secret polynomial with small coefficients. It is wiped when dropped.
///
/// The error of a floating-point product depends on the secret, so none may remain. The other
/// factor is cut into limbs of 22 bits; a limb's product is then an integer below 2^37 with an
/// error below 2^-10, and rounding makes it exact.
pub struct SmallPoly(Box<Poly>);

impl SmallPoly {
    const LIMB: u32 = 22;

    /// The polynomial with these `N` coefficients, each at most 8 in size.
    pub fn new(coefficients: &[i8; N]) -> Self {
        let (mut poly, mut spectrum) = (Poly(coefficients.map(f64::from)), Box::new(Poly::ZERO));
        KERNELS[0].spectrum(&poly, &mut spectrum);
        poly.0.zeroize();
        Self(spectrum)
    }

    /// Adds `factor` times the secret to `sum`, modulo `X^N + 1` and 2^64.
    pub fn add_product(&self, sum: &mut [u64; N], factor: &[u64; N]) {
        // Adding this leaves an integer's two's complement in the low bits of the mantissa.
        const ROUNDER: f64 = (3u64 << 51) as f64;
        let mut limb = Poly::ZERO;
        for shift in (0..u64::BITS).step_by(Self::LIMB as usize) {
            for (slot, coefficient) in limb.0.iter_mut().zip(factor) {
                *slot = f64::from((coefficient >> shift) as i32 & ((1 << Self::LIMB) - 1));
            }
            KERNELS[0].multiply(&mut limb, &self.0);
            for (slot, product) in sum.iter_mut().zip(&limb.0) {
                *slot = slot.wrapping_add(
                    (product + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits()) << shift,
                );
            }
        }
        limb.0.zeroize();
    }
}

impl Drop for SmallPoly {
    fn drop(&mut self) {
        self.0.0.zeroize();
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use tfhe::core_crypto::algorithms::polynomial_algorithms::polynomial_wrapping_add_mul_assign;
    use tfhe::core_crypto::entities::Polynomial;

    use super::*;

    #[test]
    fn products_equal_those_of_tfhe_even_at_the_extremes() {
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let random = (
            std::array::from_fn(|_| rng.random_range(-1..=1)),
            std::array::from_fn(|_| rng.random()),
        );
        for (secret, factor) in [random, ([8; N], [u64::MAX; N])] {
            let (mut ours, mut theirs) = ([0; N], Polynomial::from_container(vec![0u64; N]));
            SmallPoly::new(&secret).add_product(&mut ours, &factor);
            let wide = Polynomial::from_container(
                secret.map(|coefficient| i64::from(coefficient) as u64).to_vec(),
            );
            polynomial_wrapping_add_mul_assign(
                &mut theirs,
                &wide,
                &Polynomial::from_container(factor.to_vec()),
            );
            assert_eq!(ours, theirs.as_ref());
        }
    }
}
