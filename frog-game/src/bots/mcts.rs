//! Monte Carlo tree search (UCT) over the bot's own moves. Rivals and play-outs follow habit.

use super::model::{Line, Model};
use crate::Move;

/// How many turns each line is played for.
const HORIZON: u32 = 4;
/// The weight of curiosity, against values that are scaled to the range seen so far.
const CURIOSITY: f64 = 0.7;

struct Node {
    line: Line,
    untried: Vec<Move>,
    children: Vec<Node>,
    visits: f64,
    total: f64,
    /// Chance is fixed within a sampled world, so the best line found is one that can be played.
    best: f64,
}

struct Tree<'a> {
    model: &'a Model<'a>,
    last_turn: u32,
    lowest: f64,
    highest: f64,
}

/// The value of the best line that was found after each first move.
pub fn values(model: &Model, line: &Line, choices: &[Move], plays: usize) -> Vec<f64> {
    let last_turn = line.world.turn() + HORIZON;
    let mut tree = Tree { model, last_turn, lowest: f64::MAX, highest: f64::MIN };
    let mut root = Node::new(line.clone(), choices.to_vec());
    for _ in 0..choices.len().max(plays / HORIZON as usize) {
        tree.visit(&mut root);
    }
    root.children.iter().map(|child| child.best).collect()
}

impl Node {
    fn new(line: Line, mut untried: Vec<Move>) -> Self {
        untried.reverse();
        Self { line, untried, children: Vec::new(), visits: 0.0, total: 0.0, best: f64::MIN }
    }

    fn record(&mut self, value: f64) -> f64 {
        (self.visits, self.total) = (self.visits + 1.0, self.total + value);
        self.best = self.best.max(value);
        value
    }
}

impl Tree<'_> {
    /// Selects a path, adds a node at its end, plays that out and records the value on the way back.
    fn visit(&mut self, node: &mut Node) -> f64 {
        let value = if let Some(choice) = node.untried.pop() {
            let mut child = self.expand(&node.line, choice);
            let value = child.record(self.play_out(child.line.clone()));
            node.children.push(child);
            value
        } else if let Some(child) = self.select(node) {
            self.visit(child)
        } else {
            node.best
        };
        node.record(value)
    }

    fn select<'n>(&self, node: &'n mut Node) -> Option<&'n mut Node> {
        let (range, log_visits) = (self.highest - self.lowest, node.visits.ln());
        let bound =
            |n: &Node| n.total / n.visits + CURIOSITY * range * (log_visits / n.visits).sqrt();
        node.children.iter_mut().max_by(|a, b| bound(a).total_cmp(&bound(b)))
    }

    fn expand(&self, line: &Line, choice: Move) -> Node {
        let (mut line, me) = (line.clone(), self.model.me());
        self.model.play(&mut line, &[(me, choice)]);
        let untried =
            if self.has_ended(&line) { Vec::new() } else { self.model.choices(&line, me) };
        Node::new(line, untried)
    }

    fn play_out(&mut self, mut line: Line) -> f64 {
        while !self.has_ended(&line) {
            let habit = self.model.habit(&line, self.model.me());
            self.model.play(&mut line, &[(self.model.me(), habit)]);
        }
        let value = self.model.value(&line);
        (self.lowest, self.highest) = (self.lowest.min(value), self.highest.max(value));
        value
    }

    fn has_ended(&self, line: &Line) -> bool {
        line.world.turn() >= self.last_turn || line.world.is_over()
    }
}
