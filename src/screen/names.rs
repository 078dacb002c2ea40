//! What screens call the things of a scenario.

use frog_game::{Scenario, Seen, printable};
use serde::Serialize;

/// Longer names are cut.
const LONGEST: usize = 48;

/// A name for everything, safe to print.
#[derive(Serialize)]
pub struct Names {
    pub title: String,
    pub frog: Vec<String>,
    pub monster: Vec<String>,
    pub item: Vec<String>,
}

impl Names {
    pub fn new(scenario: &Scenario) -> Self {
        Self {
            title: short(&scenario.name),
            frog: numbered("Frog", scenario.frogs.iter().map(|frog| &frog.name)),
            monster: numbered("Monster", scenario.monsters.iter().map(|monster| &monster.name)),
            item: numbered("Item", scenario.items.iter().map(|item| &item.name)),
        }
    }

    pub fn of(&self, thing: &Seen) -> &str {
        match *thing {
            Seen::Frog { id, .. } => &self.frog[id],
            Seen::Monster { id, .. } => &self.monster[id],
            Seen::Item { id, .. } => &self.item[id],
        }
    }

    /// Some frogs, as a phrase: "Ann, Bo and Cy".
    pub fn frogs(&self, frogs: &[usize]) -> String {
        let names: Vec<_> = frogs.iter().map(|&frog| self.frog[frog].as_str()).collect();
        match names.split_last() {
            Some((last, rest @ [_, ..])) => format!("{} and {last}", rest.join(", ")),
            _ => names.concat(),
        }
    }
}

fn numbered<'a>(kind: &str, names: impl Iterator<Item = &'a Option<String>>) -> Vec<String> {
    let name = |(id, name): (usize, &Option<String>)| match name.as_deref().map(str::trim) {
        None | Some("") => format!("{kind} {id}"),
        Some(name) => short(name),
    };
    names.enumerate().map(name).collect()
}

fn short(name: &str) -> String {
    match name.char_indices().nth(LONGEST) {
        Some((cut, _)) => printable(&name[..cut]) + "…",
        None => printable(name),
    }
}
