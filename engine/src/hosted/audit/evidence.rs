//! What the entries in the players' stops prove, before any seed is known.

use std::ops::BitOr;

use keygen::SeatSet;
use serde::{Deserialize, Serialize};

use crate::hosted::charter::Circuits;
use crate::hosted::entry::Entry;
use crate::hosted::session::Standing;
use crate::hosted::signed::Signed;
use crate::hosted::statement::{Statement, Stop};
use crate::hosted::{Key, Store, StoreError};
use crate::{Finding, Game, Verdict};

/// Who is at fault.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Blame {
    pub seats: SeatSet,
    pub host: bool,
}

impl Blame {
    pub fn verdict(self, finding: Finding) -> Verdict {
        Verdict { blame: self.seats, blames_host: self.host, ..Verdict::new(finding, None) }
    }
}

impl BitOr for Blame {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self { seats: self.seats | other.seats, host: self.host || other.host }
    }
}

/// All that one seat has of a stopped match.
pub struct Case<'a, S> {
    pub store: &'a S,
    /// Where the match stood when this seat stopped.
    pub standing: &'a Standing,
    /// Their signatures have been checked.
    pub statements: &'a [Statement],
    pub seat: usize,
    /// The scores that were opened to it.
    pub scores: Option<&'a Vec<u32>>,
}

impl<S: Store> Case<'_, S> {
    pub fn stops(&self) -> impl Iterator<Item = &Signed<Stop>> {
        self.statements.iter().filter_map(Statement::stop)
    }

    /// The entries in the stops that the host has really signed.
    pub fn evidence(&self) -> impl Iterator<Item = &Entry> {
        let entries = self.stops().flat_map(|stop| stop.claim.evidence.iter().take(2));
        entries.filter(|entry| entry.is_by(&self.standing.host)).map(|entry| &entry.claim)
    }

    /// Every version of a round's entry: the one in this seat's log first, if it has one.
    pub fn entries(&self, round: u64) -> Result<Vec<Entry>, StoreError> {
        let own: Option<Signed<Entry>> = self.store.load(Key::entry(round))?;
        let mut entries: Vec<_> = own.map(|entry| entry.claim).into_iter().collect();
        let mentions = |stop: &Signed<Stop>| {
            stop.claim.evidence.iter().any(|entry| entry.claim.round == round)
        };
        if self.stops().any(mentions) {
            for entry in self.evidence().filter(|entry| entry.round == round) {
                if !entries.contains(entry) {
                    entries.push(entry.clone());
                }
            }
        }
        Ok(entries)
    }

    /// A host that signed two entries for a round has told two stories, and so has a seat that signed
    /// two headers after one transcript. An entry that the open round does not allow is the host's fault.
    pub fn check_evidence<G: Game>(&self) -> Result<Blame, StoreError> {
        let mut blame = Blame::default();
        for entry in self.evidence() {
            let versions = self.entries(entry.round)?;
            blame.host |= versions.len() > 1
                || (entry.round == self.standing.round
                    && !self.standing.allows(entry, Circuits::of::<G>()));
            for header in entry.headers().iter().filter(|header| self.standing.is_signed(header)) {
                let mut others = versions.iter().flat_map(Entry::headers);
                let conflicts = others.any(|other| {
                    let [a, b] = [header, other]
                        .map(|header| (header.seat(), header.claim.round, header.claim.transcript));
                    a == b && other.claim != header.claim && self.standing.is_signed(other)
                });
                if conflicts {
                    blame.seats = blame.seats.with(header.seat());
                }
            }
        }
        Ok(blame)
    }
}
