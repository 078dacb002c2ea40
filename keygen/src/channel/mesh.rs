//! End-to-end channels between all seats, which also prove that the seats agree.
//!
//! Every private part, even an empty one, is sealed with the round, the digest of the sender's
//! public part, its transcript so far and a witness of what the round opens. A seat that has
//! opened a letter from every other knows that all of them saw what it saw.

use blake3::{Hash, Hasher};
use fhe_core::codec;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use snow::params::CipherChoice;
use snow::resolvers::{CryptoResolver, DefaultResolver};
use snow::types::Cipher;
use zeroize::Zeroizing;

use super::{PublicKey, Secret, TAG, words};
use crate::{Letter, Post};

const SALT: usize = 16;
/// A transcript's digest and a witness.
const AGREEMENT: usize = 64;

/// How a seat introduces itself.
///
/// All seats publish a [`commitment`](Self::commitment) before any shows its card. An impostor
/// must so pick its keys blind, and has one guess at making the safety words agree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Card {
    /// The seat's key, made for this match and shown to nobody before.
    pub key: PublicKey,
    /// Whether the seat opens the host's ciphertexts without computing them itself.
    pub trusts_host: bool,
}

impl Card {
    /// Binds `seat` to this card without showing it.
    pub fn commitment(&self, seat: usize) -> [u8; 32] {
        blake3::derive_key("frog mesh commitment", &codec::encode(&(seat, self)))
    }
}

/// Proof that the seats were not all told the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Mismatch {
    /// The letter is not the one that the seat wrote for this round.
    #[error("the message of frog {0} was changed on its way")]
    Altered(usize),
    /// The seat has another transcript.
    #[error("frog {0} was told another history of the match")]
    History(usize),
    /// The seat has another witness.
    #[error("frog {0} was about to open other ciphertexts than this player")]
    Ciphertexts(usize),
}

/// One seat's channels to all others.
pub struct Mesh {
    seat: usize,
    /// The secret shared with each seat.
    pairs: Vec<Secret>,
    /// The digest of the context and the cards.
    roster: Hash,
    /// The digest of the roster and of every round's public parts so far.
    transcript: Hash,
    round: u64,
}

impl Mesh {
    /// The channels of `seat`, whose card holds the key of `secret`, in a match about `context`.
    pub fn new(secret: &Secret, seat: usize, cards: &[Card], context: &[u8]) -> Self {
        let roster = blake3::derive_key("frog mesh roster", &codec::encode(&(context, cards)));
        let pairs = cards.iter().map(|card| secret.agree(&card.key)).collect();
        Self { seat, pairs, roster: roster.into(), transcript: roster.into(), round: 0 }
    }

    /// Words that two seats share only if they have the same context and the same cards.
    pub fn safety_words(&self) -> String {
        words::spell(&self.roster.as_bytes()[..5])
    }

    /// This round's private parts of `post`, sealed for each other seat that is `present`.
    /// `public` is the digest of its public part.
    pub fn seal(
        &self,
        post: &Post,
        public: &Hash,
        witness: &[u8; 32],
        present: &[bool],
    ) -> Vec<ByteBuf> {
        let seal_for = |to: usize| {
            let Letter { private, .. } = post.letter(to);
            let plain = Zeroizing::new([self.transcript.as_bytes(), witness, private].concat());
            // The key follows from the plaintext, as in SIV. A seat that restarts sends the same
            // bytes, and one that strays cannot put a second plaintext under a nonce.
            let mut salt = Hasher::new_keyed(&self.pairs[to].derive(b"salt"));
            salt.update(&self.round.to_le_bytes()).update(public.as_bytes()).update(&plain);
            let mut sealed = vec![0; SALT + plain.len() + TAG];
            let (head, body) = sealed.split_at_mut(SALT);
            salt.finalize_xof().fill(head);
            self.cipher(to, self.seat, head).encrypt(self.round, public.as_bytes(), &plain, body);
            sealed
        };
        (0..self.pairs.len())
            .map(|to| if to != self.seat && present[to] { seal_for(to) } else { Vec::new() })
            .map(ByteBuf::from)
            .collect()
    }

    /// The private part that seat `from` sealed in this round, if it goes with the public part
    /// whose digest is `public`, and both seats have the same transcript and `witness`.
    pub fn open(
        &self,
        from: usize,
        public: &Hash,
        sealed: &[u8],
        witness: &[u8; 32],
    ) -> Result<Zeroizing<Vec<u8>>, Mismatch> {
        if sealed.len() < SALT + AGREEMENT + TAG {
            return Err(Mismatch::Altered(from));
        }
        let (salt, body) = sealed.split_at(SALT);
        let mut plain = Zeroizing::new(vec![0; body.len() - TAG]);
        self.cipher(from, from, salt)
            .decrypt(self.round, public.as_bytes(), body, &mut plain)
            .map_err(|_| Mismatch::Altered(from))?;
        if self.transcript != plain[..32] {
            return Err(Mismatch::History(from));
        }
        if plain[32..AGREEMENT] != *witness {
            return Err(Mismatch::Ciphertexts(from));
        }
        plain.drain(..AGREEMENT);
        Ok(plain)
    }

    /// Ends a round, given the digest of each seat's public part, or `None` where it sent nothing.
    pub fn advance(&mut self, publics: &[Option<Hash>]) {
        let publics: Vec<_> = publics.iter().map(|hash| hash.map(<[u8; 32]>::from)).collect();
        self.transcript = blake3::keyed_hash(self.transcript.as_bytes(), &codec::encode(&publics));
        self.round += 1;
    }

    /// The cipher of one letter that `sender` writes in the channel to `peer`.
    fn cipher(&self, peer: usize, sender: usize, salt: &[u8]) -> Box<dyn Cipher> {
        let purpose = [self.roster.as_bytes(), &[sender as u8][..], salt].concat();
        let mut cipher =
            DefaultResolver.resolve_cipher(&CipherChoice::AESGCM).expect("snow has AES-GCM");
        cipher.set(&Secret(self.pairs[peer].derive(&purpose)).0);
        cipher
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WITNESS: [u8; 32] = [1; 32];

    fn card(secret: &Secret) -> Card {
        Card { key: secret.public_key(), trusts_host: false }
    }

    fn meshes() -> [Mesh; 3] {
        let secrets = [(); 3].map(|()| Secret::fresh());
        let cards = secrets.each_ref().map(card);
        [0, 1, 2].map(|seat| Mesh::new(&secrets[seat], seat, &cards, b"pond"))
    }

    fn digest() -> Hash {
        blake3::hash(b"public")
    }

    /// What `mesh` seals for seat 1.
    fn sealed(mesh: &Mesh, text: &[u8]) -> Vec<u8> {
        let post = Post { private: vec![ByteBuf::new(), text.to_vec().into()], ..Post::default() };
        mesh.seal(&post, &digest(), &WITNESS, &[true; 3]).swap_remove(1).into_vec()
    }

    #[test]
    fn a_letter_opens_only_for_its_reader_round_and_public_part() {
        let [a, mut b, c] = meshes();
        let letter = sealed(&a, b"share");
        assert_eq!(**b.open(0, &digest(), &letter, &WITNESS).unwrap(), *b"share");
        assert_eq!(c.open(0, &digest(), &letter, &WITNESS), Err(Mismatch::Altered(0)));
        assert_eq!(a.open(1, &digest(), &letter, &WITNESS), Err(Mismatch::Altered(1)));
        assert_eq!(b.open(0, &blake3::hash(b""), &letter, &WITNESS), Err(Mismatch::Altered(0)));
        for at in 0..letter.len() {
            let mut changed = letter.clone();
            changed[at] ^= 1;
            assert_eq!(b.open(0, &digest(), &changed, &WITNESS), Err(Mismatch::Altered(0)));
            assert_eq!(b.open(0, &digest(), &letter[..at], &WITNESS), Err(Mismatch::Altered(0)));
        }
        b.advance(&[None; 3]);
        assert_eq!(b.open(0, &digest(), &letter, &WITNESS), Err(Mismatch::Altered(0)));
    }

    #[test]
    fn seats_that_disagree_find_out() {
        let [mut a, mut b, _] = meshes();
        assert_eq!(b.open(0, &digest(), &sealed(&a, b""), &[2; 32]), Err(Mismatch::Ciphertexts(0)));
        a.advance(&[Some(digest()), Some(digest()), None]);
        b.advance(&[Some(digest()); 3]);
        assert_eq!(b.open(0, &digest(), &sealed(&a, b""), &WITNESS), Err(Mismatch::History(0)));
    }

    #[test]
    fn a_round_sealed_again_repeats_its_bytes_or_shares_no_key_stream() {
        let [a, ..] = meshes();
        assert_eq!(sealed(&a, b"left"), sealed(&a, b"left"));
        let agreement = SALT..SALT + AGREEMENT;
        assert_ne!(sealed(&a, b"left")[agreement.clone()], sealed(&a, b"down")[agreement]);
    }

    #[test]
    fn safety_words_differ_with_an_impostor_or_a_hidden_trust() {
        let [a, b, impostor] = [(); 3].map(|()| Secret::fresh());
        let words =
            |secret, seat, cards: [Card; 2]| Mesh::new(secret, seat, &cards, b"").safety_words();
        let honest = words(&a, 0, [card(&a), card(&b)]);
        assert_eq!(honest, words(&b, 1, [card(&a), card(&b)]));
        assert_ne!(honest, words(&b, 1, [card(&impostor), card(&b)]));
        assert_ne!(honest, words(&b, 1, [card(&a), Card { trusts_host: true, ..card(&b) }]));
    }
}
