//! Vectors of `W` doubles. Every lane gets the same correctly rounded operations whatever the
//! width, which is why results agree to the bit across machines.

use bytemuck::Pod;

pub trait Lanes<const W: usize>: Copy + Send + Sync + 'static {
    type V: Pod;

    /// Runs `f` with these instructions enabled. Whatever it calls must be inlined.
    fn vectorize<R>(self, f: impl FnOnce() -> R) -> R;
    fn splat(self, value: f64) -> Self::V;
    fn add(self, a: Self::V, b: Self::V) -> Self::V;
    fn sub(self, a: Self::V, b: Self::V) -> Self::V;
    fn mul(self, a: Self::V, b: Self::V) -> Self::V;
    /// `c + a * b`, rounded once.
    fn add_product(self, c: Self::V, a: Self::V, b: Self::V) -> Self::V;
    /// `c - a * b`, rounded once.
    fn sub_product(self, c: Self::V, a: Self::V, b: Self::V) -> Self::V;
    /// To the nearest integer, ties to even.
    fn round(self, a: Self::V) -> Self::V;
    fn transpose(self, rows: [Self::V; W]) -> [Self::V; W];
    /// Asks for a cache line to be brought near.
    fn prefetch(self, _line: &[f64; 8]) {}
}

/// The arithmetic of [`Lanes`], given the name of each operation.
macro_rules! arithmetic {
    ($this:ident; $($method:ident($($arg:ident),*) => $body:expr;)*) => {$(
        #[inline(always)]
        fn $method($this, $($arg: Self::V),*) -> Self::V {
            $body
        }
    )*};
}

/// Pairs of doubles, which compilers map onto NEON and the like.
#[derive(Clone, Copy)]
pub struct Portable;

impl Lanes<2> for Portable {
    type V = [f64; 2];

    #[inline(always)]
    fn vectorize<R>(self, f: impl FnOnce() -> R) -> R {
        f()
    }

    #[inline(always)]
    fn splat(self, value: f64) -> Self::V {
        [value; 2]
    }

    arithmetic! { self;
        add(a, b) => [a[0] + b[0], a[1] + b[1]];
        sub(a, b) => [a[0] - b[0], a[1] - b[1]];
        mul(a, b) => [a[0] * b[0], a[1] * b[1]];
        add_product(c, a, b) => [a[0].mul_add(b[0], c[0]), a[1].mul_add(b[1], c[1])];
        sub_product(c, a, b) => [(-a[0]).mul_add(b[0], c[0]), (-a[1]).mul_add(b[1], c[1])];
        round(a) => [a[0].round_ties_even(), a[1].round_ties_even()];
    }

    #[inline(always)]
    fn transpose(self, [a, b]: [Self::V; 2]) -> [Self::V; 2] {
        [[a[0], b[0]], [a[1], b[1]]]
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{
        __m256d, __m512d, _MM_FROUND_NO_EXC, _MM_FROUND_TO_NEAREST_INT, _MM_HINT_T1,
    };

    use pulp::x86::{V3, V4};

    use super::Lanes;

    const NEAREST: i32 = _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC;

    impl Lanes<4> for V3 {
        type V = __m256d;

        #[inline(always)]
        fn vectorize<R>(self, f: impl FnOnce() -> R) -> R {
            V3::vectorize(self, f)
        }

        #[inline(always)]
        fn splat(self, value: f64) -> __m256d {
            self.avx._mm256_set1_pd(value)
        }

        arithmetic! { self;
            add(a, b) => self.avx._mm256_add_pd(a, b);
            sub(a, b) => self.avx._mm256_sub_pd(a, b);
            mul(a, b) => self.avx._mm256_mul_pd(a, b);
            add_product(c, a, b) => self.fma._mm256_fmadd_pd(a, b, c);
            sub_product(c, a, b) => self.fma._mm256_fnmadd_pd(a, b, c);
            round(a) => self.avx._mm256_round_pd::<NEAREST>(a);
        }

        #[inline(always)]
        fn transpose(self, [a, b, c, d]: [__m256d; 4]) -> [__m256d; 4] {
            let x = self.avx;
            let (ab_even, ab_odd) = (x._mm256_unpacklo_pd(a, b), x._mm256_unpackhi_pd(a, b));
            let (cd_even, cd_odd) = (x._mm256_unpacklo_pd(c, d), x._mm256_unpackhi_pd(c, d));
            [
                x._mm256_permute2f128_pd::<0x20>(ab_even, cd_even),
                x._mm256_permute2f128_pd::<0x20>(ab_odd, cd_odd),
                x._mm256_permute2f128_pd::<0x31>(ab_even, cd_even),
                x._mm256_permute2f128_pd::<0x31>(ab_odd, cd_odd),
            ]
        }

        #[inline(always)]
        fn prefetch(self, line: &[f64; 8]) {
            self.sse._mm_prefetch::<_MM_HINT_T1>(line.as_ptr().cast());
        }
    }

    impl Lanes<8> for V4 {
        type V = __m512d;

        #[inline(always)]
        fn vectorize<R>(self, f: impl FnOnce() -> R) -> R {
            V4::vectorize(self, f)
        }

        #[inline(always)]
        fn splat(self, value: f64) -> __m512d {
            self.avx512f._mm512_set1_pd(value)
        }

        arithmetic! { self;
            add(a, b) => self.avx512f._mm512_add_pd(a, b);
            sub(a, b) => self.avx512f._mm512_sub_pd(a, b);
            mul(a, b) => self.avx512f._mm512_mul_pd(a, b);
            add_product(c, a, b) => self.avx512f._mm512_fmadd_pd(a, b, c);
            sub_product(c, a, b) => self.avx512f._mm512_fnmadd_pd(a, b, c);
            round(a) => self.avx512f._mm512_roundscale_pd::<NEAREST>(a);
        }

        /// Interleaves rows one apart by doubles, then two and four apart by pairs of doubles.
        #[inline(always)]
        fn transpose(self, mut rows: [__m512d; 8]) -> [__m512d; 8] {
            let x = self.avx512f;
            for top in [0, 2, 4, 6] {
                let (a, b) = (rows[top], rows[top + 1]);
                (rows[top], rows[top + 1]) =
                    (x._mm512_unpacklo_pd(a, b), x._mm512_unpackhi_pd(a, b));
            }
            for (top, bottom) in [(0, 2), (1, 3), (4, 6), (5, 7), (0, 4), (1, 5), (2, 6), (3, 7)] {
                let (a, b) = (rows[top], rows[bottom]);
                (rows[top], rows[bottom]) =
                    (x._mm512_shuffle_f64x2::<0x88>(a, b), x._mm512_shuffle_f64x2::<0xdd>(a, b));
            }
            rows
        }

        #[inline(always)]
        fn prefetch(self, line: &[f64; 8]) {
            self.sse._mm_prefetch::<_MM_HINT_T1>(line.as_ptr().cast());
        }
    }
}
