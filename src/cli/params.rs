//! `frog params`: the parameter sets of the joint key, and the search for cheaper ones.

use std::io::{Write, stdout};

use anyhow::Result;
use fhe_core::cmux::{Candidate, N, NoiseModel, Params};
use itertools::Itertools;
use serde_json::{Value, json};

use super::measure::{log2_failure, players, search};
use crate::bench::case::{Label, PLAYERS, shipped};
use crate::bench::report::{Parameters, Table, power_of_two};

#[derive(clap::Args)]
pub struct Args {
    /// Only the sets for these numbers of players [default: all, or 4 with --failure]
    #[arg(long, value_name = "N,...", value_delimiter = ',', value_parser = players())]
    players: Vec<usize>,
    /// Search the noise model for the cheapest set that fails this seldom, such as 2^-64
    #[arg(long, value_name = "P,...", value_delimiter = ',', allow_negative_numbers = true)]
    #[arg(value_parser = log2_failure)]
    failure: Vec<f64>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

const SECURITY_SOURCE: &str = "each player's own noise is tfhe's \
    minimal_lwe_variance_for_132_bits_security_gaussian for that dimension and modulus, and the other \
    players' shares and noise are not counted; a share of the ring key is binary; the small key is in \
    blocks of three with at most one 1, and 744 of its coefficients count as 704 on that curve";

const ON_SEARCHED: &str = "A searched set is for study: its security is read from the curve alone, \
    and no key for a match can be made with it. `frog bench` times it with the same --players and --failure.";

fn failure_source() -> String {
    format!(
        "the larger of the Chernoff bounds of fhe_core::cmux::NoiseModel for one bootstrap \
         and for one opened bit, at the most noise that any ciphertext is allowed ({} CMuxes), \
         in any scenario and on any turn",
        NoiseModel::MAX_CMUXES
    )
}

/// The arithmetic of a circuit bootstrap and a CMux, over that of the shipped set.
fn relative_work(set: Candidate) -> f64 {
    set.flops() as f64 / Candidate::from(shipped(set.players())).flops() as f64
}

fn json(label: &Label) -> Value {
    let (set, mut value) = (label.setting.set(), json!(Parameters::of(label)));
    let variances = label.setting.searched.is_none().then(|| shipped(set.players()));
    let more = [
        ("searched", json!(label.setting.searched.is_some())),
        ("flops", json!(set.flops())),
        ("relative_work", json!(relative_work(set))),
        ("security_source", json!(SECURITY_SOURCE)),
        ("failure_source", json!(failure_source())),
        ("log2_bootstrap_failure", json!(set.model().log2_bootstrap_failure())),
        ("log2_opening_failure", json!(set.model().log2_opening_failure())),
        ("ring_variance", json!(variances.map(Params::ring_variance))),
        ("small_variance", json!(variances.map(Params::small_variance))),
    ];
    more.into_iter().filter(|(_, more)| !more.is_null()).for_each(|(key, more)| value[key] = more);
    value
}

fn cells(label: &Label) -> Vec<String> {
    let (set, Parameters { name, gadgets, security_bits, .. }) =
        (label.setting.set(), Parameters::of(label));
    let failures = [set.model().log2_bootstrap_failure(), set.model().log2_opening_failure()];
    let mut cells = vec![name, set.players().to_string(), set.small_dimension().to_string()];
    cells.extend([
        gadgets["rotation"].clone(),
        format!("{}, {}", gadgets["selector"], gadgets["selector_body"]),
        gadgets["key_switch"].clone(),
        format!("{security_bits} bits"),
    ]);
    cells.extend(failures.map(power_of_two));
    cells.push(format!("{:.2}", relative_work(set)));
    cells
}

pub fn run(args: Args) -> Result<()> {
    let players = match (&args.players[..], &args.failure[..]) {
        ([], []) => (1..=Params::MAX_PLAYERS).collect(),
        ([], _) => vec![PLAYERS],
        (listed, _) => listed.iter().copied().unique().collect(),
    };
    // What was searched for comes first, and the shipped sets follow for comparison.
    let searched =
        search(&players, &args.failure)?.into_iter().map(|set| (set.players(), Some(set)));
    let label = |(players, searched)| {
        let mut label = Label::joint("", "", players);
        label.setting.searched = searched;
        label
    };
    let labels: Vec<_> =
        searched.chain(players.iter().map(|&players| (players, None))).map(label).collect();
    let mut out = stdout().lock();
    if args.json {
        return Ok(writeln!(out, "{}", json!({ "sets": labels.iter().map(json).collect_vec() }))?);
    }
    let header = [
        "name",
        "players",
        "n",
        "rotation",
        "selector",
        "key switch",
        "security",
        "bootstrap fails",
        "opening fails",
        "work",
    ];
    let lines =
        [header.map(String::from).into()].into_iter().chain(labels.iter().map(cells)).collect();
    writeln!(out, "{}", Table { title: "", lines, names: header.len() }.text())?;
    writeln!(
        out,
        "In every set N = {N} and k = 1, and the trace and scheme switch are {} (bits x levels). \
         A selector has one gadget for the mask and one for the body. Work is the arithmetic of a \
         circuit bootstrap and a CMux, over that of the shipped set.",
        Parameters::of(&labels[0]).gadgets["trace"]
    )?;
    writeln!(out, "Security: {SECURITY_SOURCE}.\nFailure: {}.", failure_source())?;
    if !args.failure.is_empty() {
        writeln!(out, "{ON_SEARCHED}")?;
    }
    Ok(())
}
