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
    fn input(&self, index: usize, choice: bool) -> [u8; 32] {
        let row = u128::from_le_bytes(self.rows.as_chunks().0[index])
            ^ (*self.difference * u128::from(choice));
        bytemuck::cast([row, u128::from(self.batch) << 64 | index as u128])
    }

    /// The first word of a pad. A chooser gets its own pad whatever `choice` is.
    pub fn word(&self, index: usize, choice: bool) -> u64 {
        bytemuck::pod_read_unaligned(&blake3::hash(&self.input(index, choice)).as_bytes()[..8])
    }

    /// A pad of any length.
    pub fn fill(&self, index: usize, choice: bool, pad: &mut [u32]) {
        blake3::Hasher::new()
            .update(&self.input(index, choice))
            .finalize_xof()
            .fill(bytemuck::cast_slice_mut(pad));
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
