//! `frog compare`: every encoding on every back end.

use std::collections::HashMap;

use anyhow::ensure;
use clap::ValueEnum;
use fhe_core::{BackendName, Encoding};
use serde_json::json;

use super::measure::{Output, admits, heading};
use crate::bench::compare::{Entry, Operation, Prices, classic, verdicts};
use crate::bench::sheet::Sheet;
use crate::bench::{Figures, Rig};
use frog_net::console;

#[derive(clap::Args)]
pub struct Args {
    /// Count the work in a rehearsal, and estimate the times from single bootstraps
    #[arg(long)]
    quick: bool,
    /// Stretch the classic board to this side
    #[arg(long, value_name = "N", default_value_t = 32)]
    #[arg(value_parser = clap::value_parser!(u16).range(8..=256))]
    side: u16,
    /// Use this scenario's board and turn in place of the classic ones
    #[arg(long, value_name = "FILE", conflicts_with = "side")]
    scenario: Option<String>,
    /// Only these back ends
    #[arg(long, value_delimiter = ',')]
    backend: Vec<BackendName>,
    /// Only these encodings
    #[arg(long, value_delimiter = ',')]
    encoding: Vec<Encoding>,
    /// Only these operations
    #[arg(long, value_delimiter = ',', ignore_case = true)]
    operation: Vec<Operation>,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let scenario =
        args.scenario.as_deref().map_or_else(|| Ok(classic(args.side, 4)), super::load_scenario)?;
    let mut entries = Vec::new();
    for &operation in
        Operation::value_variants().iter().filter(|operation| admits(&args.operation, operation))
    {
        for backend in
            BackendName::ENCRYPTED.into_iter().filter(|backend| admits(&args.backend, backend))
        {
            let encodings =
                backend.encodings().iter().filter(|encoding| admits(&args.encoding, encoding));
            entries.extend(encodings.map(|&encoding| Entry { backend, encoding, operation }));
        }
    }
    ensure!(!entries.is_empty(), "no encrypted back end that was asked for has such an encoding");
    args.output.prepare()?;

    let (rig, rehearsal, progress) = (Rig::default(), Rig::rehearsal(), console::progress());
    let (mut results, mut prices) = (Vec::new(), HashMap::new());
    for (index, &entry) in entries.iter().enumerate() {
        progress("Comparing", index as f32 / entries.len() as f32);
        if args.quick && !prices.contains_key(&entry.backend) {
            prices.insert(entry.backend, Prices::measure(&rig, entry.backend)?);
        }
        let figures = match prices.get(&entry.backend) {
            Some(prices) => prices.estimate(entry.measure(&rehearsal, &scenario)?),
            None => entry.measure(&rig, &scenario)?,
        };
        results.push((entry, figures));
    }
    let (unit_seconds, side) = (rig.unit_seconds(), scenario.map.size().sides().into_iter().max());
    progress("", 1.0);

    let result = |(entry, figures): &(Entry, Figures)| {
        let Figures { seconds, bootstraps, depth, cmuxes } = figures;
        json!({
            "encoding": entry.encoding, "backend": entry.backend, "side": side,
            "operation": entry.operation.to_string(), "bootstraps": bootstraps, "depth": depth,
            "cmuxes": cmuxes, "seconds": seconds, "estimated": args.quick,
        })
    };
    let below = verdicts(&results);
    let entries: Vec<_> = results.iter().map(result).collect();
    let json = json!({ "unit_seconds": unit_seconds, "results": entries, "winners": below });
    let timing = if args.quick { "estimated" } else { "measured" };
    let row = |(entry, figures): &(Entry, Figures)| {
        let labels = [
            entry.operation.to_string(),
            entry.backend.to_string(),
            entry.encoding.to_string(),
            side.unwrap_or(0).to_string(),
            timing.into(),
        ];
        (labels.into(), *figures)
    };
    let (label_names, rows) =
        (&["operation", "backend", "encoding", "side", "time"], results.iter().map(row).collect());
    args.output.write(
        &Sheet {
            title: "Frog move encodings",
            above: heading(unit_seconds),
            label_names,
            rows,
            unit_seconds,
            below,
        },
        &json,
        &progress,
    )
}
