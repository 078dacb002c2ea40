//! Ed25519 signatures, which let every player show the others who said what.

use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
use fhe_core::codec;
use keygen::channel::Secret;
use serde::{Deserialize, Serialize};

/// The public key of a signer.
pub(super) type SignerKey = [u8; 32];

/// What can be signed.
pub(super) trait Claim: Serialize {
    /// Keeps a signature on one kind of claim from passing for another.
    const KIND: &str;
}

/// A claim with its signer's seat and signature.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Signed<T> {
    signer: u8,
    pub claim: T,
    signature: [[u8; 32]; 2],
}

fn message<T: Claim>(signer: u8, claim: &T) -> Vec<u8> {
    codec::encode(&(super::PROTOCOL, T::KIND, signer, claim))
}

impl<T: Claim> Signed<T> {
    /// A claim whose signature was checked, and has been dropped.
    pub fn checked(claim: T) -> Self {
        Self { signer: Signatory::HOST, claim, signature: Default::default() }
    }

    pub fn seat(&self) -> usize {
        self.signer.into()
    }

    pub fn is_by(&self, key: &SignerKey) -> bool {
        let signature = Signature::from_components(self.signature[0], self.signature[1]);
        VerifyingKey::from_bytes(key)
            .and_then(|key| key.verify_strict(&message(self.signer, &self.claim), &signature))
            .is_ok()
    }
}

/// Signs for one seat, or for the host, in one match. Its key does not come from the seed, so a
/// seed that the audit has revealed lets nobody speak for its owner.
pub(super) struct Signatory {
    signer: u8,
    key: SigningKey,
}

impl Signatory {
    /// The number that stands for the host.
    pub const HOST: u8 = u8::MAX;

    pub fn new(signer: u8, secret: &Secret) -> Self {
        Self { signer, key: SigningKey::from_bytes(&secret.derive(b"signing key")) }
    }

    pub fn public_key(&self) -> SignerKey {
        self.key.verifying_key().to_bytes()
    }

    pub fn sign<T: Claim>(&self, claim: T) -> Signed<T> {
        let signature = self.key.sign(&message(self.signer, &claim));
        Signed {
            signer: self.signer,
            claim,
            signature: [*signature.r_bytes(), *signature.s_bytes()],
        }
    }
}
