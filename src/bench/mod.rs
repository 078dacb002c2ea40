//! Measurements. `frog bench`, `frog compare` and `cargo bench` all run these definitions.

mod cases;
pub(crate) mod compare;
mod confined;
mod lookups;
pub(crate) mod machine;
pub(crate) mod plots;
mod primitives;
mod rig;
pub(crate) mod sheet;
pub mod stats;
mod turn;
mod walk;

use std::time::{Duration, Instant};

pub use cases::{Case, all};
use fhe_core::{Cost, Engine};
pub use rig::Rig;
use serde::Serialize;

/// One timed run of a workload, whose answer has been checked.
pub struct Lap {
    /// The wall time of the measured part.
    pub took: Duration,
    cost: Cost,
    /// How many operations that was.
    pub operations: u32,
}

impl Lap {
    /// Times one operation on `b`.
    fn of<T>(b: &impl Engine, operation: impl FnOnce() -> T) -> (Self, T) {
        let (before, start) = (b.cost(), Instant::now());
        let result = operation();
        (Self { took: start.elapsed(), cost: b.cost() - before, operations: 1 }, result)
    }
}

/// Runs a lap at each call. It fails if the opened answer is wrong.
pub type Workload = Box<dyn FnMut() -> anyhow::Result<Lap>>;

/// The averages of one operation.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct Figures {
    pub seconds: f64,
    pub bootstraps: f64,
    pub depth: f64,
    pub cmuxes: f64,
}

impl Figures {
    pub fn measure(mut workload: Workload, laps: u32) -> anyhow::Result<Self> {
        let (mut took, mut cost, mut operations) = (Duration::ZERO, Cost::default(), 0.0);
        for _ in 0..laps {
            let lap = workload()?;
            (took, cost, operations) =
                (took + lap.took, cost + lap.cost, operations + f64::from(lap.operations));
        }
        let [bootstraps, depth, cmuxes] =
            [cost.bootstraps, cost.depth, cost.cmuxes].map(|total| total as f64 / operations);
        Ok(Self { seconds: took.as_secs_f64() / operations, bootstraps, depth, cmuxes })
    }
}

fn check<T: PartialEq + std::fmt::Debug>(opened: T, expected: T) -> anyhow::Result<()> {
    anyhow::ensure!(opened == expected, "the answer opened to {opened:?}, not {expected:?}");
    Ok(())
}
