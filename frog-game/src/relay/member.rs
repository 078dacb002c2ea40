//! One seat's rounds: what it posts, and the checks on what is delivered.

use std::sync::Arc;

use blake3::Hash;
use fhe_core::codec;
use keygen::channel::{Card, Mesh, Mismatch, Secret};
use keygen::{Letter, Post};
use serde_bytes::Bytes;

use super::message::Parcels;
use super::{CARDS_ROUND, Error, Parcel, Party, ToHost, marked};
use crate::Scenario;
use crate::online::{Choice, Outcome, Stage};

/// What a seat has posted in the current round.
struct Posted {
    post: Post,
    /// Of the public part.
    digest: Hash,
    /// The post as it is sent.
    message: Vec<u8>,
}

/// A party behind end-to-end channels.
pub(super) struct Member<P> {
    pub(super) party: P,
    pub(super) round: u64,
    scenario: Arc<Scenario>,
    seat: usize,
    secret: Secret,
    card: Card,
    /// From round 0.
    commitments: Vec<Vec<u8>>,
    /// From round 1, with the channels that they give.
    introduced: Option<(Vec<Card>, Mesh)>,
    posted: Option<Posted>,
}

impl<P: Party> Member<P> {
    pub(super) fn new(
        party: P,
        scenario: Arc<Scenario>,
        seat: usize,
        secret: Secret,
        trusts_host: bool,
    ) -> Self {
        Self {
            card: Card { key: secret.public_key(), trusts_host },
            party,
            round: 0,
            scenario,
            seat,
            secret,
            commitments: Vec::new(),
            introduced: None,
            posted: None,
        }
    }

    /// The party's stage, once the seats have been introduced.
    pub(super) fn stage(&self) -> Option<Stage> {
        self.introduced.is_some().then(|| self.party.stage())
    }

    /// The safety words and the seats that trust the host, once the seats have been introduced.
    pub(super) fn introductions(&self) -> Option<(String, Vec<usize>)> {
        let (cards, mesh) = self.introduced.as_ref()?;
        Some((mesh.safety_words(), marked(cards.iter().map(|card| card.trusts_host))))
    }

    /// Whether this seat has handed its share on.
    pub(super) fn has_left(&self) -> bool {
        !self.party.present()[self.seat]
    }

    /// This round's message to the host, if it has been made.
    pub(super) fn message(&self) -> Option<&[u8]> {
        self.posted.as_ref().map(|posted| &*posted.message)
    }

    /// Posts `choice` in a round of moves.
    pub(super) fn choose(&mut self, choice: Choice) -> Result<(), Error> {
        self.party.choose(choice);
        self.post()
    }

    /// Makes this round's message.
    pub(super) fn post(&mut self) -> Result<(), Error> {
        let introduction = |public: Vec<u8>| Post { public, ..Post::default() };
        let post = match self.round {
            0 => introduction(self.card.commitment(self.seat).into()),
            CARDS_ROUND => introduction(codec::encode(&self.card)),
            _ => self.party.post()?,
        };
        let digest = blake3::hash(&post.public);
        let sealed = self.introduced.as_ref().map_or_else(Vec::new, |(_, mesh)| {
            mesh.seal(&post, &digest, &self.party.witness(), self.party.present())
        });
        let message = codec::encode(&ToHost::Post {
            round: self.round,
            public: Bytes::new(&post.public),
            private: std::array::from_fn(|to| Bytes::new(sealed.get(to).map_or(&[], |part| part))),
        });
        self.posted = Some(Posted { post, digest, message });
        Ok(())
    }

    /// Ends the round. The party sees nothing of it unless every check passes.
    pub(super) fn receive(&mut self, parcels: &Parcels) -> Result<Option<Outcome>, Error> {
        let parcels = &parcels[..self.scenario.frogs.len()];
        self.check_attendance(parcels)?;
        let posted = self.posted.take();
        let own = match (parcels[self.seat], &posted) {
            (None, _) => None,
            (Some(echo), Some(posted)) if posted.digest == **echo.public => Some(posted),
            (Some(_), _) => return Err(Mismatch::Altered(self.seat).into()),
        };

        // What each seat sent, with this seat's own letter in place of its echo.
        let mut letters: Vec<_> = (parcels.iter())
            .map(|parcel| parcel.map(|Parcel { public, private }| Letter { public, private }))
            .collect();
        letters[self.seat] = own.map(|posted| posted.post.letter(self.seat));
        let outcome = if self.round <= CARDS_ROUND {
            self.introduce(letters.iter().flatten().map(|letter| letter.public))?;
            None
        } else {
            self.open(&letters, own.map(|posted| posted.digest))?
        };
        self.round += 1;
        Ok(outcome)
    }

    /// Only a move may be late, and a seat that has left says nothing more.
    fn check_attendance(&self, parcels: &[Option<Parcel>]) -> Result<(), Error> {
        let may_be_late = matches!(self.stage(), Some(Stage::Moves { .. }));
        for (seat, (parcel, &present)) in parcels.iter().zip(self.party.present()).enumerate() {
            if parcel.is_some() && !present {
                return Err(Error::Host(format!("spoke for frog {seat}, which has left")));
            }
            if parcel.is_none() && present && !may_be_late {
                return Err(Error::Host(format!("withheld the message of frog {seat}")));
            }
        }
        Ok(())
    }

    fn introduce<'a>(&mut self, publics: impl Iterator<Item = &'a [u8]>) -> Result<(), Mismatch> {
        if self.round < CARDS_ROUND {
            self.commitments = publics.map(Vec::from).collect();
            return Ok(());
        }
        let cards = publics.zip(&self.commitments).enumerate().map(|(seat, (public, promised))| {
            let card = codec::decode::<Card>(public).ok();
            card.filter(|card| card.commitment(seat) == **promised).ok_or(Mismatch::Altered(seat))
        });
        let cards: Vec<_> = cards.collect::<Result<_, _>>()?;
        let mesh = Mesh::new(&self.secret, self.seat, &cards, &codec::encode(&self.scenario));
        self.introduced = Some((cards, mesh));
        Ok(())
    }

    /// Opens the private parts of `letters`, and hands the round to the party.
    fn open(
        &mut self,
        letters: &[Option<Letter>],
        own_digest: Option<Hash>,
    ) -> Result<Option<Outcome>, Error> {
        let (_, mesh) = self.introduced.as_mut().expect("the introductions come first");
        let witness = self.party.witness();
        let mut digests = vec![None; letters.len()];
        let mut privates = vec![None; letters.len()];
        digests[self.seat] = own_digest;
        for (from, letter) in letters.iter().enumerate() {
            if let Some(letter) = letter.filter(|_| from != self.seat) {
                let digest = digests[from].insert(blake3::hash(letter.public));
                privates[from] = Some(mesh.open(from, digest, letter.private, &witness)?);
            }
        }
        mesh.advance(&digests);

        let opened = letters.iter().zip(&privates).map(|(&letter, private)| match private {
            Some(private) => letter.map(|letter| Letter { private, ..letter }),
            None => letter,
        });
        Ok(self.party.receive(&opened.collect::<Vec<_>>())?)
    }
}
