//! End-to-end channels between the seats, through a host that can read none of them.
//!
//! Sealing is deterministic, so that an audit with the sender's secret gets the very same bytes.

use blake3::Hasher;
use snow::params::CipherChoice;
use snow::resolvers::{CryptoResolver, DefaultResolver};
use snow::types::Cipher;
use zeroize::Zeroizing;

use super::{PublicKey, Secret, TAG};

const SALT: usize = 16;

/// One seat's channels to all others.
pub struct Channels {
    seat: usize,
    /// The secret shared with each seat that has a key.
    pairs: Vec<Option<Secret>>,
}

impl Channels {
    /// The channels of `seat`, which owns `secret`. `keys` has each seat's public key, and `context`
    /// is a digest of them all and of what the match is about.
    pub fn new(
        secret: &Secret,
        seat: usize,
        keys: impl IntoIterator<Item = Option<PublicKey>>,
        context: [u8; 32],
    ) -> Self {
        let pair = |key: PublicKey| Secret(secret.agree(&key).derive(&context));
        Self { seat, pairs: keys.into_iter().map(|key| key.map(pair)).collect() }
    }

    /// Bytes for one `purpose` that only this seat and `peer` can compute.
    ///
    /// # Panics
    /// If `peer` has no key.
    pub fn derive(&self, peer: usize, purpose: &[u8]) -> Zeroizing<[u8; 32]> {
        self.pairs[peer].as_ref().expect("the peer has a key").derive(purpose).into()
    }

    /// `plain` for the eyes of seat `to` alone, in this `round`.
    pub fn seal(&self, to: usize, round: u64, plain: &[u8]) -> Vec<u8> {
        // The key follows from the plaintext, as in SIV. So a seat that runs from an old copy of its
        // store cannot put a second plaintext under a nonce.
        let mut salt = Hasher::new_keyed(&self.derive(to, b"salt"));
        salt.update(&[self.seat as u8]).update(&round.to_le_bytes()).update(plain);
        let mut sealed = vec![0; SALT + plain.len() + TAG];
        let (head, body) = sealed.split_at_mut(SALT);
        salt.finalize_xof().fill(head);
        self.cipher(to, self.seat, head).encrypt(round, &[], plain, body);
        sealed
    }

    /// What seat `from` sealed for this one in this `round`, unless `sealed` is something else.
    pub fn open(&self, from: usize, round: u64, sealed: &[u8]) -> Option<Zeroizing<Vec<u8>>> {
        let (salt, body) = sealed.split_at_checked(SALT)?;
        let mut plain = Zeroizing::new(vec![0; body.len().checked_sub(TAG)?]);
        self.cipher(from, from, salt).decrypt(round, &[], body, &mut plain).ok()?;
        Some(plain)
    }

    /// The cipher of one part that `sender` writes in the channel to `peer`.
    fn cipher(&self, peer: usize, sender: usize, salt: &[u8]) -> Box<dyn Cipher> {
        let mut cipher =
            DefaultResolver.resolve_cipher(&CipherChoice::AESGCM).expect("snow has AES-GCM");
        cipher.set(&self.derive(peer, &[b"part", &[sender as u8][..], salt].concat()));
        cipher
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn channels() -> [Channels; 3] {
        let secrets = [(); 3].map(|()| Secret::fresh());
        let keys = secrets.each_ref().map(|secret| Some(secret.public_key()));
        [0, 1, 2].map(|seat| Channels::new(&secrets[seat], seat, keys, [7; 32]))
    }

    #[test]
    fn a_part_opens_only_for_its_reader_in_its_round() {
        let [a, b, c] = channels();
        let sealed = a.seal(1, 5, b"share");
        assert_eq!(**b.open(0, 5, &sealed).unwrap(), *b"share");
        assert!(
            c.open(0, 5, &sealed).or(a.open(1, 5, &sealed)).or(b.open(0, 6, &sealed)).is_none()
        );
        for at in 0..sealed.len() {
            let mut changed = sealed.clone();
            changed[at] ^= 1;
            assert!(b.open(0, 5, &changed).or(b.open(0, 5, &sealed[..at])).is_none());
        }
    }

    #[test]
    fn a_round_sealed_again_repeats_its_bytes_or_shares_no_key_stream() {
        let [a, ..] = channels();
        assert_eq!(a.seal(1, 0, b"same left"), a.seal(1, 0, b"same left"));
        assert_ne!(
            a.seal(1, 0, b"same left")[SALT..][..5],
            a.seal(1, 0, b"same down")[SALT..][..5]
        );
    }
}
