//! What one member keeps secret through a match, and its side of each round after set-up.

use serde::{Deserialize, Serialize};

use crate::mail::{Inbox, Outbox, Peers};
use crate::observer::Round;
use crate::opening::{Announced, Phases, Stock};
use crate::quorum::{self, Reserves};
use crate::transfer::Link;
use crate::{Error, Observer, SeatSet, Seed, Share, handover};

const QUORUM: &str = "only a match with a quorum has this round";

/// What a member must do next in a round.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Duty {
    Post,
    Receive,
    /// Something went wrong, and nothing more may be sent. The check on transfers relies on this:
    /// a cheat who could try again after each refusal would learn a link's secret by trial.
    Stopped,
}

/// Each secret here wipes itself when it is dropped.
#[derive(Serialize, Deserialize)]
pub struct Secrets {
    pub seat: usize,
    pub seed: Seed,
    pub duty: Duty,
    pub share: Share,
    reserves: Reserves,
    /// For the transfers of the rounding tables.
    pub links: Peers<Link>,
    stock: Stock,
    /// This member's shares of what is to be opened next.
    pub phases: Option<Phases>,
    announced: Option<Announced>,
}

impl Secrets {
    pub fn new(seat: usize, seed: Seed, share: Share) -> Self {
        Self {
            seat,
            seed,
            duty: Duty::Post,
            share,
            reserves: Reserves::default(),
            links: Vec::new(),
            stock: Stock::default(),
            phases: None,
            announced: None,
        }
    }

    pub fn deal_reserves(&self, public: &Observer, out: &mut Outbox) {
        let size = public.quorum().expect(QUORUM);
        quorum::deal(&self.share, self.seat, public.members, size, &self.seed, out);
    }

    pub fn collect_reserves(&mut self, public: &Observer, privates: &Inbox) -> Result<(), Error> {
        let size = public.quorum().expect(QUORUM);
        self.reserves = Reserves::collect(&self.share, self.seat, public.members, size, privates)?;
        Ok(())
    }

    /// Writes this member's post for the open round.
    pub fn post(&mut self, public: &Observer, rank: usize, out: &mut Outbox) -> Result<(), Error> {
        let (seed, links, members) = (&self.seed, &self.links, public.members);
        match public.plan[0] {
            Round::Tables { order } => self.stock.post(order, rank, seed, links, out),
            Round::Announce { order } => {
                let unsupplied = Error::Misuse("an opening was announced without its ciphertexts");
                let phases = self.phases.take().ok_or(unsupplied)?;
                self.stock.post(order, rank, seed, links, out);
                self.announced = Some(phases.announce(&public.agenda, &mut self.stock, out));
            }
            Round::Open => {
                self.stock.post(0, rank, seed, links, out);
                let announced = self.announced.as_ref().expect("the round before announced");
                announced.send_shares(&public.agenda, members, self.seat, out);
            }
            Round::Handover(leavers) if leavers.contains(self.seat) => {
                handover::bequeath(&self.share, members, members - leavers, seed, out)
            }
            Round::Handover(_) => {}
        }
        Ok(())
    }

    /// Reads the private parts of a `round` among `members`, which `public` has just ended.
    pub fn receive(
        &mut self,
        round: Round,
        public: &mut Observer,
        members: SeatSet,
        rank: usize,
        privates: &Inbox,
    ) -> Result<(), Error> {
        // Whatever was supplied after the announcement must not go into a later opening.
        self.phases.take_if(|_| !matches!(round, Round::Tables { .. }));
        match round {
            Round::Tables { .. } | Round::Announce { .. } => {
                self.stock.receive(rank, &self.links, privates, 0)?;
            }
            Round::Open => {
                let (agenda, reader) = (&public.agenda, Some(self.seat));
                let mut shares =
                    self.stock.receive(rank, &self.links, privates, agenda.shares_len(reader))?;
                let own = self.announced.take().expect("it was announced").shares(agenda, reader);
                shares[rank] = &own;
                let results =
                    public.opened.iter_mut().flatten().zip(agenda.combine(reader, &shares));
                results.for_each(|(result, private)| *result = result.take().or(private));
            }
            Round::Handover(leavers) => {
                if !leavers.contains(self.seat) {
                    handover::inherit(&mut self.share, members, leavers, privates)?;
                }
                self.go_on(members, members - leavers);
            }
        }
        Ok(())
    }

    /// Abandons the round that `public` has open, and goes on among `members`.
    pub fn restart(&mut self, public: &Observer, members: SeatSet) {
        // A quorum's sharing does not depend on how far a handover had come.
        if let Some(size) = public.quorum().filter(|&size| members.len() >= size) {
            self.share = self.reserves.share(members, size, self.share.len());
        }
        if self.duty == Duty::Receive {
            self.duty = Duty::Post;
        }
        self.go_on(public.members, members);
    }

    /// Wipes all that is of no use once the members are `after` in place of `before`.
    fn go_on(&mut self, before: SeatSet, after: SeatSet) {
        (self.stock, self.phases, self.announced) = (Stock::default(), None, None);
        let kept = if after.contains(self.seat) { after } else { SeatSet::EMPTY };
        let mut stays = before.iter().map(|seat| kept.contains(seat));
        self.links.retain(|_| stays.next() == Some(true));
        self.reserves.keep_within(kept);
        if kept.is_empty() {
            self.share = Share(Vec::new());
        }
    }
}
