//! Gadget products and the blind rotation, in which nearly all the time of a match is spent.

use std::cell::RefCell;
use std::sync::LazyLock;

use bytemuck::{cast_slice, cast_slice_mut};

use super::fft::{Complex, Fft, POINTS, Prefetch};
use super::lanes::{Lanes, Portable};
use super::{Gadget, Glwe, Line, N, Poly};

/// The coefficients of a block of the small key.
pub const BLOCK: usize = 3;
/// The most accumulators that one pass over the rotation key serves.
pub const BATCH: usize = 8;

/// A GLev ciphertext of `m` in the Fourier domain: for each level of the gadget, a GLWE row that
/// encrypts `m` times the level's weight. A GGSW ciphertext of `m` is those of `-S * m` and `m`.
#[derive(Clone, Copy)]
pub struct Glev<'a> {
    pub gadget: Gadget,
    pub lines: &'a [Line],
}

/// The ring arithmetic for one instruction set. All give the same bits.
pub trait Kernel: Send + Sync {
    /// How many doubles a vector holds.
    fn width(&self) -> usize;

    /// Takes `rows` to the Fourier domain, interleaved in the order in which a product reads them.
    fn transform(&self, rows: &[&Glwe], lines: &mut [Line]);

    /// [`transform`](Self::transform), into new memory.
    fn transformed(&self, rows: &[&Glwe]) -> Vec<Line> {
        let mut lines = vec![Line::default(); rows.len() * Line::PER_ROW];
        self.transform(rows, &mut lines);
        lines
    }

    /// Adds to `sum` the gadget product of each polynomial, in `[-1/2, 1/2]`, with its GLev. That
    /// of a GLWE's mask and body with the two halves of a GGSW is their external product.
    fn add_products(&self, sum: &mut Glwe, factors: &[(&Poly, Glev)]);

    /// One step of up to [`BATCH`] blind rotations. `ggsws` are the transformed rows of the GGSW
    /// ciphertexts of a block `z`. An accumulator with powers `a` gains `(X^(4 a[j]) - 1)` times
    /// its external product with each `z[j]`. At most one `z[j]` is 1, so it is multiplied by
    /// `X^(4 <a, z>)`.
    fn rotate_block(
        &self,
        accumulators: &mut [Glwe],
        powers: &[[u16; BLOCK]],
        gadget: Gadget,
        ggsws: &[Line],
    );

    /// The spectrum of a polynomial, scaled so that a product with it needs no scaling back.
    fn spectrum(&self, poly: &Poly, spectrum: &mut Poly);

    /// Replaces `poly` by its product with the polynomial that has `spectrum`.
    fn multiply(&self, poly: &mut Poly, spectrum: &Poly);
}

/// The kernels that this processor can run, the fastest first.
pub static KERNELS: LazyLock<Vec<Box<dyn Kernel>>> = LazyLock::new(|| {
    let kernels = [
        #[cfg(target_arch = "x86_64")]
        pulp::x86::V4::try_new().map(boxed),
        #[cfg(target_arch = "x86_64")]
        pulp::x86::V3::try_new().map(boxed),
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        Some(boxed(super::lanes::wasm::Simd128)),
        Some(boxed(Portable::<2>)),
    ];
    kernels.into_iter().flatten().collect()
});

pub(super) fn boxed<const W: usize>(lanes: impl Lanes<W>) -> Box<dyn Kernel> {
    Box::new(Fft::new(lanes))
}

/// The lines of a spectrum and a few more, so that the same point of each spectrum falls into
/// another set of the cache.
const SPACING: usize = N / 8 + 4;

/// The mask and the body of a GLWE ciphertext, at one vector of points.
type Point<V> = [Complex<V>; 2];

thread_local! {
    static SPECTRA: RefCell<Vec<Line>> = const { RefCell::new(Vec::new()) };
}

impl<const W: usize, L: Lanes<W>> Fft<W, L> {
    /// [`SPACING`], in complex vectors.
    const SPACING: usize = SPACING * 4 / W;

    /// Runs `f` on vectors, with this thread's room for `count` spectra.
    #[inline(always)]
    fn with_spectra(&self, count: usize, f: impl FnOnce(&mut [Complex<L::V>])) {
        SPECTRA.with_borrow_mut(|lines| {
            lines.resize(lines.len().max(count * SPACING), Line::default());
            self.l.vectorize(
                #[inline(always)]
                || f(cast_slice_mut(&mut lines[..count * SPACING])),
            );
        });
    }

    /// The spectra of the signed digits of `poly`. A digit is at most half the base in size, and
    /// the digits miss the coefficient by at most half the last level's weight.
    #[inline(always)]
    fn decompose(
        &self,
        poly: &Poly,
        gadget: Gadget,
        spectra: &mut [Complex<L::V>],
        ahead: &mut Prefetch,
    ) {
        let (l, poly) = (self.l, cast_slice(&poly.0));
        let base = l.splat(f64::from(1u32 << gadget.base_log));
        let (first, others) = spectra.split_at_mut(Self::SPACING);
        self.forward(
            poly,
            #[inline(always)]
            |x| l.round(l.mul(x, base)),
            first,
            ahead,
        );
        let mut above = base;
        for spectrum in others.chunks_exact_mut(Self::SPACING).take(gadget.levels - 1) {
            self.forward(
                poly,
                #[inline(always)]
                |x| l.round(l.mul(l.reduce(l.mul(x, above)), base)),
                spectrum,
                ahead,
            );
            above = l.mul(above, base);
        }
    }

    /// Adds to `sum` the mask and the body that have the first two `spectra`, modulo 1.
    #[inline(always)]
    fn add_back(&self, sum: &mut Glwe, spectra: &mut [Complex<L::V>], ahead: &mut Prefetch) {
        for (poly, spectrum) in sum.0.iter_mut().zip(spectra.chunks_exact_mut(Self::SPACING)) {
            self.backward(
                spectrum,
                #[inline(always)]
                |old, term| self.l.reduce(self.l.add(old, term)),
                cast_slice_mut(&mut poly.0),
                ahead,
            );
        }
    }

    /// At one point, the mask and the body of the sum of the digits times their rows. `digits`
    /// starts at that point of the first spectrum.
    #[inline(always)]
    fn dot<const ROWS: usize>(
        &self,
        digits: &[Complex<L::V>],
        rows: &[Point<L::V>; ROWS],
    ) -> Point<L::V> {
        let digits = &digits[..=(ROWS - 1) * Self::SPACING];
        let [mut mask, mut body] =
            [self.mul(digits[0], rows[0][0]), self.mul(digits[0], rows[0][1])];
        for row in 1..ROWS {
            let digit = digits[row * Self::SPACING];
            mask = self.add(mask, self.mul(digit, rows[row][0]));
            body = self.add(body, self.mul(digit, rows[row][1]));
        }
        [mask, body]
    }

    /// Sets two spectra to those of the digits times a GLev, or adds that to them.
    #[inline(always)]
    fn multiply_glev<const LEVELS: usize>(
        &self,
        sums: &mut [Complex<L::V>],
        add: bool,
        digits: &[Complex<L::V>],
        lines: &[Line],
    ) {
        let (masks, bodies) = sums.split_at_mut(Self::SPACING);
        let points = cast_slice(lines).as_chunks().0.as_chunks::<LEVELS>().0;
        for (point, (rows, (mask, body))) in
            points.iter().zip(masks.iter_mut().zip(bodies)).enumerate()
        {
            let [a, b] = self.dot(&digits[point..], rows);
            (*mask, *body) = if add { (self.add(*mask, a), self.add(*body, b)) } else { (a, b) };
        }
    }

    /// [`Kernel::rotate_block`], for GGSW ciphertexts of `ROWS` rows. One decomposition and one
    /// backward transform serve the whole block, and each part of the key serves the whole batch
    /// while it is in the first cache.
    #[inline(always)]
    fn rotate<const ROWS: usize>(
        &self,
        accumulators: &mut [Glwe],
        powers: &[[u16; BLOCK]],
        gadget: Gadget,
        ggsws: &[Line],
        spectra: &mut [Complex<L::V>],
    ) {
        // Each accumulator has a spectrum for each digit, and room of one more for its binomials.
        let (batch, each) = (accumulators.len(), (ROWS + 1) * Self::SPACING);
        // The key streams in at an even pace, three transforms ahead, and on into the next block.
        let steps = batch * ((ROWS + 2) * Self::STEPS + Self::LEN * BLOCK * ROWS / 2);
        let ahead = &mut Prefetch::new(ggsws, steps).skip(batch * 3 * Self::STEPS);
        let (spectra, spare) = spectra.split_at_mut(batch * each);
        let sums: &mut [Point<L::V>; 4] = &mut spare.as_chunks_mut().0.as_chunks_mut().0[0];

        for ((glwe, powers), spectra) in
            accumulators.iter().zip(powers).zip(spectra.chunks_exact_mut(each))
        {
            let (digits, binomials) = spectra.split_at_mut(ROWS * Self::SPACING);
            for (poly, digits) in
                glwe.0.iter().zip(digits.chunks_exact_mut(ROWS / 2 * Self::SPACING))
            {
                self.decompose(poly, gadget, digits, ahead);
            }
            self.binomials(powers, binomials.as_chunks_mut().0);
        }

        let ggsws = cast_slice(ggsws).as_chunks().0.as_chunks::<ROWS>().0;
        let quads = &ggsws.as_chunks::<BLOCK>().0.as_chunks::<4>().0[..Self::QUADS];
        for (quad, points) in quads.iter().enumerate() {
            for spectra in spectra.chunks_exact_mut(each) {
                // One small loop for each coefficient, with its sums in memory, fits the registers.
                *sums = bytemuck::Zeroable::zeroed();
                for j in 0..BLOCK {
                    let binomial = spectra[ROWS * Self::SPACING + BLOCK * quad + j];
                    for (point, [mask, body]) in sums.iter_mut().enumerate() {
                        let [a, b] = self.dot(&spectra[4 * quad + point..], &points[point][j]);
                        *mask = self.add(*mask, self.mul(a, binomial));
                        *body = self.add(*body, self.mul(b, binomial));
                        for _ in 0..ROWS / 2 {
                            ahead.step(self.l);
                        }
                    }
                }
                // The digits of this quad are used up, and the sums take their place.
                for (point, &[mask, body]) in sums.iter().enumerate() {
                    let point = 4 * quad + point;
                    (spectra[point], spectra[Self::SPACING + point]) = (mask, body);
                }
            }
        }

        for (glwe, spectra) in accumulators.iter_mut().zip(spectra.chunks_exact_mut(each)) {
            self.add_back(glwe, spectra, ahead);
        }
    }
}

impl<const W: usize, L: Lanes<W>> Kernel for Fft<W, L> {
    fn width(&self) -> usize {
        W
    }

    fn transform(&self, rows: &[&Glwe], lines: &mut [Line]) {
        let (polys, mut spectrum) = (2 * rows.len(), Poly::ZERO);
        for (index, poly) in rows.iter().flat_map(|row| row.0.iter()).enumerate() {
            self.spectrum(poly, &mut spectrum);
            let slots = cast_slice_mut::<_, Complex<L::V>>(lines).chunks_exact_mut(polys);
            slots.zip(cast_slice(&spectrum.0)).for_each(|(slots, point)| slots[index] = *point);
        }
    }

    fn add_products(&self, sum: &mut Glwe, factors: &[(&Poly, Glev)]) {
        self.with_spectra(
            2 + Gadget::MAX_LEVELS,
            #[inline(always)]
            |spectra| {
                let (sums, digits) = spectra.split_at_mut(2 * Self::SPACING);
                for (index, &(poly, Glev { gadget, lines })) in factors.iter().enumerate() {
                    let ahead = &mut Prefetch::new(lines, gadget.levels * Self::STEPS);
                    self.decompose(poly, gadget, digits, ahead);
                    match gadget.levels {
                        2 => self.multiply_glev::<2>(sums, index > 0, digits, lines),
                        3 => self.multiply_glev::<3>(sums, index > 0, digits, lines),
                        4 => self.multiply_glev::<4>(sums, index > 0, digits, lines),
                        _ => unreachable!("a ring gadget has two to four levels"),
                    }
                }
                self.add_back(sum, sums, &mut Prefetch::idle());
            },
        );
    }

    fn rotate_block(
        &self,
        accumulators: &mut [Glwe],
        powers: &[[u16; BLOCK]],
        gadget: Gadget,
        ggsws: &[Line],
    ) {
        self.with_spectra(
            accumulators.len() * (2 * gadget.levels + 1) + 1,
            #[inline(always)]
            |spectra| match gadget.levels {
                2 => self.rotate::<4>(accumulators, powers, gadget, ggsws, spectra),
                3 => self.rotate::<6>(accumulators, powers, gadget, ggsws, spectra),
                _ => unreachable!("a rotation has two or three levels"),
            },
        );
    }

    fn spectrum(&self, poly: &Poly, spectrum: &mut Poly) {
        self.l.vectorize(
            #[inline(always)]
            || {
                let scale = self.l.splat(1.0 / POINTS as f64);
                self.forward(
                    cast_slice(&poly.0),
                    #[inline(always)]
                    |x| self.l.mul(x, scale),
                    cast_slice_mut(&mut spectrum.0),
                    &mut Prefetch::idle(),
                );
            },
        );
    }

    fn multiply(&self, poly: &mut Poly, spectrum: &Poly) {
        let (mut scratch, idle) = (Poly::ZERO, &mut Prefetch::idle());
        self.l.vectorize(
            #[inline(always)]
            || {
                let (poly, points) = (cast_slice_mut(&mut poly.0), cast_slice_mut(&mut scratch.0));
                self.forward(poly, std::convert::identity, points, idle);
                for (point, factor) in points.iter_mut().zip(cast_slice(&spectrum.0)) {
                    *point = self.mul(*point, *factor);
                }
                self.backward(points, |_, product| product, poly, idle);
            },
        );
        zeroize::Zeroize::zeroize(&mut scratch.0);
    }
}
