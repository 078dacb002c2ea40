//! Vectors of `W` doubles. Every lane gets the same correctly rounded operations whatever the
//! width, so results agree to the bit across machines. No product is fused with a sum, because
//! WebAssembly has no fused multiply-add that rounds alike everywhere.

use bytemuck::Pod;

pub trait Lanes<const W: usize>: Copy + Send + Sync + 'static {
    type V: Pod + Send + Sync;

    /// Runs `f` with these instructions enabled. Whatever it calls must be inlined.
    #[inline(always)]
    fn vectorize<R>(self, f: impl FnOnce() -> R) -> R {
        f()
    }

    fn splat(self, value: f64) -> Self::V;
    fn add(self, a: Self::V, b: Self::V) -> Self::V;
    fn sub(self, a: Self::V, b: Self::V) -> Self::V;
    fn mul(self, a: Self::V, b: Self::V) -> Self::V;
    /// To the nearest integer, ties to even.
    fn round(self, a: Self::V) -> Self::V;

    /// Cuts the vectors into runs of `run < W` lanes, and swaps the odd runs of `a` with the even
    /// runs of `b`: `a0 a1 a2 a3` and `b0 b1 b2 b3` become `a0 b0 a2 b2` and `a1 b1 a3 b3`.
    fn interleave(self, run: usize, a: Self::V, b: Self::V) -> [Self::V; 2];

    /// Asks for a cache line to be brought near. The address need not be valid.
    #[inline(always)]
    fn prefetch(self, _address: *const u8) {}

    /// The vector with these lanes.
    #[inline(always)]
    fn vector(self, lanes: [f64; W]) -> Self::V {
        bytemuck::pod_read_unaligned(bytemuck::cast_slice(&lanes))
    }

    /// `a` less the nearest integer, in `[-1/2, 1/2]`. It is exact.
    #[inline(always)]
    fn reduce(self, a: Self::V) -> Self::V {
        self.sub(a, self.round(a))
    }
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

/// Plain arrays. Compilers map pairs of doubles onto NEON and the like.
#[derive(Clone, Copy)]
pub struct Portable<const W: usize>;

impl<const W: usize> Lanes<W> for Portable<W>
where
    [f64; W]: Pod,
{
    type V = [f64; W];

    #[inline(always)]
    fn splat(self, value: f64) -> Self::V {
        [value; W]
    }

    arithmetic! { self;
        add(a, b) => std::array::from_fn(|lane| a[lane] + b[lane]);
        sub(a, b) => std::array::from_fn(|lane| a[lane] - b[lane]);
        mul(a, b) => std::array::from_fn(|lane| a[lane] * b[lane]);
        round(a) => a.map(f64::round_ties_even);
    }

    #[inline(always)]
    fn interleave(self, run: usize, mut a: Self::V, mut b: Self::V) -> [Self::V; 2] {
        for lane in 0..W {
            if lane & run != 0 {
                std::mem::swap(&mut a[lane], &mut b[lane ^ run]);
            }
        }
        [a, b]
    }
}

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
pub mod wasm {
    use std::arch::wasm32::*;

    use super::Lanes;

    /// WebAssembly's 128-bit vectors.
    #[derive(Clone, Copy)]
    pub struct Simd128;

    impl Lanes<2> for Simd128 {
        type V = v128;

        #[inline(always)]
        fn splat(self, value: f64) -> v128 {
            f64x2_splat(value)
        }

        arithmetic! { self;
            add(a, b) => f64x2_add(a, b);
            sub(a, b) => f64x2_sub(a, b);
            mul(a, b) => f64x2_mul(a, b);
            round(a) => f64x2_nearest(a);
        }

        #[inline(always)]
        fn interleave(self, _: usize, a: v128, b: v128) -> [v128; 2] {
            [i64x2_shuffle::<0, 2>(a, b), i64x2_shuffle::<1, 3>(a, b)]
        }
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
            round(a) => self.avx._mm256_round_pd::<NEAREST>(a);
        }

        #[inline(always)]
        fn interleave(self, run: usize, a: __m256d, b: __m256d) -> [__m256d; 2] {
            let x = self.avx;
            match run {
                1 => [x._mm256_unpacklo_pd(a, b), x._mm256_unpackhi_pd(a, b)],
                _ => {
                    [x._mm256_permute2f128_pd::<0x20>(a, b), x._mm256_permute2f128_pd::<0x31>(a, b)]
                }
            }
        }

        #[inline(always)]
        fn prefetch(self, address: *const u8) {
            self.sse._mm_prefetch::<_MM_HINT_T1>(address.cast());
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
            round(a) => self.avx512f._mm512_roundscale_pd::<NEAREST>(a);
        }

        #[inline(always)]
        fn interleave(self, run: usize, a: __m512d, b: __m512d) -> [__m512d; 2] {
            let x = self.avx512f;
            match run {
                1 => [x._mm512_unpacklo_pd(a, b), x._mm512_unpackhi_pd(a, b)],
                // Lanes 8 to 15 are those of `b`.
                2 => [
                    x._mm512_permutex2var_pd(a, pulp::cast([0u64, 1, 8, 9, 4, 5, 12, 13]), b),
                    x._mm512_permutex2var_pd(a, pulp::cast([2u64, 3, 10, 11, 6, 7, 14, 15]), b),
                ],
                _ => [x._mm512_shuffle_f64x2::<0x44>(a, b), x._mm512_shuffle_f64x2::<0xee>(a, b)],
            }
        }

        #[inline(always)]
        fn prefetch(self, address: *const u8) {
            self.sse._mm_prefetch::<_MM_HINT_T1>(address.cast());
        }
    }
}
