//! What one frog has seen so far.

use std::mem::discriminant;

use fhe_core::{Cell, Direction, Size};
use frog_game::light::lit_cells;
use frog_game::{Ledger, Move, Scenario, Seen, View};
use serde::Serialize;

/// The age, in turns, from which a memory counts as stale.
pub const STALE_AFTER: u32 = 12;

/// How well a frog knows what is in a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fog {
    Lit,
    Remembered,
    Stale,
    Unseen,
}

/// A thing as it was in the last turn in which it was seen.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Sighting {
    #[serde(flatten)]
    pub thing: Seen,
    pub turn: u32,
}

/// One frog's latest view, and what it remembers of those before.
pub struct Memory {
    pub view: View,
    pub facing: Direction,
    pub moved: Move,
    /// What it sees, after what it believes to be out of sight.
    pub things: Vec<Sighting>,
    /// The pairs of portal ends that it has gone through.
    pub passages: Vec<[Cell; 2]>,
    turn: u32,
    size: Size,
    last_lit: Vec<Option<u32>>,
}

impl Memory {
    /// A frog that stands where `view` says, and has not looked yet.
    pub fn new(scenario: &Scenario, view: &View) -> Self {
        let size = scenario.map.size();
        Self {
            view: View { sees: Vec::new(), ..*view },
            facing: Direction::Down,
            moved: Move::Stay,
            things: Vec::new(),
            passages: Vec::new(),
            turn: 0,
            size,
            last_lit: vec![None; size.area()],
        }
    }

    /// The cell that a move aims at. A dead frog aims at none.
    pub fn target(&self, choice: Move) -> Option<Cell> {
        let direction = choice.direction().filter(|_| self.view.stats.hp > 0)?;
        self.size.shift(self.view.at, direction.offset())
    }

    /// The ends of the portal that `moved` went through, if it led to `view`.
    pub fn passage(&self, scenario: &Scenario, moved: Move, view: &View) -> Option<[Cell; 2]> {
        let entry = self.target(moved)?;
        // No monster stands on a portal, so a frog that aims at one always takes it.
        let is_portal = scenario.portals.iter().any(|portal| portal.ends.contains(&entry));
        is_portal.then_some([entry, view.at])
    }

    /// Whether it knows of this thing, wherever that was.
    pub fn knows(&self, thing: &Seen) -> bool {
        self.things.iter().any(|known| is_same(&known.thing, thing))
    }

    /// Takes in the view that followed a move.
    pub fn observe(&mut self, scenario: &Scenario, turn: u32, moved: Move, view: View) {
        if let Some(ends) = self.passage(scenario, moved, &view)
            && !self.passages.iter().any(|known| known.contains(&ends[0]))
        {
            self.passages.push(ends);
        }
        self.moved = if self.view.stats.hp > 0 { moved } else { Move::Stay };
        self.facing = self.moved.direction().unwrap_or(self.facing);
        let lit = match view.stats.hp {
            0 => vec![view.at],
            _ => lit_cells(scenario, view.at, self.facing),
        };
        for &cell in &lit {
            self.last_lit[self.size.index(cell)] = Some(turn);
        }
        self.things.retain(|Sighting { thing, .. }| {
            !lit.contains(&thing.at()) && !view.sees.iter().any(|seen| is_same(seen, thing))
        });
        self.things.extend(view.sees.iter().map(|&thing| Sighting { thing, turn }));
        (self.turn, self.view) = (turn, view);
    }

    /// Forgets what a public ledger says is gone.
    pub fn forget_gone(&mut self, ledger: &Ledger) {
        self.things.retain(|sighting| match sighting.thing {
            Seen::Frog { id, .. } => ledger.frogs.get(id).is_none_or(|stats| stats.hp > 0),
            Seen::Monster { id, .. } => ledger.monsters[id] > 0,
            Seen::Item { id, .. } => ledger.items[id],
        });
    }

    pub fn fog(&self, cell: Cell) -> Fog {
        match self.last_lit[self.size.index(cell)].map(|turn| self.turn - turn) {
            None => Fog::Unseen,
            Some(0) => Fog::Lit,
            Some(1..STALE_AFTER) => Fog::Remembered,
            Some(_) => Fog::Stale,
        }
    }

    /// The cells that were lit later than turn `after`, each with the last turn in which it was.
    pub fn lit_since(&self, after: Option<u32>) -> impl Iterator<Item = (Cell, u32)> {
        let cells = self.size.cells().zip(&self.last_lit);
        cells.filter_map(move |(cell, &turn)| Some((cell, turn.filter(|_| turn > after)?)))
    }
}

fn is_same(a: &Seen, b: &Seen) -> bool {
    let id = |thing: &Seen| {
        let (Seen::Frog { id, .. } | Seen::Monster { id, .. } | Seen::Item { id, .. }) = *thing;
        id
    };
    discriminant(a) == discriminant(b) && id(a) == id(b)
}
