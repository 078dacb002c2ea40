//! Numbers of 1 to 32 bits, side by side in bytes, least significant bit first.

/// The bytes that `count` numbers of `width` bits take.
pub fn packed_len(width: u32, count: usize) -> usize {
    (count * width as usize).div_ceil(8)
}

/// Packs the low `width` bits of each number. The last byte is filled with zeros.
pub fn pack(width: u32, numbers: impl IntoIterator<Item = u32>) -> Vec<u8> {
    let numbers = numbers.into_iter();
    let mut bytes = Vec::with_capacity(packed_len(width, numbers.size_hint().0));
    let (mut pending, mut held) = (0u64, 0);
    for number in numbers {
        pending |= u64::from(number & u32::MAX >> (32 - width)) << held;
        held += width;
        if held >= 32 {
            bytes.extend((pending as u32).to_le_bytes());
            (pending, held) = (pending >> 32, held - 32);
        }
    }
    bytes.extend(&pending.to_le_bytes()[..held.div_ceil(8) as usize]);
    bytes
}

/// The numbers in `bytes`, and any that the filling of the last byte makes.
pub fn unpack(width: u32, bytes: &[u8]) -> impl Iterator<Item = u32> {
    let (mut bytes, mut pending, mut held) = (bytes.iter(), 0u64, 0);
    std::iter::from_fn(move || {
        while held < width {
            pending |= u64::from(*bytes.next()?) << held;
            held += 8;
        }
        let number = pending as u32 & u32::MAX >> (32 - width);
        (pending, held) = (pending >> width, held - width);
        Some(number)
    })
}
