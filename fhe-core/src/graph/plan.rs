//! Finds the work that some nodes wait for, and counts it.

use rustc_hash::FxHashMap;

use super::{Gate, Node, Pending};
use crate::Cost;

pub struct Task<G> {
    /// The node, its gate and its inputs. Taking them is what lets the inputs be freed.
    pub work: Option<(Node<G>, G, Vec<Node<G>>)>,
    pub bootstraps: u64,
    pub unfinished_inputs: usize,
    pub dependents: Vec<usize>,
    scope: usize,
    /// The longest chain of bootstraps that ends here, and the longest within this scope.
    depth: u64,
    depth_in_scope: u64,
}

/// Tasks, each after its inputs. The costs of every back end are counted here.
pub struct Plan<G> {
    pub tasks: Vec<Task<G>>,
    pub cost: Cost,
    pub by_scope: Vec<Cost>,
    /// Each task's index, by its node's id.
    planned: FxHashMap<u128, usize>,
}

impl<G: Gate> Plan<G> {
    pub fn new(scopes: usize) -> Self {
        let (tasks, cost, planned) = Default::default();
        Self { tasks, cost, by_scope: vec![Cost::default(); scopes], planned }
    }

    /// Takes over the pending nodes under `wanted`, depth first.
    pub fn add(&mut self, wanted: &[Node<G>]) {
        let mut stack: Vec<_> = wanted.iter().rev().map(|node| (node.clone(), None)).collect();
        while let Some((node, opened)) = stack.pop() {
            if let Some(pending) = opened {
                self.push(node, pending);
                continue;
            }
            let Some(pending) = node.pending().take() else { continue };
            let own = stack.len();
            stack.push((node, None));
            stack.extend(pending.inputs.iter().rev().map(|input| (input.clone(), None)));
            stack[own].1 = Some(pending);
        }
    }

    fn push(&mut self, node: Node<G>, Pending { gate, inputs, scope }: Pending<G>) {
        let (index, bootstraps) = (self.tasks.len(), gate.bootstraps());
        let (mut unfinished_inputs, mut depth, mut depth_in_scope) = (0, 0, 0);
        for &input in inputs.iter().filter_map(|input| self.planned.get(&input.id())) {
            let input = &mut self.tasks[input];
            input.dependents.push(index);
            unfinished_inputs += 1;
            depth = depth.max(input.depth);
            if input.scope == scope {
                depth_in_scope = depth_in_scope.max(input.depth_in_scope);
            }
        }
        depth += bootstraps.min(1);
        depth_in_scope += bootstraps.min(1);
        for (cost, depth) in [(&mut self.cost, depth), (&mut self.by_scope[scope], depth_in_scope)]
        {
            cost.bootstraps += bootstraps;
            cost.cmuxes += gate.cmuxes();
            cost.depth = cost.depth.max(depth);
        }
        self.planned.insert(node.id(), index);
        self.tasks.push(Task {
            work: Some((node, gate, inputs)),
            bootstraps,
            unfinished_inputs,
            dependents: Vec::new(),
            scope,
            depth,
            depth_in_scope,
        });
    }
}
