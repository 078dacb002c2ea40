//! The moves that a person has asked for ahead of their turns: a few keys, or a walk.

use std::collections::VecDeque;

use fhe_core::Cell;

use super::incident::monster_at;
use super::names::Names;
use crate::memory::Memory;
use crate::{Move, Seen, View};

/// The most keys that wait. More would be played long after the board that they were meant for.
const MOST_KEYS: usize = 4;

/// Moves that wait for their turns.
#[derive(Default)]
pub(super) struct Queue {
    pub moves: VecDeque<Move>,
    /// Whether the moves are a walk to a cell, which any key replaces.
    pub is_walk: bool,
}

impl Queue {
    /// Adds a key's move, or says why not.
    pub fn push(&mut self, choice: Move) -> Result<(), String> {
        if self.is_walk {
            *self = Self::default();
        }
        if self.moves.len() == MOST_KEYS {
            return Err(format!("Only {MOST_KEYS} moves can wait, so the last key was dropped"));
        }
        self.moves.push_back(choice);
        Ok(())
    }

    /// A shortest walk that ends by aiming at `goal`, or the reason that there is none. It keeps
    /// clear of portals, of goals and of the monsters that the frog knows of. `pending` is a move
    /// that has been sent and not yet played.
    pub fn walk(memory: &Memory, pending: Option<Move>, goal: Cell) -> Result<Self, String> {
        const NO_WAY: &str = "Your frog knows no way there";
        let mut paths = memory.paths();
        let pending = pending.and_then(|choice| memory.target(choice));
        let mut at = pending.and_then(|aim| paths.landing(aim)).unwrap_or(memory.view.at);
        memory.scenario.portal_ends().for_each(|end| paths.close(end));
        if !memory.scenario.map.size().contains(goal) {
            return Err(NO_WAY.into());
        }
        if !memory.scenario.map.at(goal).admits_frog() && monster_at(&memory.view, goal).is_none() {
            return Err("Frogs cannot enter water or rock".into());
        }
        let (distances, mut moves) = (paths.to(goal), VecDeque::new());
        while at != goal {
            let way = paths.step(at, goal, &distances, |_| true).ok_or(NO_WAY)?;
            at = memory.scenario.map.size().shift(at, way.offset()).ok_or(NO_WAY)?;
            moves.push_back(way.into());
        }
        Ok(Self { moves, is_walk: true })
    }

    /// Why the waiting moves should not be played, now that the view `before` has given way to
    /// the one in `memory`. `sent` is the move that the person had chosen for that turn.
    pub fn danger(
        &self,
        names: &Names,
        before: &View,
        memory: &Memory,
        sent: Option<Move>,
    ) -> Option<String> {
        let (view, next) = (&memory.view, *self.moves.front()?);
        let monsters = |view: &View| -> Vec<usize> {
            let id =
                |thing: &Seen| if let Seen::Monster { id, .. } = *thing { Some(id) } else { None };
            view.sees.iter().filter_map(id).collect()
        };
        let newcomer = monsters(view).into_iter().find(|id| !monsters(before).contains(id));
        let in_the_way = memory.target(next).and_then(|aim| {
            let (id, _) = monster_at(view, aim)?;
            monster_at(before, aim).is_none_or(|(was, _)| was != id).then_some(id)
        });
        let hops = view.at.x.abs_diff(before.at.x) + view.at.y.abs_diff(before.at.y);
        Some(if view.stats.hp < before.stats.hp {
            "you were hurt".into()
        } else if let Some(id) = newcomer {
            format!("{} came into sight", names.monster[id])
        } else if let Some(id) = in_the_way {
            format!("{} stepped into your way", names.monster[id])
        } else if sent != Some(memory.moved) {
            "your move came too late".into()
        } else if hops > 1 && !self.is_walk {
            "you took a portal".into()
        } else if hops == 0 && self.is_walk && memory.moved != Move::Stay {
            "your way was blocked".into()
        } else {
            return None;
        })
    }
}
