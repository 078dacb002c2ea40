//! The public side of every protocol: which round comes next, and what the public parts add up to.

use std::collections::VecDeque;

use fhe_core::cmux::{Params, PublicKey};
use serde::{Deserialize, Serialize};

use crate::mail::{self, Inbox};
use crate::opening::{Agenda, Opened, Schedule};
use crate::setup::{self, Setup};
use crate::{Audience, Error, SeatSet, Tasks};

/// The kinds of round after set-up. All but a handover also take the rounding tables that are in
/// the making one stage further.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Round {
    /// A round for tables alone, which starts `order` new ones.
    Tables { order: usize },
    /// The first round of an opening, which also starts `order` new tables.
    Announce { order: usize },
    /// The second round of an opening.
    Open,
    /// These seats hand their shares to the rest.
    Handover(SeatSet),
}

/// What the players are busy with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Activity {
    /// Drawing the joint seed and making the key; this share of the bytes has been sent.
    Setup(f32),
    /// Making rounding tables for an opening, or taking over a share.
    Upkeep,
    /// The first round of an opening, which sends only uniform values.
    Announcing,
    /// Its second round.
    Opening,
}

/// What anybody who sees the public parts knows. A host runs one, and so does every
/// [`Party`](crate::Party). All must be given the same tasks in the same order.
///
/// It can be serialised once set-up has ended. The public key is not stored with it.
#[derive(Serialize, Deserialize)]
pub struct Observer {
    pub(crate) members: SeatSet,
    quorum: Option<usize>,
    pub(crate) round: u64,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    #[serde(serialize_with = "setup::refuse_to_store")]
    pub(crate) setup: Option<Box<Setup>>,
    joint_seed: Option<[u8; 32]>,
    #[serde(skip)]
    pub(crate) key: Option<PublicKey>,
    pub(crate) plan: VecDeque<Round>,
    /// The tables, as they will stand once the plan has run.
    pub(crate) schedule: Schedule,
    /// The last opening that was planned.
    pub(crate) agenda: Agenda,
    pub(crate) opened: Option<Opened>,
}

impl Observer {
    /// The start of a match whose `members` make a new key. With a `quorum`, which must be more
    /// than half of them, any that many can go on without the rest, and can also read everything.
    pub fn for_ceremony(members: SeatSet, quorum: Option<usize>) -> Result<Self, Error> {
        Self::new(members, quorum, Params::for_players(members.len()))
    }

    /// The start of a match whose `members` have their shares already.
    pub fn for_existing_key(members: SeatSet, quorum: Option<usize>) -> Result<Self, Error> {
        Self::new(members, quorum, None)
    }

    fn new(members: SeatSet, quorum: Option<usize>, params: Option<Params>) -> Result<Self, Error> {
        let players = members.len();
        if !(1..=Params::MAX_PLAYERS).contains(&players) {
            return Err(Error::Seats);
        }
        if let Some(quorum) = quorum.filter(|&quorum| quorum <= players / 2 || quorum > players) {
            return Err(Error::Quorum { quorum, players });
        }
        let quorum = quorum.filter(|&quorum| quorum < players);
        Ok(Self {
            members,
            quorum,
            round: 0,
            setup: Some(Box::new(Setup::new(params, quorum.is_some()))),
            joint_seed: None,
            key: None,
            plan: VecDeque::new(),
            schedule: Schedule::new(players),
            agenda: Agenda::default(),
            opened: None,
        })
    }

    /// What the open round is for; `None` when there is nothing to do.
    pub fn activity(&self) -> Option<Activity> {
        if let Some(setup) = &self.setup {
            return Some(Activity::Setup(setup.progress()));
        }
        Some(match self.plan.front()? {
            Round::Tables { .. } | Round::Handover(_) => Activity::Upkeep,
            Round::Announce { .. } => Activity::Announcing,
            Round::Open => Activity::Opening,
        })
    }

    /// The seats that still take part.
    pub fn members(&self) -> SeatSet {
        self.members
    }

    /// How many members can go on without the rest; `None` if it has always taken all of them.
    pub fn quorum(&self) -> Option<usize> {
        self.quorum
    }

    /// The number of the open round, or of the next if none is open.
    pub fn round(&self) -> u64 {
        self.round
    }

    /// Whether an opening can still go to `audience`: it names members, and nobody else.
    pub fn reaches(&self, audience: Audience) -> bool {
        match audience {
            Audience::All => true,
            Audience::Seat(seat) => self.members.contains(seat),
            Audience::Seats(seats) => !seats.is_empty() && seats.is_subset(self.members),
        }
    }

    /// Whether [`Tasks::restart`] can go on with `members`: they are all there are, or a quorum.
    pub fn can_continue_with(&self, members: SeatSet) -> bool {
        let is_quorum = self.quorum.is_some_and(|quorum| members.len() >= quorum);
        self.setup.is_none()
            && (members == self.members || is_quorum && members.is_subset(self.members))
    }

    /// The public seed of this match's random bits, once set-up has ended.
    pub fn match_seed(&self) -> Option<[u8; 32]> {
        self.joint_seed.map(|joint| blake3::derive_key("frog match", &joint))
    }

    /// Starts tasks and takes their results.
    pub fn tasks(&mut self) -> Tasks<'_> {
        Tasks { public: self, secrets: None }
    }

    /// The length of each member's summand in the open round.
    pub fn summand_len(&self) -> usize {
        self.setup.as_ref().map_or(0, |setup| setup.summand_len())
    }

    /// The length of each member's public part in the open round, after the round's number.
    fn public_len(&self) -> Result<usize, Error> {
        match (&self.setup, self.plan.front()) {
            (Some(setup), _) => Ok(setup.public_len()),
            (None, Some(Round::Tables { .. } | Round::Handover(_))) => Ok(0),
            (None, Some(Round::Announce { .. })) => Ok(self.agenda.announcement_len()),
            (None, Some(Round::Open)) => Ok(self.agenda.shares_len(None)),
            (None, None) => Err(Error::Misuse("a post came when no round was open")),
        }
    }

    /// Checks that `seat`'s public part has the shape that the open round calls for.
    pub fn check_public(&self, seat: usize, public: &[u8]) -> Result<(), Error> {
        if !self.members.contains(seat) {
            return Err(Error::Seats);
        }
        let blame = |fault| Error::Player { seat, round: self.round, fault };
        mail::body(public, self.round, self.public_len()?).map(drop).map_err(blame)
    }

    /// Ends a round with each seat's public part, and the sum of the members' summands.
    pub fn receive(&mut self, publics: &[Option<&[u8]>], sum: &[u8]) -> Result<(), Error> {
        let (len, expected) = (self.public_len()?, self.summand_len());
        let publics = Inbox::new(self.round, self.members, |seat| *publics.get(seat)?);
        let bodies = publics.all(|_| len)?;
        if sum.len() != expected {
            return Err(Error::SumSize { expected, found: sum.len() });
        }
        if let Some(setup) = &mut self.setup {
            setup.receive(&publics, sum)?;
        }
        match self.plan.pop_front() {
            Some(Round::Announce { .. }) => self.agenda.add_announcements(&bodies),
            Some(Round::Open) => self.opened = Some(self.agenda.combine(None, &bodies)),
            Some(Round::Handover(leavers)) => self.go_on_with(self.members - leavers),
            Some(Round::Tables { .. }) | None => {}
        }
        if let Some(setup) = self.setup.take_if(|setup| setup.round(0).is_none()) {
            self.joint_seed = setup.joint_seed;
            self.key = setup.finish();
        }
        self.round += 1;
        Ok(())
    }

    /// Forgets all tables, since each has a share with every member.
    pub(crate) fn go_on_with(&mut self, members: SeatSet) {
        self.members = members;
        self.schedule.discard(members.len());
    }
}
