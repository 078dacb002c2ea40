//! Coordinates in binary, in digits as wide as the back end likes.

use super::{Bits, Digit, Logic};

/// A number of a fixed width, lowest digit first. Each digit but the last has `L::DIGIT_BITS` bits.
pub struct Number<L: Logic>(pub Vec<Digit<L::Wire>>);

impl<L: Logic> Clone for Number<L> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<L: Logic> Number<L> {
    /// The number of `width` bits whose digits are `digit(lowest bit's position, radix)`.
    pub fn from_digits(width: u32, mut digit: impl FnMut(u32, u8) -> Digit<L::Wire>) -> Self {
        let positions = (0..width).step_by(L::DIGIT_BITS as usize);
        Self(
            positions
                .map(|position| digit(position, 1 << L::DIGIT_BITS.min(width - position)))
                .collect(),
        )
    }

    /// `f` of some digits, modulo 2^`width`.
    pub fn from_fn(
        l: &L,
        inputs: &[&Digit<L::Wire>],
        width: u32,
        f: impl Fn(&[u8]) -> u32,
    ) -> Self {
        Self::from_digits(width, |position, radix| {
            l.lookup(inputs, radix, |values| ((f(values) >> position) % u32::from(radix)) as u8)
        })
    }

    #[cfg(feature = "stock")]
    pub fn constant(l: &L, value: u32, width: u32) -> Self {
        Self::from_fn(l, &[], width, |_| value)
    }

    pub fn from_bits(l: &L, bits: &[L::Wire]) -> Self {
        Self::from_digits(bits.len() as u32, |position, radix| {
            let own: Vec<_> = bits[position as usize..][..radix.ilog2() as usize]
                .iter()
                .map(Digit::bit)
                .collect();
            l.lookup(&own.iter().collect::<Vec<_>>(), radix, |bits| {
                bits.iter().rfold(0, |high, bit| 2 * high + bit)
            })
        })
    }

    pub fn bits(&self, l: &L) -> Bits<L> {
        self.bits_when(l, &l.constant(true))
    }

    /// The bits if `condition` is set, else zeros.
    pub fn bits_when(&self, l: &L, condition: &L::Wire) -> Bits<L> {
        let condition = &Digit::bit(condition);
        let each =
            self.0.iter().flat_map(|digit| (0..digit.radix.ilog2()).map(move |bit| (digit, bit)));
        each.map(|(digit, bit)| {
            l.test(&[digit, condition], |values| values[0] >> bit & values[1] == 1)
        })
        .collect()
    }

    /// The value that these values of the digits stand for.
    pub fn value(digits: &[u8]) -> u32 {
        digits.iter().rfold(0, |high, &digit| high << L::DIGIT_BITS | u32::from(digit))
    }

    /// `self + other + carry`, modulo 2^`width`.
    pub fn add(&self, l: &L, other: &Self, carry: bool, width: u32) -> Self {
        let (zero, mut carry) = (Digit::bit(&l.constant(false)), l.constant(carry));
        Self::from_digits(width, |position, radix| {
            let [a, b] = [self, other]
                .map(|number| number.0.get((position / L::DIGIT_BITS) as usize).unwrap_or(&zero));
            let sum;
            (sum, carry) = l.add_digits(a, b, &carry, radix);
            sum
        })
    }

    /// `2^width - 1 - self`.
    #[cfg(feature = "stock")]
    pub fn complement(&self, l: &L, width: u32) -> Self {
        Self::from_digits(width, |position, radix| {
            let digit: Vec<_> =
                self.0.get((position / L::DIGIT_BITS) as usize).into_iter().collect();
            l.lookup(&digit, radix, |values| radix - 1 - values.first().unwrap_or(&0))
        })
    }

    /// For each digit, whether it equals that of `other`.
    #[cfg(feature = "stock")]
    pub fn agreements<'a>(&'a self, l: &'a L, other: &'a Self) -> impl Iterator<Item = L::Wire> {
        self.0.iter().zip(&other.0).map(|(a, b)| l.test(&[a, b], |values| values[0] == values[1]))
    }

    /// Whether this is the public `value`, which must fit.
    pub fn is(&self, l: &L, value: u32) -> L::Wire {
        l.all(
            self.0.iter().zip(0..).map(|(digit, index)| {
                l.test(&[digit], |own| own[0] == Self::digit_of(value, index))
            }),
        )
    }

    /// Whether this is at most the public `limit`, which must fit.
    #[cfg(feature = "stock")]
    pub fn at_most(&self, l: &L, limit: u32) -> L::Wire {
        self.0.iter().zip(0..).fold(l.constant(true), |so_far, (digit, index)| {
            let limit = Self::digit_of(limit, index);
            l.test(&[&Digit::bit(&so_far), digit], |values| values[1] < limit + values[0])
        })
    }

    fn digit_of(value: u32, index: u32) -> u8 {
        ((value >> (index * L::DIGIT_BITS)) % (1 << L::DIGIT_BITS)) as u8
    }
}
