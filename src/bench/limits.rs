//! How fast one core can compute and read memory, and so how fast a stage could be at best.

use std::hint::black_box;
use std::time::Instant;

use fhe_core::cmux::Work;
use pulp::{Arch, Simd, WithSimd};
use serde::Serialize;

/// The best speeds of one core.
#[derive(Clone, Copy, Serialize)]
pub struct Speeds {
    /// Sums and products of doubles, half of each and none fused, as the kernel has them.
    pub flops_per_second: f64,
    /// From main memory.
    pub bytes_per_second: f64,
}

/// The least time that some work could take, if only arithmetic or only memory held it back.
#[derive(Clone, Copy, Serialize)]
pub struct Limit {
    pub arithmetic_seconds: f64,
    pub memory_seconds: f64,
    /// The larger of the two.
    pub seconds: f64,
}

/// Independent chains of sums and of products, enough to fill the pipelines and few enough to
/// stay in 16 registers. It returns the number of operations.
struct Arithmetic;

impl WithSimd for Arithmetic {
    type Output = usize;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> usize {
        const CHAINS: usize = 7;
        const STEPS: usize = 1 << 17;
        let one = simd.splat_f64s(black_box(1.0));
        let [mut sums, mut products] = black_box([[one; CHAINS]; 2]);
        for _ in 0..STEPS {
            for chain in 0..CHAINS {
                sums[chain] = simd.add_f64s(sums[chain], one);
                products[chain] = simd.mul_f64s(products[chain], one);
            }
        }
        black_box([sums, products]);
        2 * CHAINS * STEPS * S::F64_LANES
    }
}

/// Reads a word of each cache line, in four streams to keep several prefetchers busy. It returns
/// the number of bytes that this brings in.
fn read(lines: &[[u64; 8]]) -> usize {
    let quarter = lines.len() / 4;
    let streams: [&[[u64; 8]]; 4] =
        std::array::from_fn(|index| &lines[index * quarter..][..quarter]);
    let [a, b, c, d] = black_box(streams);
    black_box(
        itertools::izip!(a, b, c, d).fold(0, |sum, (a, b, c, d)| sum ^ a[0] ^ b[0] ^ c[0] ^ d[0]),
    );
    size_of_val(lines)
}

/// The highest rate of a few tries, since whatever disturbs a try can only slow it.
fn best_rate(work: impl Fn() -> usize) -> f64 {
    let rate = |_| {
        let start = Instant::now();
        work() as f64 / start.elapsed().as_secs_f64()
    };
    (0..8).map(rate).fold(0.0, f64::max)
}

impl Speeds {
    pub(super) fn measure() -> Self {
        // 256 MB, which is more than the caches hold.
        let lines = vec![[1; 8]; 4 << 20];
        Self {
            flops_per_second: best_rate(|| Arch::new().dispatch(Arithmetic)),
            bytes_per_second: best_rate(|| read(&lines)),
        }
    }

    pub(super) fn limit(self, work: Work) -> Limit {
        let arithmetic_seconds = work.flops as f64 / self.flops_per_second;
        let memory_seconds = work.bytes as f64 / self.bytes_per_second;
        Limit {
            arithmetic_seconds,
            memory_seconds,
            seconds: arithmetic_seconds.max(memory_seconds),
        }
    }
}
