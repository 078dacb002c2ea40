//! Alpha-beta search against the nearest rival, who is taken to know each move before its own.

use super::model::{Line, Model};
use crate::Move;

const MAX_DEPTH: u32 = 8;

struct AlphaBeta<'a> {
    model: &'a Model<'a>,
    /// The rival that plays against the bot, if one is near enough to matter.
    foe: Option<usize>,
    plays_left: usize,
}

/// Deepens turn by turn, and keeps the values of the last depth that the budget covered.
pub fn values(model: &Model, line: &Line, choices: &[Move], plays: usize) -> Vec<f64> {
    let (me, _) = line.world.frog(model.me());
    let distance = |&rival: &usize| {
        let (at, _) = line.world.frog(rival);
        at.x.abs_diff(me.x) + at.y.abs_diff(me.y)
    };
    let foe = model.rivals.iter().copied().min_by_key(distance).filter(|foe| distance(foe) <= 6);
    let mut search = AlphaBeta { model, foe, plays_left: plays };
    let mut at_depth = |depth| -> Option<Vec<f64>> {
        // The worlds' values are added up, so each first move needs its exact value.
        let exact = |&choice| search.reply(line, choice, depth, f64::MIN, f64::MAX);
        choices.iter().map(exact).collect()
    };
    (1..=MAX_DEPTH).map_while(&mut at_depth).last().unwrap_or_else(|| vec![0.0; choices.len()])
}

impl AlphaBeta<'_> {
    /// The value of the bot's best move; `None` once the budget is spent.
    fn best(&mut self, line: &Line, depth: u32, mut alpha: f64, beta: f64) -> Option<f64> {
        if depth == 0 || line.world.is_over() {
            return Some(self.model.value(line));
        }
        for choice in self.model.choices(line, self.model.me()) {
            alpha = alpha.max(self.reply(line, choice, depth, alpha, beta)?);
            if alpha >= beta {
                break;
            }
        }
        Some(alpha)
    }

    /// The value of a move after the foe's best reply.
    fn reply(
        &mut self,
        line: &Line,
        choice: Move,
        depth: u32,
        alpha: f64,
        mut beta: f64,
    ) -> Option<f64> {
        let mine = (self.model.me(), choice);
        let turns = match self.foe {
            Some(foe) => {
                self.model.choices(line, foe).iter().map(|&r| vec![mine, (foe, r)]).collect()
            }
            None => vec![vec![mine]],
        };
        for moves in turns {
            self.plays_left = self.plays_left.checked_sub(1)?;
            let mut next = line.clone();
            self.model.play(&mut next, &moves);
            beta = beta.min(self.best(&next, depth - 1, alpha, beta)?);
            if beta <= alpha {
                break;
            }
        }
        Some(beta)
    }
}
