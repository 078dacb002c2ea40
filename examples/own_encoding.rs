//! A move encoding of your own, in one file: define it, check it, play with it, and compare it
//! with the built-in ones.
//!
//! ```sh
//! cargo run --release --example own_encoding -- --quick --html johnson.html
//! ```
//!
//! The options are those of `frog compare`. Without any, it estimates the table for `cmux`.

use std::sync::Arc;

use anyhow::{Result, ensure};
use fhe_core::{BackendName, Encoding, Gates, MoveEncoding, Signal, Size, check_encoding};
use frog_game::{Local, Move, Options, Scenario};

/// A Johnson counter: a shift register that feeds its last bit back inverted, so that `n` bits
/// count to `2n`. With four bits, it goes `0000 1000 1100 1110 1111 0111 0011 0001`.
///
/// Like `one-hot`, it moves without a carry, but it has half the bits and decodes by XOR alone.
struct Johnson;

impl MoveEncoding for Johnson {
    fn name(&self) -> &'static str {
        "johnson"
    }

    /// Bit `i` of `n` is set for the values from `i + 1` to `i + n`.
    fn encode(&self, g: &dyn Gates, side: u32, bits: &[Signal]) -> Vec<Signal> {
        let n = side.next_power_of_two() / 2;
        let value = |bits: &[u8]| bits.iter().rfold(0, |high, &bit| 2 * high + u32::from(bit));
        (0..n)
            .map(|i| g.look_up(bits, 2, &|bits| (i + 1..=i + n).contains(&value(bits)).into()))
            .collect()
    }

    /// Bit `k` of the value flips at each multiple of `2^k`, and so does one of every `2^k`th bit
    /// of the code.
    fn decode(&self, g: &dyn Gates, _side: u32, code: &[Signal]) -> Vec<Signal> {
        let parity = |k: u32| {
            let every = code.iter().skip(2usize.pow(k) - 1).step_by(2usize.pow(k));
            every.fold(g.bit(false), |parity, &bit| g.xor(parity, bit))
        };
        (0..=code.len().ilog2()).map(parity).collect()
    }

    /// Each bit takes the place of a neighbour.
    fn step(
        &self,
        g: &dyn Gates,
        _side: u32,
        code: &[Signal],
        moving: Signal,
        backward: Signal,
    ) -> Vec<Signal> {
        let ring = [&[g.not(code[code.len() - 1])], code, &[g.not(code[0])]].concat();
        let next = |&[before, own, after]: &[Signal; 3]| {
            g.choose(moving, g.choose(backward, after, before), own)
        };
        ring.array_windows().map(next).collect()
    }
}

const JOHNSON: Encoding = Encoding::Custom(&Johnson);

/// Tries every move from every cell, on each back end's circuits.
fn check() -> Result<()> {
    for size in [Size::new(2, 3), Size::new(16, 3)] {
        check_encoding(JOHNSON, size)?;
        eprintln!("Every move on a board of {}x{} is right.", size.width, size.height);
    }
    Ok(())
}

/// Plays `pond` under a new joint key, and holds every view against the same match in the clear.
fn play(turns: &[Move]) -> Result<()> {
    let scenario = Arc::new(Scenario::load("pond")?);
    let start = |backend| {
        let options =
            Options { backend, encoding: Some(JOHNSON), seed: Some(1), ..Options::default() };
        Local::start(scenario.clone(), options, Arc::new(|_, _| {}))
    };
    let (mut encrypted, mut clear) = (start(BackendName::Cmux)?, start(BackendName::Clear)?);
    for &step in turns {
        let moves = vec![step; scenario.frogs.len()];
        let report = encrypted.play(&moves)?;
        ensure!(
            report.views == clear.play(&moves)?.views,
            "the views of turn {} are wrong",
            report.turn
        );
        let at = report.views[0].at;
        eprintln!(
            "Encrypted turn {}: frog 0 tries {step}, and is at ({}, {}).",
            report.turn, at.x, at.y
        );
    }
    Ok(())
}

fn main() -> Result<()> {
    let mut options: Vec<_> = std::env::args().skip(1).collect();
    if options.is_empty() {
        options = ["--quick", "--backend", "cmux"].map(String::from).into();
    }
    let comparison = frog::cli::Comparison::from_options(options);
    check()?;
    play(&Move::ALL)?;
    comparison.run(&[JOHNSON])
}

#[test]
fn the_encoding_passes_the_check_and_plays() {
    check().and_then(|()| play(&Move::ALL[..2])).unwrap();
}

#[test]
fn it_appears_in_the_table_and_the_plots() {
    let page = tempfile::NamedTempFile::new().unwrap();
    let line =
        "--quick --backend boolean --encoding binary,johnson --operation move --side 8,16 --html";
    let options = line.split(' ').chain(page.path().to_str()).map(String::from);
    frog::cli::Comparison::from_options(options).run(&[JOHNSON]).unwrap();
    let page = std::fs::read_to_string(page).unwrap();
    let (plots, tables) = page.rsplit_once("</svg>").unwrap();
    assert!(plots.contains("boolean johnson, side 16") && tables.contains("<td>johnson</td>"));
}
