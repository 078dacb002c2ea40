//! What the players can be asked to do together.

use std::ops::Deref;

use fhe_core::Samples;
use fhe_core::cmux::PublicKey;

use crate::member::Secrets;
use crate::observer::Round;
use crate::opening::Agenda;
use crate::{Audience, Error, Observer, SeatSet};

/// Starts tasks and takes their results. It cannot end a round, so it cannot make a party skip
/// or repeat one.
pub struct Tasks<'a> {
    pub(crate) public: &'a mut Observer,
    /// A party's; a mere observer has none.
    pub(crate) secrets: Option<&'a mut Secrets>,
}

impl Deref for Tasks<'_> {
    type Target = Observer;

    fn deref(&self) -> &Observer {
        self.public
    }
}

impl Tasks<'_> {
    /// The public key, once, after a set-up with a ceremony.
    pub fn take_key(&mut self) -> Option<PublicKey> {
        self.public.key.take()
    }

    /// The bits of each parcel, once, after an opening; `None` for those of another audience.
    pub fn take_opened(&mut self) -> Option<Vec<Option<Vec<bool>>>> {
        self.public.opened.take()
    }

    fn check_idle(&self) -> Result<(), Error> {
        match self.activity() {
            None => Ok(()),
            Some(_) => Err(Error::Misuse("a task was started before the last one ended")),
        }
    }

    fn plan_tables(&mut self, orders: Vec<usize>) {
        self.public.plan.extend(orders.into_iter().map(|order| Round::Tables { order }));
    }

    /// Plans rounds that make rounding tables, unless there are enough for `bits`. Nobody has to
    /// call this: openings make their own.
    pub fn stock_up(&mut self, bits: usize) -> Result<(), Error> {
        self.check_idle()?;
        let orders = self.public.schedule.stock_up(bits, bits);
        self.plan_tables(orders);
        Ok(())
    }

    /// Plans an opening. Whoever can choose the parcels can read anything, so they must be
    /// ones that every player has computed or agreed to. If they hold no bit, there is no round,
    /// and the result is ready at once.
    pub fn open(&mut self, parcels: &[(Audience, &Samples)]) -> Result<(), Error> {
        self.check_idle()?;
        if !parcels.iter().all(|&(audience, _)| self.reaches(audience)) {
            return Err(Error::Seats);
        }
        self.public.agenda = Agenda::new(self.members.len(), parcels);
        self.public.opened = None;
        match self.agenda.size() {
            0 => {
                let seat = self.secrets.as_ref().map(|secrets| secrets.seat);
                let learns = |audience: Audience| {
                    audience == Audience::All || seat.is_some_and(|seat| audience.includes(seat))
                };
                let results = parcels.iter().map(|&(audience, _)| learns(audience).then(Vec::new));
                self.public.opened = Some(results.collect());
            }
            bits => {
                let (orders_before, order) = self.public.schedule.open(bits);
                self.plan_tables(orders_before);
                self.public.plan.extend([Round::Announce { order }, Round::Open]);
            }
        }
        Ok(())
    }

    /// Plans a round in which `leavers` split their shares among the seats that stay.
    pub fn dismiss(&mut self, leavers: SeatSet) -> Result<(), Error> {
        self.check_idle()?;
        if !leavers.is_subset(self.members) || leavers == self.members {
            return Err(Error::Seats);
        }
        self.public.plan.push_back(Round::Handover(leavers));
        Ok(())
    }

    /// Abandons the task under way, discards all rounding tables, and goes on with `members` from
    /// round number `round`. It may be called at any time after set-up, even between a post and
    /// its delivery. A party that an error has stopped stays stopped.
    ///
    /// Every transfer and table is derived from its round's number, so `round` must be above any
    /// in which a member may have posted. If `members` lacks somebody, it must be a quorum.
    pub fn restart(&mut self, round: u64, members: SeatSet) -> Result<(), Error> {
        if !self.can_continue_with(members) {
            return Err(Error::NoQuorum);
        }
        // The upper limit leaves more round numbers than any match can use.
        let unused = self.round + u64::from(self.activity().is_some())..1 << 62;
        if !unused.contains(&round) {
            return Err(Error::Misuse("a restart needs a round number that was never used"));
        }
        if let Some(secrets) = &mut self.secrets {
            secrets.restart(self.public, members);
        }
        self.public.round = round;
        self.public.plan.clear();
        self.public.go_on_with(members);
        Ok(())
    }
}
