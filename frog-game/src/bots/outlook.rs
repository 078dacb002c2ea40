//! Where a bot can go this turn, and what for.

use fhe_core::{Cell, offsets};

use super::worth::prize;
use crate::Move;
use crate::memory::Memory;
use crate::paths::{Distances, Paths};

/// How much farther than the nearest unseen cell a better one is looked for, in hops.
const DETOUR: u32 = 6;

/// A known thing that the bot can take.
#[derive(Clone, Copy)]
pub struct Errand {
    pub thing: usize,
    pub at: Cell,
    /// What it earns for each turn that it takes.
    pub rate: f64,
}

pub struct Outlook<'a> {
    pub memory: &'a Memory,
    pub paths: Paths,
    from_me: Distances,
}

impl<'a> Outlook<'a> {
    pub fn new(memory: &'a Memory) -> Self {
        let paths = memory.paths();
        Self { memory, from_me: paths.from([memory.view.at]), paths }
    }

    /// The moves that it takes to aim at a cell.
    pub fn moves_to(&self, cell: Cell) -> Option<u32> {
        self.paths.moves_to(cell, &self.from_me)
    }

    /// The first move on the way to a cell.
    pub fn towards(&self, cell: Cell) -> Move {
        let way = self.paths.step(self.memory.view.at, cell, &self.paths.to(cell), |_| true);
        way.map_or(Move::Stay, Move::from)
    }

    /// What can be taken before the match ends, the best first.
    pub fn errands(&self) -> Vec<Errand> {
        let memory = self.memory;
        let errand = |(thing, at, hp)| {
            let prize = prize(memory, thing, hp, memory.view.stats)?;
            let turns = self.moves_to(at)? + prize.delay;
            let rate = prize.value / f64::from(turns);
            (memory.turn + turns <= memory.scenario.turns).then_some(Errand { thing, at, rate })
        };
        let mut errands: Vec<_> = memory.located().filter_map(errand).collect();
        errands.sort_by(|a, b| b.rate.total_cmp(&a.rate));
        errands
    }

    /// The cells that hidden things could be in, with the hops to each that can be reached.
    pub fn haunts(&self) -> impl Iterator<Item = (Cell, u32)> {
        self.memory.draws.iter().filter_map(|&cell| Some((cell, self.from_me.get(cell)?)))
    }

    /// The cell, never lit so far, that promises to show the most for the way there.
    pub fn frontier(&self) -> Option<Cell> {
        let unseen = || self.haunts().filter(|&(cell, _)| self.memory.last_lit(cell).is_none());
        let nearest = unseen().map(|(_, hops)| hops).min()?;
        let near = unseen().filter(|&(_, hops)| hops <= nearest + DETOUR);
        let best = near.max_by_key(|&(cell, hops)| 1000 * self.unseen_around(cell) / (hops + 2));
        best.map(|(cell, _)| cell)
    }

    /// How many open cells within sight of `cell` were never lit.
    pub fn unseen_around(&self, cell: Cell) -> u32 {
        let scenario = &self.memory.scenario;
        let around = offsets(scenario.radius).filter_map(|by| scenario.map.size().shift(cell, by));
        let unseen =
            |&at: &Cell| self.memory.last_lit(at).is_none() && scenario.map.at(at).admits_frog();
        around.filter(unseen).count() as u32
    }
}
