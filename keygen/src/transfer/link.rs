//! The two rounds that link a pair of members (`docs/protocol/transfers.md`, "Linking").
//!
//! Each member grows a forest for the transfers in which it chooses, and gets the peer's forest
//! with a hole in each tree. The holes, side by side, are its secret *difference*.

use serde::{Deserialize, Serialize};
use zeroize::{Zeroize, ZeroizeOnDrop, Zeroizing};

use super::prg::next_block;
use super::{Context, DEPTH, KAPPA, LEAVES, TREES, base, mask, tree};
use crate::mail;
use crate::{Fault, Seed};

/// A leaf's tag. It is wide enough that nobody can find two leaves with the same.
type Tag = [u128; 2];

/// The seeds for all transfers in one direction.
#[derive(ZeroizeOnDrop, Serialize, Deserialize)]
pub(super) struct Forest {
    #[zeroize(skip)]
    pub session: Context,
    /// Tree after tree. In a punctured tree, entry `y` is leaf `y XOR hole`, and entry 0 is junk.
    pub seeds: Vec<u128>,
}

/// One member's end of the transfers with one peer, in both directions.
#[derive(Serialize, Deserialize)]
pub struct Link {
    /// For the transfers in which this member chooses.
    pub(super) whole: Forest,
    /// The source of the random choices that hide its real ones in the check.
    pub(super) padding: Seed,
    /// For those in which it offers.
    pub(super) punctured: Forest,
    pub(super) difference: u128,
}

impl Drop for Link {
    fn drop(&mut self) {
        self.difference.zeroize();
    }
}

/// Replaces each leaf of a tree by the seed that it stands for, and returns the leaves' tags.
fn split_leaves(session: Context, tree: usize, leaves: &mut [u128]) -> Vec<Tag> {
    let split = |(index, leaf): (usize, &mut u128)| {
        let hash: [u8; 48] =
            session.hash("leaf", &[&[tree as u8, index as u8], &leaf.to_le_bytes()]);
        let [seed, tag @ ..]: [u128; 3] = bytemuck::cast(hash);
        *leaf = seed;
        tag
    };
    leaves.iter_mut().enumerate().map(split).collect()
}

fn xor(a: Tag, b: &Tag) -> Tag {
    [a[0] ^ b[0], a[1] ^ b[1]]
}

fn tree_nonce(session: Context, tree: usize) -> u128 {
    u128::from_le_bytes(session.hash("tree", &[&[tree as u8]]))
}

fn digest(session: Context, tags: &[Tag]) -> [u8; 32] {
    session.hash("tags", &[bytemuck::cast_slice(tags)])
}

/// A member that has sent its first message.
pub struct Invited {
    seed: Seed,
    difference: Zeroizing<u128>,
    sender: base::Sender,
    chooser: base::Chooser,
}

impl Invited {
    pub const BYTES: usize = base::Sender::MESSAGE_BYTES + base::Chooser::MESSAGE_BYTES;

    /// Step L1, run by both: starts the base transfers in both directions. Links of different
    /// `purpose` share no secret.
    pub fn new(seed: &Seed, purpose: &str, rank: usize, peer: usize) -> (Self, Vec<u8>) {
        let seed = seed.derive(purpose, peer as u64);
        let difference = Zeroizing::new(next_block(&mut seed.stream("difference", 0)));
        let (as_chooser, as_offerer) =
            (Context::new(purpose, rank, peer), Context::new(purpose, peer, rank));
        let sender = base::Sender::new(as_chooser, &mut seed.stream("base sender", 0));
        let chooser =
            base::Chooser::new(as_offerer, !*difference, &mut seed.stream("base chooser", 0));
        let message = [&sender.message[..], &chooser.message].concat();
        (Self { seed, difference, sender, chooser }, message)
    }

    /// Step L2, run by both: grows the forest, and sends the sums of each tree's levels under the
    /// base keys, the XOR of each tree's tags, and a digest of all tags.
    pub fn answer(self, invitation: &[u8]) -> Result<(Answered, Vec<u8>), Fault> {
        let (senders, choosers) = invitation.split_at(base::Sender::MESSAGE_BYTES);
        let (punctured_session, keys) = self.chooser.finish(senders)?;
        let (session, pairs) = self.sender.finish(choosers)?;

        let mut roots = self.seed.stream("roots", 0);
        let mut whole = Forest { session, seeds: Vec::with_capacity(TREES * LEAVES) };
        let (mut blocks, mut all_tags) = (Vec::<[u128; 2]>::new(), Vec::new());
        for (index, pairs) in pairs.chunks(DEPTH).enumerate() {
            let mut tree =
                tree::grow(next_block(&mut roots), DEPTH as u32, tree_nonce(session, index));
            let tags = split_leaves(session, index, &mut tree.leaves);
            blocks.extend(tree.sums.iter().zip(pairs).map(|(sums, keys)| xor(*sums, keys)));
            blocks.push(tags.iter().fold([0; 2], xor));
            whole.seeds.extend(&*tree.leaves);
            all_tags.extend(tags);
        }
        let answer = [bytemuck::cast_slice(&blocks), &digest(session, &all_tags)[..]].concat();
        let (padding, difference) = (self.seed.derive("padding", 0), self.difference);
        Ok((Answered { whole, padding, difference, session: punctured_session, keys }, answer))
    }
}

/// A member that has sent its second message.
pub struct Answered {
    whole: Forest,
    padding: Seed,
    difference: Zeroizing<u128>,
    /// Of the transfers in which this member offers, and their base keys.
    session: Context,
    keys: Zeroizing<Vec<u128>>,
}

impl Answered {
    pub const BYTES: usize = (KAPPA + TREES + 1) * 32;

    /// Step L3, run by both: rebuilds the peer's forest but for the holes, and checks it.
    ///
    /// With false sums, a peer could make the leaves depend on the holes. The digest fixes every
    /// leaf's tag, so all holes for which the check passes give the same leaves.
    pub fn link(self, answer: &[u8]) -> Result<Link, Fault> {
        let Self { whole, padding, difference, session, keys } = self;
        let (blocks, claimed) = answer.split_at(Self::BYTES - 32);
        let mut punctured = Forest { session, seeds: Vec::with_capacity(TREES * LEAVES) };
        let mut all_tags = Vec::new();
        let trees = mail::words::<[[u128; 2]; DEPTH + 1]>(blocks).zip(keys.chunks(DEPTH));
        for (index, ([levels @ .., tag_sum], keys)) in trees.enumerate() {
            let hole = (*difference >> (index * DEPTH)) as usize % LEAVES;
            let sums: Zeroizing<[u128; DEPTH]> = Zeroizing::new(std::array::from_fn(|level| {
                let [zero, one] = levels[level];
                one ^ (zero ^ one) & mask(hole >> level & 1 == 1) ^ keys[level]
            }));
            let mut leaves = tree::puncture(hole, &*sums, tree_nonce(session, index));
            tree::reorder(&mut leaves, hole);
            let tags = split_leaves(session, index, &mut leaves);
            tree::reorder(&mut leaves, hole);
            punctured.seeds.extend(&*leaves);

            // The hole's tag is the one that makes the XOR right.
            let repair = tags.iter().fold(tag_sum, xor);
            let repaired = |(leaf, tag)| xor(repair.map(|half| half & mask(leaf == hole)), tag);
            all_tags.extend(tags.iter().enumerate().map(repaired));
        }
        if blake3::Hash::from(digest(session, &all_tags)) != *claimed {
            return Err(Fault::InconsistentTransfers);
        }
        Ok(Link { whole, padding, punctured, difference: *difference })
    }
}
