//! 128 random oblivious transfers in one round, secure against a peer who lies
//! (`docs/protocol/transfers.md`, "Base transfers").
//!
//! This is the endemic transfer of Masny and Rindal on ristretto255. The chooser sends two points,
//! each of which is shifted by a hash of the other, so it can know the logarithm of one alone.
//! One point of the sender serves all transfers. That is safe only because each key is bound to
//! its index and to both messages, as McQuoid, Rosulek and Roy show.

use curve25519_dalek::ristretto::CompressedRistretto;
use curve25519_dalek::traits::IsIdentity;
use curve25519_dalek::{RistrettoPoint, Scalar};
use rand::Rng;
use rand_chacha::ChaCha20Rng;
use zeroize::Zeroizing;

use super::{Context, KAPPA, mask};
use crate::Fault;

type Encoded = [u8; 32];
type KeyPairs = Zeroizing<Vec<[u128; 2]>>;

fn uniform_bytes(rng: &mut ChaCha20Rng) -> Zeroizing<[u8; 64]> {
    let mut bytes = Zeroizing::new([0; 64]);
    rng.fill_bytes(&mut *bytes);
    bytes
}

/// Refuses all but the one encoding of a point, and the identity, whose keys anybody would know.
fn decode(bytes: &Encoded) -> Result<RistrettoPoint, Fault> {
    let point = CompressedRistretto(*bytes).decompress();
    point.filter(|point| !point.is_identity()).ok_or(Fault::BadTransfer)
}

/// What is added to the point on side `side` of transfer `index`, given the other side's point.
fn shift(context: Context, index: usize, side: bool, other: &Encoded) -> RistrettoPoint {
    RistrettoPoint::from_uniform_bytes(
        &context.hash("shift", &[&[index as u8, side.into()], other]),
    )
}

fn key(session: Context, index: usize, side: bool, shared: RistrettoPoint) -> u128 {
    let parts: [&[u8]; 2] = [&[index as u8, side.into()], &shared.compress().0];
    u128::from_le_bytes(session.hash("key", &parts))
}

/// The side that gets both keys of each transfer.
pub struct Sender {
    context: Context,
    secret: Zeroizing<Scalar>,
    pub message: Encoded,
}

impl Sender {
    pub const MESSAGE_BYTES: usize = size_of::<Encoded>();

    /// Step B1.
    pub fn new(context: Context, rng: &mut ChaCha20Rng) -> Self {
        let secret = Zeroizing::new(Scalar::from_bytes_mod_order_wide(&uniform_bytes(rng)));
        Self { context, message: RistrettoPoint::mul_base(&secret).compress().0, secret }
    }

    /// Step B3: the context bound to both messages, and the pairs of keys.
    pub fn finish(self, choosers: &[u8]) -> Result<(Context, KeyPairs), Fault> {
        let session = self.context.bind("session", &[&self.message, choosers]);
        let mut keys = Zeroizing::new(vec![[0; 2]; KAPPA]);
        let pairs: &[[Encoded; 2]] = bytemuck::cast_slice(choosers);
        for (index, (pair, keys)) in pairs.iter().zip(&mut *keys).enumerate() {
            for side in [false, true] {
                let [own, other] = [side, !side].map(|side| &pair[usize::from(side)]);
                let point = decode(own)? + shift(self.context, index, side, other);
                keys[usize::from(side)] = key(session, index, side, point * *self.secret);
            }
        }
        Ok((session, keys))
    }
}

/// The side that gets one key of each transfer.
pub struct Chooser {
    context: Context,
    choices: Zeroizing<u128>,
    secrets: Zeroizing<Vec<Scalar>>,
    pub message: Vec<u8>,
}

impl Chooser {
    pub const MESSAGE_BYTES: usize = KAPPA * 2 * size_of::<Encoded>();

    /// Step B2. Bit `i` of `choices` is the choice of transfer `i`. The message is uniform
    /// whatever they are.
    pub fn new(context: Context, choices: u128, rng: &mut ChaCha20Rng) -> Self {
        let (mut secrets, mut message) = (Zeroizing::new(Vec::with_capacity(KAPPA)), Vec::new());
        for index in 0..KAPPA {
            let choice = choices >> index & 1 == 1;
            secrets.push(Scalar::from_bytes_mod_order_wide(&uniform_bytes(rng)));
            let other = RistrettoPoint::from_uniform_bytes(&uniform_bytes(rng)).compress().0;
            let known = RistrettoPoint::mul_base(&secrets[index]);
            let own = (known - shift(context, index, choice, &other)).compress().0;
            let swap = mask(choice) as u8;
            for (first, second) in [(own, other), (other, own)] {
                message.extend(first.iter().zip(second).map(|(a, b)| a ^ (a ^ b) & swap));
            }
        }
        Self { context, choices: choices.into(), secrets, message }
    }

    /// Step B4: the context bound to both messages, and the chosen keys.
    pub fn finish(self, senders: &[u8]) -> Result<(Context, Zeroizing<Vec<u128>>), Fault> {
        let point = decode(bytemuck::from_bytes(senders))?;
        let session = self.context.bind("session", &[senders, &self.message]);
        let keys = self.secrets.iter().enumerate().map(|(index, secret)| {
            key(session, index, *self.choices >> index & 1 == 1, point * secret)
        });
        Ok((session, Zeroizing::new(keys.collect())))
    }
}
