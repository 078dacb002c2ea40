//! The one gate of the `integer` back end: a table on a weighted sum of shortints.

use std::sync::Arc;

use serde::Serialize;
use tfhe::core_crypto::prelude::*;
use tfhe::shortint::atomic_pattern::AtomicPattern;
use tfhe::shortint::parameters::{
    ClassicPBSParameters, NoiseLevel, PARAM_MESSAGE_2_CARRY_2_KS_PBS,
};
use tfhe::shortint::server_key::LookupTableOwned;
use tfhe::shortint::{Ciphertext, ClientKey, ServerKey};

use crate::DealtSecret;
use crate::graph::{Evaluator, Gate, Job, Value};
use crate::roll::Roll;
use crate::stock::packing::SLOTS;
use crate::stock::{hashed_words, ring_mask, stored_words};

/// What 1 is on the torus, below a bit of padding.
const UNIT: u64 = (1 << 63) / SLOTS as u64;

/// The public key of the `integer` back end.
pub struct IntegerKey(pub ServerKey);

impl IntegerKey {
    /// tfhe's default set, whose bootstrap is also the unit of time.
    pub const PARAMETERS: ClassicPBSParameters = PARAM_MESSAGE_2_CARRY_2_KS_PBS;

    /// A new key and its secret.
    pub fn generate() -> (Self, DealtSecret) {
        let client = ClientKey::new(Self::PARAMETERS);
        let secret: Vec<u32> =
            client.encryption_key().as_ref().iter().map(|&bit| bit as u32).collect();
        (Self(ServerKey::new(&client)), DealtSecret(secret.into()))
    }
}

#[derive(Serialize)]
pub enum IntegerGate {
    /// `bias + sum of weight * input`, then looked up if there is a table.
    Sum {
        weights: Vec<i32>,
        bias: i32,
        lut: Option<[u8; SLOTS]>,
    },
    Roll(Roll),
}

impl Gate for IntegerGate {
    type Plain = i32;

    fn bootstraps(&self) -> u64 {
        (!matches!(self, Self::Sum { lut: None, .. })).into()
    }

    fn rehearse(&self, inputs: &[&i32]) -> i32 {
        match self {
            Self::Roll(roll) => (roll.rehearse() & 1).into(),
            Self::Sum { weights, bias, lut } => {
                let sum = bias
                    + inputs
                        .iter()
                        .zip(weights)
                        .map(|(&input, weight)| input * weight)
                        .sum::<i32>();
                // Under encryption a sum out of range reads the table negated.
                lut.map_or(sum, |lut| {
                    i32::from(lut[sum as usize % SLOTS])
                        * if sum as usize % (2 * SLOTS) < SLOTS { 1 } else { -1 }
                })
            }
        }
    }

    fn plain_bit(value: &i32, _: u32) -> bool {
        value & 1 == 1
    }
}

pub struct Encrypted {
    pub key: Arc<IntegerKey>,
}

impl Encrypted {
    fn bootstrap(
        &self,
        input: LweCiphertextOwned<u64>,
        lut: &LookupTableOwned,
    ) -> LweCiphertextOwned<u64> {
        let key = &self.key.0;
        let input = Ciphertext::new(
            input,
            lut.degree,
            NoiseLevel::NOMINAL,
            key.message_modulus,
            key.carry_modulus,
            key.atomic_pattern.kind(),
        );
        key.apply_lookup_table(&input, lut).ct
    }

    fn run_one(&self, Job { gate, inputs }: &Job<IntegerGate>) -> LweCiphertextOwned<u64> {
        let key = &self.key.0;
        let mut sum = key.create_trivial(0).ct;
        match gate {
            IntegerGate::Sum { weights, bias, lut } => {
                for (input, &weight) in inputs.iter().zip(weights) {
                    slice_algorithms::slice_wrapping_add_scalar_mul_assign(
                        sum.as_mut(),
                        input.get::<LweCiphertextOwned<u64>>().as_ref(),
                        weight as u64,
                    );
                }
                lwe_ciphertext_plaintext_add_assign(
                    &mut sum,
                    Plaintext(UNIT.wrapping_mul(*bias as u64)),
                );
                match lut {
                    Some(lut) => self.bootstrap(
                        sum,
                        &key.generate_lookup_table(|slot| lut[slot as usize].into()),
                    ),
                    None => sum,
                }
            }
            // A table of halves gives plus or minus a half, by the top bit of the phase.
            IntegerGate::Roll(roll) => {
                let mut halves = key.generate_lookup_table(|_| 1);
                halves.acc.get_mut_body().as_mut().fill(UNIT / 2);
                let words = hashed_words(roll, sum.lwe_size().0);
                let mut bit = self.bootstrap(
                    LweCiphertext::from_container(words, sum.ciphertext_modulus()),
                    &halves,
                );
                lwe_ciphertext_plaintext_add_assign(&mut bit, Plaintext(UNIT / 2));
                bit
            }
        }
    }
}

/// Scales a bit's unit to half the torus, and keeps 32 bits.
fn scaled(word: &u64) -> u32 {
    (word.wrapping_mul(SLOTS as u64) >> 32) as u32
}

impl Evaluator<IntegerGate> for Encrypted {
    fn run(&self, jobs: &[Job<IntegerGate>]) -> Vec<Value> {
        jobs.iter().map(|job| Value::new(self.run_one(job))).collect()
    }

    fn mask(&self, value: &Value) -> Vec<u32> {
        ring_mask(value.get::<LweCiphertextOwned<u64>>().get_mask().as_ref().iter().map(scaled))
    }

    fn body(&self, value: &Value, _: u32) -> (u32, u32) {
        let lwe = value.get::<LweCiphertextOwned<u64>>();
        (lwe.lwe_size().0 as u32 - 2, scaled(lwe.get_body().data).wrapping_add(1 << 30))
    }

    fn store(&self, value: &Value) -> Vec<u8> {
        bytemuck::cast_slice(value.get::<LweCiphertextOwned<u64>>().as_ref()).to_vec()
    }

    fn restore(&self, bytes: &[u8]) -> Option<Value> {
        let zero = self.key.0.create_trivial(0).ct;
        let words = stored_words::<u64>(bytes, zero.lwe_size().0)?;
        Some(Value::new(LweCiphertext::from_container(words, zero.ciphertext_modulus())))
    }
}
