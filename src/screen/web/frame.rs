//! The model as a page gets it. `web/src/shared/types.js` describes the same JSON.

use std::time::Instant;

use serde_json::{Value, json};

use crate::screen::memory::{Memory, STALE_AFTER};
use crate::screen::model::Model;

/// What one socket has had already. The map and the explored cells are large, so they go once.
#[derive(Default)]
pub struct Sent {
    setting: bool,
    turn: Option<u32>,
}

impl Sent {
    pub fn next_frame(&mut self, model: &Model, now: Instant) -> String {
        let frogs = model.setting.as_ref().map_or(0, |setting| setting.scenario.frogs.len());
        let frame = json!({
            "setting": model.setting.as_ref().filter(|_| !self.setting),
            "stale_after": STALE_AFTER,
            "protection": model.protection,
            "turn": model.turn,
            "memories": model.own_memories().map(|memory| self.memory(memory)).collect::<Value>(),
            "stats": (0..frogs).map(|frog| model.stats(frog)).collect::<Vec<_>>(),
            "ledger": model.ledger,
            "status": model.status(),
            "may_move": model.may_move(),
            "chosen": model.chosen,
            "waiting_for": model.waiting_for,
            "missing": model.missing,
            "seconds_left": model.time_left(now).map(|left| left.as_secs_f64()),
            "words": model.words,
            "progress": model.work,
            "cost": model.cost,
            "log": model.journal,
            "scores": model.scores(),
            "ended": model.ending.is_some(),
        });
        *self = Self { setting: model.setting.is_some(), turn: model.turn };
        frame.to_string()
    }

    fn memory(&self, memory: &Memory) -> Value {
        let explored = memory.lit_since(self.turn).map(|(cell, turn)| (cell.x, cell.y, turn));
        json!({
            "frog": memory.view.frog,
            "at": memory.view.at,
            "stats": memory.view.stats,
            "facing": memory.facing,
            "moved": memory.moved,
            "things": memory.things,
            "passages": memory.passages,
            "explored": explored.collect::<Vec<_>>(),
        })
    }
}
