//! The gadget product, in which nearly all the time of a match is spent. It allocates nothing.

use std::cell::RefCell;
use std::sync::LazyLock;

use bytemuck::{cast_slice, cast_slice_mut};

use super::fft::{Complex, Fft, POINTS, Prefetch};
use super::lanes::{Lanes, Portable};
use super::{Gadget, Glwe, Line, N, Poly};

/// Ciphertexts in the Fourier domain, interleaved in the order in which a product reads them:
/// for each input polynomial, one for each level of the gadget.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    pub gadget: Gadget,
    pub lines: &'a [Line],
}

/// The ring arithmetic for one instruction set. All give the same bits.
pub trait Kernel: Send + Sync {
    /// How many doubles a vector holds.
    fn width(&self) -> usize;

    /// Writes the `lines` of [`Rows`].
    fn transform(&self, rows: &[Glwe], lines: &mut [Line]);

    fn transformed(&self, rows: &[Glwe]) -> Vec<Line> {
        let mut lines = vec![Line::default(); rows.len() * Line::PER_ROW];
        self.transform(rows, &mut lines);
        lines
    }

    /// Adds to `sum` the digits of `inputs` times `rows`, and meanwhile fetches `ahead`.
    /// The inputs are used up.
    fn accumulate(&self, sum: &mut Glwe, inputs: &mut [Poly], rows: Rows, ahead: &[Line]);

    /// The spectrum of a polynomial, for [`multiply`](Self::multiply).
    fn spectrum(&self, poly: &Poly, spectrum: &mut Poly);

    /// Replaces `poly` by its product with the polynomial that has `spectrum`.
    fn multiply(&self, poly: &mut Poly, spectrum: &Poly);
}

/// The kernels that this processor can run, the fastest first.
pub static KERNELS: LazyLock<Vec<Box<dyn Kernel>>> = LazyLock::new(|| {
    fn boxed<const W: usize, L: Lanes<W, V: Send + Sync>>(lanes: L) -> Box<dyn Kernel> {
        Box::new(Fft::new(lanes))
    }
    #[cfg(target_arch = "x86_64")]
    let wide = [pulp::x86::V4::try_new().map(boxed), pulp::x86::V3::try_new().map(boxed)];
    #[cfg(not(target_arch = "x86_64"))]
    let wide = [None];
    wide.into_iter().flatten().chain([boxed(Portable)]).collect()
});

/// The most rows of a product.
const MAX_ROWS: usize = 8;
/// A spectrum and a little more, so that the same point of each falls into another cache set.
const SPACING: usize = N / 8 + 4;

thread_local! {
    static SPECTRA: RefCell<Vec<Line>> = RefCell::new(vec![Line::default(); MAX_ROWS * SPACING]);
}

impl<const W: usize, L: Lanes<W>> Fft<W, L> {
    /// The spectrum of `poly`, scaled so that a product with it needs no scaling back.
    #[inline(always)]
    fn scaled_spectrum(&self, poly: &Poly, spectrum: &mut [Complex<L::V>]) {
        let (vectors, scale) = (cast_slice::<_, L::V>(&poly.0), self.l.splat(1.0 / POINTS as f64));
        self.forward(
            #[inline(always)]
            |index| self.l.mul(vectors[index], scale),
            spectrum,
            &mut Prefetch::new(&[], 1),
        );
    }

    #[inline(always)]
    fn product(
        &self,
        sum: &mut Glwe,
        inputs: &mut [Poly],
        rows: Rows,
        ahead: &[Line],
        spectra: &mut [Complex<L::V>],
    ) {
        let (l, Gadget { base_log, levels }) = (self.l, rows.gadget);
        let (count, spacing, base) =
            (inputs.len() * levels, SPACING * 4 / W, l.splat(f64::from(1u32 << base_log)));
        let (spectra, ahead) = (
            &mut spectra[..MAX_ROWS * spacing],
            &mut Prefetch::new(ahead, (count + 2) * Self::PREFETCHES),
        );

        for (row, spectrum) in spectra.chunks_exact_mut(spacing).take(count).enumerate() {
            let rest = &mut cast_slice_mut::<_, L::V>(&mut inputs[row / levels].0)[..N / W];
            self.forward(
                #[inline(always)]
                |index| {
                    let scaled = l.mul(rest[index], base);
                    let digit = l.round(scaled);
                    rest[index] = l.sub(scaled, digit);
                    digit
                },
                spectrum,
                ahead,
            );
        }

        for (point, keys) in cast_slice::<_, [Complex<L::V>; 2]>(rows.lines)
            .chunks_exact(count)
            .take(Self::LEN)
            .enumerate()
        {
            let (mut mask, mut body) = ([l.splat(0.0); 2], [l.splat(0.0); 2]);
            for (row, key) in keys.iter().enumerate().take(MAX_ROWS) {
                let digit = spectra[row * spacing + point];
                (mask, body) =
                    (self.add_product(mask, digit, key[0]), self.add_product(body, digit, key[1]));
            }
            (spectra[point], spectra[spacing + point]) = (mask, body);
        }

        for (poly, spectrum) in sum.0.iter_mut().zip(spectra.chunks_exact_mut(spacing)) {
            let vectors = &mut cast_slice_mut::<_, L::V>(&mut poly.0)[..N / W];
            self.backward(
                spectrum,
                #[inline(always)]
                |index, term| {
                    let total = l.add(vectors[index], term);
                    vectors[index] = l.sub(total, l.round(total));
                },
                ahead,
            );
        }
    }
}

impl<const W: usize, L: Lanes<W, V: Send + Sync>> Kernel for Fft<W, L> {
    fn width(&self) -> usize {
        W
    }

    fn transform(&self, rows: &[Glwe], lines: &mut [Line]) {
        let (polys, mut spectrum) = (2 * rows.len(), Poly::ZERO);
        for (index, poly) in rows.iter().flat_map(|row| row.0.iter()).enumerate() {
            self.spectrum(poly, &mut spectrum);
            let slots = cast_slice_mut::<_, Complex<L::V>>(lines).chunks_exact_mut(polys);
            slots.zip(cast_slice(&spectrum.0)).for_each(|(slots, point)| slots[index] = *point);
        }
    }

    fn accumulate(&self, sum: &mut Glwe, inputs: &mut [Poly], rows: Rows, ahead: &[Line]) {
        SPECTRA.with_borrow_mut(|spectra| {
            self.l.vectorize(
                #[inline(always)]
                || self.product(sum, inputs, rows, ahead, cast_slice_mut(spectra)),
            )
        });
    }

    fn spectrum(&self, poly: &Poly, spectrum: &mut Poly) {
        self.l.vectorize(
            #[inline(always)]
            || self.scaled_spectrum(poly, cast_slice_mut(&mut spectrum.0)),
        );
    }

    fn multiply(&self, poly: &mut Poly, spectrum: &Poly) {
        let (mut scratch, idle) = (Poly::ZERO, &mut Prefetch::new(&[], 1));
        self.l.vectorize(
            #[inline(always)]
            || {
                let (vectors, points) =
                    (cast_slice_mut::<_, L::V>(&mut poly.0), cast_slice_mut(&mut scratch.0));
                self.forward(
                    #[inline(always)]
                    |index| vectors[index],
                    points,
                    idle,
                );
                for (point, factor) in points.iter_mut().zip(cast_slice(&spectrum.0)) {
                    *point = self.add_product([self.l.splat(0.0); 2], *point, *factor);
                }
                self.backward(
                    points,
                    #[inline(always)]
                    |index, product| vectors[index] = product,
                    idle,
                );
            },
        );
        zeroize::Zeroize::zeroize(&mut scratch.0);
    }
}
