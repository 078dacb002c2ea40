//! The gates of the `cmux` back end, on ciphertexts and on plain bits.

use std::sync::Arc;

use serde::Serialize;

use super::bit_poly::BitPoly;
use super::ggsw::Ggsw;
use super::key::EvalKey;
use super::ring::Glwe;
use crate::graph::{Evaluator, Gate, Job, Value};
use crate::roll::Roll;

#[derive(Serialize)]
pub enum CmuxGate {
    /// A public polynomial; `None` is zero, which is common and quick to hash.
    Constant(Option<BitPoly>),
    /// The first input plus the second times `X^-shift`.
    Xor { shift: u16 },
    /// From a GGSW and two RLWE ciphertexts to one RLWE, by an external product: see [`EvalKey::cmux`].
    Cmux { shift: u16, flip: bool },
    /// One coefficient of the input, perhaps inverted, in front of zeros: see [`EvalKey::isolate`].
    Isolate { coefficient: u16, flip: bool },
    /// Sample extraction of one coefficient, key switch, and blind rotation of the test polynomial.
    BlindRotate { coefficient: u16 },
    /// A blind rotation by a hashed mask.
    Roll(Roll),
    /// The GGSW ciphertext of one bit of a blind rotation, by traces and scheme switches.
    ToGgsw { bit: u8 },
    /// A selector, perhaps inverted. Whether it is stays out of the node's id, so that nothing
    /// about the circuit that follows can depend on it.
    Unmask {
        serial: u64,
        #[serde(skip)]
        flip: bool,
    },
}

impl Gate for CmuxGate {
    /// A selector is its first bit.
    type Plain = BitPoly;

    fn bootstraps(&self) -> u64 {
        matches!(self, Self::BlindRotate { .. } | Self::Roll(_)).into()
    }

    fn cmuxes(&self) -> u64 {
        match self {
            Self::Cmux { .. } => 1,
            // Its 11 key switches take as long as this many.
            Self::Isolate { .. } => 8,
            _ => 0,
        }
    }

    fn rehearse(&self, inputs: &[&BitPoly]) -> BitPoly {
        let read = |position: usize, flip: bool| {
            BitPoly::ones((inputs[0].get(position) ^ flip).then_some(0))
        };
        match *self {
            Self::Constant(ref poly) => poly.clone().unwrap_or_else(|| BitPoly::ones([])),
            Self::Xor { shift } => inputs[0].zip(inputs[1], shift.into(), |a, b| a ^ b),
            Self::Cmux { .. } if !inputs[0].get(0) => inputs[1].clone(),
            Self::Cmux { shift, flip } => {
                inputs[1].zip(inputs[2], shift.into(), |_, one| if flip { !one } else { one })
            }
            Self::Isolate { coefficient, flip } => read(coefficient.into(), flip),
            Self::BlindRotate { coefficient } => read(coefficient.into(), false),
            Self::Roll(ref roll) => {
                let byte = roll.rehearse();
                BitPoly::ones((0..8).filter(|bit| byte >> bit & 1 == 1))
            }
            Self::ToGgsw { bit } => read(bit.into(), false),
            Self::Unmask { flip, .. } => read(0, flip),
        }
    }

    fn plain_bit(value: &BitPoly, bit: u32) -> bool {
        value.get(bit as usize)
    }
}

/// Runs gates on ciphertexts.
pub struct Encrypted {
    pub key: Arc<EvalKey>,
}

impl Encrypted {
    fn run_one(&self, Job { gate, inputs }: &Job<CmuxGate>) -> Value {
        match **gate {
            CmuxGate::Constant(None) => Value::new(Glwe::zero()),
            CmuxGate::Constant(Some(ref poly)) => {
                let mut glwe = Glwe::zero();
                glwe.0[1].0.iter_mut().enumerate().for_each(|(position, value)| {
                    *value = f64::from(u8::from(poly.get(position))) / 2.0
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
            CmuxGate::ToGgsw { bit } => Value::new(self.key.to_ggsw(inputs[0].get(), bit.into())),
            CmuxGate::Unmask { flip, .. } => Value::new(inputs[0].get::<Ggsw>().flipped(flip)),
            CmuxGate::BlindRotate { .. } | CmuxGate::Roll(_) => {
                unreachable!("bootstraps run in batches")
            }
        }
    }

    fn rotate(&self, jobs: &[Job<CmuxGate>]) -> Vec<Value> {
        let readings = jobs.iter().filter_map(|job| match *job.gate {
            CmuxGate::BlindRotate { coefficient } => {
                Some((job.inputs[0].get(), coefficient.into()))
            }
            _ => None,
        });
        let readings: Vec<_> = readings.collect();
        let mut switched =
            if readings.is_empty() { Vec::new() } else { self.key.key_switch(&readings) }
                .into_iter();
        let accumulators = jobs.iter().filter_map(|job| match job.gate {
            CmuxGate::Roll(roll) => Some(self.key.roll(&mut roll.mask())),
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

    fn store(&self, value: &Value) -> Vec<u8> {
        let polys = value.get::<Glwe>().0.iter();
        polys.flat_map(|poly| poly.0.iter().flat_map(|value| value.to_le_bytes())).collect()
    }

    fn restore(&self, bytes: &[u8]) -> Option<Value> {
        let mut glwe = Glwe::zero();
        let values = glwe.0.iter_mut().flat_map(|poly| &mut poly.0);
        values
            .zip(bytes.as_chunks().0)
            .for_each(|(value, &bytes)| *value = f64::from_le_bytes(bytes));
        (bytes.len() == size_of_val(&*glwe.0)).then(|| Value::new(glwe))
    }
}
