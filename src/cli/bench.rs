//! `frog bench`: what bootstraps, look-ups, moves and turns cost on this machine.

use anyhow::{Result, bail, ensure};
use fhe_core::BackendName;
use itertools::Itertools;

use super::measure::{Lists, Output, log2_failure, search};
use super::run::{self, Plan};
use crate::bench::case::{Sweep, admits, distinct};
use crate::bench::report::Kind;
use crate::bench::{Case, Effort, Tier, cases};

#[derive(clap::Args)]
pub struct Args {
    /// Take fewer samples, and leave out the slowest cases
    #[arg(long)]
    quick: bool,
    /// Only these cases; `noise` runs only when it is named
    #[arg(long, value_delimiter = ',', ignore_case = true)]
    #[arg(value_parser = ["bootstrap", "collision-128", "move-update", "map-function", "turn", "noise"])]
    case: Vec<String>,
    /// Only these back ends; `tfhe` is that library's own algorithms
    #[arg(long, value_delimiter = ',', ignore_case = true)]
    #[arg(value_parser = ["cmux", "boolean", "integer", "tfhe"])]
    backend: Vec<String>,
    /// Only these variants, such as an encoding, a terrain check or a scenario
    #[arg(long, value_delimiter = ',')]
    variant: Vec<String>,
    #[command(flatten)]
    lists: Lists,
    /// Time the bootstrap of the cheapest set that fails this seldom, such as 2^-64, beside the
    /// shipped one
    #[arg(long, value_name = "P,...", value_delimiter = ',', allow_negative_numbers = true)]
    #[arg(value_parser = log2_failure)]
    failure: Vec<f64>,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> Result<()> {
    let [mut names, mut backends, variants] = [&args.case, &args.backend, &args.variant]
        .map(|filter| filter.iter().map(|name| name.trim().to_lowercase()).collect_vec());
    let sweep = args.lists.sweep();
    let searched = search(&sweep.players(), &args.failure)?;
    if !searched.is_empty() {
        ensure!(
            names.iter().all(|name| name == "bootstrap") && admits(&backends, &"cmux".into()),
            "a searched set has no key that could play, so --failure times only `--case bootstrap --backend cmux`"
        );
        names = vec!["bootstrap".into()];
        backends.extend(backends.is_empty().then(|| "cmux".into()));
    }
    let (effort, tier) = match args.quick {
        false => (Effort::Full, Tier::Full),
        true if [&names, &backends, &variants].iter().all(|filter| filter.is_empty()) => {
            (Effort::Quick, Tier::Quick)
        }
        true => (Effort::Quick, Tier::Filtered),
    };

    let in_cases = |sweep: &Sweep| {
        let searched = searched
            .iter()
            .flat_map(|&set| cases::bootstraps(BackendName::Cmux, set.players(), Some(set)));
        let is_named =
            |case: &Case| admits(&names, &case.name.into()) && admits(&backends, &case.backend);
        distinct(cases::swept(sweep).into_iter().chain(searched).filter(is_named))
    };
    let cases = |sweep: &Sweep| {
        let mut cases = in_cases(sweep);
        cases.retain(|case| case.tier <= tier && admits(&variants, &case.variant.to_lowercase()));
        cases
    };
    let has_noise = names.contains(&"noise".into()) && admits(&backends, &"cmux".into());
    let known: Vec<_> = in_cases(&sweep).into_iter().map(|case| case.variant).unique().collect();
    if let Some(unknown) =
        variants.iter().find(|name| !known.iter().any(|known| known.eq_ignore_ascii_case(name)))
    {
        let others = if known.is_empty() {
            "leave out --variant".into()
        } else {
            format!("choose from {}", known.join(", "))
        };
        bail!("no benchmark that the other options allow has the variant {unknown:?}; {others}");
    }
    ensure!(
        has_noise || !cases(&sweep).is_empty(),
        "no benchmark fits all of those options; leave out {}",
        if known.is_empty() { "some" } else { "--quick" }
    );
    let noise = if has_noise { sweep.players() } else { Vec::new() };
    run::run(&Plan { kind: Kind::Bench, effort, sweep, cases: &cases, noise }, args.output)
}
