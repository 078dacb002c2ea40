//! The audit: with every seed in hand, a player reruns everybody, and the first post that differs
//! names its sender.
//!
//! Up to that post every player had received the very same, so an honest player's posts never
//! differ. The rerun holds one round at a time, and changes nothing in the store.

mod evidence;
mod in_clear;
mod seeds;

use keygen::SeatSet;

pub(super) use self::evidence::{Blame, Case};
use self::in_clear::play_in_clear;
pub(super) use self::seeds::Seeds;
use super::charter::{Charter, Circuits};
use super::entry::{Content, Entry, Outcome, Round};
use super::session::{Draft, Member, News, Secrets, Session, Standing};
use super::signed::Signed;
use super::{Key, Store, StoreError, digest};
use crate::{Finding, Game, Record, Verdict};

pub(super) struct Audit<G: Game> {
    session: Session<G>,
    seeds: Vec<Secrets>,
    scores: Option<Vec<u32>>,
}

/// The verdict, with the record of a match that passed; or else the share of the work that is done.
type Progress = Result<(Verdict, Option<Record>), f32>;

/// Why the rerun goes no further.
enum End {
    /// No entry is left.
    Log,
    Deviation(Blame),
    /// Honest posts led to a failed check. Only a fault in the rules or the program can cause that.
    Breakdown,
}

impl<G: Game> Audit<G> {
    /// An audit from the round in which the founders began.
    pub fn new(game: G, case: &Case<impl Store>, seeds: Vec<Secrets>) -> Result<Self, StoreError> {
        let (charter, end): (Charter, _) = (case.store.require(Key::CHARTER)?, case.standing);
        let first: Signed<Entry> = case.store.require(Key::entry(end.start))?;
        let mut standing = Standing::new(&charter, game.seats());
        (standing.round, standing.transcript) = (end.start, first.claim.transcript);
        (standing.members, standing.signers) = (end.founders, end.signers.clone());
        standing.start_again();
        let member = |secrets: &Secrets| {
            let (signer, card) = end.signers[secrets.seat].zip(end.cards[secrets.seat].clone())?;
            Some(Member::new(secrets.clone(), signer, card.profile))
        };
        let members = seeds.iter().filter_map(member).collect();
        Ok(Self { session: Session::rerun(game, standing, members), seeds, scores: None })
    }

    /// Checks one more round. `names` are for the record.
    pub fn step(
        &mut self,
        case: &Case<impl Store>,
        names: Vec<String>,
    ) -> Result<Progress, StoreError> {
        let entries = case.entries(self.session.standing.round)?;
        match self.compute().and_then(|()| self.check_round(&entries)) {
            Ok(()) => {
                Ok(Err(self.session.standing.round as f32 / (case.standing.round + 2) as f32))
            }
            Err(end) => self.judge(end, case, names).map(Ok),
        }
    }

    fn compute(&mut self) -> Result<(), End> {
        while let Some(news) = self.session.advance().map_err(|_| End::Breakdown)? {
            if let News::Scores(scores) = news {
                self.scores = Some(scores);
            }
        }
        Ok(())
    }

    /// Holds every version of the open round's entry against what the seats should have posted, and
    /// goes on with the first.
    fn check_round(&mut self, entries: &[Entry]) -> Result<(), End> {
        let entry = entries.first().ok_or(End::Log)?;
        let has_posts = entries.iter().any(|entry| !entry.headers().is_empty());
        let drafts =
            if has_posts { self.session.compose().map_err(|_| End::Breakdown)? } else { None };
        let drafts = drafts.unwrap_or_default();
        let summands: Vec<_> = drafts.iter().map(|draft| &draft.summand[..]).collect();
        let sum = keygen::add_summands(&summands).map_err(|_| End::Breakdown)?;
        let blame = entries
            .iter()
            .fold(Blame::default(), |blame, entry| blame | self.check_entry(entry, &drafts, &sum));
        if blame != Blame::default() {
            return Err(End::Deviation(blame));
        }
        let parts = drafts.into_iter().map(|draft| draft.parts).collect();
        let round = Round { entry: Signed::checked(entry.clone()), parts, sum: sum.into() };
        self.session.receive(&round).map_err(|_| End::Breakdown)
    }

    fn check_entry(&self, entry: &Entry, drafts: &[Draft], sum: &[u8]) -> Blame {
        let (session, standing) = (&self.session, &self.session.standing);
        let mut blame =
            Blame { seats: SeatSet::EMPTY, host: !standing.allows(entry, Circuits::of::<G>()) };
        for header in entry.headers().iter().filter(|header| standing.is_for_open_round(header)) {
            let (seat, posted) = (header.seat(), &header.claim.content);
            let due = standing.members.rank(seat).and_then(|rank| drafts.get(rank));
            match (posted, due.map(|draft| &draft.content)) {
                // A seat that trusts the host opens what the host sent it, and an honest host
                // refuses a post for any other ciphertexts.
                (Content::Keys(posted), Some(Content::Keys(due)))
                    if posted.witness != due.witness
                        && standing.trusts_host(seat)
                        && session.is_announcing() =>
                {
                    blame.host = true;
                }
                _ if !session.permits(seat, posted) => blame.seats = blame.seats.with(seat),
                (_, Some(due)) if posted != due => blame.seats = blame.seats.with(seat),
                _ => {}
            }
        }
        // With a false summand the sum differs too, through no fault of the host.
        if let (Outcome::Posts { sum: added, .. }, true) = (&entry.outcome, blame.seats.is_empty())
        {
            blame.host |= *added != digest(sum);
        }
        blame
    }

    fn judge(
        &mut self,
        end: End,
        case: &Case<impl Store>,
        names: Vec<String>,
    ) -> Result<(Verdict, Option<Record>), StoreError> {
        let proved = case.check_evidence::<G>()?
            | if let End::Deviation(blame) = end { blame } else { Blame::default() };
        if proved != Blame::default() {
            return Ok((proved.verdict(Finding::Deviation), None));
        }
        if let End::Breakdown = end {
            return Ok((Verdict::new(Finding::Unexplained, None), None));
        }
        let (session, last) = (&self.session, self.session.standing.round);
        // An honest host delivers every entry before any stop that follows it.
        if case.evidence().any(|entry| entry.round >= last) {
            return Ok((
                Blame { seats: SeatSet::EMPTY, host: true }.verdict(Finding::Deviation),
                None,
            ));
        }
        // Without the circuits of some rounds, an alarm can be neither confirmed nor refuted.
        let is_finished = self.scores.is_some() || session.is_outdated();
        let early =
            case.stops().filter(|stop| !is_finished || stop.claim.round != last).map(Signed::seat);
        let alarms = Blame { seats: early.collect(), host: false };
        if !alarms.seats.is_empty() && !session.has_skipped {
            return Ok((alarms.verdict(Finding::FalseAlarm), None));
        }
        let played = play_in_clear(session, &self.seeds, case)?;
        let opened = self.scores.as_ref().or(case.scores);
        Ok(match played.filter(|(scores, _)| alarms.seats.is_empty() && opened == Some(scores)) {
            Some((scores, history)) => {
                let finding =
                    if session.has_skipped { Finding::PassedByResults } else { Finding::Passed };
                (
                    Verdict::new(finding, Some(scores)),
                    Some(Record::new(&session.game, names, history)),
                )
            }
            None => (Verdict::new(Finding::Unexplained, None), None),
        })
    }
}
