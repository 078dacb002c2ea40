//! The end of a match: every member stops, the seeds are exchanged, and the audit runs.
//!
//! A seed is revealed only after all members have signed that they stop. Otherwise a host could
//! hide one player's stop from the rest, who would play on with their secrets in a cheat's hands.

use serde::{Deserialize, Serialize};

use super::Guest;
use crate::hosted::audit::{Audit, Blame, Case, Seeds};
use crate::hosted::entry::Entry;
use crate::hosted::message::ToHost;
use crate::hosted::session::{Fault, Standing};
use crate::hosted::signed::Signed;
use crate::hosted::statement::{Reveal, Second, Statement, Stop};
use crate::hosted::{Error, Key, Store, StoreError};
use crate::seat::{Remedy, Update};
use crate::{Finding, Game, SeatSet, Verdict};

/// What a guest stores once it has stopped. A stopped match stays stopped, since each new try
/// could tell a cheat one more bit of the key.
#[derive(Serialize, Deserialize)]
struct Stopped {
    standing: Standing,
    scores: Option<Vec<u32>>,
    /// What the guest could tell without any seed.
    suspects: Blame,
    /// The statements that it has made, and all that it knows, its own included.
    said: Vec<Statement>,
    known: Vec<Statement>,
    /// Whether a quorum's stops are enough, because the player has given up on the rest.
    takes_quorum: bool,
}

pub struct Closing<G: Game> {
    stopped: Stopped,
    has_shown_scores: bool,
    /// Whether the statements have changed since they were last looked at.
    has_news: bool,
    seeds: Option<Seeds>,
    audit: Option<Audit<G>>,
}

impl<G: Game> Closing<G> {
    fn new(stopped: Stopped) -> Self {
        Self { stopped, has_shown_scores: false, has_news: true, seeds: None, audit: None }
    }

    pub fn load(store: &impl Store) -> Result<Option<Self>, StoreError> {
        Ok(store.load(Key::CLOSING)?.map(Self::new))
    }

    pub fn into_said(self) -> Vec<Statement> {
        self.stopped.said
    }

    fn signers(&self, is_wanted: impl Fn(&Statement) -> bool) -> SeatSet {
        self.stopped
            .known
            .iter()
            .filter(|statement| is_wanted(statement))
            .map(Statement::seat)
            .collect()
    }

    fn stoppers(&self) -> SeatSet {
        self.signers(|statement| statement.stop().is_some()) & self.stopped.standing.members
    }

    pub fn has_revealed(&self) -> bool {
        self.stopped.said.iter().any(|statement| statement.stop().is_none())
    }

    /// The members whose stop, or else whose seed, has yet to come.
    pub fn awaited(&self) -> SeatSet {
        let members = self.stopped.standing.members;
        match &self.seeds {
            _ if self.audit.is_some() => SeatSet::EMPTY,
            Some(seeds) if self.has_revealed() => seeds.missing() & members,
            _ => members - self.stoppers(),
        }
    }

    pub fn may_go_on_without(&self, absent: SeatSet) -> bool {
        !self.stopped.takes_quorum && !self.has_revealed() && self.stopped.standing.may_drop(absent)
    }

    fn may_reveal(&self) -> bool {
        let Stopped { standing, takes_quorum, .. } = &self.stopped;
        let needed = standing.quorum().filter(|_| *takes_quorum).unwrap_or(standing.members.len());
        self.stoppers().len() >= needed.min(standing.members.len())
    }
}

impl<G: Game, S: Store> Guest<G, S> {
    /// What the entries have settled.
    pub(super) fn standing(&self) -> &Standing {
        self.closing
            .as_ref()
            .map_or_else(|| &self.session().standing, |closing| &closing.stopped.standing)
    }

    /// Stops for good: at the end of the match, or at a `fault`, perhaps in a `refused` entry.
    pub(super) fn stop(
        &mut self,
        fault: Option<Fault>,
        refused: Option<Signed<Entry>>,
    ) -> Result<(), Error> {
        // A refused entry may have moved the session on, but it is not in the log.
        let round =
            refused.as_ref().map_or(self.session().standing.round, |entry| entry.claim.round);
        let last =
            round.checked_sub(1).map(|last| self.store.require(Key::entry(last))).transpose()?;
        let stop = Stop { round, evidence: last.into_iter().chain(refused).collect() };
        let suspects = match fault {
            Some(Fault::Seat(seat)) => Blame { seats: SeatSet::single(seat), host: false },
            Some(Fault::Host) => Blame { seats: SeatSet::EMPTY, host: true },
            Some(Fault::Unknown) | None => Blame::default(),
        };
        if fault.is_some() {
            self.show(Update::Notice(
                "A check has failed, so the match is stopped for good".into(),
            ));
        }
        self.begin_closing(suspects, Statement::Stop(self.signatory().sign(stop)))
    }

    fn begin_closing(&mut self, suspects: Blame, own: Statement) -> Result<(), Error> {
        let (standing, scores) = (self.session().standing.clone(), self.rounds.scores.take());
        let (said, known) = (Vec::new(), Vec::new());
        self.closing = Some(Closing::new(Stopped {
            standing,
            scores,
            suspects,
            said,
            known,
            takes_quorum: false,
        }));
        self.attendance.begin_round();
        self.say(own)
    }

    fn closing_mut(&mut self) -> &mut Closing<G> {
        self.closing.as_mut().expect("the match has stopped")
    }

    fn say(&mut self, statement: Statement) -> Result<(), Error> {
        self.closing_mut().stopped.said.push(statement.clone());
        self.send(&ToHost::Statement(statement.clone()));
        self.note(statement)
    }

    fn note(&mut self, statement: Statement) -> Result<(), Error> {
        let closing = self.closing.as_mut().expect("the match has stopped");
        let known = &mut closing.stopped.known;
        // Two of a kind from one seat prove all that more could.
        let is_alike = |other: &&Statement| {
            other.seat() == statement.seat() && other.stop().is_some() == statement.stop().is_some()
        };
        if !known.contains(&statement) && known.iter().filter(is_alike).count() < 2 {
            known.push(statement);
            closing.has_news = true;
        }
        Ok(self.store.save(Key::CLOSING, &closing.stopped)?)
    }

    pub(super) fn repeat_statements(&mut self) {
        let said = self.closing.iter().flat_map(|closing| closing.stopped.said.clone());
        let said = said.chain(self.unacknowledged.iter().flat_map(|(_, said)| said.clone()));
        said.collect::<Vec<_>>()
            .into_iter()
            .for_each(|statement| self.send(&ToHost::Statement(statement)));
    }

    pub(super) fn take_statement(&mut self, statement: Statement) -> Result<(), Error> {
        let standing = self.standing();
        // One who has left, or was dropped, can no longer stop the match.
        let is_by_member = |stop: &Signed<Stop>| standing.members.contains(stop.seat());
        if !standing.is_valid_statement(&statement) || !statement.stop().is_none_or(is_by_member) {
            return Ok(());
        }
        if self.closing.is_none() {
            let Some(cause) = statement.stop() else { return Ok(()) };
            let who = self.names().swap_remove(cause.seat());
            self.show(Update::Notice(format!("{who} has stopped the match for good")));
            let second = self.signatory().sign(Second(cause.clone()));
            self.begin_closing(Blame::default(), Statement::Second(second))?;
        }
        self.note(statement)
    }

    /// Takes the closing one step further. Returns whether there was anything to do.
    pub(super) fn close(&mut self) -> Result<bool, Error> {
        let closing = self.closing_mut();
        let standing = &closing.stopped.standing;
        // A seat that refused the cards has no channels, so its seed cannot come. Nothing secret has
        // been sent yet, and the entries show what went wrong.
        let (first_secret_round, mut stops) =
            (standing.start + 2, closing.stopped.known.iter().filter_map(Statement::stop));
        let never_began = standing.round <= first_secret_round
            && stops.any(|stop| stop.claim.round < first_secret_round);
        let is_audited = standing.terms.audit && standing.roster.is_some() && !never_began;
        if !std::mem::replace(&mut closing.has_shown_scores, true) {
            let scores = closing.stopped.scores.clone();
            scores.into_iter().for_each(|scores| self.show(Update::Scores(scores)));
        } else if !is_audited {
            let finding = if closing.stopped.scores.is_some() {
                Finding::NotAudited
            } else {
                Finding::Unexplained
            };
            self.conclude_unaudited(Verdict::new(finding, None))?;
        } else if std::mem::take(&mut closing.has_news) {
            self.exchange_seeds()?;
        } else {
            return self.run_audit();
        }
        Ok(true)
    }

    fn exchange_seeds(&mut self) -> Result<(), Error> {
        let own = self.member(self.standing()).secrets;
        let closing = self.closing.as_ref().expect("the match has stopped");
        let standing = &closing.stopped.standing;
        if !closing.has_revealed() {
            if closing.may_reveal() {
                let reveal = self.signatory().sign(Reveal(own.reveal(standing, standing.members)));
                self.say(Statement::Reveal(reveal))?;
            }
            return Ok(());
        }
        let seeds = Seeds::gather(standing, own, &closing.stopped.known);
        // The others may have been sent a true seed, and are shown the false one.
        let unsaid =
            seeds.false_reveals.iter().filter(|reveal| !closing.stopped.said.contains(reveal));
        unsaid.cloned().collect::<Vec<_>>().into_iter().try_for_each(|reveal| self.say(reveal))?;
        self.closing_mut().seeds = Some(seeds);
        Ok(())
    }

    fn run_audit(&mut self) -> Result<bool, Error> {
        let (seat, names, game) = (self.seat(), self.names(), self.session().game.clone());
        let Closing { stopped, seeds, audit, .. } =
            self.closing.as_mut().expect("the match has stopped");
        let Some(seeds) = seeds else { return Ok(false) };
        if !seeds.liars.is_empty() {
            let verdict = Verdict { blame: seeds.liars, ..Verdict::new(Finding::Deviation, None) };
            self.conclude_unaudited(verdict)?;
            return Ok(true);
        }
        let Some(all) = seeds.all() else { return Ok(false) };
        let case = Case {
            store: &self.store,
            standing: &stopped.standing,
            statements: &stopped.known,
            seat,
            scores: stopped.scores.as_ref(),
        };
        let running = match audit {
            Some(running) => running,
            None => {
                // The audit computes with a key of its own, so this one can go.
                self.session.iter_mut().for_each(|session| session.release());
                audit.insert(Audit::new(game, &case, all)?)
            }
        };
        match running.step(&case, names)? {
            Err(done) => self.show(Update::Progress { work: "Auditing", done }),
            Ok((verdict, record)) => {
                let scores = stopped.scores.clone().or(verdict.scores);
                self.show(Update::Progress { work: "Auditing", done: 1.0 });
                self.conclude(Verdict { scores, ..verdict }, record)?;
            }
        }
        Ok(true)
    }

    /// Ends without a rerun. What can be proved without one outweighs `verdict`'s finding.
    fn conclude_unaudited(&mut self, verdict: Verdict) -> Result<(), Error> {
        let Stopped { standing, scores, suspects, known, .. } =
            &self.closing.as_ref().expect("the match has stopped").stopped;
        let case = Case {
            store: &self.store,
            standing,
            statements: known,
            seat: self.seat(),
            scores: scores.as_ref(),
        };
        let mut proved = *suspects | case.check_evidence::<G>()?;
        if verdict.finding == Finding::Deviation {
            proved.seats = proved.seats | verdict.blame;
        }
        let scores = match scores {
            Some(scores) => Some(scores.clone()),
            None => self
                .public_scores()?
                .filter(|_| proved == Blame::default() && verdict.finding == Finding::SeedsMissing),
        };
        let verdict =
            if proved == Blame::default() { verdict } else { proved.verdict(Finding::Deviation) };
        self.conclude(Verdict { scores, ..verdict }, None)
    }

    pub(super) fn give_up_closing(
        &mut self,
        remedy: Remedy,
        absent: SeatSet,
        host: bool,
    ) -> Result<(), Error> {
        if remedy == Remedy::End {
            let verdict = Blame { seats: absent, host }.verdict(Finding::SeedsMissing);
            return self.conclude_unaudited(verdict);
        }
        let closing = self.closing.as_mut().expect("the match has stopped");
        (closing.stopped.takes_quorum, closing.has_news) = (true, true);
        self.store.save(Key::CLOSING, &closing.stopped)?;
        // The quorum may still be on its way, and gets its own time.
        self.show_absence(None);
        Ok(())
    }
}
