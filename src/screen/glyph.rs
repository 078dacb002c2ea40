//! Cells and things as text. A cell is two characters wide, which makes it about square.

use fhe_core::Cell;
use frog_game::memory::{Fog, Memory};
use frog_game::scenario::Terrain;
use frog_game::screen::{Cost, Names};
use frog_game::{Ledger, Scenario, Seen, Stats};

/// What the glyphs mean, in lines of at most 80 characters.
pub const LEGEND: [&str; 2] = [
    "@0 frog  M3 monster, hp  $$ points  +h hp  +a atk  [] goal  OA portal",
    ". grass  , sand  * ice  ++ safe  ~~ water  ## rock  · ' seen before  m? was here",
];

/// What is drawn in a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Frog(usize),
    Monster,
    Item,
    Portal,
    Ground,
}

/// The board as one frog knows it, or around that frog with the fog lifted.
pub struct Picture<'a> {
    pub memory: &'a Memory,
    things: Vec<Seen>,
    lifted: bool,
}

impl<'a> Picture<'a> {
    /// The fog is lifted if `everything` is given.
    pub fn new(memory: &'a Memory, everything: Option<&[Seen]>) -> Self {
        let known = || memory.sightings().map(|sighting| sighting.thing).collect();
        Self {
            memory,
            things: everything.map_or_else(known, Vec::from),
            lifted: everything.is_some(),
        }
    }

    pub fn fog(&self, cell: Cell) -> Fog {
        if self.lifted { Fog::Lit } else { self.memory.fog(cell) }
    }

    /// What is in a cell. The text alone tells a memory from a sight.
    pub fn glyph(&self, cell: Cell) -> (Subject, String) {
        let Memory { scenario, view, .. } = self.memory;
        if cell == view.at {
            let body = if self.memory.is_alive() { '@' } else { 'x' };
            return (Subject::Frog(view.frog), format!("{body}{}", view.frog));
        }
        let thing = self.things.iter().find(|thing| thing.at() == cell);
        match (thing, portal_letter(self.memory, cell)) {
            (Some(&thing), _) => subject(scenario, thing, self.fog(cell) == Fog::Lit),
            (None, Some(letter)) => (Subject::Portal, format!("O{letter}")),
            (None, None) => (Subject::Ground, ground(scenario.map.at(cell), self.fog(cell))),
        }
    }
}

fn subject(scenario: &Scenario, thing: Seen, lit: bool) -> (Subject, String) {
    match thing {
        Seen::Frog { id, .. } if lit => (Subject::Frog(id), format!("@{id}")),
        Seen::Frog { id, .. } => (Subject::Frog(id), "@?".into()),
        Seen::Monster { hp: hp @ 0..10, .. } if lit => (Subject::Monster, format!("M{hp}")),
        Seen::Monster { .. } => (Subject::Monster, if lit { "M+" } else { "m?" }.into()),
        Seen::Item { id, .. } => {
            let item = &scenario.items[id];
            let looks = [(item.goal, "[]"), (item.atk > 0, "+a"), (item.hp > 0, "+h")];
            let text = looks.into_iter().find(|&(fits, _)| fits).map_or("$$", |(_, text)| text);
            (Subject::Item, text.into())
        }
    }
}

fn ground(terrain: Terrain, fog: Fog) -> String {
    let symbol = terrain.symbol();
    match (terrain, fog) {
        (Terrain::Rock | Terrain::Water | Terrain::Safe, _) => format!("{symbol}{symbol}"),
        (_, Fog::Lit) => format!("{symbol} "),
        (_, Fog::Remembered) => "· ".into(),
        (_, Fog::Stale) => "' ".into(),
        (_, Fog::Unseen) => "  ".into(),
    }
}

/// The letter that both ends of a portal wear. A shuffled portal gets one once it is taken.
fn portal_letter(memory: &Memory, cell: Cell) -> Option<char> {
    memory.scenario.portals.iter().find(|portal| portal.ends.contains(&cell))?;
    let pair = memory.links.iter().position(|ends| ends.contains(&cell));
    Some(pair.and_then(|pair| ('A'..='Z').nth(pair)).unwrap_or('?'))
}

pub fn stats(Stats { hp, atk, points }: Stats) -> String {
    format!("hp {hp} atk {atk} pts {points}")
}

/// What a turn cost. Before the first, that is the keys and the draws.
pub fn cost(turn: u32, Cost { seconds, bootstraps, .. }: &Cost) -> String {
    let work = if turn == 0 { "Set-up".into() } else { format!("Turn {turn}") };
    format!("{work}: {:.0} ms, {bootstraps} bootstraps", seconds * 1000.0)
}

/// What a public ledger says is left.
pub fn ledger(ledger: &Ledger) -> String {
    let items = ledger.items.iter().filter(|&&lies| lies).count();
    let health: String = ledger.monsters.iter().map(|hp| format!(" {hp}")).collect();
    format!("Items left {items}; monsters' hp{}", if health.is_empty() { " none" } else { &health })
}

/// A thing in sight, with what the scenario says of it.
pub fn describe(scenario: &Scenario, names: &Names, thing: &Seen) -> String {
    let facts = match *thing {
        Seen::Frog { stats: seen, .. } => stats(seen),
        Seen::Monster { id, hp, .. } => {
            let monster = &scenario.monsters[id];
            let bites = if monster.bites { ", bites" } else { "" };
            stats(Stats { hp, atk: monster.atk, points: monster.points }) + bites
        }
        Seen::Item { id, .. } => {
            let item = &scenario.items[id];
            let gains = [(item.hp, "hp"), (item.atk, "atk"), (item.points, "pts")];
            let gains = gains.iter().filter(|(amount, _)| *amount > 0);
            let gains = gains.map(|(amount, stat)| format!("+{amount} {stat}"));
            gains.chain(item.goal.then(|| "goal".into())).collect::<Vec<_>>().join(" ")
        }
    };
    format!("{} {facts}", names.of(thing)).trim_end().into()
}
