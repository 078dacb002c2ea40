//! Seeded mutations for the tests of every parser and decoder.
//!
//! `FROG_FUZZ_SECONDS` makes each test go on for that long, and `FROG_FUZZ_SEED` is its first seed.
//!
//! ```
//! for (seed, mut rng) in fuzzer::cases(10) {
//!     let text = fuzzer::mutate_text(&["[1, 2]"], &mut rng);
//!     assert!(text.len() < 200, "seed {seed}");
//! }
//! ```

use std::time::{Duration, Instant};

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const NUMBERS: [&str; 12] =
    ["0", "1", "2", "-1", "255", "256", "257", "65536", "2147483647", "4294967295", "1e39", "NaN"];
const MARKS: [&str; 16] =
    ["\"", "'''", "[", "]", "{", "=", ",", "\n", "\r", "<", "/>", "&", "é", "\0", "\u{feff}", "#"];

/// At least `least` seeds, each with its generator.
pub fn cases(least: u64) -> impl Iterator<Item = (u64, ChaCha8Rng)> {
    let setting = |name| std::env::var(name).map_or(0, |text| text.parse().expect("a number"));
    let (first, end) = (
        setting("FROG_FUZZ_SEED"),
        Instant::now() + Duration::from_secs(setting("FROG_FUZZ_SECONDS")),
    );
    let seeds = (first..).take_while(move |&seed| seed < first + least || Instant::now() < end);
    seeds.map(|seed| (seed, ChaCha8Rng::seed_from_u64(seed)))
}

/// Changes, cuts or lengthens `bytes`, half of the time near the start, where the structure is.
pub fn mutate(bytes: &mut Vec<u8>, rng: &mut ChaCha8Rng) {
    let reach = if rng.random() { bytes.len().min(64) } else { bytes.len() };
    match reach {
        0 => bytes.push(rng.random()),
        _ => mutate_at(bytes, rng.random_range(0..reach), rng),
    }
}

/// Changes, cuts or lengthens `bytes` from `at` on.
pub fn mutate_at(bytes: &mut Vec<u8>, at: usize, rng: &mut ChaCha8Rng) {
    let run = at..bytes.len().min(at + rng.random_range(1..64));
    match rng.random_range(0..10) {
        0 => bytes.truncate(at),
        1 => bytes.insert(at, rng.random()),
        2 => drop(bytes.remove(at)),
        3 => bytes.push(rng.random()),
        4 => rng.fill(&mut bytes[run]),
        5 => bytes[run].iter_mut().take(8).for_each(|byte| *byte = !*byte),
        6 => bytes[at] ^= rng.random_range(1..8),
        _ => bytes[at] ^= 1 << rng.random_range(0..8),
    }
}

/// One of `samples`, with a few cuts, copies, stray marks, strange numbers and lines of the others.
pub fn mutate_text(samples: &[&str], rng: &mut ChaCha8Rng) -> String {
    let mut text: Vec<char> = samples.choose(rng).expect("there are samples").chars().collect();
    for _ in 0..rng.random_range(1..4) {
        let start = rng.random_range(0..=text.len());
        let end = text.len().min(start + rng.random_range(0..12));
        let next = |from, wanted: fn(char) -> bool| {
            (from..text.len()).find(|&i| wanted(text[i])).unwrap_or(text.len())
        };
        let (range, insert) = match rng.random_range(0..6) {
            0 => (start..end, String::new()),
            1 => (start..start, MARKS[rng.random_range(0..MARKS.len())].into()),
            2 => (start..start, text[start..end].iter().collect()),
            3 => {
                let lines: Vec<_> =
                    samples.choose(rng).expect("there are samples").lines().collect();
                let line_end = next(start, |c| c == '\n');
                (line_end..line_end, format!("\n{}", lines.choose(rng).unwrap_or(&"")))
            }
            _ => {
                let digit = next(start, |c| c.is_ascii_digit());
                let number = digit..next(digit, |c| !c.is_ascii_digit());
                (number, NUMBERS[rng.random_range(0..NUMBERS.len())].into())
            }
        };
        text.splice(range, insert.chars());
    }
    text.into_iter().collect()
}
