//! Reduced binary decision diagrams with numbers for leaves.

use rustc_hash::FxHashMap;

/// A leaf, or the index of a branch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Edge {
    Leaf(u32),
    Branch(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Branch {
    /// The bit of the index that decides.
    pub bit: u32,
    pub zero: Edge,
    pub one: Edge,
}

/// A function of an index. Higher bits are tested first, and equal parts are stored once.
#[derive(Debug)]
pub struct Diagram {
    /// Every branch comes after those that it points to.
    branches: Vec<Branch>,
    root: Edge,
}

impl Diagram {
    /// The function with these entries, sorted by index, and `gaps` elsewhere.
    /// Where `gaps` is `None`, no other index is ever asked for, and it takes what is cheapest.
    pub fn new(width: u32, entries: &[(u32, u32)], gaps: Option<u32>) -> Self {
        let mut builder = Builder { branches: Vec::new(), known: FxHashMap::default(), gaps };
        let root = builder.build(width, entries).unwrap_or(Edge::Leaf(0));
        Self { branches: builder.branches, root }
    }

    /// Evaluates the diagram from the leaves up; `branch` gets the bit, then the 1 and 0 sides.
    pub fn fold<T: Clone>(&self, leaf: impl Fn(u32) -> T, branch: impl Fn(u32, &T, &T) -> T) -> T {
        let mut done: Vec<T> = Vec::with_capacity(self.branches.len());
        let follow = |done: &[T], edge| match edge {
            Edge::Leaf(value) => leaf(value),
            Edge::Branch(index) => done[index as usize].clone(),
        };
        for node in &self.branches {
            done.push(branch(node.bit, &follow(&done, node.one), &follow(&done, node.zero)));
        }
        follow(&done, self.root)
    }
}

struct Builder {
    branches: Vec<Branch>,
    known: FxHashMap<Branch, Edge>,
    gaps: Option<u32>,
}

impl Builder {
    fn build(&mut self, width: u32, entries: &[(u32, u32)]) -> Option<Edge> {
        let Some(&(_, first)) = entries.first() else { return self.gaps.map(Edge::Leaf) };
        let Some(bit) = width.checked_sub(1) else { return Some(Edge::Leaf(first)) };
        let (low, high) =
            entries.split_at(entries.partition_point(|(index, _)| index >> bit & 1 == 0));
        match (self.build(bit, low), self.build(bit, high)) {
            (Some(zero), Some(one)) if zero != one => {
                let branch = Branch { bit, zero, one };
                Some(*self.known.entry(branch).or_insert_with(|| {
                    self.branches.push(branch);
                    Edge::Branch(self.branches.len() as u32 - 1)
                }))
            }
            (zero, one) => zero.or(one),
        }
    }
}
