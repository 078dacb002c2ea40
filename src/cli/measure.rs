//! The options that `frog bench`, `frog compare` and `frog params` share.

use std::fs::OpenOptions;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::builder::RangedU64ValueParser;
use fhe_core::cmux::{Candidate, Params};
use itertools::Itertools;

use crate::bench::case::Sweep;
use crate::bench::report::{Baseline, Report};

pub fn players() -> RangedU64ValueParser<usize> {
    (1..=Params::MAX_PLAYERS as u64).into()
}

/// A probability as its logarithm. It is written `2^-128`, `-128`, `128` or `1e-40`.
pub fn log2_failure(text: &str) -> Result<f64> {
    const HOW: &str = "write a probability such as 2^-128 or 1e-40";
    let (exponent, text) = (text.trim().strip_prefix("2^"), text.trim());
    let number: f64 = exponent.unwrap_or(text).parse().ok().context(HOW)?;
    let log2 = match number {
        _ if exponent.is_some() => number,
        0.0..=1.0 => number.log2(),
        _ => -number.abs(),
    };
    ensure!(log2.is_finite() && log2 < 0.0, HOW);
    Ok(log2)
}

/// The cheapest set for each number of players and each failure probability.
pub fn search(players: &[usize], log2_failures: &[f64]) -> Result<Vec<Candidate>> {
    let cheapest = |(&players, &log2): (&usize, &f64)| {
        Candidate::cheapest(players, log2).with_context(|| {
            format!("no set in the search fails as seldom as 2^{log2} for {players} players; allow more failure")
        })
    };
    players.iter().cartesian_product(log2_failures).map(cheapest).collect()
}

#[derive(clap::Args)]
pub struct Lists {
    /// Hold the key among this many players, each with a frog; a list is a sweep [default: 4]
    #[arg(long, value_name = "N,...", value_delimiter = ',', value_parser = players())]
    players: Vec<usize>,
    /// Stretch the board to this side, from 8 to 256; a list is a sweep
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    #[arg(value_parser = clap::value_parser!(u16).range(8..=256))]
    side: Vec<u16>,
    /// Use this many threads, in place of one for each core; a list is a sweep
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    #[arg(value_parser = RangedU64ValueParser::<usize>::from(1..=1024))]
    threads: Vec<usize>,
}

impl Lists {
    pub fn sweep(&self) -> Sweep {
        Sweep {
            players: self.players.iter().copied().unique().collect(),
            sides: self.side.iter().copied().unique().collect(),
            threads: self.threads.iter().copied().unique().collect(),
        }
    }
}

#[derive(clap::Args)]
pub struct Output {
    /// Print JSON in place of a table
    #[arg(long)]
    pub json: bool,
    /// Also write the results as CSV
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Also write them as Markdown
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// Also write an HTML report with plots
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Say what has changed beyond the noise since the run that printed this JSON
    #[arg(long, value_name = "OLD.json")]
    baseline: Option<PathBuf>,
}

impl Output {
    pub fn has_plots(&self) -> bool {
        self.html.is_some()
    }

    /// Reads the baseline, and finds a file that cannot be written before the long work starts.
    pub fn prepare(&self) -> Result<Option<Baseline>> {
        let read = |path: &PathBuf| {
            Baseline::parse(&frog_game::read_text(path)?).with_context(|| {
                format!("{path:?} is no baseline; give what an earlier run printed with --json")
            })
        };
        let baseline = self.baseline.as_ref().map(read).transpose()?;
        for path in [&self.csv, &self.markdown, &self.html].into_iter().flatten() {
            let opened = OpenOptions::new().create(true).append(true).open(path);
            opened.with_context(|| format!("cannot write {path:?}"))?;
        }
        Ok(baseline)
    }

    /// Writes each file that was asked for, unless an empty report would replace an earlier one.
    pub fn save(&self, report: &Report) -> Result<()> {
        let save = |path: &Option<PathBuf>, content: &dyn Fn() -> Result<Vec<u8>>| match path {
            Some(path) if !report.is_empty() => {
                std::fs::write(path, content()?).with_context(|| format!("cannot write {path:?}"))
            }
            _ => Ok(()),
        };
        save(&self.csv, &|| report.csv())
            .and(save(&self.markdown, &|| Ok(report.markdown().into())))
            .and(save(&self.html, &|| Ok(report.html()?.into())))
    }
}

#[cfg(test)]
mod tests {
    use super::log2_failure;

    #[test]
    fn a_probability_is_read_as_people_write_it() {
        for text in ["2^-64", " -64", "64", "5.421010862427522e-20"] {
            assert_eq!(log2_failure(text).unwrap(), -64.0, "{text}");
        }
        for text in ["", "0", "1", "2^3", "2^0", "nan", "inf", "often"] {
            assert!(log2_failure(text).is_err(), "{text}");
        }
    }
}
