//! The gates of the `cmux` back end, on ciphertexts and in rehearsal.

use std::sync::Arc;

use serde::Serialize;

use super::bootstrap::Ggsw;
use super::key::EvalKey;
use super::ring::Glwe;
use crate::Sample;
use crate::graph::{Evaluator, Gate, Job, Value};
use crate::pattern::Pattern;

#[derive(Serialize)]
pub enum CmuxGate {
    /// A public polynomial; `None` is zero, which is common and quick to hash.
    Constant(Option<Pattern>),
    /// The first input plus the second times `X^-shift`.
    Xor { shift: u16 },
    /// On a selector and two polynomials: see [`EvalKey::cmux`].
    Cmux { shift: u16, flip: bool },
    /// One coefficient of the input, perhaps inverted, in front of zeros: see [`EvalKey::isolate`].
    Isolate { coefficient: u16, flip: bool },
    /// The table rotated by one coefficient of the input.
    Rotate { coefficient: u16 },
    /// The table rotated by a hashed mask.
    Roll { serial: u64 },
    /// The selector for one bit of a rotated table.
    Lift { bit: u8 },
    /// A selector, perhaps inverted. Whether it is stays out of the node's id, so that nothing
    /// about the circuit that follows can depend on it.
    Unmask {
        serial: u64,
        #[serde(skip)]
        flip: bool,
    },
}

impl Gate for CmuxGate {
    fn bootstraps(&self) -> u64 {
        matches!(self, Self::Rotate { .. } | Self::Roll { .. }).into()
    }

    fn cmuxes(&self) -> u64 {
        match self {
            Self::Cmux { .. } => 1,
            // Its 11 key switches take as long as this many.
            Self::Isolate { .. } => 8,
            _ => 0,
        }
    }
}

/// Runs gates on ciphertexts.
pub struct Encrypted {
    pub key: Arc<EvalKey>,
    /// What the masks of the rolls are hashed from.
    pub seed: [u8; 32],
}

impl Encrypted {
    fn run_one(&self, Job { gate, inputs }: &Job<CmuxGate>) -> Value {
        match **gate {
            CmuxGate::Constant(None) => Value::new(Glwe::zero()),
            CmuxGate::Constant(Some(ref pattern)) => {
                let mut glwe = Glwe::zero();
                glwe.0[1].0.iter_mut().enumerate().for_each(|(place, value)| {
                    *value = f64::from(u8::from(pattern.get(place))) / 2.0
                });
                Value::new(glwe)
            }
            CmuxGate::Xor { shift } => {
                Value::new(inputs[1].get::<Glwe>().shifted_onto(shift.into(), 1.0, inputs[0].get()))
            }
            CmuxGate::Cmux { shift, flip } => Value::new(self.key.cmux(
                inputs[0].get(),
                inputs[1].get(),
                inputs[2].get(),
                shift.into(),
                flip,
            )),
            CmuxGate::Isolate { coefficient, flip } => {
                Value::new(self.key.isolate(inputs[0].get(), coefficient.into(), flip))
            }
            CmuxGate::Lift { bit } => Value::new(self.key.to_ggsw(inputs[0].get(), bit.into())),
            CmuxGate::Unmask { flip, .. } => Value::new(inputs[0].get::<Ggsw>().flipped(flip)),
            CmuxGate::Rotate { .. } | CmuxGate::Roll { .. } => {
                unreachable!("bootstraps run in batches")
            }
        }
    }

    fn rotate(&self, jobs: &[Job<CmuxGate>]) -> Vec<Value> {
        let readings = jobs.iter().filter_map(|job| match *job.gate {
            CmuxGate::Rotate { coefficient } => Some((job.inputs[0].get(), coefficient.into())),
            _ => None,
        });
        let readings: Vec<_> = readings.collect();
        let mut switched =
            if readings.is_empty() { Vec::new() } else { self.key.key_switch(&readings) }
                .into_iter();
        let accumulators = jobs.iter().filter_map(|job| match job.gate {
            CmuxGate::Roll { serial } => {
                Some(self.key.roll(&mut crate::graph::hashed(&self.seed, *serial)))
            }
            _ => switched.next().map(|input| self.key.modulus_switch(&input)),
        });
        self.key.blind_rotate(accumulators.collect()).into_iter().map(Value::new).collect()
    }
}

impl Evaluator<CmuxGate> for Encrypted {
    fn batch_size(&self) -> usize {
        EvalKey::BATCH
    }

    fn run(&self, jobs: &[Job<CmuxGate>]) -> Vec<Value> {
        if jobs[0].gate.bootstraps() > 0 {
            self.rotate(jobs)
        } else {
            jobs.iter().map(|job| self.run_one(job)).collect()
        }
    }

    fn mask(&self, value: &Value) -> Vec<u32> {
        value.get::<Glwe>().sample_mask()
    }

    fn body(&self, value: &Value, bit: u32) -> (u32, u32) {
        (bit, value.get::<Glwe>().sample_body(bit as usize))
    }
}

/// Runs gates on plain bits.
pub struct Rehearsal;

impl Evaluator<CmuxGate> for Rehearsal {
    fn is_costly(&self) -> bool {
        false
    }

    fn run(&self, jobs: &[Job<CmuxGate>]) -> Vec<Value> {
        let run = |Job { gate, inputs }: &Job<CmuxGate>| {
            let poly = |index: usize| inputs[index].get::<Pattern>();
            match **gate {
                CmuxGate::Constant(ref pattern) => {
                    Value::new(pattern.clone().unwrap_or_else(|| Pattern::ones([])))
                }
                CmuxGate::Xor { shift } => {
                    Value::new(poly(0).zip(poly(1), shift.into(), |a, b| a ^ b))
                }
                CmuxGate::Cmux { .. } if !inputs[0].get::<bool>() => Value::new(poly(1).clone()),
                CmuxGate::Cmux { shift, flip } => Value::new(poly(1).zip(
                    poly(2),
                    shift.into(),
                    |_, one| if flip { !one } else { one },
                )),
                CmuxGate::Isolate { coefficient, flip } => {
                    Value::new(Pattern::ones((poly(0).get(coefficient.into()) ^ flip).then_some(0)))
                }
                CmuxGate::Rotate { coefficient } => {
                    Value::new(u8::from(poly(0).get(coefficient.into())))
                }
                CmuxGate::Roll { .. } => Value::new(rand::random::<u8>()),
                CmuxGate::Lift { bit } => Value::new(inputs[0].get::<u8>() >> bit & 1 == 1),
                CmuxGate::Unmask { flip, .. } => Value::new(inputs[0].get::<bool>() ^ flip),
            }
        };
        jobs.iter().map(run).collect()
    }

    fn mask(&self, _: &Value) -> Vec<u32> {
        Vec::new()
    }

    fn body(&self, value: &Value, bit: u32) -> (u32, u32) {
        (0, Sample::plain_body(value.get::<Pattern>().get(bit as usize)))
    }
}
