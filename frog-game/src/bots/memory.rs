//! What a bot has learnt from its views and the ledger.

use std::sync::Arc;

use fhe_core::{Cell, Direction};

use crate::light::lit_cells;
use crate::paths::Paths;
use crate::{Ledger, Move, Scenario, Seen, Stats, View};

/// A monster or an item, as last known.
#[derive(Clone, Copy)]
pub struct Lead {
    pub at: Option<Cell>,
    /// 0 once it is known to be gone.
    pub hp: u8,
}

/// A frog, as last known.
#[derive(Clone, Copy)]
pub struct Sighting {
    pub at: Option<Cell>,
    pub stats: Stats,
    /// The turn after which it was first seen like this.
    pub turn: u32,
}

pub struct Memory {
    pub scenario: Arc<Scenario>,
    /// The bot's own frog.
    pub me: usize,
    /// The last turn that was played.
    pub turn: u32,
    /// The latest view.
    pub view: View,
    pub facing: Direction,
    pub frogs: Vec<Sighting>,
    /// The monsters, then the items.
    pub things: Vec<Lead>,
    /// The pairs of portal ends that are known.
    pub links: Vec<[Cell; 2]>,
    /// The cells on which hidden things were drawn.
    pub draws: Vec<Cell>,
    /// For each cell, the last turn after which it was lit.
    lit: Vec<Option<u32>>,
    /// The cell that the last move aimed at.
    aim: Option<Cell>,
}

impl Memory {
    pub fn new(scenario: Arc<Scenario>, me: usize) -> Self {
        let frogs = scenario.frogs.iter().map(|frog| Sighting {
            at: frog.at,
            stats: Stats { hp: frog.hp, atk: frog.atk, points: 0 },
            turn: 0,
        });
        let written = scenario.portals.iter().filter(|_| !scenario.shuffle_portals);
        Self {
            me,
            turn: 0,
            view: View { frog: me, at: Cell::default(), stats: Stats::default(), sees: Vec::new() },
            facing: Direction::Down,
            frogs: frogs.collect(),
            things: scenario.things().map(|t| Lead { at: t.at(), hp: t.health() }).collect(),
            links: written.map(|portal| portal.ends).collect(),
            draws: scenario.draw_cells(),
            lit: vec![None; scenario.map.size().area()],
            aim: None,
            scenario,
        }
    }

    /// Takes in what the bot is shown after `turn`.
    pub fn observe(&mut self, turn: u32, view: &View, ledger: Option<&Ledger>) {
        let is_new_end = |cell| self.unknown_ends().any(|end| end == cell);
        let trip = self.aim.map(|aim| [aim, view.at]).filter(|&[aim, at]| {
            aim != at && at != self.view.at && is_new_end(aim) && is_new_end(at)
        });
        self.links.extend(trip);
        (self.turn, self.view) = (turn, view.clone());
        for cell in lit_cells(&self.scenario, view.at, self.facing) {
            self.lit[self.scenario.map.size().index(cell)] = Some(turn);
        }
        let before = self.frogs.clone();
        self.forget_what_is_lit();
        self.frogs[self.me] = Sighting { at: Some(view.at), stats: view.stats, turn };
        for seen in &view.sees {
            let at = Some(seen.at());
            match *seen {
                Seen::Frog { id, stats, .. } => {
                    let idle = (before[id].at, before[id].stats) == (at, stats);
                    self.frogs[id] = if idle { before[id] } else { Sighting { at, stats, turn } };
                }
                Seen::Monster { id, hp, .. } => self.things[id] = Lead { at, hp },
                Seen::Item { id, .. } => {
                    self.things[self.scenario.monsters.len() + id] = Lead { at, hp: 1 };
                }
            }
        }
        if let Some(ledger) = ledger {
            let items = ledger.items.iter().map(|&lies| u8::from(lies));
            let health = ledger.monsters.iter().copied().chain(items);
            self.things.iter_mut().zip(health).for_each(|(lead, hp)| lead.hp = hp);
            self.frogs.iter_mut().zip(&ledger.frogs).for_each(|(frog, &now)| frog.stats = now);
        }
    }

    /// Whatever is still in a lit cell is in the view, which puts it back.
    fn forget_what_is_lit(&mut self) {
        let all_seen = self.draws.iter().all(|&cell| self.last_lit(cell).is_some());
        for number in 0..self.things.len() {
            if self.things[number].at.map_or(all_seen, |at| self.is_lit(at)) {
                let hp =
                    if self.scenario.thing(number).moves() { self.things[number].hp } else { 0 };
                self.things[number] = Lead { at: None, hp };
            }
        }
        for frog in 0..self.frogs.len() {
            self.frogs[frog].at = self.frogs[frog].at.filter(|&at| !self.is_lit(at));
        }
    }

    /// Notes the move that the bot has chosen.
    pub fn commit(&mut self, choice: Move) {
        let size = self.scenario.map.size();
        self.facing = choice.direction().unwrap_or(self.facing);
        self.aim = choice.direction().and_then(|way| size.shift(self.view.at, way.offset()));
    }

    pub fn last_lit(&self, cell: Cell) -> Option<u32> {
        self.lit[self.scenario.map.size().index(cell)]
    }

    pub fn is_lit(&self, cell: Cell) -> bool {
        self.last_lit(cell) == Some(self.turn)
    }

    /// The things that are believed to be there, with their numbers, cells and `hp`.
    pub fn located(&self) -> impl Iterator<Item = (usize, Cell, u8)> {
        let there = self.things.iter().enumerate().filter(|(_, lead)| lead.hp > 0);
        there.filter_map(|(number, lead)| Some((number, lead.at?, lead.hp)))
    }

    /// The portal ends whose exits the bot has yet to learn.
    pub fn unknown_ends(&self) -> impl Iterator<Item = Cell> {
        self.scenario.portal_ends().filter(|end| !self.links.as_flattened().contains(end))
    }

    /// The best score that a rival is known to have.
    pub fn score_to_beat(&self) -> u8 {
        let rivals = self.frogs.iter().enumerate().filter(|&(frog, _)| frog != self.me);
        rivals.map(|(_, rival)| rival.stats.points).max().unwrap_or(0)
    }

    /// The ways that are known, around monsters and around goals, which end the match.
    pub fn paths(&self) -> Paths {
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
