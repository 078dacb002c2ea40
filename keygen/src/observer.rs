//! The public side of every protocol: which round comes next, and what the public parts add up to.

use std::collections::VecDeque;

use fhe_core::cmux::{Params, PublicKey};

use crate::ceremony::{self, Sums};
use crate::greeting::Commitments;
use crate::mail::Inbox;
use crate::opening::Agenda;
use crate::{Audience, Error, Tasks};

/// The kinds of round.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Round {
    Commit,
    Reveal,
    Ceremony(ceremony::Round),
    /// Asks for the transfers for this many tables.
    Stock(usize),
    /// The member of this rank turns the tables.
    Turn(usize),
    Announce,
    Open,
    /// These seats hand their shares to the rest.
    Handover(Vec<usize>),
}

/// What the players are busy with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Activity {
    /// Drawing the joint seed and making the key; this share of the rounds is done.
    Setup(f32),
    /// Making tables for later openings, or taking over a share.
    Upkeep,
    /// The first round of an opening, which sends only uniform values.
    Announcing,
    /// Its second round.
    Opening,
}

/// What anybody who sees the public parts knows. A host runs one, and so does every
/// [`Party`](crate::Party). All must be given the same tasks in the same order.
pub struct Observer {
    present: Vec<bool>,
    pub(crate) round: u64,
    pub(crate) plan: VecDeque<Round>,
    setup_rounds: usize,
    /// The tables that will be left once the plan has run.
    pub(crate) stock: usize,
    commitments: Option<Commitments>,
    joint_seed: Option<[u8; 32]>,
    pub(crate) sums: Option<Sums>,
    pub(crate) key: Option<PublicKey>,
    pub(crate) agenda: Option<Agenda>,
    pub(crate) opened: Option<Vec<Option<Vec<bool>>>>,
    params: Params,
}

impl Observer {
    /// The start of a match whose players make a new key.
    pub fn for_ceremony(players: usize) -> Result<Self, Error> {
        let mut observer = Self::for_existing_key(players)?;
        observer.plan.extend(ceremony::Round::all(observer.params).map(Round::Ceremony));
        observer.setup_rounds = observer.plan.len();
        Ok(observer)
    }

    /// The start of a match whose players have their shares already.
    pub(crate) fn for_existing_key(players: usize) -> Result<Self, Error> {
        Ok(Self {
            params: Params::for_players(players).ok_or(Error::Seats)?,
            present: vec![true; players],
            round: 0,
            plan: [Round::Commit, Round::Reveal].into(),
            setup_rounds: 2,
            stock: 0,
            commitments: None,
            joint_seed: None,
            sums: None,
            key: None,
            agenda: None,
            opened: None,
        })
    }

    /// What the next round is for; `None` when there is nothing to do.
    pub fn activity(&self) -> Option<Activity> {
        Some(match self.plan.front()? {
            Round::Commit | Round::Reveal | Round::Ceremony(_) => {
                Activity::Setup(self.round as f32 / self.setup_rounds as f32)
            }
            Round::Stock(_) | Round::Turn(_) | Round::Handover(_) => Activity::Upkeep,
            Round::Announce => Activity::Announcing,
            Round::Open => Activity::Opening,
        })
    }

    /// Whether each seat still holds a share.
    pub fn present(&self) -> &[bool] {
        &self.present
    }

    /// Whether an opening can still go to `audience`.
    pub fn reaches(&self, audience: Audience) -> bool {
        match audience {
            Audience::All => true,
            Audience::Seat(seat) => self.present.get(seat) == Some(&true),
        }
    }

    pub(crate) fn members(&self) -> Vec<usize> {
        (0..self.present.len()).filter(|&seat| self.present[seat]).collect()
    }

    pub(crate) fn params(&self) -> Params {
        self.params
    }

    /// The public seed of this match's random bits, once it is drawn.
    pub fn match_seed(&self) -> Option<[u8; 32]> {
        self.joint_seed.map(|joint| blake3::derive_key("frog match", &joint))
    }

    /// Starts tasks and takes their results.
    pub fn tasks(&mut self) -> Tasks<'_> {
        Tasks(self)
    }

    /// Ends a round with each seat's public part.
    pub fn receive(&mut self, publics: &[Option<&[u8]>]) -> Result<(), Error> {
        let round =
            self.plan.front().ok_or(Error::Misuse("letters came when no round was open"))?;
        let (publics, members) =
            (&Inbox { round: self.round, parts: publics.to_vec() }, self.members());
        let all_silent =
            || members.iter().try_for_each(|&member| publics.bytes(member, 0).map(drop));
        const PLANNED: &str = "an earlier round or task made this";
        match round {
            Round::Commit => self.commitments = Some(Commitments::read(publics, members.len())?),
            Round::Reveal => {
                let joint = self.commitments.as_ref().expect(PLANNED).joint_seed(publics)?;
                self.joint_seed = Some(joint);
                self.sums = (self.plan.len() > 1)
                    .then(|| Sums::new(self.params, blake3::derive_key("frog key masks", &joint)));
            }
            Round::Ceremony(round) => {
                self.sums.as_mut().expect(PLANNED).receive(*round, publics)?;
                self.key = self.sums.take_if(|_| self.plan.len() == 1).map(Sums::finish);
            }
            Round::Stock(_) | Round::Turn(_) => all_silent()?,
            Round::Announce => {
                self.agenda.as_mut().expect(PLANNED).add_announcements(&members, publics)?
            }
            Round::Open => {
                self.opened = Some(self.agenda.as_ref().expect(PLANNED).combine(
                    Audience::All,
                    &members,
                    publics,
                )?)
            }
            Round::Handover(leavers) => {
                all_silent()?;
                leavers.iter().for_each(|&seat| self.present[seat] = false);
            }
        }
        self.plan.pop_front();
        self.round += 1;
        Ok(())
    }
}
