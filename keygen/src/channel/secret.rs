//! The random values that channels are made from.

use std::fmt;

use serde::{Deserialize, Serialize};
use snow::params::DHChoice;
use snow::resolvers::{CryptoResolver, DefaultResolver};
use snow::types::Dh;
use zeroize::ZeroizeOnDrop;

use crate::Seed;

/// An X25519 public key.
pub type PublicKey = [u8; 32];

/// 32 secret bytes, wiped when dropped.
#[derive(Clone, Serialize, Deserialize, ZeroizeOnDrop)]
pub struct Secret(pub(super) [u8; 32]);

impl Secret {
    /// A new secret from the operating system.
    pub fn fresh() -> Self {
        Self(Seed::fresh().0)
    }

    /// The secret that `seed` stands for.
    pub fn from_seed(seed: &Seed) -> Self {
        Self(*seed.expose_secret())
    }

    /// Bytes for one `purpose`, which tell nothing of the secret or of those for another.
    pub fn derive(&self, purpose: &[u8]) -> [u8; 32] {
        blake3::keyed_hash(&self.0, purpose).into()
    }

    /// The public key that goes with this secret.
    pub fn public_key(&self) -> PublicKey {
        self.key_pair().pubkey().try_into().expect("X25519 keys have 32 bytes")
    }

    /// The secret that this one shares with the owner of `key`.
    pub(super) fn agree(&self, key: &PublicKey) -> Self {
        let mut shared = Self([0; 32]);
        self.key_pair().dh(key, &mut shared.0).expect("X25519 takes any 32 bytes");
        shared
    }

    /// The X25519 private key.
    pub(super) fn private_key(&self) -> Self {
        Self(self.derive(b"X25519"))
    }

    fn key_pair(&self) -> Box<dyn Dh> {
        let mut pair = DefaultResolver.resolve_dh(&DHChoice::Curve25519).expect("snow has X25519");
        pair.set(&self.private_key().0);
        pair
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Secret(hidden)")
    }
}
