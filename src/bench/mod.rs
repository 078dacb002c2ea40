//! Measurements. `frog bench`, `frog compare` and `cargo bench` all run these definitions.
//!
//! A [`Case`] prepares a [`Workload`], and each call of that is one [`Lap`]. A sample is the mean
//! of some laps, and a row of a report has several samples.

pub(crate) mod case;
pub(crate) mod cases;
pub(crate) mod compare;
pub(crate) mod limits;
mod lookups;
pub(crate) mod noise;
mod plain_tfhe;
mod primitives;
pub(crate) mod report;
mod rig;
mod row;
pub(crate) mod sampler;
mod split;
pub mod stats;
mod turn;
mod walk;

use std::collections::BTreeMap;
use std::ops::AddAssign;
use std::time::{Duration, Instant};

pub use case::{Case, Effort, Tier};
pub use cases::all;
use fhe_core::{Cost, Engine};
pub use rig::Rig;
pub(crate) use row::{Counts, Row};
use split::Split;

/// One timed run of a workload.
#[derive(Default)]
pub struct Lap {
    /// The wall time of the measured part.
    pub took: Duration,
    /// How many operations that was.
    pub operations: u32,
    cost: Cost,
    /// Where the time of a turn went, and what each scope of the rules computed in it.
    split: Split,
    scopes: BTreeMap<&'static str, Cost>,
}

impl Lap {
    fn new(took: Duration, operations: usize, cost: Cost) -> Self {
        Self { took, operations: operations as u32, cost, ..Self::default() }
    }

    /// Times one operation on `b`.
    fn of<T>(b: &impl Engine, operation: impl FnOnce() -> T) -> (Self, T) {
        let (before, start) = (b.cost(), Instant::now());
        let result = operation();
        (Self::new(start.elapsed(), 1, b.cost() - before), result)
    }

    /// The time of one operation.
    fn seconds(&self) -> f64 {
        self.took.as_secs_f64() / f64::from(self.operations)
    }
}

impl AddAssign<&Self> for Lap {
    fn add_assign(&mut self, later: &Self) {
        self.took += later.took;
        self.operations += later.operations;
        self.cost = self.cost + later.cost;
        self.split.iter_mut().zip(later.split).for_each(|(part, later)| *part += later);
        for (name, &cost) in &later.scopes {
            let total = self.scopes.entry(name).or_default();
            *total = *total + cost;
        }
    }
}

/// Runs a lap at each call. It fails if the opened answer is wrong.
pub type Workload = Box<dyn FnMut() -> anyhow::Result<Lap>>;

/// The sum of so many laps.
fn run(workload: &mut Workload, laps: u32) -> anyhow::Result<Lap> {
    (0..laps).try_fold(Lap::default(), |mut total, _| {
        total += &workload()?;
        Ok(total)
    })
}

fn check<T: PartialEq + std::fmt::Debug>(opened: T, expected: T) -> anyhow::Result<()> {
    anyhow::ensure!(opened == expected, "the answer opened to {opened:?}, not {expected:?}");
    Ok(())
}
