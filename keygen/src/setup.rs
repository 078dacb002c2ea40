//! The rounds that start a match: the greeting, the key ceremony unless there is a key already,
//! and the sharing for a quorum if there is one.

use fhe_core::cmux::{Params, PublicKey};

use crate::ceremony::{self, Ceremony, Sums};
use crate::greeting::{self, Commitments, Greeting};
use crate::mail::{Inbox, Outbox, Peers};
use crate::transfer::Link;
use crate::{Error, Seed, Share};

const EARLIER: &str = "an earlier round made this";
const PLANNED: &str = "a ceremony is planned only with its parameters";

/// The rounds, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Round {
    Commit,
    Reveal,
    Ceremony(ceremony::Round),
    /// Each member shares its share among every quorum that lacks it.
    Quorum,
}

/// The public side of set-up.
pub struct Setup {
    rounds: Vec<Round>,
    ended: usize,
    /// Those of the key to be made, if any.
    params: Option<Params>,
    commitments: Option<Commitments>,
    pub joint_seed: Option<[u8; 32]>,
    sums: Option<Sums>,
}

impl Setup {
    pub fn new(params: Option<Params>, has_quorum: bool) -> Self {
        let rounds = [Round::Commit, Round::Reveal]
            .into_iter()
            .chain(params.into_iter().flat_map(ceremony::Round::all).map(Round::Ceremony))
            .chain(has_quorum.then_some(Round::Quorum))
            .collect();
        Self { rounds, ended: 0, params, commitments: None, joint_seed: None, sums: None }
    }

    /// The open round, or the one `ahead` rounds after it.
    pub fn round(&self, ahead: usize) -> Option<Round> {
        self.rounds.get(self.ended + ahead).copied()
    }

    /// The share of the bytes that has been sent. The small rounds count as one byte each.
    pub fn progress(&self) -> f32 {
        let bytes = |round: &Round| match (round, self.params) {
            (Round::Ceremony(round), Some(params)) => round.upload_len(params).max(1),
            _ => 1,
        };
        let total = |rounds: &[Round]| rounds.iter().map(bytes).sum::<usize>() as f32;
        total(&self.rounds[..self.ended]) / total(&self.rounds)
    }

    fn sums(&self) -> &Sums {
        self.sums.as_ref().expect(EARLIER)
    }

    pub fn public_len(&self) -> usize {
        match self.round(0) {
            Some(Round::Commit | Round::Reveal) => greeting::PUBLIC_BYTES,
            Some(Round::Ceremony(round)) => round.public_len(self.params.expect(PLANNED)),
            Some(Round::Quorum) | None => 0,
        }
    }

    pub fn summand_len(&self) -> usize {
        match self.round(0) {
            Some(Round::Ceremony(round)) => round.summand_len(self.params.expect(PLANNED)),
            _ => 0,
        }
    }

    /// Ends the open round.
    pub fn receive(&mut self, publics: &Inbox, sum: &[u8]) -> Result<(), Error> {
        match self.round(0) {
            Some(Round::Commit) => self.commitments = Some(Commitments::read(publics)?),
            Some(Round::Reveal) => {
                let joint = self.commitments.as_ref().expect(EARLIER).joint_seed(publics)?;
                self.sums = self.params.map(|params| Sums::new(params, joint));
                self.joint_seed = Some(joint);
            }
            Some(Round::Ceremony(round)) => {
                self.sums.as_mut().expect(EARLIER).receive(round, publics, sum)?
            }
            Some(Round::Quorum) | None => {}
        }
        self.ended += 1;
        Ok(())
    }

    /// The key, if there was a ceremony.
    pub fn finish(self) -> Option<PublicKey> {
        self.sums.map(Sums::finish)
    }
}

/// One member's secrets of the greeting and the ceremony.
pub struct Founder {
    rank: usize,
    params: Option<Params>,
    /// How many of the ceremony's rounds are still to end.
    rounds_left: usize,
    greeting: Greeting,
    ceremony: Option<Ceremony>,
}

/// What a round of set-up leaves to the member for the rest of the match.
pub enum Yield {
    Nothing,
    Links(Peers<Link>),
    Share(Share),
}

impl Founder {
    pub fn new(setup: &Setup, rank: usize) -> Self {
        let of_ceremony = setup.rounds.iter().filter(|round| matches!(round, Round::Ceremony(_)));
        let (params, rounds_left) = (setup.params, of_ceremony.count());
        Self { rank, params, rounds_left, greeting: Greeting::default(), ceremony: None }
    }

    pub fn post(&mut self, setup: &Setup, seed: &Seed, members: usize, out: &mut Outbox) {
        match setup.round(0) {
            Some(Round::Commit) => {
                self.greeting.commit(seed, self.rank, members, self.params.is_some(), out)
            }
            Some(Round::Reveal) => self.greeting.reveal(seed, out),
            Some(Round::Ceremony(round)) => {
                self.ceremony.as_mut().expect(EARLIER).post(round, setup.sums(), out)
            }
            Some(Round::Quorum) | None => {}
        }
    }

    /// The summand of the round after the open one, if it is known already.
    pub fn next_summand(&self, setup: &Setup) -> Option<Vec<u8>> {
        let Round::Ceremony(next) = setup.round(1)? else { return None };
        self.ceremony.as_ref()?.summand(next)
    }

    pub fn receive(&mut self, round: Round, seed: &Seed, privates: &Inbox) -> Result<Yield, Error> {
        match round {
            Round::Commit => self.greeting.receive_commitments(privates)?,
            Round::Reveal => {
                let links = self.greeting.finish(privates)?;
                let ceremony = |params| Ceremony::new(params, self.rank, seed, links.ceremony);
                self.ceremony = self.params.map(ceremony);
                return Ok(Yield::Links(links.tables));
            }
            Round::Ceremony(round) => {
                self.ceremony.as_mut().expect(EARLIER).receive(round, privates)?;
                self.rounds_left -= 1;
                if let Some(ceremony) = self.ceremony.take_if(|_| self.rounds_left == 0) {
                    return Ok(Yield::Share(ceremony.finish()));
                }
            }
            Round::Quorum => {}
        }
        Ok(Yield::Nothing)
    }
}

/// Stands in for the serialiser of a set-up under way, which a restart replays from the seed.
pub fn refuse_to_store<T, S: serde::Serializer>(_: &T, _: S) -> Result<S::Ok, S::Error> {
    Err(serde::ser::Error::custom("nothing can be stored before set-up has ended"))
}
