//! One player: a state machine that holds a share, posts once a round, and does no I/O.

use std::fmt;

use fhe_core::Samples;
use serde::{Deserialize, Serialize};

use crate::mail::{Inbox, Outbox};
use crate::member::{Duty, Secrets};
use crate::observer::Round;
use crate::opening::Phases;
use crate::setup::{self, Founder, Yield};
use crate::{Audience, Error, Letter, Observer, Post, SeatSet, Seed, Share, Tasks};

/// One player's side of the ceremony and of all openings. All that it sends is a function of its
/// seed, its tasks and what it has received, and is the same on every platform.
///
/// While [`Observer::activity`] is `Some`, call [`post`](Self::post), carry the posts, and call
/// [`receive`](Self::receive). [`Circle`](crate::Circle) does that for players in one process.
///
/// It can be serialised once set-up has ended. Those bytes hold its seed and its share, and a
/// copy must only ever be given the history that the original had.
#[derive(Serialize, Deserialize)]
pub struct Party {
    public: Observer,
    #[serde(skip)]
    founder: Option<Box<Founder>>,
    secrets: Secrets,
}

impl fmt::Debug for Party {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Party")
            .field("seat", &self.secrets.seat)
            .field("round", &self.public.round)
            .finish_non_exhaustive()
    }
}

impl Party {
    /// A player who will make a new key with the other `members`; see [`Observer::for_ceremony`].
    /// A set-up that starts again, as with fewer members, needs a new seed: the same noise under
    /// two masks would show the share.
    pub fn for_ceremony(
        seat: usize,
        members: SeatSet,
        quorum: Option<usize>,
        seed: Seed,
    ) -> Result<Self, Error> {
        Self::new(seat, Observer::for_ceremony(members, quorum)?, seed, Share(Vec::new()))
    }

    /// A player who has a share already. Pads and tables are new all the same.
    pub fn with_share(
        seat: usize,
        members: SeatSet,
        quorum: Option<usize>,
        seed: Seed,
        share: Share,
    ) -> Result<Self, Error> {
        Self::new(seat, Observer::for_existing_key(members, quorum)?, seed, share)
    }

    fn new(seat: usize, public: Observer, seed: Seed, share: Share) -> Result<Self, Error> {
        let rank = public.members.rank(seat).ok_or(Error::Seats)?;
        let founder = public.setup.as_ref().map(|setup| Box::new(Founder::new(setup, rank)));
        Ok(Self { public, founder, secrets: Secrets::new(seat, seed, share) })
    }

    /// What this player knows as everybody does.
    pub fn public(&self) -> &Observer {
        &self.public
    }

    /// Starts tasks and takes their results. An opening also needs [`supply`](Self::supply).
    pub fn tasks(&mut self) -> Tasks<'_> {
        Tasks { public: &mut self.public, secrets: Some(&mut self.secrets) }
    }

    pub(crate) fn share(&self) -> &Share {
        &self.secrets.share
    }

    /// Takes the ciphertexts of the opening that was planned, at any time before it is announced.
    pub fn supply(&mut self, parcels: &[(Audience, &Samples)]) -> Result<(), Error> {
        let _span = tracing::trace_span!("openings").entered();
        let Observer { plan, agenda, members, .. } = &self.public;
        let is_planned = plan.iter().any(|round| matches!(round, Round::Announce { .. }));
        if !agenda.lists(parcels) || !is_planned && agenda.size() > 0 {
            return Err(Error::Ciphertexts);
        }
        if is_planned {
            let adds_bodies = members.rank(self.secrets.seat) == Some(0);
            self.secrets.phases = Some(Phases::new(self.share(), adds_bodies, parcels)?);
        }
        Ok(())
    }

    /// Runs `step` with this party's rank if it is its duty. Any failure stops it for good.
    fn guarded<T>(
        &mut self,
        duty: Duty,
        next: Duty,
        step: impl FnOnce(&mut Self, usize) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let _span = tracing::trace_span!("openings").entered();
        let rank = self.public.activity().and(self.public.members.rank(self.secrets.seat));
        let result = match (std::mem::replace(&mut self.secrets.duty, Duty::Stopped), rank) {
            (Duty::Stopped, _) => {
                return Err(Error::Misuse("this player has stopped after an earlier error"));
            }
            (owed, Some(rank)) if owed == duty => step(self, rank)?,
            _ => return Err(Error::Misuse("each round takes one post and then one delivery")),
        };
        self.secrets.duty = next;
        Ok(result)
    }

    /// What this player sends in the open round.
    pub fn post(&mut self) -> Result<Post, Error> {
        self.guarded(Duty::Post, Duty::Receive, |Self { public, founder, secrets }, rank| {
            let mut out = Outbox::new(public.round, public.members);
            match public.setup.as_ref().zip(founder.as_mut()) {
                Some((setup, _)) if setup.round(0) == Some(setup::Round::Quorum) => {
                    secrets.deal_reserves(public, &mut out)
                }
                Some((setup, founder)) => {
                    founder.post(setup, &secrets.seed, public.members.len(), &mut out)
                }
                None => secrets.post(public, rank, &mut out)?,
            }
            Ok(out.post)
        })
    }

    /// The summand that this player will post in the round after the open one, if that does not
    /// depend on how the open one ends. Sending it early lets an upload overlap a download.
    pub fn next_summand(&self) -> Option<Vec<u8>> {
        let founder = self.founder.as_ref().filter(|_| self.secrets.duty != Duty::Stopped)?;
        founder.next_summand(self.public.setup.as_ref()?)
    }

    /// Ends the round with each seat's letter, this one's included, and the sum of the summands.
    pub fn receive(&mut self, letters: &[Option<Letter>], sum: &[u8]) -> Result<(), Error> {
        self.guarded(Duty::Receive, Duty::Post, |party, rank| {
            // A round that failed has no results, not even its public ones.
            party.read(rank, letters, sum).inspect_err(|_| {
                (party.public.opened, party.public.key) = (None, None);
            })
        })
    }

    fn read(&mut self, rank: usize, letters: &[Option<Letter>], sum: &[u8]) -> Result<(), Error> {
        let Self { public, founder, secrets } = self;
        let (members, round) = (public.members, public.plan.front().copied());
        let setup_round = public.setup.as_ref().and_then(|setup| setup.round(0));
        let privates =
            &Inbox::new(public.round, members, |seat| Some((*letters.get(seat)?)?.private));
        let publics: Vec<_> = letters.iter().map(|letter| Some((*letter)?.public)).collect();
        public.receive(&publics, sum)?;
        match (round, setup_round.zip(founder.as_mut())) {
            (Some(round), _) => secrets.receive(round, public, members, rank, privates)?,
            (_, Some((setup::Round::Quorum, _))) => secrets.collect_reserves(public, privates)?,
            (_, Some((round, founder))) => match founder.receive(round, &secrets.seed, privates)? {
                Yield::Links(links) => secrets.links = links,
                Yield::Share(share) => secrets.share = share,
                Yield::Nothing => {}
            },
            (None, None) => unreachable!("a round was open"),
        }
        founder.take_if(|_| public.setup.is_none());
        Ok(())
    }
}
