//! Bits that can choose without a bootstrap.
//!
//! A bootstrap costs as much as several hundred CMuxes. A bit that is a small function of
//! existing selectors remembers that function, and chooses by running it again with the two
//! alternatives at its leaves.

use std::sync::Arc;

use super::gate::CmuxGate;
use super::wire::Wire;
use crate::graph::{Graph, Node};

/// A branching program over selectors.
#[derive(Clone)]
pub struct Program {
    step: Step,
    inverted: bool,
    /// The CMuxes of one replay.
    pub size: u32,
}

#[derive(Clone)]
enum Step {
    Zero,
    Selector(Node<CmuxGate>),
    /// A condition, and the programs for 1 and for 0.
    Mux(Arc<[Program; 3]>),
}

impl Program {
    /// Larger programs are forgotten. It is below the 64 CMuxes that may share a selector.
    const MAX_SIZE: u32 = 48;

    pub fn constant(value: bool) -> Self {
        Self { step: Step::Zero, inverted: value, size: 0 }
    }

    pub fn selector(node: Node<CmuxGate>) -> Self {
        Self { step: Step::Selector(node), inverted: false, size: 1 }
    }

    pub fn mux(condition: Self, one: Self, zero: Self) -> Option<Self> {
        let size = condition.size + one.size + zero.size;
        (size <= Self::MAX_SIZE).then(|| Self {
            step: Step::Mux(Arc::new([condition, one, zero])),
            inverted: false,
            size,
        })
    }

    pub fn flipped(self, flip: bool) -> Self {
        Self { inverted: self.inverted ^ flip, ..self }
    }

    /// The selector that is the whole program, and whether it is inverted.
    pub fn as_selector(&self) -> Option<(&Node<CmuxGate>, bool)> {
        match &self.step {
            Step::Selector(node) => Some((node, self.inverted)),
            Step::Zero | Step::Mux(_) => None,
        }
    }

    /// Has the next run compute the selector, if that is what this is.
    pub fn queue(&self, graph: &Graph<CmuxGate>) {
        self.as_selector().inspect(|(node, _)| graph.queue(node));
    }

    /// `one` if the program gives 1, else `zero`.
    pub fn choose(&self, graph: &Graph<CmuxGate>, one: &Wire, zero: &Wire) -> Wire {
        let (one, zero) = if self.inverted { (zero, one) } else { (one, zero) };
        match &self.step {
            Step::Zero => zero.clone(),
            Step::Selector(selector) => graph.cmux(selector, one, zero),
            Step::Mux(parts) => parts[0].choose(
                graph,
                &parts[1].choose(graph, one, zero),
                &parts[2].choose(graph, one, zero),
            ),
        }
    }
}
