//! Random oblivious transfer between each pair of players; the only user of the library for it.
//!
//! In a transfer the sender gets two random pads, and the chooser gets the one that its bit
//! names. 128 transfers by the protocol of Chou and Orlandi are extended as Asharov, Lindell,
//! Schneider and Zohner describe. Both are secure against players who follow the protocol.

use ark_ec::AffineRepr;
use ark_ed25519::EdwardsAffine as Point;
use ark_serialize::{CanonicalDeserialize, CanonicalSerialize};
use ark_std::rand::rngs::StdRng;
use ark_std::rand::{Rng, SeedableRng};
use blake3::IncrementCounter;
use blake3::platform::Platform;
use oblivious_transfer_protocols::BitMatrix;
use oblivious_transfer_protocols::base_ot::simplest_ot::{
    OneOfTwoROTSenderKeys, ROTReceiverKeys, ROTSenderSetup, ReceiverPubKeys, SenderPubKey,
};
use oblivious_transfer_protocols::configs::{OTConfig, OTEConfig};
use oblivious_transfer_protocols::ot_extensions::alsz_ote::{
    OTExtensionReceiverSetup, OTExtensionSenderSetup,
};
use rayon::prelude::*;
use sha3::Shake256;
use zeroize::{Zeroize, Zeroizing};

use crate::{Fault, Seed};

const BASE: u16 = 128;
const BASE_CONFIG: OTConfig = OTConfig { num_ot: BASE, num_messages: 2 };
const POINT_BYTES: usize = 32;

fn encode(points: &[Point]) -> Vec<u8> {
    let mut bytes = Vec::new();
    points.iter().for_each(|point| {
        point.serialize_compressed(&mut bytes).expect("a vector takes any bytes")
    });
    bytes
}

/// Checks that each point is in the group of prime order, and is not its zero.
fn decode(bytes: &[u8]) -> Result<Vec<Point>, Fault> {
    let point = |bytes| {
        Point::deserialize_compressed(bytes)
            .ok()
            .filter(|point| !point.is_zero())
            .ok_or(Fault::BadTransfer)
    };
    bytes.par_chunks(POINT_BYTES).map(point).collect()
}

/// The first round of the base transfers with one peer.
pub struct Invited {
    sender: ROTSenderSetup<Point>,
    rng: StdRng,
}

/// Their second round.
pub struct Answered {
    seed: Seed,
    sender: ROTSenderSetup<Point>,
    choices: Zeroizing<Vec<bool>>,
    chosen: ROTReceiverKeys,
}

/// The base transfers with one peer, in both directions.
pub struct Link {
    seed: Seed,
    offered: OneOfTwoROTSenderKeys,
    choices: Zeroizing<Vec<bool>>,
    chosen: ROTReceiverKeys,
}

impl Invited {
    pub const BYTES: usize = POINT_BYTES;

    pub fn new(seed: &Seed, peer: usize) -> (Self, Vec<u8>) {
        let mut rng = StdRng::from_seed(*seed.derive("base transfers", peer as u64));
        let (sender, SenderPubKey(point)) =
            ROTSenderSetup::new(&mut rng, BASE_CONFIG, &Point::generator());
        (Self { sender, rng }, encode(&[point]))
    }

    pub fn answer(mut self, invitation: &[u8]) -> Result<(Answered, Vec<u8>), Fault> {
        let choices = Zeroizing::new((0..BASE).map(|_| self.rng.r#gen()).collect::<Vec<bool>>());
        let (numbers, invitation) = (
            choices.iter().map(|&choice| choice.into()).collect(),
            SenderPubKey(decode(invitation)?[0]),
        );
        let (chosen, ReceiverPubKeys(points)) = ROTReceiverKeys::new::<_, _, Shake256, BASE>(
            &mut self.rng,
            BASE_CONFIG,
            numbers,
            invitation,
            &Point::generator(),
        )
        .map_err(|_| Fault::BadTransfer)?;
        Ok((
            Answered { seed: Seed(self.rng.r#gen()), sender: self.sender, choices, chosen },
            encode(&points),
        ))
    }
}

impl Answered {
    pub const BYTES: usize = BASE as usize * POINT_BYTES;

    pub fn link(self, answer: &[u8]) -> Result<Link, Fault> {
        let keys = self.sender.derive_keys::<Shake256, BASE>(ReceiverPubKeys(decode(answer)?));
        let offered =
            keys.and_then(OneOfTwoROTSenderKeys::try_from).map_err(|_| Fault::BadTransfer)?;
        Ok(Link { seed: self.seed, offered, choices: self.choices, chosen: self.chosen })
    }
}

/// The pads of a batch of transfers: the chosen ones, or all those for choice 0 and choice 1.
pub struct Pads {
    rows: Zeroizing<Vec<u8>>,
    /// What a sender's row for choice 1 differs by.
    difference: Zeroizing<u128>,
    batch: u64,
}

impl Pads {
    const KEY: [u8; 32] = *b"frog oblivious transfer pad hash";

    /// What a pad is hashed from. A chooser gets its own pad whatever `choice` is.
    fn input(&self, index: usize, choice: bool) -> [u8; blake3::BLOCK_LEN] {
        let row = u128::from_le_bytes(self.rows.as_chunks().0[index])
            ^ (*self.difference * u128::from(choice));
        bytemuck::cast([row, self.batch.into(), index as u128, 0])
    }

    /// A pad of any length.
    pub fn fill(&self, index: usize, choice: bool, pad: &mut [u32]) {
        blake3::Hasher::new_keyed(&Self::KEY)
            .update(&self.input(index, choice))
            .finalize_xof()
            .fill(bytemuck::cast_slice_mut(pad));
    }

    /// The first word of every pad. Openings need millions, so a vector's worth is hashed at once.
    pub fn words(&self, choice: bool) -> Zeroizing<Vec<u64>> {
        const GROUP: usize = BASE as usize;
        /// BLAKE3's flags for the only block of a keyed hash: chunk start, chunk end, root, keyed.
        const FLAGS: u8 = 1 | 2 | 8 | 16;
        let mut words = Zeroizing::new(vec![0; self.rows.len() / size_of::<u128>()]);
        words.par_chunks_mut(GROUP).enumerate().for_each(|(group, words)| {
            let inputs: [_; GROUP] =
                std::array::from_fn(|index| self.input(group * GROUP + index, choice));
            let (key, mut hashes) = (bytemuck::cast(Self::KEY), [[0u64; 4]; GROUP]);
            let output = bytemuck::cast_slice_mut(&mut hashes);
            Platform::detect().hash_many(
                &inputs.each_ref(),
                &key,
                0,
                IncrementCounter::No,
                FLAGS,
                0,
                0,
                output,
            );
            words.iter_mut().zip(hashes).for_each(|(word, hash)| *word = hash[0]);
        });
        words
    }
}

/// The library restarts its generator at every call, so each batch gets base keys of its own.
/// Otherwise two requests would show the XOR of their choices.
fn batch_key(key: &[u8], batch: u64) -> Vec<u8> {
    blake3::Hasher::new_derive_key("frog transfer batch")
        .update(key)
        .update(&batch.to_le_bytes())
        .finalize()
        .as_bytes()[..key.len()]
        .to_vec()
}

fn config(count: usize) -> OTEConfig {
    OTEConfig { num_base_ot: BASE, num_ot_extensions: count.next_multiple_of(BASE.into()) as u32 }
}

impl Link {
    /// The size of the request for `count` transfers.
    pub fn request_bytes(count: usize) -> usize {
        config(count).num_ot_extensions as usize * usize::from(BASE) / 8
    }

    /// Starts a transfer for each choice. `batch` must never repeat on this link.
    pub fn choose(&self, batch: u64, choices: &[bool]) -> (Pads, Vec<u8>) {
        let (config, mut choices) = (config(choices.len()), choices.to_vec());
        // Known padding would let one guess at a base key be tested against all of them.
        let mut padding = StdRng::from_seed(*self.seed.derive("padding", batch));
        choices.resize_with(config.num_ot_extensions as usize, || padding.r#gen());
        let keys = self
            .offered
            .0
            .iter()
            .map(|(zero, one)| (batch_key(zero, batch), batch_key(one, batch)));
        let (setup, BitMatrix(request)) =
            OTExtensionReceiverSetup::new(config, choices, OneOfTwoROTSenderKeys(keys.collect()))
                .expect("the counts agree");
        drop(Zeroizing::new(setup.ot_extension_choices));
        (Pads { rows: setup.T.0.into(), difference: 0.into(), batch }, request)
    }

    /// Answers a request of [`request_bytes`](Self::request_bytes)`(count)` bytes.
    pub fn offer(&self, batch: u64, count: usize, request: &[u8]) -> Pads {
        let keys = ROTReceiverKeys(self.chosen.0.iter().map(|key| batch_key(key, batch)).collect());
        let setup = OTExtensionSenderSetup::new(
            config(count),
            BitMatrix(request.to_vec()),
            self.choices.to_vec(),
            keys,
        )
        .expect("the counts agree");
        let difference =
            bytemuck::pod_read_unaligned::<u128>(&Zeroizing::new(setup.base_ot_choices)).into();
        Pads { rows: setup.Q.0.into(), difference, batch }
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.offered.0.zeroize();
        self.chosen.0.zeroize();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn linked() -> [Link; 2] {
        let [(a, to_b), (b, to_a)] = [0, 1].map(|seat| Invited::new(&Seed([seat; 32]), 0));
        let ((a, to_b), (b, to_a)) = (a.answer(&to_a).unwrap(), b.answer(&to_b).unwrap());
        [a.link(&to_a).unwrap(), b.link(&to_b).unwrap()]
    }

    #[test]
    fn the_chooser_gets_one_pad_of_each_pair_and_words_are_plain_blake3() {
        let ([chooser, sender], choices) = (linked(), [true, false, false].repeat(100));
        let (chosen, request) = chooser.choose(7, &choices);
        let offered = sender.offer(7, choices.len(), &request);
        let (own, pairs) = (chosen.words(false), [false, true].map(|choice| offered.words(choice)));
        for (index, &choice) in choices.iter().enumerate() {
            assert_eq!(own[index], pairs[usize::from(choice)][index]);
            assert_ne!(own[index], pairs[usize::from(!choice)][index]);
            let mut pad = [0; 2];
            chosen.fill(index, false, &mut pad);
            assert_eq!(own[index], bytemuck::cast::<_, u64>(pad));
        }
    }

    #[test]
    fn requests_for_the_same_choices_share_nothing() {
        let [chooser, _] = linked();
        let [first, second] = [0, 1].map(|batch| chooser.choose(batch, &[false; 1024]).1);
        let differing: u32 = first.iter().zip(&second).map(|(a, b)| (a ^ b).count_ones()).sum();
        assert!(differing.abs_diff(4 * first.len() as u32) < 1000, "{differing} bits differ");
    }
}
