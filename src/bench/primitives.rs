//! Single bootstraps and their stages, each on one thread.

use std::time::{Duration, Instant};

use anyhow::Result;
use fhe_core::cmux::{Candidate, Ggsw, Glwe, N, SmallLwe, Stage, TimingKey, Work};
use fhe_core::{Cost, Engine};

use super::case::Setting;
use super::rig::{Opener, Recipe};
use super::{Lap, Rig, Workload, check};

/// One AND, which is one bootstrap on `boolean` and on `integer`.
pub struct OneGate;

impl Recipe for OneGate {
    fn build<B: Engine + 'static>(self, b: B, opener: Opener) -> Workload {
        Box::new(move || {
            let inputs: [bool; 2] = rand::random();
            let [x, y] = inputs.map(|input| b.veil(input));
            b.seal(&[&[b.pack([x.clone(), y.clone()])]]);
            let (lap, sealed) = Lap::of(&b, || b.seal(&[&[b.pack([b.and(&x, &y)])]]));
            check(opener.open(sealed)?, vec![u32::from(inputs == [true; 2])]).map(|()| lap)
        })
    }
}

/// The CMuxes that are timed under each selector.
const CHAIN: usize = 16;

/// The time of each [`Stage`].
type Times = [Duration; Stage::ALL.len()];

fn timed<T>(times: &mut Times, stage: Stage, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    times[stage as usize] = start.elapsed();
    result
}

/// Some stages of the work of `cmux`. Every lap runs all of them in order, so that each finds the
/// caches as it would in a match, and their times add up.
#[derive(Clone, Copy)]
pub struct Stages {
    pub timed: &'static [Stage],
    /// The bits that are bootstrapped together.
    pub batch: usize,
    pub setting: Setting,
}

impl Stages {
    /// What one operation takes. Only the two large keys come from main memory, once for a batch.
    pub fn work(self) -> Work {
        let work = |stage: &Stage| stage.work(self.setting.set());
        let streamed =
            self.timed.iter().filter(|stage| matches!(stage, Stage::KeySwitch | Stage::Rotation));
        Work {
            flops: self.timed.iter().map(|stage| work(stage).flops).sum(),
            bytes: streamed.map(|stage| work(stage).bytes).sum::<u64>() / self.batch as u64,
        }
    }

    fn lap(self, times: Times) -> Lap {
        let (took, count) =
            (self.timed.iter().map(|&stage| times[stage as usize]).sum(), self.batch as u64);
        let bootstraps = if self.timed.contains(&Stage::Rotation) { count } else { 0 };
        match self.timed {
            [Stage::Cmux] => Lap::new(
                took,
                self.batch * CHAIN,
                Cost { cmuxes: count * CHAIN as u64, ..Cost::default() },
            ),
            _ => Lap::new(took, self.batch, Cost { bootstraps, depth: bootstraps, cmuxes: 0 }),
        }
    }

    pub fn workload(self, rig: &Rig) -> Result<Workload> {
        match self.setting.searched {
            Some(set) => Ok(self.under_timing_key(set)),
            None => self.under_joint_key(rig),
        }
    }

    /// A searched set has no secret key, so there is no answer to check.
    fn under_timing_key(self, set: Candidate) -> Workload {
        let key = TimingKey::new(set);
        Box::new(move || {
            let (mut times, runs) =
                (Times::default(), Stage::ALL.map(|stage| key.prepare(stage, self.batch)));
            for (stage, run) in Stage::ALL.into_iter().zip(runs) {
                let repeats = if stage == Stage::Cmux { CHAIN } else { 1 };
                timed(&mut times, stage, || (0..repeats).for_each(|_| run()));
            }
            Ok(self.lap(times))
        })
    }

    /// Bootstraps unknown bits, and chooses with the results.
    fn under_joint_key(self, rig: &Rig) -> Result<Workload> {
        let (key, opener) = rig.cmux(self.setting.set().players());
        let [zero, one] = [0, 1 << 63].map(|body| Glwe::from_integers([&[0; N], &[body; N]]));
        let noise =
            |_| SmallLwe(rand::random_iter().take(key.params().small_dimension() + 1).collect());
        let rotated = key
            .blind_rotate((0..self.batch).map(|index| key.modulus_switch(&noise(index))).collect());
        let input = |rotated| key.cmux(&key.to_ggsw(rotated, 0), &zero, &one, 0, false);
        let inputs: Vec<Glwe> = rotated.iter().map(input).collect();
        let bits = opener.open(inputs.iter().map(Glwe::seal).collect())?;
        Ok(Box::new(move || {
            let (times, fronts) =
                (&mut Times::default(), Vec::from_iter(inputs.iter().map(|input| (input, 0))));
            let small = timed(times, Stage::KeySwitch, || key.key_switch(&fronts));
            let rotated = timed(times, Stage::Rotation, || {
                key.blind_rotate(small.iter().map(|input| key.modulus_switch(input)).collect())
            });
            let glevs: Vec<_> = timed(times, Stage::Trace, || {
                rotated.iter().map(|glwe| key.to_glev(glwe, 0)).collect()
            });
            let selectors: Vec<_> = timed(times, Stage::SchemeSwitch, || {
                glevs.iter().map(|glev| key.glev_to_ggsw(glev)).collect()
            });
            // Every coefficient of an input holds its bit, so no rotation changes it. The last
            // link gives 1 under a set selector, and the chain under a clear one.
            let chain = |(bit, input): (&Ggsw, &Glwe)| {
                let chain =
                    (1..CHAIN).fold(input.clone(), |link, _| key.cmux(bit, &link, &link, 1, false));
                key.cmux(bit, &chain, &one, 0, false)
            };
            let outputs: Vec<_> =
                timed(times, Stage::Cmux, || selectors.iter().zip(&inputs).map(chain).collect());
            check(&opener.open(outputs.iter().map(Glwe::seal).collect())?, &bits)?;
            Ok(self.lap(*times))
        }))
    }
}
