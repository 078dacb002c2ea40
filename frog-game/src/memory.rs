//! What one frog has learnt from its views and the ledger. Bots plan on it, and screens draw it.

use std::sync::Arc;

use fhe_core::{Cell, Direction};
use serde::Serialize;

use crate::light::lit_cells;
use crate::paths::Paths;
use crate::{Ledger, Move, Scenario, Seen, Stats, View};

/// The age, in turns, from which a memory counts as stale.
pub const STALE_AFTER: u32 = 12;

/// How well a frog knows what is in a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fog {
    /// It is in view.
    Lit,
    /// It was lit lately.
    Remembered,
    /// It was lit [`STALE_AFTER`] turns ago, or more.
    Stale,
    /// It was never lit.
    Unseen,
}

/// A thing where it was last seen.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Sighting {
    /// The thing.
    #[serde(flatten)]
    pub thing: Seen,
    /// The last turn after which it was in view.
    pub turn: u32,
}

/// A monster or an item, as last known.
#[derive(Clone, Copy)]
pub(crate) struct KnownThing {
    pub at: Option<Cell>,
    /// 0 once it is known to be gone.
    pub hp: u8,
    /// The last turn after which it was in view.
    seen: Option<u32>,
}

/// A frog, as last known.
#[derive(Clone, Copy)]
pub(crate) struct KnownFrog {
    pub at: Option<Cell>,
    pub stats: Stats,
    /// The turn after which it was first seen like this.
    pub since: u32,
    /// The last turn after which it was in view.
    seen: Option<u32>,
}

/// One frog's latest view, and what it remembers of those before.
pub struct Memory {
    /// What is played.
    pub scenario: Arc<Scenario>,
    /// The frog's number.
    pub me: usize,
    /// The last turn that was played.
    pub turn: u32,
    /// The latest view.
    pub view: View,
    /// Where the frog looks.
    pub facing: Direction,
    /// Its latest move.
    pub moved: Move,
    /// The pairs of portal ends that are known: as written, or as taken if they are shuffled.
    pub links: Vec<[Cell; 2]>,
    pub(crate) frogs: Vec<KnownFrog>,
    /// The monsters, then the items.
    pub(crate) things: Vec<KnownThing>,
    /// The cells on which hidden things were drawn.
    pub(crate) draws: Vec<Cell>,
    /// For each cell, the last turn after which it was lit.
    lit: Vec<Option<u32>>,
}

impl Memory {
    /// What frog `me` knows before its first view.
    pub fn new(scenario: Arc<Scenario>, me: usize) -> Self {
        let frogs = scenario.frogs.iter().map(|frog| KnownFrog {
            at: frog.at,
            stats: Stats { hp: frog.hp, atk: frog.atk, points: 0 },
            since: 0,
            seen: None,
        });
        let things =
            scenario.things().map(|t| KnownThing { at: t.at(), hp: t.health(), seen: None });
        let written = scenario.portals.iter().filter(|_| !scenario.shuffle_portals);
        Self {
            me,
            turn: 0,
            view: View { frog: me, at: Cell::default(), stats: Stats::default(), sees: Vec::new() },
            facing: Direction::Down,
            moved: Move::Stay,
            links: written.map(|portal| portal.ends).collect(),
            frogs: frogs.collect(),
            things: things.collect(),
            draws: scenario.draw_cells(),
            lit: vec![None; scenario.map.size().area()],
            scenario,
        }
    }

    /// Notes the frog's move for the coming turn. A dead frog's is ignored.
    pub fn commit(&mut self, choice: Move) {
        self.moved = if self.is_alive() { choice } else { Move::Stay };
        self.facing = self.moved.direction().unwrap_or(self.facing);
    }

    /// Takes in what the frog is shown after `turn`.
    pub fn observe(&mut self, turn: u32, view: &View, ledger: Option<&Ledger>) {
        let is_new_end = |cell| self.unknown_ends().any(|end| end == cell);
        let entry = self.target(self.moved);
        let entry = entry.filter(|&aim| aim != view.at && is_new_end(aim) && is_new_end(view.at));
        self.links.extend(entry.map(|entry| [entry, view.at]));
        (self.turn, self.view) = (turn, view.clone());
        let lit = match self.is_alive() {
            true => lit_cells(&self.scenario, view.at, self.facing),
            false => vec![view.at],
        };
        for cell in lit {
            self.lit[self.scenario.map.size().index(cell)] = Some(turn);
        }
        let before = self.frogs.clone();
        self.forget_what_is_lit();
        let seen = Some(turn);
        self.frogs[self.me] = KnownFrog { at: Some(view.at), stats: view.stats, since: turn, seen };
        for thing in &view.sees {
            let at = Some(thing.at());
            match *thing {
                Seen::Frog { id, stats, .. } => {
                    let idle = (before[id].at, before[id].stats) == (at, stats);
                    let since = if idle { before[id].since } else { turn };
                    self.frogs[id] = KnownFrog { at, stats, since, seen };
                }
                Seen::Monster { id, hp, .. } => self.things[id] = KnownThing { at, hp, seen },
                Seen::Item { id, .. } => {
                    self.things[self.scenario.monsters.len() + id] = KnownThing { at, hp: 1, seen };
                }
            }
        }
        if let Some(ledger) = ledger {
            let items = ledger.items.iter().map(|&lies| u8::from(lies));
            let health = ledger.monsters.iter().copied().chain(items);
            self.things.iter_mut().zip(health).for_each(|(thing, hp)| thing.hp = hp);
            self.frogs.iter_mut().zip(&ledger.frogs).for_each(|(frog, &now)| frog.stats = now);
        }
    }

    /// Whatever is still in a lit cell is in the view, which puts it back.
    fn forget_what_is_lit(&mut self) {
        let all_seen = self.draws.iter().all(|&cell| self.last_lit(cell).is_some());
        for number in 0..self.things.len() {
            if self.things[number].at.map_or(all_seen, |at| self.is_lit(at)) {
                self.things[number].at = None;
                if !self.scenario.thing(number).moves() {
                    self.things[number].hp = 0;
                }
            }
        }
        for frog in 0..self.frogs.len() {
            self.frogs[frog].at = self.frogs[frog].at.filter(|&at| !self.is_lit(at));
        }
    }

    /// Whether the frog has any health.
    pub fn is_alive(&self) -> bool {
        self.view.stats.hp > 0
    }

    /// The cell that a move aims at. A dead frog aims at none.
    pub fn target(&self, choice: Move) -> Option<Cell> {
        let direction = choice.direction().filter(|_| self.is_alive())?;
        self.scenario.map.size().shift(self.view.at, direction.offset())
    }

    /// The last turn after which a cell was lit.
    pub fn last_lit(&self, cell: Cell) -> Option<u32> {
        self.lit[self.scenario.map.size().index(cell)]
    }

    /// Whether a cell is in view.
    pub fn is_lit(&self, cell: Cell) -> bool {
        self.last_lit(cell) == Some(self.turn)
    }

    /// How well the frog knows a cell.
    pub fn fog(&self, cell: Cell) -> Fog {
        match self.last_lit(cell).map(|turn| self.turn - turn) {
            None => Fog::Unseen,
            Some(0) => Fog::Lit,
            Some(1..STALE_AFTER) => Fog::Remembered,
            Some(_) => Fog::Stale,
        }
    }

    /// All that the frog sees, or has seen and believes to be there still, less itself.
    pub fn sightings(&self) -> impl Iterator<Item = Sighting> {
        let rivals = self.frogs.iter().enumerate();
        let rivals = rivals.filter(|&(id, frog)| id != self.me && frog.stats.hp > 0);
        let rivals = rivals.filter_map(|(id, &KnownFrog { at, stats, seen, .. })| {
            Some(Sighting { thing: Seen::Frog { id, at: at?, stats }, turn: seen? })
        });
        rivals.chain(self.located().filter_map(|(number, at, hp)| {
            let thing = match number.checked_sub(self.scenario.monsters.len()) {
                None => Seen::Monster { id: number, at, hp },
                Some(id) => Seen::Item { id, at },
            };
            Some(Sighting { thing, turn: self.things[number].seen? })
        }))
    }

    /// Whether a monster has ever been in view.
    pub fn has_seen(&self, monster: usize) -> bool {
        self.things[monster].seen.is_some()
    }

    /// The things that are believed to be there, with their numbers, cells and `hp`.
    pub(crate) fn located(&self) -> impl Iterator<Item = (usize, Cell, u8)> {
        let there = self.things.iter().enumerate().filter(|(_, thing)| thing.hp > 0);
        there.filter_map(|(number, thing)| Some((number, thing.at?, thing.hp)))
    }

    /// The portal ends whose exits the frog has yet to learn.
    pub(crate) fn unknown_ends(&self) -> impl Iterator<Item = Cell> {
        self.scenario.portal_ends().filter(|end| !self.links.as_flattened().contains(end))
    }

    /// The best score that a rival is known to have.
    pub(crate) fn score_to_beat(&self) -> u8 {
        let rivals = self.frogs.iter().enumerate().filter(|&(frog, _)| frog != self.me);
        rivals.map(|(_, rival)| rival.stats.points).max().unwrap_or(0)
    }

    /// The ways that are known, around monsters and around goals, which end the match.
    pub(crate) fn paths(&self) -> Paths {
        let mut paths = Paths::new(&self.scenario);
        self.links.iter().for_each(|&ends| paths.link(ends));
        for (number, at, _) in self.located() {
            if number < self.scenario.monsters.len() || self.scenario.thing(number).goal() {
                paths.close(at);
            }
        }
        paths
    }
}
