//! Cells and things as text. A cell is two characters wide, which makes it about square.

use fhe_core::Cell;
use frog_game::scenario::Terrain;
use frog_game::{Ledger, Scenario, Seen, Stats};

use super::memory::{Fog, Memory};
use super::model::Cost;
use super::names::Names;

pub const LEGEND: &str =
    "@0 frog  M3 monster, hp  $$ points  +h hp  +a atk  [] goal  OA portal  ++ safe";

/// What is drawn in a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Frog(usize),
    Monster,
    Item,
    Portal,
    Ground,
}

/// What a frog believes to be in a cell. The text alone tells a memory from a sight.
pub fn glyph(scenario: &Scenario, memory: &Memory, cell: Cell) -> (Subject, String) {
    let view = &memory.view;
    if cell == view.at {
        let body = if view.stats.hp > 0 { '@' } else { 'x' };
        return (Subject::Frog(view.frog), format!("{body}{}", view.frog));
    }
    let fog = memory.fog(cell);
    let Some(sighting) = memory.things.iter().find(|sighting| sighting.thing.at() == cell) else {
        return match portal_letter(scenario, memory, cell) {
            Some(letter) => (Subject::Portal, format!("O{letter}")),
            None => (Subject::Ground, ground(scenario.map.at(cell), fog)),
        };
    };
    let lit = fog == Fog::Lit;
    match sighting.thing {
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
fn portal_letter(scenario: &Scenario, memory: &Memory, cell: Cell) -> Option<char> {
    let written = scenario.portals.iter().position(|portal| portal.ends.contains(&cell))?;
    let taken = || memory.passages.iter().position(|ends| ends.contains(&cell));
    let pair = if scenario.shuffle_portals { taken() } else { Some(written) };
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
