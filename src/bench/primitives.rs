//! Single bootstraps and their parts, each on one thread.

use std::time::Instant;

use anyhow::{Context, Result};
use fhe_core::cmux::{EvalKey, Ggsw, Glwe, N, SmallLwe};
use fhe_core::{Board, Cost, Engine};

use super::rig::{Opener, Recipe};
use super::{Lap, Rig, Workload, check};

/// One AND, which is one bootstrap on `boolean` and on `integer`.
pub struct OneGate;

impl Recipe for OneGate {
    fn build<B: Engine + 'static>(self, b: B, mut opener: Opener) -> Workload {
        Box::new(move || {
            let inputs: [bool; 2] = rand::random();
            let [x, y] = inputs.map(|input| b.veil(input));
            b.seal(&[&[b.pack([x.clone(), y.clone()])]]);
            let (lap, sealed) = Lap::of(&b, || b.seal(&[&[b.pack([b.and(&x, &y)])]]));
            check(opener.open(sealed)?, vec![u32::from(inputs == [true; 2])]).map(|()| lap)
        })
    }
}

/// A part of the `cmux` back end's work.
#[derive(Clone, Copy)]
pub enum Part {
    /// Key switch, blind rotation and lift, for this many bits together.
    CircuitBootstrap(usize),
    /// Each in a full batch.
    KeySwitch,
    Cmux,
}

/// Bootstraps unknown bits, chooses with the results, and times one part of that.
pub fn part(rig: &Rig, part: Part) -> Result<Workload> {
    const CHAIN: u32 = 16;
    let key = EvalKey::new(rig.cmux_keys().public()).context("the key is whole")?;
    let (_, mut opener) = rig.cmux(Board::NONE)?;
    let [zero, one] = [0, 1 << 63].map(|body| Glwe::from_integers([&[0; N], &[body; N]]));
    let batch = if let Part::CircuitBootstrap(batch) = part { batch } else { EvalKey::BATCH };
    Ok(Box::new(move || {
        let bootstrap = |small: &[SmallLwe]| -> Vec<Ggsw> {
            let rotated =
                key.blind_rotate(small.iter().map(|input| key.modulus_switch(input)).collect());
            rotated.iter().map(|table| key.to_ggsw(table, 0)).collect()
        };
        let noise: Vec<_> = (0..batch)
            .map(|_| {
                SmallLwe(rand::random_iter().take(key.params().small_dimension() + 1).collect())
            })
            .collect();
        let inputs: Vec<Glwe> =
            bootstrap(&noise).iter().map(|bit| key.cmux(bit, &zero, &one, 0, false)).collect();

        let start = Instant::now();
        let small = key.key_switch(&inputs.iter().map(|input| (input, 0)).collect::<Vec<_>>());
        let switched = start.elapsed();
        let selectors = bootstrap(&small);
        let bootstrapped = start.elapsed();
        // The chain stays 0 under a clear selector, and its last link gives 1 under a set one.
        let chain = |bit: &Ggsw| {
            key.cmux(
                bit,
                &(1..CHAIN).fold(zero.clone(), |link, _| key.cmux(bit, &link, &link, 1, true)),
                &one,
                0,
                false,
            )
        };
        let outputs: Vec<Glwe> = selectors.iter().map(chain).collect();
        let chosen = start.elapsed();

        for (input, output) in inputs.iter().zip(&outputs) {
            check(opener.open(vec![output.seal()])?, opener.open(vec![input.seal()])?)?;
        }
        let (count, none) = (batch as u64, Cost::default());
        Ok(match part {
            Part::KeySwitch => Lap { took: switched, cost: none, operations: batch as u32 },
            Part::CircuitBootstrap(_) => Lap {
                took: bootstrapped,
                cost: Cost { bootstraps: count, depth: count, ..none },
                operations: batch as u32,
            },
            Part::Cmux => Lap {
                took: chosen - bootstrapped,
                cost: Cost { cmuxes: count * u64::from(CHAIN), ..none },
                operations: batch as u32 * CHAIN,
            },
        })
    }))
}
