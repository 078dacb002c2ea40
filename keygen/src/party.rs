//! One player: a state machine that holds a share, posts once a round, and does no I/O.

use std::fmt;

use fhe_core::Samples;
use zeroize::Zeroizing;

use crate::ceremony::{self, Ceremony};
use crate::greeting::{Committed, Peers, Revealing};
use crate::mail::{Inbox, Outbox};
use crate::observer::Round;
use crate::opening::{Announced, Phases, Stocking, Table};
use crate::transfer::Link;
use crate::{Audience, Error, Letter, Observer, Post, Seed, Share, Tasks};

/// The secrets of the protocol under way. Each round consumes those of the round before.
enum Work {
    None,
    Committed(Committed),
    Revealing(Revealing),
    Ceremony(Box<Ceremony>),
    Stocking(Stocking),
    Announced(Announced),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Duty {
    Post,
    Receive,
    /// Something went wrong, and nothing more may be sent.
    Stopped,
}

/// One player's side of the ceremony and of all openings.
///
/// While [`Observer::activity`] is `Some`, call [`post`](Self::post), carry the posts, and call
/// [`receive`](Self::receive). [`Circle`](crate::Circle) does that for players in one process.
pub struct Party {
    seat: usize,
    seed: Seed,
    public: Observer,
    duty: Duty,
    work: Work,
    links: Peers<Link>,
    share: Share,
    stock: Zeroizing<Vec<Table>>,
    /// This player's shares of what is to be opened next.
    phases: Option<Phases>,
}

impl fmt::Debug for Party {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Party")
            .field("seat", &self.seat)
            .field("round", &self.public.round)
            .finish_non_exhaustive()
    }
}

impl Party {
    /// A player who will make a new key with the others.
    pub fn for_ceremony(seat: usize, players: usize, seed: Seed) -> Result<Self, Error> {
        Self::new(seat, seed, Observer::for_ceremony(players)?, Share(Vec::new()))
    }

    /// A player who has a share already. Pads and tables are new all the same.
    pub fn with_share(
        seat: usize,
        players: usize,
        seed: Seed,
        share: Share,
    ) -> Result<Self, Error> {
        Self::new(seat, seed, Observer::for_existing_key(players)?, share)
    }

    fn new(seat: usize, seed: Seed, public: Observer, share: Share) -> Result<Self, Error> {
        if seat >= public.present().len() {
            return Err(Error::Seats);
        }
        Ok(Self {
            seat,
            seed,
            public,
            duty: Duty::Post,
            work: Work::None,
            links: Vec::new(),
            share,
            stock: Zeroizing::default(),
            phases: None,
        })
    }

    /// What this player knows as everybody does.
    pub fn public(&self) -> &Observer {
        &self.public
    }

    /// Starts tasks and takes their results. An opening also needs [`supply`](Self::supply).
    pub fn tasks(&mut self) -> Tasks<'_> {
        self.public.tasks()
    }

    pub(crate) fn share(&self) -> &Share {
        &self.share
    }

    /// Takes the ciphertexts of the opening that was planned, at any time before it is announced.
    pub fn supply(&mut self, parcels: &[(Audience, &Samples)]) -> Result<(), Error> {
        if !self.public.plan.contains(&Round::Announce)
            || !self.public.agenda.as_ref().is_some_and(|agenda| agenda.lists(parcels))
        {
            return Err(Error::Ciphertexts);
        }
        self.phases = Some(Phases::new(&self.share, self.seat, &self.public.members(), parcels)?);
        Ok(())
    }

    /// Runs `step` if it is this party's duty. Any failure stops the party for good.
    fn guarded<T>(
        &mut self,
        duty: Duty,
        next: Duty,
        step: impl FnOnce(&mut Self, Round) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let result =
            match (std::mem::replace(&mut self.duty, Duty::Stopped), self.public.plan.front()) {
                (Duty::Stopped, _) => {
                    return Err(Error::Misuse("this player has stopped after an earlier error"));
                }
                (owed, Some(round)) if owed == duty && self.public.present()[self.seat] => {
                    step(self, round.clone())?
                }
                _ => return Err(Error::Misuse("each round takes one post and then one delivery")),
            };
        self.duty = next;
        Ok(result)
    }

    /// This round's post.
    pub fn post(&mut self) -> Result<Post, Error> {
        self.guarded(Duty::Post, Duty::Receive, Self::write)
    }

    /// Ends the round with each seat's letter, this one's included.
    pub fn receive(&mut self, letters: &[Option<Letter>]) -> Result<(), Error> {
        self.guarded(Duty::Receive, Duty::Post, |party, round| party.read(round, letters))
    }

    fn write(&mut self, round: Round) -> Result<Post, Error> {
        let (number, members) = (self.public.round, self.public.members());
        let mut outbox = Outbox::new(number, self.public.present().len());
        let (out, seat, seed) = (&mut outbox, self.seat, &self.seed);
        self.work = match (round, std::mem::replace(&mut self.work, Work::None)) {
            (Round::Commit, _) => Work::Committed(Committed::post(seed, seat, members.len(), out)),
            (Round::Reveal, Work::Revealing(revealing)) => {
                revealing.post(seed, out);
                Work::Revealing(revealing)
            }
            (Round::Ceremony(round), Work::Ceremony(mut ceremony)) => {
                ceremony.post(
                    round,
                    self.public.sums.as_ref().expect("the greeting started them"),
                    &self.links,
                    out,
                );
                Work::Ceremony(ceremony)
            }
            (Round::Stock(count), _) => Work::Stocking(Stocking::post(
                seat,
                members,
                count,
                seed.stream("offsets", number),
                &self.links,
                out,
            )),
            (Round::Turn(turner), Work::Stocking(mut stocking)) => {
                stocking.help(turner, out);
                Work::Stocking(stocking)
            }
            (Round::Announce, _) => {
                let phases = self
                    .phases
                    .take()
                    .ok_or(Error::Misuse("an opening was announced without its ciphertexts"))?;
                Work::Announced(phases.announce(members.len(), &mut self.stock, out))
            }
            (Round::Open, Work::Announced(announced)) => {
                announced.reveal(self.public.agenda.as_ref().expect("it was announced"), out);
                Work::None
            }
            (Round::Handover(leavers), _) => {
                let heirs = members
                    .iter()
                    .filter(|member| leavers.contains(&seat) && !leavers.contains(member));
                let parts = self
                    .share
                    .split(members.len() - leavers.len(), &mut seed.stream("handover", number));
                heirs.zip(&parts).for_each(|(&heir, part)| out.tell(heir, &part.0));
                Work::None
            }
            _ => return Err(Error::Misuse("this player missed a round")),
        };
        Ok(outbox.post)
    }

    fn read(&mut self, round: Round, letters: &[Option<Letter>]) -> Result<(), Error> {
        let members = self.public.members();
        let privates = &Inbox {
            round: self.public.round,
            parts: letters.iter().map(|letter| letter.map(|letter| letter.private)).collect(),
        };
        self.public.receive(
            &letters.iter().map(|letter| letter.map(|letter| letter.public)).collect::<Vec<_>>(),
        )?;
        self.work = match (round, std::mem::replace(&mut self.work, Work::None)) {
            (Round::Commit, Work::Committed(committed)) => {
                Work::Revealing(committed.receive(privates)?)
            }
            (Round::Reveal, Work::Revealing(revealing)) => {
                self.links = revealing.receive(privates)?;
                let ceremony = |_| {
                    Work::Ceremony(Box::new(Ceremony::new(
                        self.public.params(),
                        self.seat,
                        &self.seed,
                    )))
                };
                self.public.sums.as_ref().map_or(Work::None, ceremony)
            }
            (Round::Ceremony(ceremony::Round::Square), Work::Ceremony(ceremony)) => {
                self.share = ceremony.finish();
                Work::None
            }
            (Round::Ceremony(round), Work::Ceremony(mut ceremony)) => {
                ceremony.receive(round, &self.links, privates)?;
                Work::Ceremony(ceremony)
            }
            (round, Work::Stocking(mut stocking)) => {
                if let Round::Turn(turner) = round {
                    stocking.turn(turner, privates)?
                } else {
                    stocking.offer(&self.links, privates)?
                }
                if matches!(self.public.plan.front(), Some(Round::Turn(_))) {
                    Work::Stocking(stocking)
                } else {
                    self.stock = [&self.stock[..], &stocking.finish()].concat().into();
                    Work::None
                }
            }
            (Round::Announce, work) => {
                // Whatever was supplied after the post must not be announced in a later opening.
                self.phases = None;
                work
            }
            (Round::Open, _) => {
                let agenda = self.public.agenda.take().expect("it was announced");
                let own = agenda
                    .combine(Audience::Seat(self.seat), &members, privates)
                    .inspect_err(|_| self.public.opened = None)?;
                self.public
                    .opened
                    .iter_mut()
                    .flatten()
                    .zip(own)
                    .for_each(|(parcel, own)| *parcel = parcel.take().or(own));
                Work::None
            }
            (Round::Handover(leavers), _) => {
                self.inherit(&leavers, privates)?;
                Work::None
            }
            (_, work) => work,
        };
        Ok(())
    }

    fn inherit(&mut self, leavers: &[usize], privates: &Inbox) -> Result<(), Error> {
        // The leavers took their shares of the tables with them.
        self.stock = Zeroizing::default();
        if leavers.contains(&self.seat) {
            self.share = Share(Vec::new());
            return Ok(());
        }
        for &leaver in leavers {
            let part = privates.words::<u32>(leaver, self.share.0.len())?;
            self.share.0.iter_mut().zip(part).for_each(|(own, part)| *own = own.wrapping_add(part));
        }
        Ok(())
    }
}
