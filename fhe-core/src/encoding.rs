//! Move encodings: the built-in ones by name, and the trait for defining another.

use std::fmt;
use std::hash::{Hash, Hasher};

use serde::{Serialize, Serializer};
use strum::VariantArray;

/// How a coordinate is written, and so what a move costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Encoding {
    /// A binary number; a move adds a signed delta.
    Binary,
    /// A binary number; a move toggles a chain of bits.
    UpDown,
    /// A Gray code; a move flips one bit.
    Gray,
    /// One bit for each value; a move shifts them.
    OneHot,
    /// The state of a shift register; a move clocks it.
    Lfsr,
    /// Remainders by small moduli; a move adds to each, with no carry.
    Residue,
    /// The rotation of a polynomial; a move is logged, and replayed as two more rotations.
    Exponent,
    /// One that is defined outside this crate. It runs on every back end.
    Custom(&'static dyn MoveEncoding),
}

impl Encoding {
    /// The name on the command line and in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Binary => "binary",
            Self::UpDown => "up-down",
            Self::Gray => "gray",
            Self::OneHot => "one-hot",
            Self::Lfsr => "lfsr",
            Self::Residue => "residue",
            Self::Exponent => "exponent",
            Self::Custom(custom) => custom.name(),
        }
    }
}

impl VariantArray for Encoding {
    /// The built-in encodings.
    const VARIANTS: &[Self] = {
        use Encoding::*;
        &[Binary, UpDown, Gray, OneHot, Lfsr, Residue, Exponent]
    };
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Serialize for Encoding {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.name().serialize(to)
    }
}

/// A code for one coordinate, whose values are `0..side`.
///
/// Moves happen in the code. Everything that reads a place decodes it first, once for each move.
/// Use it as [`Encoding::Custom`], and test it with [`check_encoding`](crate::check_encoding).
///
/// ```
/// use fhe_core::{Encoding, Gates, MoveEncoding, Signal, Size, check_encoding};
///
/// /// Binary with every bit inverted, so that a move counts the other way.
/// struct Inverted;
///
/// impl MoveEncoding for Inverted {
///     fn name(&self) -> &'static str {
///         "inverted"
///     }
///
///     fn encode(&self, g: &dyn Gates, _side: u32, bits: &[Signal]) -> Vec<Signal> {
///         bits.iter().map(|&bit| g.not(bit)).collect()
///     }
///
///     fn decode(&self, g: &dyn Gates, side: u32, code: &[Signal]) -> Vec<Signal> {
///         self.encode(g, side, code)
///     }
///
///     fn step(&self, g: &dyn Gates, _: u32, code: &[Signal], moving: Signal, backward: Signal) -> Vec<Signal> {
///         let mut toggle = moving;
///         let next = |&bit: &Signal| {
///             let toggled = g.xor(bit, toggle);
///             toggle = g.and(toggle, g.not(g.xor(bit, backward)));
///             toggled
///         };
///         code.iter().map(next).collect()
///     }
/// }
///
/// check_encoding(Encoding::Custom(&Inverted), Size::new(5, 3)).unwrap();
/// ```
pub trait MoveEncoding: Sync {
    /// Its name in reports. Two encodings of one name count as equal.
    fn name(&self) -> &'static str;
    /// The code of the value that has these bits, lowest first.
    fn encode(&self, g: &dyn Gates, side: u32, bits: &[Signal]) -> Vec<Signal>;
    /// The bits of a code's value, lowest first. Missing ones are 0, and surplus ones are dropped.
    fn decode(&self, g: &dyn Gates, side: u32, code: &[Signal]) -> Vec<Signal>;
    /// `code` if `moving` is clear; else the code of the next value, or of the previous one if
    /// `backward` is set. A step out of `0..side` may give any code.
    fn step(
        &self,
        g: &dyn Gates,
        side: u32,
        code: &[Signal],
        moving: Signal,
        backward: Signal,
    ) -> Vec<Signal>;
}

impl fmt::Debug for dyn MoveEncoding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl PartialEq for dyn MoveEncoding {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Eq for dyn MoveEncoding {}

impl Hash for dyn MoveEncoding {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.name().hash(hasher);
    }
}

/// A secret bit or small digit. It is valid only during the call of a [`MoveEncoding`] that
/// received or made it.
#[derive(Clone, Copy, Debug)]
pub struct Signal(pub(crate) usize);

/// The gates that a [`MoveEncoding`] is built from. Each back end makes them in its own way.
///
/// # Panics
/// All but [`look_up`](Self::look_up) take bits, and panic on a digit of a higher radix.
pub trait Gates {
    /// A public bit.
    fn bit(&self, value: bool) -> Signal;
    /// The opposite of `a`.
    fn not(&self, a: Signal) -> Signal;
    /// Whether exactly one is set.
    fn xor(&self, a: Signal, b: Signal) -> Signal;
    /// Whether both are set.
    fn and(&self, a: Signal, b: Signal) -> Signal;
    /// `then` if `condition` is set, else `otherwise`.
    fn choose(&self, condition: Signal, then: Signal, otherwise: Signal) -> Signal;
    /// `f` of the inputs' values, as a digit below `radix`, which is from 2 to 8. A digit is one
    /// ciphertext on `integer`, and its bits elsewhere. `f` is called for every combination.
    fn look_up(&self, inputs: &[Signal], radix: u8, f: &dyn Fn(&[u8]) -> u8) -> Signal;
}
