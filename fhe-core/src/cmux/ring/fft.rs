//! The negacyclic Fourier transform, in radix 4, for vectors of 2, 4 or 8 doubles.
//!
//! A real polynomial modulo `X^N + 1` is a complex one modulo `X^(N/2) - i`. Each of five passes
//! splits every remainder modulo `X^4m - u^4` into those modulo `X^m - u`, `X^m + u`, `X^m - iu`
//! and `X^m + iu`. There is no twist and no reordering.

use std::array::from_fn;
use std::f64::consts::TAU;

use super::lanes::Lanes;
use super::{Line, N};

/// The number of complex points.
pub const POINTS: usize = N / 2;
const PASSES: usize = POINTS.ilog(4) as usize;
/// The floating-point operations of one transform: a butterfly has 12 products and 22 sums.
pub const FLOPS: usize = PASSES * POINTS / 4 * 34;
/// Angles count `2N`ths of a turn.
const QUARTER_TURN: usize = N / 2;

/// The real and the imaginary parts of `W` points.
pub type Complex<V> = [V; 2];
/// The four vectors of one butterfly.
pub type Quad<V> = [Complex<V>; 4];
/// `u`, `u^2` and `u^3`.
type Twiddles<V> = [Complex<V>; 3];

/// The point of the unit circle at `angle`, from the first octant for accuracy. `libm` is plain
/// Rust, so it is the same on every platform.
fn root(angle: usize) -> Complex<f64> {
    let within = angle % QUARTER_TURN;
    let (low, high) = libm::sincos(TAU * within.min(QUARTER_TURN - within) as f64 / (2 * N) as f64);
    let (sin, cos) = if within <= QUARTER_TURN / 2 { (low, high) } else { (high, low) };
    [[cos, sin], [-sin, cos], [-cos, -sin], [sin, -cos]][angle / QUARTER_TURN % 4]
}

/// The angle of `u` for one of the `4^pass` remainders that a pass splits.
fn angle(pass: usize, remainder: usize) -> usize {
    match pass {
        0 => QUARTER_TURN / 4,
        _ => (angle(pass - 1, remainder / 4) + [0, 2, 1, 3][remainder % 4] * QUARTER_TURN) / 4,
    }
}

/// A walk through memory that is needed soon, taken while the arithmetic leaves the bus idle.
#[derive(Clone, Copy)]
pub struct Prefetch {
    address: *const u8,
    stride: usize,
}

impl Prefetch {
    /// A walk that covers `lines` in this many steps. A step fetches two lines at most.
    pub fn new(lines: &[Line], steps: usize) -> Self {
        let stride = size_of_val(lines).div_ceil(2 * steps).min(size_of::<Line>());
        Self { address: lines.as_ptr().cast(), stride }
    }

    /// A walk that stays on one line.
    pub fn idle() -> Self {
        static LINE: u8 = 0;
        Self { address: &LINE, stride: 0 }
    }

    /// The same walk, this many steps on.
    pub fn skip(self, steps: usize) -> Self {
        Self { address: self.address.wrapping_add(2 * steps * self.stride), ..self }
    }

    #[inline(always)]
    pub fn step<const W: usize>(&mut self, l: impl Lanes<W>) {
        for _ in 0..2 {
            l.prefetch(self.address);
            self.address = self.address.wrapping_add(self.stride);
        }
    }
}

pub struct Fft<const W: usize, L: Lanes<W>> {
    pub l: L,
    /// For each pass, the twiddles of each remainder.
    twiddles: [Vec<Twiddles<f64>>; PASSES - 1],
    /// For the last two passes, the twiddles of each lane of each quad.
    lane_twiddles: [Vec<Twiddles<L::V>>; 2],
    /// For each quad, the angle of each lane's `u` in the last pass.
    angles: Vec<[u16; W]>,
    /// `w^k - 1`, for a primitive root of unity `w` of order `N / 2`.
    binomials: Box<[Complex<f64>; POINTS]>,
}

impl<const W: usize, L: Lanes<W>> Fft<W, L> {
    /// The complex vectors of a spectrum.
    pub const LEN: usize = POINTS / W;
    /// The butterflies of a pass.
    pub const QUADS: usize = Self::LEN / 4;
    /// The steps of a [`Prefetch`] that one transform takes.
    pub const STEPS: usize = PASSES * Self::QUADS;

    pub fn new(l: L) -> Self {
        let twiddles = |pass, remainder| [1, 2, 3].map(|k| root(k * angle(pass, remainder)));
        let lane_twiddles = |pass: usize, quad: usize| {
            let lanes: [_; W] =
                from_fn(|lane| twiddles(pass, (quad * W + lane) >> (2 * (PASSES - 1 - pass))));
            from_fn(|k| from_fn(|part| l.vector(lanes.map(|lane| lane[k][part]))))
        };
        Self {
            l,
            twiddles: from_fn(|pass| (0..1 << (2 * pass)).map(|at| twiddles(pass, at)).collect()),
            lane_twiddles: [PASSES - 2, PASSES - 1]
                .map(|pass| (0..Self::QUADS).map(|quad| lane_twiddles(pass, quad)).collect()),
            angles: (0..Self::QUADS)
                .map(|quad| from_fn(|lane| angle(PASSES - 1, quad * W + lane) as u16))
                .collect(),
            binomials: Box::new(from_fn(|k| root(4 * k)).map(|[re, im]| [re - 1.0, im])),
        }
    }

    /// The spectra of `X^(4 * power) - 1`, one vector for each quad. A lane of a quad holds the
    /// four points `u * i^k`, which have the same fourth power.
    #[inline(always)]
    pub fn binomials<const M: usize>(&self, powers: &[u16; M], quads: &mut [[Complex<L::V>; M]]) {
        for (index, &power) in powers.iter().enumerate() {
            for (quad, angles) in quads.iter_mut().zip(&self.angles) {
                let (mut re, mut im) = ([0.0; W], [0.0; W]);
                for lane in 0..W {
                    let exponent = usize::from(angles[lane]) * usize::from(power);
                    [re[lane], im[lane]] = self.binomials[exponent % POINTS];
                }
                quad[index] = [self.l.vector(re), self.l.vector(im)];
            }
        }
    }

    #[inline(always)]
    pub fn add(&self, a: Complex<L::V>, b: Complex<L::V>) -> Complex<L::V> {
        [self.l.add(a[0], b[0]), self.l.add(a[1], b[1])]
    }

    #[inline(always)]
    fn sub(&self, a: Complex<L::V>, b: Complex<L::V>) -> Complex<L::V> {
        [self.l.sub(a[0], b[0]), self.l.sub(a[1], b[1])]
    }

    #[inline(always)]
    pub fn mul(&self, [a, b]: Complex<L::V>, [c, d]: Complex<L::V>) -> Complex<L::V> {
        let l = self.l;
        [l.sub(l.mul(a, c), l.mul(b, d)), l.add(l.mul(b, c), l.mul(a, d))]
    }

    /// The first factor times the conjugate of the second.
    #[inline(always)]
    fn mul_conjugate(&self, [a, b]: Complex<L::V>, [c, d]: Complex<L::V>) -> Complex<L::V> {
        let l = self.l;
        [l.add(l.mul(a, c), l.mul(b, d)), l.sub(l.mul(b, c), l.mul(a, d))]
    }

    /// `a + ib` and `a - ib`.
    #[inline(always)]
    fn add_sub_i(&self, a: Complex<L::V>, b: Complex<L::V>) -> [Complex<L::V>; 2] {
        let l = self.l;
        [[l.sub(a[0], b[1]), l.add(a[1], b[0])], [l.add(a[0], b[1]), l.sub(a[1], b[0])]]
    }

    /// Evaluates `a + bY + cY^2 + dY^3` at `u`, `-u`, `iu` and `-iu`; or goes back, times 4.
    #[inline(always)]
    fn butterfly<const FORWARD: bool>(
        &self,
        [a, b, c, d]: Quad<L::V>,
        u: &Twiddles<L::V>,
    ) -> Quad<L::V> {
        if FORWARD {
            let (b, d) = (self.mul(b, u[0]), self.mul(d, u[2]));
            let (odd_sum, odd_difference) = (self.add(b, d), self.sub(b, d));
            let c = self.mul(c, u[1]);
            let even_sum = self.add(a, c);
            let [third, fourth] = self.add_sub_i(self.sub(a, c), odd_difference);
            [self.add(even_sum, odd_sum), self.sub(even_sum, odd_sum), third, fourth]
        } else {
            let (real_sum, imaginary_sum) = (self.add(a, b), self.add(c, d));
            let [cubic, linear] = self.add_sub_i(self.sub(a, b), self.sub(c, d));
            [
                self.add(real_sum, imaginary_sum),
                self.mul_conjugate(linear, u[0]),
                self.mul_conjugate(self.sub(real_sum, imaginary_sum), u[1]),
                self.mul_conjugate(cubic, u[2]),
            ]
        }
    }

    #[inline(always)]
    fn splat(&self, [a, b, c]: &Twiddles<f64>) -> Twiddles<L::V> {
        let l = self.l;
        [
            [l.splat(a[0]), l.splat(a[1])],
            [l.splat(b[0]), l.splat(b[1])],
            [l.splat(c[0]), l.splat(c[1])],
        ]
    }

    /// A pass in place, if a quarter of one of its remainders still fills a vector.
    #[inline(always)]
    fn pass<const FORWARD: bool>(
        &self,
        pass: usize,
        data: &mut [Complex<L::V>],
        ahead: &mut Prefetch,
    ) {
        let quarter = Self::QUADS >> (2 * pass);
        if quarter == 0 {
            return;
        }
        for (remainder, u) in data.chunks_exact_mut(4 * quarter).zip(&self.twiddles[pass]) {
            let u = self.splat(u);
            let (low, high) = remainder.split_at_mut(2 * quarter);
            let ((a, b), (c, d)) = (low.split_at_mut(quarter), high.split_at_mut(quarter));
            for ((a, b), (c, d)) in a.iter_mut().zip(b).zip(c.iter_mut().zip(d)) {
                [*a, *b, *c, *d] = self.butterfly::<FORWARD>([*a, *b, *c, *d], &u);
                ahead.step(self.l);
            }
        }
    }

    #[inline(always)]
    fn interleave(&self, run: usize, a: Complex<L::V>, b: Complex<L::V>) -> [Complex<L::V>; 2] {
        let (re, im) = (self.l.interleave(run, a[0], b[0]), self.l.interleave(run, a[1], b[1]));
        [[re[0], im[0]], [re[1], im[1]]]
    }

    /// Takes two remainders of two vectors each to one quarter of both in each vector, or back.
    #[inline(always)]
    fn regroup<const FORWARD: bool>(&self, [a, b, c, d]: Quad<L::V>) -> Quad<L::V> {
        let (b, c) = if FORWARD { (c, b) } else { (b, c) };
        let ([a, b], [c, d]) = (self.interleave(W / 2, a, b), self.interleave(W / 2, c, d));
        if FORWARD { [a, b, c, d] } else { [a, c, b, d] }
    }

    /// Transposes each square of four vectors by four lanes.
    #[inline(always)]
    fn transpose(&self, [a, b, c, d]: Quad<L::V>) -> Quad<L::V> {
        let ([a, b], [c, d]) = (self.interleave(1, a, b), self.interleave(1, c, d));
        let ([a, c], [b, d]) = (self.interleave(2, a, c), self.interleave(2, b, d));
        [a, b, c, d]
    }

    /// The passes whose butterflies would lie within a vector: the last, and for `W = 8` the one
    /// before. Lanes are shuffled to put each butterfly across a quad, and the spectrum stays
    /// shuffled, since products do not care about the order of the points.
    #[inline(always)]
    fn lane_passes<const FORWARD: bool>(&self, data: &mut [Complex<L::V>], ahead: &mut Prefetch) {
        let [fourth, fifth] = &self.lane_twiddles;
        for (quad, (u, v)) in data.as_chunks_mut().0.iter_mut().zip(fourth.iter().zip(fifth)) {
            let x = *quad;
            *quad = match (W, FORWARD) {
                (2, true) => self.butterfly::<true>(self.regroup::<true>(x), v),
                (2, false) => self.regroup::<false>(self.butterfly::<false>(x, v)),
                (4, true) => self.butterfly::<true>(self.transpose(x), v),
                (4, false) => self.transpose(self.butterfly::<false>(x, v)),
                (_, true) => {
                    let x = self.butterfly::<true>(self.regroup::<true>(x), u);
                    self.butterfly::<true>(self.transpose(x), v)
                }
                (_, false) => {
                    let x = self.transpose(self.butterfly::<false>(x, v));
                    self.regroup::<false>(self.butterfly::<false>(x, u))
                }
            };
            for _ in 0..W.div_ceil(4) {
                ahead.step(self.l);
            }
        }
    }

    /// Transforms the polynomial whose vectors are those of `poly` under `map`.
    #[inline(always)]
    pub fn forward(
        &self,
        poly: &[L::V],
        map: impl Fn(L::V) -> L::V,
        spectrum: &mut [Complex<L::V>],
        ahead: &mut Prefetch,
    ) {
        let (poly, spectrum) = (&poly[..2 * Self::LEN], &mut spectrum[..Self::LEN]);
        let u = self.splat(&self.twiddles[0][0]);
        for first in 0..Self::QUADS {
            let mut x = [[self.l.splat(0.0); 2]; 4];
            for (quarter, point) in x.iter_mut().enumerate() {
                let index = first + quarter * Self::QUADS;
                *point = [map(poly[index]), map(poly[index + Self::LEN])];
            }
            for (quarter, point) in self.butterfly::<true>(x, &u).iter().enumerate() {
                spectrum[first + quarter * Self::QUADS] = *point;
            }
            ahead.step(self.l);
        }
        self.pass::<true>(1, spectrum, ahead);
        self.pass::<true>(2, spectrum, ahead);
        self.pass::<true>(3, spectrum, ahead);
        self.lane_passes::<true>(spectrum, ahead);
    }

    /// Sets each vector of `poly` to `merge` of itself and that of `POINTS` times the polynomial
    /// which has this spectrum. The spectrum is used up.
    #[inline(always)]
    pub fn backward(
        &self,
        spectrum: &mut [Complex<L::V>],
        merge: impl Fn(L::V, L::V) -> L::V,
        poly: &mut [L::V],
        ahead: &mut Prefetch,
    ) {
        let (poly, spectrum) = (&mut poly[..2 * Self::LEN], &mut spectrum[..Self::LEN]);
        self.lane_passes::<false>(spectrum, ahead);
        self.pass::<false>(3, spectrum, ahead);
        self.pass::<false>(2, spectrum, ahead);
        self.pass::<false>(1, spectrum, ahead);
        let u = self.splat(&self.twiddles[0][0]);
        for first in 0..Self::QUADS {
            let mut x = [[self.l.splat(0.0); 2]; 4];
            for (quarter, point) in x.iter_mut().enumerate() {
                *point = spectrum[first + quarter * Self::QUADS];
            }
            for (quarter, [re, im]) in self.butterfly::<false>(x, &u).iter().enumerate() {
                let index = first + quarter * Self::QUADS;
                poly[index] = merge(poly[index], *re);
                poly[index + Self::LEN] = merge(poly[index + Self::LEN], *im);
            }
            ahead.step(self.l);
        }
    }
}
