//! What a computation costs, in operations that mean the same on every machine.

use std::ops::{Add, Sub};

use serde::Serialize;

/// Counts of the expensive operations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Cost {
    /// Blind rotations.
    pub bootstraps: u64,
    /// The longest chain of bootstraps that wait for each other, summed over the runs.
    pub depth: u64,
    /// CMuxes outside of bootstraps.
    pub cmuxes: u64,
}

impl Cost {
    /// The share of each of `count` equal runs, rounded up.
    pub fn per(self, count: u64) -> Self {
        let [bootstraps, depth, cmuxes] =
            [self.bootstraps, self.depth, self.cmuxes].map(|total| total.div_ceil(count.max(1)));
        Self { bootstraps, depth, cmuxes }
    }
}

impl Add for Cost {
    type Output = Self;

    fn add(self, later: Self) -> Self {
        Self {
            bootstraps: self.bootstraps + later.bootstraps,
            depth: self.depth + later.depth,
            cmuxes: self.cmuxes + later.cmuxes,
        }
    }
}

impl Sub for Cost {
    type Output = Self;

    fn sub(self, earlier: Self) -> Self {
        Self {
            bootstraps: self.bootstraps - earlier.bootstraps,
            depth: self.depth - earlier.depth,
            cmuxes: self.cmuxes - earlier.cmuxes,
        }
    }
}
