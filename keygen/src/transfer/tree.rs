//! All-but-one transfer from a Goldreich-Goldwasser-Micali tree
//! (`docs/protocol/transfers.md`, "Punctured trees").
//!
//! One side grows `2^depth` leaves from a root. The other picks a *hole*, fetches one sum of each
//! level by oblivious transfer, and computes every leaf but that one. Level `l` decides bit `l` of
//! a leaf's index. No branch and no address depends on the hole.

use zeroize::Zeroizing;

use super::mask;
use super::prg::Prg;

/// A whole tree.
pub struct Tree {
    pub leaves: Zeroizing<Vec<u128>>,
    /// `sums[l][b]` is the XOR of the nodes of level `l` whose index has `b` as bit `l`.
    pub sums: Zeroizing<Vec<[u128; 2]>>,
}

fn children(node: u128, nonce: u128, level: usize) -> [u128; 2] {
    let mut children = [0; 2];
    Prg::new(node).fill(nonce ^ (level as u128) << 1, &mut children);
    children
}

fn sum(nodes: &[u128]) -> u128 {
    nodes.iter().fold(0, |sum, node| sum ^ node)
}

fn swap_if(condition: bool, a: &mut u128, b: &mut u128) {
    let difference = (*a ^ *b) & mask(condition);
    (*a, *b) = (*a ^ difference, *b ^ difference);
}

/// Grows a tree. `nonce` is public, and each tree should have its own.
pub fn grow(root: u128, depth: u32, nonce: u128) -> Tree {
    let mut leaves = Zeroizing::new(vec![0; 1 << depth]);
    leaves[0] = root;
    let grow_level = |level: usize| {
        let (zeros, ones) = leaves[..2 << level].split_at_mut(1 << level);
        for (zero, one) in zeros.iter_mut().zip(&mut *ones) {
            [*zero, *one] = children(*zero, nonce, level);
        }
        [sum(zeros), sum(ones)]
    };
    let sums = Zeroizing::new((0..depth as usize).map(grow_level).collect());
    Tree { leaves, sums }
}

/// The leaves, given for each level the sum on the side that the hole is not on.
/// Entry `y` is leaf `y XOR hole`, and entry 0, the hole, is zero.
pub fn puncture(hole: usize, sums: &[u128], nonce: u128) -> Zeroizing<Vec<u128>> {
    let mut nodes = Zeroizing::new(vec![0; 1 << sums.len()]);
    for (level, far_sum) in sums.iter().enumerate() {
        let (near, far) = nodes[..2 << level].split_at_mut(1 << level);
        for (near, far) in near.iter_mut().zip(&mut *far).skip(1) {
            [*near, *far] = children(*near, nonce, level);
            swap_if(hole >> level & 1 == 1, near, far);
        }
        far[0] = far_sum ^ sum(far);
    }
    nodes
}

/// Moves entry `y` to `y XOR hole`.
pub fn reorder(leaves: &mut [u128], hole: usize) {
    for level in 0..leaves.len().ilog2() {
        for subtree in leaves.chunks_exact_mut(2 << level) {
            let (zeros, ones) = subtree.split_at_mut(1 << level);
            zeros.iter_mut().zip(ones).for_each(|(a, b)| swap_if(hole >> level & 1 == 1, a, b));
        }
    }
}
