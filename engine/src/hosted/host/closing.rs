//! The host's part in the end of a match: it passes the players' statements on, and hears their verdicts.

use keygen::SeatSet;

use super::{Host, HostEvent};
use crate::hosted::message::ToGuest;
use crate::hosted::statement::Statement;
use crate::hosted::summary::public_scores;
use crate::hosted::{Error, Key, Store, StoreError};
use crate::seat::Update;
use crate::{Finding, Game, Verdict};

pub struct Closing {
    /// Each with the seat that sent it.
    pub statements: Vec<(u8, Statement)>,
    scores: Option<Vec<u32>>,
    pub verdict: Option<Verdict>,
    has_shown_verdict: bool,
    is_done: bool,
}

impl Closing {
    pub fn load(store: &impl Store) -> Result<Self, StoreError> {
        let (statements, scores) = store.load(Key::CLOSING)?.unwrap_or_default();
        Ok(Self {
            statements,
            scores,
            verdict: store.load(Key::VERDICT)?,
            has_shown_verdict: false,
            is_done: false,
        })
    }

    /// Whether the match has ended, or a player has stopped it.
    pub fn is_stopped(&self) -> bool {
        self.scores.is_some() || !self.statements.is_empty()
    }
}

impl<G: Game, S: Store> Host<G, S> {
    /// The seats that have yet to say that they have the end. Those that were dropped, or that an
    /// abandoned match gave up on, are not waited for.
    pub fn unfinished(&self) -> SeatSet {
        let Some(session) = &self.session else { return SeatSet::EMPTY };
        let is_missing = |verdict: &&Verdict| {
            matches!(verdict.finding, Finding::Abandoned | Finding::SeedsMissing)
        };
        let given_up =
            self.closing.verdict.as_ref().filter(is_missing).map(|verdict| verdict.blame);
        let awaited = session.standing.members - given_up.unwrap_or_default();
        awaited.iter().filter(|&seat| self.seats.verdicts[seat].is_none()).collect()
    }

    fn save_closing(&mut self) -> Result<(), Error> {
        Ok(self.store.save(Key::CLOSING, &(&self.closing.statements, &self.closing.scores))?)
    }

    pub(super) fn take_scores(&mut self, scores: Vec<u32>) -> Result<(), Error> {
        self.closing.scores = Some(scores.clone());
        let waiting: SeatSet =
            (0..self.lines.len()).filter(|&seat| !self.lines[seat].has_claim).collect();
        waiting.iter().for_each(|seat| self.send(seat, &ToGuest::Goodbye(Some(scores.clone()))));
        self.show(Update::Scores(scores));
        self.save_closing()
    }

    pub(super) fn take_statement(
        &mut self,
        seat: usize,
        statement: Statement,
    ) -> Result<bool, Error> {
        let (standing, known) = (&self.session().standing, &self.closing.statements);
        let sent = known.iter().filter(|(from, _)| usize::from(*from) == seat).count();
        // Only a stop can stop the match, and only a member's.
        let is_in_order = match statement.stop() {
            Some(stop) => standing.members.contains(stop.seat()),
            None => self.closing.is_stopped(),
        };
        let is_new =
            sent < Statement::PER_SEAT && known.iter().all(|(_, other)| *other != statement);
        if !(is_new
            && is_in_order
            && standing.members.contains(seat)
            && standing.is_valid_statement(&statement))
        {
            return Ok(false);
        }
        for other in self.connected().without(seat) {
            self.send(other, &ToGuest::Statement(statement.clone()));
        }
        self.closing.statements.push((seat as u8, statement));
        self.save_closing().map(|()| true)
    }

    pub(super) fn take_done(&mut self, seat: usize, verdict: Verdict) -> Result<bool, Error> {
        let is_new = self.lines[seat].has_claim && self.seats.verdicts[seat].is_none();
        if is_new {
            let blame = verdict.blame & SeatSet::first(self.lines.len());
            self.seats.verdicts[seat] = Some(Verdict { scores: None, blame, ..verdict });
            self.store.save(Key::SEATS, &self.seats)?;
        }
        let scores = self.closing.verdict.as_ref().and_then(|verdict| verdict.scores.clone());
        let scores = scores.or(self.closing.scores.clone());
        // A seat that has come back only for the scores waits for them.
        if self.lines[seat].has_claim || scores.is_some() || self.closing.verdict.is_some() {
            self.send(seat, &ToGuest::Goodbye(scores));
        }
        Ok(is_new)
    }

    /// How the match has ended for a seat that has no part in the closing.
    pub(super) fn ending_for(&self, seat: usize) -> Option<Verdict> {
        let standing = &self.session().standing;
        if standing.dropped.contains(seat) {
            Some(Verdict { blame: SeatSet::single(seat), ..Verdict::new(Finding::Dropped, None) })
        } else if !standing.members.contains(seat) {
            Some(Verdict::new(Finding::Left, None))
        } else {
            self.closing.verdict.clone().filter(|_| !self.closing.is_stopped())
        }
    }

    /// Ends the match as the players who are present have agreed.
    pub(super) fn abandon(&mut self, absent: SeatSet) -> Result<(), Error> {
        let verdict = Verdict {
            blame: absent,
            ..Verdict::new(Finding::Abandoned, public_scores(&self.game, &self.store)?)
        };
        self.connected().iter().for_each(|seat| self.send(seat, &ToGuest::Ended(verdict.clone())));
        Ok(self.store.save(Key::VERDICT, self.closing.verdict.insert(verdict))?)
    }

    /// The members' verdicts as one, once all have given theirs or have been given up on. The host
    /// cannot check them, so it takes the one that most give, and of those a failed one.
    fn common_verdict(&self) -> Result<Option<Verdict>, Error> {
        let Some(standing) = self.session.as_ref().map(|session| &session.standing) else {
            return Ok(None);
        };
        let given =
            || standing.members.iter().filter_map(|seat| self.seats.verdicts[seat].as_ref());
        let weight = |verdict: &&Verdict| {
            (given().filter(|other| other == verdict).count(), !verdict.is_success())
        };
        let Some(common) = given().max_by_key(weight).filter(|_| self.connected().is_empty())
        else {
            return Ok(None);
        };
        // One player who walks out of a running match does not end it for those who are only away.
        if !self.closing.is_stopped() && !(self.unfinished() - common.blame).is_empty() {
            return Ok(None);
        }
        let scores = match &self.closing.scores {
            None if common.audit() == "incomplete" => public_scores(&self.game, &self.store)?,
            scores => scores.clone(),
        };
        Ok(Some(Verdict { scores, ..common.clone() }))
    }

    /// Shows the verdict, and erases the secrets once nobody needs them. Returns whether there was
    /// anything to do.
    pub(super) fn wind_up(&mut self) -> Result<bool, Error> {
        if self.closing.verdict.is_none() {
            let Some(verdict) = self.common_verdict()? else { return Ok(false) };
            self.store.save(Key::VERDICT, self.closing.verdict.insert(verdict))?;
        }
        if !std::mem::replace(&mut self.closing.has_shown_verdict, true) {
            self.closing
                .verdict
                .clone()
                .into_iter()
                .for_each(|verdict| self.show(Update::Verdict(verdict)));
        } else if !self.closing.is_done && self.unfinished().is_empty() {
            self.closing.is_done = true;
            if self.signatory.take().is_some() {
                self.store.finish(&[])?;
            }
            self.session = None;
            self.events.push_back(HostEvent::Done);
        } else {
            return Ok(false);
        }
        Ok(true)
    }
}
