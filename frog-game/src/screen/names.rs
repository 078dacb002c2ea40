//! What screens call the things of a scenario.

use serde::Serialize;

use crate::{Scenario, Seen, printable};

/// Longer names are cut.
const LONGEST: usize = 48;

/// A name for everything, safe to print.
#[derive(Serialize)]
pub struct Names {
    /// The scenario's.
    pub title: String,
    /// Each frog's.
    pub frog: Vec<String>,
    /// Each monster's.
    pub monster: Vec<String>,
    /// Each item's.
    pub item: Vec<String>,
}

impl Names {
    pub(super) fn new(scenario: &Scenario) -> Self {
        Self {
            title: short(&scenario.name),
            frog: numbered("Frog", scenario.frogs.iter().map(|frog| &frog.name)),
            monster: numbered("Monster", scenario.monsters.iter().map(|monster| &monster.name)),
            item: numbered("Item", scenario.items.iter().map(|item| &item.name)),
        }
    }

    /// Calls the frogs as their players call themselves. The answer is whether a name changed.
    pub(super) fn rename_frogs<'a>(&mut self, names: impl Iterator<Item = &'a str>) -> bool {
        let before = self.frog.clone();
        let given = self.frog.iter_mut().zip(names).filter(|(_, name)| !name.is_empty());
        given.for_each(|(frog, name)| *frog = short(name));
        self.frog != before
    }

    /// The name of a thing in sight.
    pub fn of(&self, thing: &Seen) -> &str {
        match *thing {
            Seen::Frog { id, .. } => &self.frog[id],
            Seen::Monster { id, .. } => &self.monster[id],
            Seen::Item { id, .. } => &self.item[id],
        }
    }

    /// Some frogs, as a phrase: "Ann, Bo and Cy".
    pub fn frogs(&self, frogs: &[usize]) -> String {
        list(frogs.iter().map(|&frog| &self.frog[frog]), "and")
    }
}

/// Phrases joined as in "A, B or C". One that comes again is left out.
pub(super) fn list(phrases: impl IntoIterator<Item: AsRef<str>>, conjunction: &str) -> String {
    let mut distinct: Vec<String> = Vec::new();
    for phrase in phrases {
        if !distinct.iter().any(|known| known == phrase.as_ref()) {
            distinct.push(phrase.as_ref().into());
        }
    }
    match distinct.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => distinct.concat(),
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
