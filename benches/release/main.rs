//! This program's speed-up over release 0.1.0, with the two taking turns on the same work.
//!
//! `cargo bench --bench release -- zone torches` picks the rows whose names hold those words.

mod boards;
mod player;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use boards::Board;
use clap::Parser;
use frog::bench::stats::{Estimate, round};
use frog_game::scenario::BUILT_INS;
use frog_game::{Move, Scenario};
use player::{Player, Took};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

const HOW_TO_BUILD: &str = "\
Skipped: set FROG_0_1_0 to the program of release 0.1.0. To build it:
  git worktree add ../frog-0.1.0 8520901
  cargo build --release --manifest-path ../frog-0.1.0/Cargo.toml
  FROG_0_1_0=../frog-0.1.0/target/release/frog cargo bench --bench release";

#[derive(Parser)]
struct Args {
    /// Only the rows whose names hold one of these
    rows: Vec<String>,
    /// Take this many samples of each program in every row
    #[arg(long, value_parser = clap::value_parser!(u16).range(2..))]
    samples: Option<u16>,
    /// The seed of the large boards and of the moves
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Passed by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

enum Work {
    /// A key switch and circuit bootstrap in a batch, as `frog bench` times it.
    Bootstrap,
    /// A sample is this many turns of a scenario on a back end.
    Turns(Box<Scenario>, &'static str, usize),
}

struct Row {
    name: String,
    work: Work,
    samples: u16,
}

fn rows(seed: u64) -> Result<Vec<Row>> {
    let row = |name: &str, scenario: Scenario, backend, samples, turns| Row {
        name: format!("{backend}/{name}"),
        work: Work::Turns(scenario.into(), backend, turns),
        samples,
    };
    let mut rows = vec![Row { name: "cmux/bootstrap".into(), work: Work::Bootstrap, samples: 5 }];
    for name in BUILT_INS.map(|built_in| built_in.name) {
        let (samples, turns) = match name {
            "classic" => (10, 12),
            "pond" => (6, 12),
            _ => (6, 3),
        };
        rows.push(row(name, Scenario::load(name)?, "cmux", samples, turns));
    }
    rows.extend([
        row("lanterns-64", Board::LANTERNS_64.scenario(seed), "cmux", 6, 1),
        row("torches-64", Board::TORCHES_64.scenario(seed), "cmux", 6, 1),
        row("squares-128", Board::SQUARES_128.scenario(seed), "cmux", 6, 1),
        row("every-limit", Board::EVERY_LIMIT.scenario(seed), "cmux", 3, 1),
        row("classic", Scenario::load("classic")?, "integer", 2, 1),
        row("classic", Scenario::load("classic")?, "boolean", 2, 1),
    ]);
    Ok(rows)
}

/// Samples of the old and of the new program, in the order old, new, new, old and so on, so that
/// a steady drift favours neither.
fn alternate<T>(count: u16, mut sample: impl FnMut(usize) -> Result<T>) -> Result<[Vec<T>; 2]> {
    let mut samples = [Vec::new(), Vec::new()];
    for index in 0..usize::from(count) {
        for side in [index % 2, 1 - index % 2] {
            samples[side].push(sample(side)?);
        }
    }
    Ok(samples)
}

fn bootstrap(program: &Path) -> Result<f64> {
    let args = "bench --json --case bootstrap --backend cmux --variant circuit".split(' ');
    let output = Command::new(program).args(args).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let report: serde_json::Value = serde_json::from_slice(&output.stdout)?;
    report["results"][0]["seconds"].as_f64().context("the report has no time")
}

fn speed_up([old, new]: &[Vec<f64>; 2]) -> Result<Estimate> {
    Estimate::paired_ratio(old, new).context("a sample took no time")
}

/// The columns of both programs' mean times and their ratio.
fn times(seconds: &[Vec<f64>; 2]) -> Result<String> {
    let mean = |samples: &Vec<f64>| round(1e3 * samples.iter().sum::<f64>() / samples.len() as f64);
    Ok(format!("{:>9}{:>9}  {:22}", mean(&seconds[0]), mean(&seconds[1]), speed_up(seconds)?))
}

fn measure(work: &Work, samples: u16, programs: &[PathBuf; 2], seed: u64) -> Result<String> {
    let &Work::Turns(ref scenario, backend, turns) = work else {
        return times(&alternate(samples, |side| bootstrap(&programs[side]))?);
    };
    // The first turn on `cmux` inherits no upkeep from one before it, and would flatter.
    let warm_up = usize::from(backend == "cmux");
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut line = || {
        let mut word = || Move::ALL.choose(&mut rng).expect("there are moves").to_string();
        scenario.frogs.iter().map(|_| word() + " ").collect::<String>() + "\n"
    };
    let moves: String = (0..scenario.turns).map(|_| line()).collect();
    let folders = [tempfile::tempdir()?, tempfile::tempdir()?];
    for folder in &folders {
        std::fs::write(folder.path().join("scenario.toml"), scenario.to_toml())?;
        std::fs::write(folder.path().join("moves"), &moves)?;
    }

    let mut players =
        [0, 1].map(|side| Player::new(&programs[side], folders[side].path(), backend));
    let took = alternate(samples, |side| players[side].sample(warm_up, turns))?;
    let seconds = |of: fn(&Took) -> f64| took.each_ref().map(|took| took.iter().map(of).collect());
    let [old, new] = &mut players;
    Ok(format!(
        "{}{:22}{:>14}{:>14}",
        times(&seconds(|took| took.wall))?,
        speed_up(&seconds(|took| took.cpu))?,
        format!("{}, {}", round(old.first_view), round(new.first_view)),
        format!("{}, {}", old.peak_bytes()? / 1_000_000, new.peak_bytes()? / 1_000_000),
    ))
}

fn main() -> Result<()> {
    let args = Args::parse();
    let Some(old) = std::env::var_os("FROG_0_1_0") else {
        eprintln!("{HOW_TO_BUILD}");
        return Ok(());
    };
    let old = std::fs::canonicalize(&old).with_context(|| format!("FROG_0_1_0 is {old:?}"))?;
    let programs = [old, env!("CARGO_BIN_EXE_frog").into()];
    let (rows, words) = (rows(args.seed)?, &args.rows);
    let names: Vec<_> = rows.iter().map(|row| row.name.as_str()).collect();
    let picked = |row: &&Row| words.is_empty() || words.iter().any(|word| row.name.contains(word));
    if !rows.iter().any(|row| picked(&row)) {
        eprintln!("Skipped: no row has such a name. The rows are {}.", names.join(", "));
        return Ok(());
    }
    println!("Speed-ups with 95% intervals. A pair of figures is 0.1.0's, then this program's.");
    println!(
        "{:18}{:>9}{:>9}  {:22}{:22}{:>14}{:>14}",
        "row", "0.1.0, ms", "now, ms", "speed-up", "in processor time", "first view, s", "peak, MB"
    );
    for Row { name, work, samples } in rows.iter().filter(picked) {
        let columns = measure(work, args.samples.unwrap_or(*samples), &programs, args.seed);
        println!("{name:18}{}", columns.with_context(|| name.clone())?.trim_end());
    }
    Ok(())
}
