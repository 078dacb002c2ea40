//! The model as a page gets it. `web/src/game/types.js` describes the same JSON.

use std::time::Duration;

use serde_json::{Value, json};

use super::model::Model;
use crate::memory::{Memory, STALE_AFTER};

/// The frames for one page. The setting and the explored cells are large, so each goes once.
#[derive(Default)]
pub struct Frames {
    /// The model's epoch and turn in the frame before.
    sent: Option<(u32, Option<u32>)>,
}

impl Frames {
    /// The next frame, as JSON. One that has a `setting` replaces all before it.
    pub fn next(&mut self, model: &Model, now: Duration) -> String {
        let (setting, scene, seat) = (model.setting(), model.scene(), model.seat());
        let sent = self.sent.filter(|&(epoch, _)| epoch == model.epoch);
        let memory = |memory| describe(memory, sent.and_then(|(_, turn)| turn));
        let frogs = 0..setting.map_or(0, |setting| setting.scenario.frogs.len());
        let player =
            |frog| json!({ "stats": scene.stats(seat, frog), "state": model.state_of(frog) });
        let (queue, is_walk) = model.waiting_moves();
        let frame = json!({
            "setting": setting.filter(|_| sent.is_none()),
            "stale_after": STALE_AFTER,
            "protection": model.protection,
            "terms": model.terms(),
            "words": model.words,
            "players": frogs.map(player).collect::<Value>(),
            "turn": scene.turn,
            "memories": scene.memories_of(seat).map(memory).collect::<Value>(),
            "everything": model.everything(),
            "ledger": scene.ledger,
            "log": scene.journal,
            "cost": scene.cost,
            "status": model.status(),
            "news": model.news(),
            "is_beginning": model.is_beginning(),
            "progress": model.work,
            "may_move": model.may_move(),
            "chosen": model.chosen,
            "queue": queue,
            "is_walk": is_walk,
            "seconds_left": model.time_left(now).map(|left| left.as_secs_f64()),
            "ballots": model.ballots(),
            "leaving_means": model.leaving_means(),
            "playback": model.playback(),
            "outcome": model.outcome(),
            "ended": model.is_settled(),
        });
        self.sent = setting.map(|_| (model.epoch, scene.turn));
        frame.to_string()
    }
}

/// A memory, with the cells that were lit later than turn `after`.
fn describe(memory: &Memory, after: Option<u32>) -> Value {
    let lit = |cell| memory.last_lit(cell).filter(|&turn| Some(turn) > after);
    let explored = memory.scenario.map.size().cells();
    let explored = explored.filter_map(|cell| Some((cell.x, cell.y, lit(cell)?)));
    json!({
        "frog": memory.me,
        "at": memory.view.at,
        "stats": memory.view.stats,
        "facing": memory.facing,
        "moved": memory.moved,
        "things": memory.sightings().collect::<Vec<_>>(),
        "links": memory.links,
        "explored": explored.collect::<Vec<_>>(),
    })
}
