//! `frog check`: what a scenario is, without playing it.

use std::io::{self, Write, stdout};
use std::sync::Arc;

use fhe_core::{Cell, Cost};
use frog_game::scenario::{Keyword, Loaded};
use frog_game::{Check, MAX_COUNTED, Prediction, Scenario, printable};

#[derive(clap::Args)]
pub struct Args {
    /// A scenario file, a map file or the name of a built-in scenario
    scenario: String,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let Loaded { scenario, warnings } = Loaded::load(&args.scenario)?;
    let scenario = Arc::new(scenario);
    let mut check = super::spinning("Rehearsing a turn", || Check::new(&scenario));
    check.warnings.splice(..0, warnings.into_iter().map(Into::into));
    let mut out = stdout().lock();
    if args.json {
        writeln!(out, "{}", serde_json::to_string(&check)?)?;
    } else {
        describe(&mut out, &scenario, &check)?;
    }
    Ok(())
}

fn describe(out: &mut impl Write, scenario: &Scenario, check: &Check) -> io::Result<()> {
    let Check { size: [width, height], frogs, monsters, items, portals, .. } = check;
    let Scenario { turns, ledger, sight, radius, .. } = scenario;
    let (name, ledger, sight) = (printable(&check.name), ledger.word(), sight.word());
    writeln!(out, "{name} is valid: {width}x{height}, {turns} turns, {ledger} ledger")?;
    writeln!(out, "frogs {frogs}, monsters {monsters}, items {items}, portals {portals}")?;
    writeln!(out, "{sight} sight of radius {radius}\n\n{}\n", drawing(scenario))?;
    writeln!(out, ". grass  , sand  * ice  + safe  ~ water  # rock")?;
    writeln!(out, "0-7 frog  M monster  $ item  ! goal  a-p portal\n")?;
    for warning in &check.warnings {
        writeln!(out, "warning: {}\n", warning.message)?;
    }
    writeln!(out, "Everybody knows:")?;
    check.public.iter().try_for_each(|sentence| writeln!(out, "  {sentence}"))?;
    writeln!(out, "\nAn average turn:  bootstraps   depth    CMuxes")?;
    for Prediction { backend, cost } in &check.costs {
        match cost {
            Some(Cost { bootstraps, depth, cmuxes }) => {
                writeln!(out, "  {backend:15} {bootstraps:10} {depth:7} {cmuxes:9}")?
            }
            None => writeln!(out, "  {backend:14} over {MAX_COUNTED}")?,
        }
    }
    Ok(())
}

/// The map, with everything that has a written cell.
fn drawing(scenario: &Scenario) -> String {
    let mut rows: Vec<Vec<char>> =
        scenario.map.rows().iter().map(|row| row.chars().collect()).collect();
    let mut mark = |at: Option<Cell>, symbol| {
        if let Some(Cell { x, y }) = at {
            rows[usize::from(y)][usize::from(x)] = symbol;
        }
    };
    for (portal, letter) in scenario.portals.iter().zip('a'..) {
        portal.ends.into_iter().for_each(|end| mark(Some(end), letter));
    }
    scenario.frogs.iter().zip('0'..).for_each(|(frog, digit)| mark(frog.at, digit));
    scenario.monsters.iter().for_each(|m| mark(m.at, if m.goal { '!' } else { 'M' }));
    scenario.items.iter().for_each(|item| mark(item.at, if item.goal { '!' } else { '$' }));
    rows.into_iter().map(String::from_iter).collect::<Vec<_>>().join("\n")
}
