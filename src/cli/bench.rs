//! `frog bench`: what bootstraps, look-ups, moves and turns cost on this machine.

use anyhow::{Context, ensure};
use serde_json::json;

use super::measure::{Output, admits, heading};
use crate::bench::sheet::Sheet;
use crate::bench::{self, Figures, Rig};
use frog_net::console;

#[derive(clap::Args)]
pub struct Args {
    /// Run fewer laps, and leave out the slowest cases
    #[arg(long)]
    quick: bool,
    /// Only these cases
    #[arg(long, value_delimiter = ',', ignore_case = true)]
    #[arg(value_parser = ["bootstrap", "collision-128", "move-update", "map-function", "turn"])]
    case: Vec<String>,
    /// Only these back ends; `tfhe` is that library's own types
    #[arg(long, value_delimiter = ',', ignore_case = true)]
    #[arg(value_parser = ["cmux", "boolean", "integer", "tfhe"])]
    backend: Vec<String>,
    /// Only these variants, such as an encoding, a terrain check or a scenario
    #[arg(long, value_delimiter = ',')]
    variant: Vec<String>,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let filters = [&args.case, &args.backend, &args.variant]
        .map(|filter| filter.iter().map(|name| name.to_lowercase()).collect::<Vec<_>>());
    let labels =
        |case: &bench::Case| vec![case.name.into(), case.backend.clone(), case.variant.clone()];
    let laps = |case: &bench::Case| case.laps[usize::from(!args.quick)];
    let mut cases = bench::all();
    cases.retain(|case| {
        laps(case) > 0
            && filters
                .iter()
                .zip(labels(case))
                .all(|(filter, label): (_, String)| admits(filter, &label.to_lowercase()))
    });
    ensure!(
        !cases.is_empty(),
        "no benchmark has that case, back end and variant{}",
        if args.quick { " in a quick run" } else { "" }
    );
    args.output.prepare()?;

    // A machine's speed drifts, so the unit is taken again after each case, and the median kept.
    let (rig, progress) = (Rig::default(), console::progress());
    let (mut rows, mut units) = (Vec::new(), Vec::new());
    for (index, case) in cases.iter().enumerate() {
        progress(case.name, index as f32 / cases.len() as f32);
        let figures =
            (case.prepare)(&rig).and_then(|workload| Figures::measure(workload, laps(case)));
        rows.push((labels(case), figures.with_context(|| labels(case).join(" "))?));
        units.push(rig.unit_seconds());
    }
    progress("", 1.0);
    units.sort_by(f64::total_cmp);
    let unit_seconds = units[units.len() / 2];

    let result = |(labels, figures): &(Vec<String>, Figures)| {
        let mut result = json!(figures);
        ["case", "backend", "variant"]
            .iter()
            .zip(labels)
            .for_each(|(key, label)| result[key] = json!(label));
        result
    };
    let results: Vec<_> = rows.iter().map(result).collect();
    let json = json!({ "unit_seconds": unit_seconds, "results": results });
    let below = vec![
        "Bootstraps run on one thread, everything else on all.".into(),
        "Depth is not counted for tfhe's own types.".into(),
    ];
    let sheet = Sheet {
        title: "Frog benchmarks",
        above: heading(unit_seconds),
        label_names: &["case", "backend", "variant"],
        rows,
        unit_seconds,
        below,
    };
    args.output.write(&sheet, &json, &progress)
}
