//! What a back end must say of its gates.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Value;

/// One kind of operation of a back end. Its bytes go into its node's id.
pub trait Gate: Serialize + Send + Sync + 'static {
    /// What stands for a ciphertext in a rehearsal.
    type Plain: Serialize + DeserializeOwned + Send + Sync;

    /// How many blind rotations it takes.
    fn bootstraps(&self) -> u64;

    /// How many CMuxes it takes besides.
    fn cmuxes(&self) -> u64 {
        0
    }

    /// The gate on plain values.
    fn rehearse(&self, inputs: &[&Self::Plain]) -> Self::Plain;

    /// What bit `bit` of a plain value would open to.
    fn plain_bit(value: &Self::Plain, bit: u32) -> bool;
}

/// A gate with its inputs at hand.
pub struct Job<'a, G> {
    pub gate: &'a G,
    pub inputs: Vec<&'a Value>,
}

/// What runs gates on ciphertexts. A result must depend on nothing but the gate and its inputs.
pub trait Evaluator<G>: Send + Sync {
    /// The most bootstraps that are worth running together.
    fn batch_size(&self) -> usize {
        1
    }

    /// Runs one gate, or a batch of gates that bootstrap.
    fn run(&self, jobs: &[Job<G>]) -> Vec<Value>;

    /// The mask of a value, for opening.
    fn mask(&self, value: &Value) -> Vec<u32>;

    /// One bit of a value, for opening, as the coefficient and the body of a
    /// [`Sample`](crate::Sample).
    fn body(&self, value: &Value, bit: u32) -> (u32, u32);

    /// The exact bytes of a wire's ciphertext.
    fn store(&self, value: &Value) -> Vec<u8>;

    /// The ciphertext with these bytes, if there is one.
    fn restore(&self, bytes: &[u8]) -> Option<Value>;
}

/// What becomes of a graph's gates. Their counts are the same in every mode.
pub enum Mode<G> {
    /// They run on ciphertexts, once a result is needed.
    Keyed(Box<dyn Evaluator<G>>),
    /// They run on plain values as they are built, so contracts can be checked at once.
    Rehearsal,
    /// They are only counted. Samples have empty masks, which fit no key.
    Outline,
}
