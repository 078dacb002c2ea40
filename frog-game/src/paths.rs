//! Distances in hops, for those who plan: the checker, the solver, the generator and the bots.

use std::collections::VecDeque;

use fhe_core::{Cell, Direction, Size};

use crate::Scenario;

/// Where a hop onto each cell lands, if anywhere.
#[derive(Clone)]
pub struct Paths {
    size: Size,
    landings: Vec<Option<Cell>>,
}

/// A number of hops for each cell that has one.
pub struct Distances {
    size: Size,
    hops: Vec<Option<u32>>,
}

impl Distances {
    pub fn get(&self, cell: Cell) -> Option<u32> {
        self.hops[self.size.index(cell)]
    }
}

impl Paths {
    /// The paths that everybody knows. Shuffled portals are closed until they are linked.
    pub fn new(scenario: &Scenario) -> Self {
        let size = scenario.map.size();
        let open = |&cell: &Cell| scenario.map.at(cell).admits_frog();
        let landings = size.cells().map(|cell| Some(cell).filter(open)).collect();
        let mut paths = Self { size, landings };
        for portal in &scenario.portals {
            match scenario.shuffle_portals {
                true => portal.ends.into_iter().for_each(|end| paths.close(end)),
                false => paths.link(portal.ends),
            }
        }
        paths
    }

    pub fn close(&mut self, cell: Cell) {
        self.landings[self.size.index(cell)] = None;
    }

    pub fn link(&mut self, [a, b]: [Cell; 2]) {
        self.landings[self.size.index(a)] = Some(b);
        self.landings[self.size.index(b)] = Some(a);
    }

    pub fn landing(&self, target: Cell) -> Option<Cell> {
        self.landings[self.size.index(target)]
    }

    /// The cells that a frog in `cell` can aim at.
    pub fn around(&self, cell: Cell) -> impl Iterator<Item = (Direction, Cell)> + use<> {
        let size = self.size;
        let next = move |way: Direction| Some((way, size.shift(cell, way.offset())?));
        Direction::ALL.into_iter().filter_map(next)
    }

    /// The hops from the nearest of `starts` to each cell.
    pub fn from(&self, starts: impl IntoIterator<Item = Cell>) -> Distances {
        self.spread(starts, 0, |cell| self.around(cell).filter_map(|(_, at)| self.landing(at)))
    }

    /// The moves from each cell up to and including one that aims at `target`.
    pub fn to(&self, target: Cell) -> Distances {
        let beside = |cell| self.around(cell).map(|(_, at)| at);
        // A portal leads both ways, so a frog lands in a cell by aiming at that cell's landing.
        self.spread(beside(target), 1, |cell| self.landing(cell).into_iter().flat_map(beside))
    }

    /// The moves that [`to`](Self::to) would count, given the distances [`from`](Self::from)
    /// a start.
    pub fn moves_to(&self, target: Cell, from: &Distances) -> Option<u32> {
        self.around(target).filter_map(|(_, beside)| from.get(beside)).min().map(|hops| hops + 1)
    }

    /// The best move from `cell` to `target`, given the distances [`to`](Self::to) it, of those
    /// that aim at the target or at a `free` cell.
    pub fn step(
        &self,
        cell: Cell,
        target: Cell,
        to: &Distances,
        free: impl Fn(Cell) -> bool,
    ) -> Option<Direction> {
        let left = |aim| if aim == target { Some(0) } else { to.get(self.landing(aim)?) };
        let ways = self.around(cell).filter(|&(_, aim)| aim == target || free(aim));
        let ways = ways.filter_map(|(way, aim)| Some((left(aim)?, way)));
        ways.min_by_key(|&(left, _)| left).map(|(_, way)| way)
    }

    fn spread<I: Iterator<Item = Cell>>(
        &self,
        starts: impl IntoIterator<Item = Cell>,
        first: u32,
        next: impl Fn(Cell) -> I,
    ) -> Distances {
        let mut hops = vec![None; self.size.area()];
        let mut queue: VecDeque<_> = starts.into_iter().map(|cell| (cell, first)).collect();
        queue.iter().for_each(|&(cell, _)| hops[self.size.index(cell)] = Some(first));
        while let Some((cell, distance)) = queue.pop_front() {
            next(cell).for_each(|cell| {
                let slot = &mut hops[self.size.index(cell)];
                if slot.is_none() {
                    *slot = Some(distance + 1);
                    queue.push_back((cell, distance + 1));
                }
            });
        }
        Distances { size: self.size, hops }
    }
}
