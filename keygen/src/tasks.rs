//! What the players can be asked to do together.

use std::ops::Deref;

use fhe_core::Samples;
use fhe_core::cmux::PublicKey;

use crate::observer::Round;
use crate::opening::Agenda;
use crate::{Audience, Error, Observer};

/// Starts tasks and takes their results. It cannot end a round, so it cannot make a party skip
/// or repeat one.
pub struct Tasks<'a>(pub(crate) &'a mut Observer);

impl Deref for Tasks<'_> {
    type Target = Observer;

    fn deref(&self) -> &Observer {
        self.0
    }
}

impl Tasks<'_> {
    /// The fewest and the most tables of a batch; the most keeps a message near 4 MB.
    const BATCH: (usize, usize) = (2048, 49152);

    /// The public key, once, after the ceremony.
    pub fn take_key(&mut self) -> Option<PublicKey> {
        self.0.key.take()
    }

    /// The bits of each parcel, once, after an opening; `None` for those of another audience.
    pub fn take_opened(&mut self) -> Option<Vec<Option<Vec<bool>>>> {
        self.0.opened.take()
    }

    fn check_idle(&self) -> Result<(), Error> {
        if self.0.plan.is_empty() {
            Ok(())
        } else {
            Err(Error::Misuse("a task was started before the last one ended"))
        }
    }

    /// Plans to make tables unless there are enough for `bits`, and then for many times as much.
    pub fn stock_up(&mut self, bits: usize) -> Result<(), Error> {
        self.check_idle()?;
        while self.0.stock < bits {
            let count = (16 * bits).clamp(Self::BATCH.0, Self::BATCH.1);
            self.0.plan.push_back(Round::Stock(count));
            self.0.plan.extend((1..self.members().len()).map(Round::Turn));
            self.0.stock += count;
        }
        Ok(())
    }

    /// Plans an opening. Whoever can choose the parcels can read anything, so they must be
    /// ones that every player has computed or agreed to.
    pub fn open(&mut self, parcels: &[(Audience, &Samples)]) -> Result<(), Error> {
        if !parcels.iter().all(|&(audience, _)| self.reaches(audience)) {
            return Err(Error::Seats);
        }
        let agenda = Agenda::new(parcels);
        self.stock_up(agenda.size())?;
        self.0.stock -= agenda.size();
        self.0.plan.extend([Round::Announce, Round::Open]);
        self.0.agenda = Some(agenda);
        Ok(())
    }

    /// Plans a round in which `leavers` split their shares among the seats that stay.
    pub fn dismiss(&mut self, leavers: Vec<usize>) -> Result<(), Error> {
        self.check_idle()?;
        let members = self.members();
        if !leavers.is_sorted_by(|a, b| a < b)
            || !leavers.iter().all(|seat| members.contains(seat))
            || leavers.len() == members.len()
        {
            return Err(Error::Seats);
        }
        self.0.plan.push_back(Round::Handover(leavers));
        self.0.stock = 0;
        Ok(())
    }
}
