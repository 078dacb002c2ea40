//! The public side of the ceremony, which the host and every player run alike.

use fhe_core::cmux::{Params, PublicKey};

use super::round::Round;
use super::rows::{self, SQUARE_LEN};
use super::sum::{self, FINGERPRINT_LEN, ROW_BYTES};
use crate::mail::{self, Inbox};
use crate::{Error, Fault};

/// What the public messages and the host's sums have added up to so far.
pub struct Sums {
    params: Params,
    /// The joint seed of the match, which sets this ceremony's hashes apart from any other's.
    session: [u8; 32],
    /// The commitments that are yet to be opened, by rank.
    commitments: Vec<Vec<u8>>,
    /// The parts of the key that need no check.
    key: PublicKey,
    /// The bodies of `h_0`, and then those of `h_1`.
    halves: Vec<u64>,
    /// The host's sums, packed. They enter the key only after step 10.
    large_rows: Vec<u8>,
    challenge: [u8; 32],
}

/// The sum of the players' 64-bit words.
fn add_words<'a>(parts: impl IntoIterator<Item = &'a [u8]>, len: usize) -> Vec<u64> {
    let mut total = vec![0; len];
    parts.into_iter().for_each(|part| sum::add(&mut total, mail::words(part)));
    total
}

impl Sums {
    pub fn new(params: Params, session: [u8; 32]) -> Self {
        Self {
            params,
            session,
            commitments: Vec::new(),
            key: PublicKey { players: params.players(), ..PublicKey::default() },
            halves: Vec::new(),
            large_rows: Vec::new(),
            challenge: [0; 32],
        }
    }

    fn hash(&self, context: &str, parts: &[&[u8]]) -> [u8; 32] {
        let mut hasher = blake3::Hasher::new_derive_key(context);
        hasher.update(&self.session);
        for part in parts {
            hasher.update(part);
        }
        hasher.finalize().into()
    }

    /// The commitment to a message that nobody can guess. The rank keeps others from copying it.
    pub fn commit(&self, rank: usize, message: &[u8]) -> [u8; 32] {
        self.hash("frog ceremony commitment", &[&[rank as u8], message])
    }

    fn check_openings(&self, publics: &Inbox, parts: &[&[u8]]) -> Result<(), Error> {
        let broken = |&rank: &usize| self.commit(rank, parts[rank])[..] != self.commitments[rank];
        let liar = (0..parts.len()).find(broken);
        liar.map_or(Ok(()), |rank| Err(publics.blame(rank, Fault::BrokenCommitment)))
    }

    /// The source of the common masks, after step 4.
    pub fn mask_seed(&self) -> [u8; 32] {
        self.key.seed
    }

    /// The sums `h_0` and `h_1`, after step 6.
    pub fn halves(&self) -> &[u64] {
        &self.halves
    }

    /// The challenge for the fingerprints, after step 9.
    pub fn challenge(&self) -> &[u8; 32] {
        &self.challenge
    }

    /// Ends a round with each player's public part and the host's `sum`, whose length is right.
    pub fn receive(&mut self, round: Round, publics: &Inbox, sum: &[u8]) -> Result<(), Error> {
        let parts = publics.all(|_| round.public_len(self.params))?;
        match round {
            Round::Request | Round::CommitSmallRows => {
                self.commitments = parts.into_iter().map(<[u8]>::to_vec).collect();
            }
            Round::Fold(_) | Round::Multiply(_) => {}
            Round::Masks => {
                self.check_openings(publics, &parts)?;
                self.key.seed = self.hash("frog ceremony masks", &parts);
            }
            Round::RevealSmallRows => {
                self.check_openings(publics, &parts)?;
                self.add_small_rows(&parts);
            }
            Round::Square => {
                let masks = self.halves[SQUARE_LEN..].iter().map(|word| word.wrapping_neg());
                self.key.square = [masks.collect(), add_words(parts, SQUARE_LEN)];
                self.large_rows.reserve_exact(rows::large_rows(self.params) * ROW_BYTES);
            }
            Round::LargeRows(_) => self.large_rows.extend(sum),
            // A player shows its nonce only when it has the whole sum, so one honest player makes
            // the challenge unpredictable. Each retry of a rushing liar succeeds once in 2^128.
            Round::Challenge => self.challenge = self.hash("frog ceremony challenge", &parts),
            Round::Fingerprint => self.accept_large_rows(&add_words(parts, FINGERPRINT_LEN))?,
        }
        Ok(())
    }

    fn add_small_rows(&mut self, parts: &[&[u8]]) {
        self.halves = add_words(parts.iter().copied(), 2 * SQUARE_LEN);
        self.key.key_switch = vec![0; rows::key_switch_rows(self.params)];
        for part in parts {
            let terms = mail::words::<u32>(&part[size_of_val(&self.halves[..])..]);
            for (body, term) in self.key.key_switch.iter_mut().zip(terms) {
                *body = body.wrapping_add(term);
            }
        }
    }

    fn accept_large_rows(&mut self, fingerprint: &[u64]) -> Result<(), Error> {
        let rows = std::mem::take(&mut self.large_rows);
        if sum::fingerprint(&self.challenge, &[&rows]) != fingerprint {
            return Err(Error::FalseSum);
        }
        let (rotation, trace) = rows.split_at(self.params.rotation_rows() * ROW_BYTES);
        self.key.rotation = sum::unpack(rotation).collect();
        self.key.trace = sum::unpack(trace).collect();
        Ok(())
    }

    /// The public key, after the last round.
    pub fn finish(self) -> PublicKey {
        self.key
    }
}
