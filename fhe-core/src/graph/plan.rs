//! Finds the work that some nodes wait for, and counts it.

use rustc_hash::FxHashMap;

use super::{Gate, Node};
use crate::Cost;

pub struct Task<G> {
    /// The node, its gate and its inputs. Taking them is what lets the inputs be freed.
    pub work: Option<(Node<G>, G, Vec<Node<G>>)>,
    pub bootstraps: u64,
    pub unfinished_inputs: usize,
    pub dependents: Vec<usize>,
}

/// Tasks, each after its inputs. The counter of every back end is here: it sees only gates.
pub struct Plan<G> {
    pub tasks: Vec<Task<G>>,
    pub cost: Cost,
    /// Each task's index and its depth in bootstraps, by its node's id.
    planned: FxHashMap<u128, (usize, u64)>,
}

impl<G> Default for Plan<G> {
    fn default() -> Self {
        Self { tasks: Vec::new(), cost: Cost::default(), planned: FxHashMap::default() }
    }
}

impl<G: Gate> Plan<G> {
    /// Takes over the pending nodes under `wanted`, depth first.
    pub fn add(&mut self, wanted: &[Node<G>]) {
        let mut stack: Vec<_> = wanted.iter().rev().map(|node| (node.clone(), None)).collect();
        while let Some((node, opened)) = stack.pop() {
            if let Some((gate, inputs)) = opened {
                self.push(node, gate, inputs);
            } else if let Some((gate, inputs)) = node.take_pending() {
                let own = stack.len();
                stack.push((node, None));
                stack.extend(inputs.iter().rev().map(|input| (input.clone(), None)));
                stack[own].1 = Some((gate, inputs));
            }
        }
    }

    fn push(&mut self, node: Node<G>, gate: G, inputs: Vec<Node<G>>) {
        let (index, bootstraps) = (self.tasks.len(), gate.bootstraps());
        let (mut unfinished_inputs, mut depth) = (0, 0);
        for &(input, input_depth) in inputs.iter().filter_map(|input| self.planned.get(&input.id()))
        {
            self.tasks[input].dependents.push(index);
            unfinished_inputs += 1;
            depth = depth.max(input_depth);
        }
        depth += bootstraps.min(1);
        self.planned.insert(node.id(), (index, depth));
        self.cost.bootstraps += bootstraps;
        self.cost.cmuxes += gate.cmuxes();
        self.cost.depth = self.cost.depth.max(depth);
        self.tasks.push(Task {
            work: Some((node, gate, inputs)),
            bootstraps,
            unfinished_inputs,
            dependents: Vec::new(),
        });
    }
}
