//! The bot that is a state machine: search, fetch, avoid, travel.

use std::cmp::Reverse;

use fhe_core::Cell;

use super::outlook::Outlook;
use super::worth::prize;
use super::{Dice, Mind};
use crate::Move;
use crate::memory::Memory;
use crate::scenario::Terrain;

/// How near a biter may come before the explorer runs, in steps.
const TOO_CLOSE: u16 = 2;

/// What the explorer is doing. It takes the first state that applies, in this order.
#[derive(Clone, Copy, Default)]
pub enum Explorer {
    /// Gets away from a biter that it cannot beat.
    Avoid,
    /// Goes for a known thing.
    Fetch(Cell),
    /// Goes to light a cell that it has never seen.
    Search(Cell),
    /// Goes through an untried portal, or back to where it has not looked for longest.
    Travel(Cell),
    /// Has nowhere to go.
    #[default]
    Rest,
}

impl Explorer {
    /// The next state.
    fn next(self, outlook: &Outlook) -> Self {
        let memory = outlook.memory;
        let exposed = memory.scenario.map.at(memory.view.at) != Terrain::Safe;
        if exposed && clearance(memory, memory.view.at) <= TOO_CLOSE {
            return Self::Avoid;
        }
        let errand = outlook.errands().first().copied();
        let fetch = errand.map(|errand| Self::Fetch(errand.at));
        // A fight that costs more than it earns may still open a way.
        let paying = fetch.filter(|_| errand.is_some_and(|errand| errand.rate > 0.0));
        paying
            .or_else(|| self.scout(outlook))
            .or(fetch)
            .or_else(|| self.revisit(outlook))
            .unwrap_or_default()
    }

    /// Where to look for what has not been found. It keeps to a cell until that is lit.
    pub fn scout(self, outlook: &Outlook) -> Option<Self> {
        let memory = outlook.memory;
        let missing = memory.things.iter().any(|lead| lead.hp > 0 && lead.at.is_none());
        if let Self::Search(cell) = self
            && missing
            && memory.last_lit(cell).is_none()
            && outlook.moves_to(cell).is_some()
        {
            return Some(self);
        }
        let frontier = missing.then(|| outlook.frontier()).flatten().map(Self::Search);
        let beyond = missing || memory.located().any(|(_, at, _)| outlook.moves_to(at).is_none());
        let ends = memory.unknown_ends().filter_map(|end| Some((outlook.moves_to(end)?, end)));
        frontier.or_else(|| ends.min().filter(|_| beyond).map(|(_, end)| Self::Travel(end)))
    }

    fn revisit(self, outlook: &Outlook) -> Option<Self> {
        let stalest =
            outlook.haunts().min_by_key(|&(at, hops)| (outlook.memory.last_lit(at), hops));
        let cell = match self {
            Self::Travel(cell)
                if outlook.moves_to(cell).is_some() && !outlook.memory.is_lit(cell) =>
            {
                cell
            }
            _ => stalest.filter(|&(at, _)| !outlook.memory.is_lit(at))?.0,
        };
        Some(Self::Travel(cell))
    }

    /// Moves to the next state, and gives that state's move.
    pub fn advance(&mut self, outlook: &Outlook) -> Move {
        *self = self.next(outlook);
        match *self {
            Self::Avoid => escape(outlook),
            Self::Fetch(cell) | Self::Search(cell) | Self::Travel(cell) => outlook.towards(cell),
            Self::Rest => Move::Stay,
        }
    }
}

impl Mind for Explorer {
    fn decide(&mut self, memory: &Memory, _: &mut Dice) -> Move {
        self.advance(&Outlook::new(memory))
    }
}

/// The steps from `cell` to the nearest lit biter that the bot cannot beat.
fn clearance(memory: &Memory, cell: Cell) -> u16 {
    let threats = memory.located().filter(|&(number, at, hp)| {
        let bites = memory.scenario.monsters.get(number).is_some_and(|m| m.bites && m.atk > 0);
        let hunts = bites && memory.scenario.thing(number).moves() && memory.is_lit(at);
        hunts && prize(memory, number, hp, memory.view.stats).is_none()
    });
    let steps = |(_, at, _): (_, Cell, _)| at.x.abs_diff(cell.x) + at.y.abs_diff(cell.y);
    threats.map(steps).min().unwrap_or(u16::MAX)
}

/// The hop onto safe ground, or else the one that gains the most distance.
fn escape(Outlook { memory, paths, .. }: &Outlook) -> Move {
    let hops =
        paths.around(memory.view.at).filter_map(|(way, aim)| Some((way, paths.landing(aim)?)));
    let danger = |&(_, at): &(_, Cell)| {
        (memory.scenario.map.at(at) != Terrain::Safe, Reverse(clearance(memory, at)))
    };
    hops.min_by_key(danger).map_or(Move::Stay, |(way, _)| way.into())
}
