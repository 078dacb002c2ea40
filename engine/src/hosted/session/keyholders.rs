//! The key protocols, run by whoever this process stands for: nobody, one seat, or all.

use fhe_core::cmux::PublicKey;
use keygen::{Observer, Party, Tasks};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Fault, Member, Standing};
use crate::hosted::entry::Round;

/// A host has no member and follows with an observer. A guest has one member, and an audit has all.
#[derive(Default)]
pub struct Keyholders {
    pub members: Vec<Member>,
    observer: Option<Observer>,
}

/// The keyholders of a host or a guest, once the key is made.
#[derive(Serialize, Deserialize)]
pub enum Stored<O, P> {
    Observer(O),
    Party(P),
}

impl Keyholders {
    pub fn new(members: Vec<Member>) -> Self {
        Self { members, observer: None }
    }

    /// Begins the ceremony among the founders, whose cards have been shown.
    pub fn begin(&mut self, standing: &Standing) -> Result<(), keygen::Error> {
        let (founders, quorum) = (standing.founders, standing.quorum());
        let observer = if standing.heritage.is_some() {
            Observer::for_existing_key
        } else {
            Observer::for_ceremony
        };
        self.observer = self.members.is_empty().then(|| observer(founders, quorum)).transpose()?;
        for member in &mut self.members {
            let seed = member.secrets.party_seed();
            member.party = Some(match member.share.take() {
                Some(share) => Party::with_share(member.seat(), founders, quorum, seed, share)?,
                None => Party::for_ceremony(member.seat(), founders, quorum, seed)?,
            });
            member.channels = Some(member.secrets.channels(standing));
        }
        Ok(())
    }

    pub fn stored(&self) -> Stored<&Observer, &Party> {
        match self.members.first().and_then(|member| member.party.as_ref()) {
            Some(party) => Stored::Party(party),
            None => Stored::Observer(self.public()),
        }
    }

    pub fn restore(&mut self, standing: &Standing, stored: Stored<Observer, Party>) {
        match (stored, self.members.first_mut()) {
            (Stored::Observer(observer), _) => self.observer = Some(observer),
            (Stored::Party(party), Some(member)) => {
                (member.party, member.channels) =
                    (Some(party), Some(member.secrets.channels(standing)));
            }
            (Stored::Party(_), None) => unreachable!("a host stores no party"),
        }
    }

    /// What everybody knows of the key protocols. The cards must have been shown.
    pub fn public(&self) -> &Observer {
        let own = || Some(self.members.first()?.party.as_ref()?.public());
        self.observer.as_ref().or_else(own).expect("the key protocols have begun")
    }

    fn tasks(&mut self) -> impl Iterator<Item = Tasks<'_>> {
        let parties = self.members.iter_mut().filter_map(|member| member.party.as_mut());
        self.observer.iter_mut().map(Observer::tasks).chain(parties.map(Party::tasks))
    }

    /// Gives all the same task.
    pub fn assign(
        &mut self,
        task: impl FnMut(Tasks) -> Result<(), keygen::Error>,
    ) -> Result<(), Fault> {
        Ok(self.tasks().try_for_each(task)?)
    }

    pub fn take_key(&mut self) -> Option<PublicKey> {
        self.tasks().filter_map(|mut tasks| tasks.take_key()).last()
    }

    /// The bits of each parcel of a finished opening that reached anybody here.
    pub fn take_opened(&mut self) -> Option<Vec<Option<Vec<bool>>>> {
        self.tasks().filter_map(|mut tasks| tasks.take_opened()).reduce(|some, more| {
            some.into_iter().zip(more).map(|(some, more)| some.or(more)).collect()
        })
    }

    pub fn receive(&mut self, seats: usize, round: &Round) -> Result<(), Fault> {
        if let Some(observer) = &mut self.observer {
            let mut publics = vec![None; seats];
            for (header, parts) in round.entry.claim.headers().iter().zip(&round.parts) {
                publics[header.seat()] = Some(&parts.public[..]);
            }
            observer.receive(&publics, &round.sum)?;
        }
        self.members.par_iter_mut().try_for_each(|member| member.receive(seats, round))
    }
}
