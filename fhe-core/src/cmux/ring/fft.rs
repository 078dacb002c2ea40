//! The negacyclic Fourier transform, for vectors of any width.
//!
//! A real polynomial modulo `X^N + 1` is a complex one modulo `X^(N/2) - i`. Each stage splits
//! every block, a remainder modulo `X^2m - w^2`, into those modulo `X^m - w` and `X^m + w`.
//! There is no twist and no reordering. Blocks are numbered as a binary heap.

use std::f64::consts::TAU;

use super::lanes::Lanes;
use super::{Line, N};

/// The number of complex points.
pub const POINTS: usize = N / 2;

/// The real and the imaginary parts of `W` points.
pub type Complex<V> = [V; 2];

/// The `w` of each block. `libm` is plain Rust, so these are the same on every platform.
fn roots() -> Vec<[f64; 2]> {
    // Angles count 4096ths of a turn, and are folded into the first octant for accuracy.
    const QUARTER: usize = POINTS;
    let sincos = |angle: usize| libm::sincos(TAU * angle as f64 / (4 * QUARTER) as f64);
    let mut angles = vec![0, QUARTER / 2];
    for block in 2..POINTS {
        angles.push(angles[block / 2] / 2 + block % 2 * QUARTER);
    }
    let root = |angle: usize| {
        let within = angle % QUARTER;
        let (low, high) = sincos(within.min(QUARTER - within));
        let (sin, cos) = if within <= QUARTER / 2 { (low, high) } else { (high, low) };
        if angle < QUARTER { [cos, sin] } else { [-sin, cos] }
    };
    angles.into_iter().map(root).collect()
}

/// Cache lines to request a few at a time, while the arithmetic leaves memory idle.
pub struct Prefetch<'a> {
    lines: std::slice::Iter<'a, Line>,
    pace: usize,
}

impl<'a> Prefetch<'a> {
    pub fn new(lines: &'a [Line], calls: usize) -> Self {
        Self { lines: lines.iter(), pace: lines.len().div_ceil(calls) }
    }
}

pub struct Fft<const W: usize, L: Lanes<W>> {
    pub l: L,
    roots: Vec<[f64; 2]>,
    /// For each group of `W` vectors, the roots of its transposed stages, as a heap from 1.
    lane_roots: Vec<[Complex<L::V>; W]>,
}

impl<const W: usize, L: Lanes<W>> Fft<W, L> {
    /// The number of complex vectors.
    pub const LEN: usize = POINTS / W;
    /// The number of groups of `W` vectors; group `g` is block `GROUPS + g`.
    const GROUPS: usize = Self::LEN / W;
    /// How many times one transform offers to prefetch.
    pub const PREFETCHES: usize =
        Self::LEN / 4 * Self::GROUPS.ilog2() as usize / 2 + 2 * Self::GROUPS;

    pub fn new(l: L) -> Self {
        let roots = roots();
        let lane_roots = (Self::GROUPS..2 * Self::GROUPS).map(|group| {
            std::array::from_fn(|node| {
                let stage = node.max(1).ilog2();
                let root = |lane: usize| roots[((group * W + lane) << stage) + node % (1 << stage)];
                [0, 1].map(|part| {
                    bytemuck::pod_read_unaligned(bytemuck::cast_slice(&std::array::from_fn::<
                        _,
                        W,
                        _,
                    >(
                        |lane| root(lane)[part]
                    )))
                })
            })
        });
        Self { l, lane_roots: lane_roots.collect(), roots }
    }

    /// The roots of the `M - 1` blocks under `block`, as a heap from 1, in every lane.
    #[inline(always)]
    fn roots_under<const M: usize>(&self, block: usize) -> [Complex<L::V>; M] {
        let mut roots = [[self.l.splat(0.0); 2]; M];
        for (node, root) in roots.iter_mut().enumerate().skip(1) {
            let [re, im] = self.roots[((block - 1) << node.ilog2()) + node];
            *root = [self.l.splat(re), self.l.splat(im)];
        }
        roots
    }

    /// One stage on `M` vectors in registers, of which there are `BLOCKS` blocks.
    #[inline(always)]
    fn stage<const M: usize, const BLOCKS: usize, const FORWARD: bool>(
        &self,
        x: &mut [Complex<L::V>; M],
        roots: &[Complex<L::V>; M],
    ) {
        let (l, half) = (self.l, M / BLOCKS / 2);
        for pair in 0..if half == 0 { 0 } else { M / 2 } {
            let (block, top) = (pair / half, pair / half * 2 * half + pair % half);
            let ([a_re, a_im], [b_re, b_im], [w_re, w_im]) =
                (x[top], x[top + half], roots[BLOCKS + block]);
            if FORWARD {
                let re = l.sub_product(l.mul(b_re, w_re), b_im, w_im);
                let im = l.add_product(l.mul(b_im, w_re), b_re, w_im);
                x[top] = [l.add(a_re, re), l.add(a_im, im)];
                x[top + half] = [l.sub(a_re, re), l.sub(a_im, im)];
            } else {
                let (re, im) = (l.sub(a_re, b_re), l.sub(a_im, b_im));
                x[top] = [l.add(a_re, b_re), l.add(a_im, b_im)];
                x[top + half] = [
                    l.add_product(l.mul(re, w_re), im, w_im),
                    l.sub_product(l.mul(im, w_re), re, w_im),
                ];
            }
        }
    }

    /// Every stage on `M <= 8` vectors in registers.
    #[inline(always)]
    fn stages<const M: usize, const FORWARD: bool>(
        &self,
        x: &mut [Complex<L::V>; M],
        roots: &[Complex<L::V>; M],
    ) {
        if FORWARD {
            self.stage::<M, 1, true>(x, roots);
            self.stage::<M, 2, true>(x, roots);
            self.stage::<M, 4, true>(x, roots);
        } else {
            self.stage::<M, 4, false>(x, roots);
            self.stage::<M, 2, false>(x, roots);
            self.stage::<M, 1, false>(x, roots);
        }
    }

    #[inline(always)]
    fn prefetch(&self, ahead: &mut Prefetch) {
        for line in ahead.lines.by_ref().take(ahead.pace) {
            self.l.prefetch(&line.0);
        }
    }

    /// Two stages on each of `blocks` blocks, in place.
    #[inline(always)]
    fn pass<const FORWARD: bool>(
        &self,
        data: &mut [Complex<L::V>],
        blocks: usize,
        ahead: &mut Prefetch,
    ) {
        let quarter = Self::LEN / blocks / 4;
        for (index, block) in data.chunks_exact_mut(4 * quarter).enumerate() {
            let roots = self.roots_under::<4>(blocks + index);
            let (low, high) = block.split_at_mut(2 * quarter);
            let ((a, b), (c, d)) = (low.split_at_mut(quarter), high.split_at_mut(quarter));
            for ((a, b), (c, d)) in a.iter_mut().zip(b).zip(c.iter_mut().zip(d)) {
                let mut x = [*a, *b, *c, *d];
                self.stages::<4, FORWARD>(&mut x, &roots);
                [*a, *b, *c, *d] = x;
                self.prefetch(ahead);
            }
        }
    }

    #[inline(always)]
    fn transpose(&self, x: &mut [Complex<L::V>; W]) {
        for part in 0..2 {
            let mut rows = [x[0][part]; W];
            for (row, vector) in rows.iter_mut().zip(x.iter()) {
                *row = vector[part];
            }
            for (row, vector) in self.l.transpose(rows).into_iter().zip(x.iter_mut()) {
                vector[part] = row;
            }
        }
    }

    /// The last stages, on each group of `W` vectors. Those within a vector run on the transposed
    /// group, and the spectrum stays transposed: products do not care about the order of points.
    #[inline(always)]
    fn tail<const FORWARD: bool>(&self, data: &mut [Complex<L::V>], ahead: &mut Prefetch) {
        for (group, (slot, lane_roots)) in
            data.as_chunks_mut::<W>().0.iter_mut().zip(&self.lane_roots).enumerate()
        {
            let (mut x, roots) = (*slot, self.roots_under::<W>(Self::GROUPS + group));
            self.stages::<W, FORWARD>(&mut x, if FORWARD { &roots } else { lane_roots });
            self.prefetch(ahead);
            self.transpose(&mut x);
            self.stages::<W, FORWARD>(&mut x, if FORWARD { lane_roots } else { &roots });
            *slot = x;
            self.prefetch(ahead);
        }
    }

    /// Transforms the polynomial whose vectors `load` gives, each asked for once.
    #[inline(always)]
    pub fn forward(
        &self,
        mut load: impl FnMut(usize) -> L::V,
        spectrum: &mut [Complex<L::V>],
        ahead: &mut Prefetch,
    ) {
        let (spectrum, quarter, roots) =
            (&mut spectrum[..Self::LEN], Self::LEN / 4, self.roots_under::<4>(1));
        for first in 0..quarter {
            let mut x = [[self.l.splat(0.0); 2]; 4];
            for (index, point) in x.iter_mut().enumerate() {
                *point = [load(first + index * quarter), load(first + index * quarter + Self::LEN)];
            }
            self.stages::<4, true>(&mut x, &roots);
            for (index, point) in x.into_iter().enumerate() {
                spectrum[first + index * quarter] = point;
            }
            self.prefetch(ahead);
        }
        for blocks in [4, 16, 64] {
            if blocks < Self::GROUPS {
                self.pass::<true>(spectrum, blocks, ahead);
            }
        }
        self.tail::<true>(spectrum, ahead);
    }

    /// Hands `store` each vector of `POINTS` times the polynomial. The spectrum is used up.
    #[inline(always)]
    pub fn backward(
        &self,
        spectrum: &mut [Complex<L::V>],
        mut store: impl FnMut(usize, L::V),
        ahead: &mut Prefetch,
    ) {
        let (spectrum, quarter, roots) =
            (&mut spectrum[..Self::LEN], Self::LEN / 4, self.roots_under::<4>(1));
        self.tail::<false>(spectrum, ahead);
        for blocks in [64, 16, 4] {
            if blocks < Self::GROUPS {
                self.pass::<false>(spectrum, blocks, ahead);
            }
        }
        for first in 0..quarter {
            let mut x = [
                spectrum[first],
                spectrum[first + quarter],
                spectrum[first + 2 * quarter],
                spectrum[first + 3 * quarter],
            ];
            self.stages::<4, false>(&mut x, &roots);
            for (index, [re, im]) in x.into_iter().enumerate() {
                store(first + index * quarter, re);
                store(first + index * quarter + Self::LEN, im);
            }
            self.prefetch(ahead);
        }
    }

    /// `sum + a * b`.
    #[inline(always)]
    pub fn add_product(
        &self,
        [re, im]: Complex<L::V>,
        a: Complex<L::V>,
        b: Complex<L::V>,
    ) -> Complex<L::V> {
        let l = self.l;
        [
            l.sub_product(l.add_product(re, a[0], b[0]), a[1], b[1]),
            l.add_product(l.add_product(im, a[0], b[1]), a[1], b[0]),
        ]
    }
}
