//! The host's part in the rounds.

use std::collections::BTreeMap;

use fhe_core::codec;
use keygen::{Activity, SeatSet};

use super::Host;
use crate::Game;
use crate::hosted::charter::Circuits;
use crate::hosted::entry::{Content, Entry, Header, Outcome, Parts, Round, Vote};
use crate::hosted::message::{HEADER_LIMIT, PART_LIMIT, Status, ToGuest};
use crate::hosted::session::{News, Stage};
use crate::hosted::signed::Signed;
use crate::hosted::summary::{Played, save_turn};
use crate::hosted::{Error, Key, Refusal, Store, StoreError, digest};
use crate::seat::{Remedy, Update};

/// What a seat has sent for rounds that are not complete. A guest sends it again after a restart.
#[derive(Default)]
pub struct Pending {
    post: Option<(Signed<Header>, Parts)>,
    summands: BTreeMap<u64, Vec<u8>>,
    vote: Option<Signed<Vote>>,
}

impl Pending {
    /// The round of the post, and those of the summands.
    pub fn held(&self) -> (Option<u64>, Vec<u64>) {
        (
            self.post.as_ref().map(|(header, _)| header.claim.round),
            self.summands.keys().copied().collect(),
        )
    }
}

#[derive(Default)]
pub struct Rounds {
    /// The stored rounds that the session has yet to be given again.
    replay: std::ops::Range<u64>,
    /// Every member has stored the rounds before this one, for it has posted in it.
    pub stored_by_all: u64,
    /// Whether a round failed a public check. The players find that too, and stop.
    is_halted: bool,
    has_begun: bool,
    has_worked_ahead: bool,
    /// This round's ciphertexts, for the seats that trust the host.
    ciphertexts: Option<Vec<u8>>,
}

impl Rounds {
    pub fn load(store: &impl Store, first: u64) -> Result<Self, StoreError> {
        let mut replay = first..first;
        while store.get(Key::round(replay.end))?.is_some() {
            replay.end += 1;
        }
        let stored_by_all = store.load(Key::STORED_BY_ALL)?.unwrap_or(0);
        Ok(Self { replay, stored_by_all, ..Self::default() })
    }
}

impl<G: Game, S: Store> Host<G, S> {
    /// Computes what the last round has made due, or else replays a stored round. Returns whether
    /// there was anything to do.
    pub(super) fn catch_up(&mut self) -> Result<bool, Error> {
        let Some(session) = self.session.as_mut().filter(|_| !self.rounds.is_halted) else {
            return Ok(false);
        };
        match session.advance() {
            Ok(Some(news)) => self.take_news(news)?,
            Err(_) => self.rounds.is_halted = true,
            Ok(None) => match self.rounds.replay.next() {
                Some(round) => self.follow(&self.store.require(Key::round(round))?),
                None if self.rounds.has_begun => return Ok(false),
                None => self.begin_round(),
            },
        }
        Ok(true)
    }

    fn take_news(&mut self, news: News<G>) -> Result<(), Error> {
        match news {
            News::Key(key) => self.store.save(Key::PUBLIC_KEY, &key)?,
            News::Snapshot(snapshot) if self.rounds.replay.is_empty() => {
                let kept_from = self.store.load(Key::KEPT_FROM)?.unwrap_or(0);
                let spent = (kept_from..self.rounds.stored_by_all).map(Key::round);
                let bequests = (0..self.lines.len()).filter(|_| kept_from == 0).map(Key::bequest);
                let spent = spent.chain(bequests).map(|key| (key, None));
                self.store.commit(
                    &spent.chain([(Key::SNAPSHOT, Some(&snapshot[..]))]).collect::<Vec<_>>(),
                )?;
                self.store.save(Key::KEPT_FROM, &self.rounds.stored_by_all)?;
            }
            News::Snapshot(_) => {}
            News::Report(report) if self.store.get(Key::turn(report.turn))?.is_none() => {
                let late = self.session().turn_inputs().map(|(_, late)| late).unwrap_or_default();
                let played = Played { report, action: None, late };
                save_turn::<G>(&mut self.store, &played)?;
                self.show_turn(played);
            }
            News::Report(_) => {}
            News::Scores(scores) => self.take_scores(scores)?,
        }
        Ok(())
    }

    fn begin_round(&mut self) {
        (self.rounds.has_begun, self.rounds.has_worked_ahead) = (true, false);
        let session = self.session();
        let (is_wanted, stage) = (session.is_announcing() && session.computes(), session.stage());
        let setup = if let Stage::Keys(Activity::Setup(done)) = stage { Some(done) } else { None };
        self.rounds.ciphertexts = is_wanted.then(|| session.ciphertexts());
        self.connected().iter().for_each(|seat| self.send_ciphertexts(seat));
        setup
            .into_iter()
            .for_each(|done| self.show(Update::Progress { work: "Making keys", done }));
    }

    pub(super) fn send_ciphertexts(&mut self, seat: usize) {
        let standing = &self.session().standing;
        if let Some(ciphertexts) =
            self.rounds.ciphertexts.as_ref().filter(|_| standing.trusts_host(seat))
        {
            self.send(seat, &ToGuest::Ciphertexts(standing.round, ciphertexts.clone().into()));
        }
    }

    /// Computes ahead while the players think. Returns whether there was anything to do.
    pub(super) fn work_ahead(&mut self) -> bool {
        let is_due = self.is_open()
            && matches!(self.session().stage(), Stage::Inputs(_))
            && !self.rounds.has_worked_ahead;
        if is_due {
            self.rounds.has_worked_ahead = true;
            self.session().work_ahead();
        }
        is_due
    }

    /// Whether there is an open round.
    fn is_open(&self) -> bool {
        let is_running = self.session.is_some() && !self.rounds.is_halted;
        is_running && !self.closing.is_stopped() && self.closing.verdict.is_none()
    }

    fn takes_from(&self, seat: usize) -> bool {
        self.is_open() && self.session().standing.members.contains(seat)
    }

    pub(super) fn take_summand(
        &mut self,
        seat: usize,
        round: u64,
        summand: Vec<u8>,
    ) -> Result<bool, Refusal> {
        let open = self.session().standing.round;
        if round > open + 1 || summand.len() > PART_LIMIT {
            return Err(Refusal::BadMessage);
        }
        let is_wanted = round >= open && self.takes_from(seat) && !self.session().standing.has_key;
        let pending = &mut self.lines[seat].pending;
        let is_settled = round == open && pending.post.is_some();
        Ok(is_wanted && !is_settled && pending.summands.insert(round, summand).is_none())
    }

    pub(super) fn take_post(
        &mut self,
        seat: usize,
        header: Signed<Header>,
        parts: Parts,
    ) -> Result<bool, Refusal> {
        let (session, pending) = (self.session(), &self.lines[seat].pending);
        let standing = &session.standing;
        if header.claim.round < standing.round || !self.takes_from(seat) || pending.post.is_some() {
            return Ok(false);
        }
        let is_small = codec::encode(&header).len() <= HEADER_LIMIT
            && parts.sealed.len() <= standing.seats()
            && parts.sealed.iter().chain([&parts.public]).all(|part| part.len() <= PART_LIMIT);
        let summand = pending
            .summands
            .get(&standing.round)
            .filter(|_| session.summand_len() > 0)
            .map_or(&[][..], Vec::as_slice);
        let fits_round = summand.len() == session.summand_len()
            && match (&header.claim.content, &self.rounds.ciphertexts) {
                (Content::Keys(digests), Some(ciphertexts))
                    if standing.trusts_host(seat) && digests.witness != digest(ciphertexts) =>
                {
                    false
                }
                (Content::Keys(digests), _) => digests.summand == digest(summand),
                _ => true,
            };
        let is_signed = header.seat() == seat && standing.is_for_open_round(&header);
        #[cfg(test)]
        let (is_signed, fits_round) =
            (is_signed || self.takes_any_post, fits_round || self.takes_any_post);
        if !(is_small
            && is_signed
            && fits_round
            && parts.fit(&header.claim.content, SeatSet::first(standing.seats())))
        {
            return Err(Refusal::BadMessage);
        }
        self.lines[seat].pending.post = Some((header, parts));
        Ok(true)
    }

    pub(super) fn take_vote(&mut self, seat: usize, vote: Signed<Vote>) -> bool {
        let is_valid = self.takes_from(seat)
            && vote.seat() == seat
            && self.session().standing.is_valid_vote(&vote);
        is_valid && self.lines[seat].pending.vote.replace(vote).is_none()
    }

    pub(super) fn status(&self, connected: SeatSet) -> Status {
        let pending = || self.lines.iter().map(|line| &line.pending).zip(0u8..);
        let posted = pending()
            .filter(|(pending, _)| pending.post.is_some())
            .map(|(_, seat)| usize::from(seat));
        let votes = pending()
            .filter_map(|(pending, seat)| Some((seat, pending.vote.as_ref()?.claim.remedy)));
        Status {
            round: self.session().standing.round,
            connected,
            posted: posted.collect(),
            votes: votes.collect(),
        }
    }

    /// The votes of all members but the absent, if they agree. Players who are connected and have
    /// posted are never absent, and a minority cannot give up on one who is connected.
    fn unanimous_votes(&self) -> Option<Vec<Signed<Vote>>> {
        let (members, Status { connected, posted, .. }) =
            (self.session().standing.members, self.status(self.connected()));
        let vote = |seat: usize| self.lines[seat].pending.vote.as_ref();
        members.iter().filter_map(vote).find_map(|first| {
            let (absent, voters) = (first.claim.absent, members - first.claim.absent);
            let is_fair = !absent.is_empty()
                && (absent & connected & posted).is_empty()
                && ((absent & connected).is_empty() || 2 * voters.len() > members.len());
            let votes = voters
                .iter()
                .map(|seat| vote(seat).filter(|vote| vote.claim == first.claim).cloned());
            votes.collect::<Option<Vec<_>>>().filter(|_| is_fair)
        })
    }

    /// Ends the open round, if it can end. Returns whether it did.
    pub(super) fn close_round(&mut self) -> Result<bool, Error> {
        if !self.is_open() {
            return Ok(false);
        }
        let session = self.session();
        let (number, members) = (session.standing.round, session.standing.members);
        let (mut parts, mut sum) = (Vec::new(), Vec::new());
        let outcome = if session.is_outdated() {
            Outcome::Recompute(Circuits::of::<G>())
        } else if members.iter().all(|seat| self.lines[seat].pending.post.is_some()) {
            let summands =
                members.iter().filter_map(|seat| self.lines[seat].pending.summands.get(&number));
            let summands: Vec<_> =
                summands.filter(|_| session.summand_len() > 0).map(Vec::as_slice).collect();
            sum = keygen::add_summands(&summands).expect("each has the round's length");
            let headers;
            (headers, parts) =
                members.iter().filter_map(|seat| self.lines[seat].pending.post.take()).unzip();
            self.rounds.stored_by_all = number;
            self.store.save(Key::STORED_BY_ALL, &number)?;
            Outcome::Posts { headers, sum: digest(&sum) }
        } else {
            match self.unanimous_votes() {
                Some(votes) if votes[0].claim.remedy == Remedy::End => {
                    return self.abandon(votes[0].claim.absent).map(|()| true);
                }
                Some(votes) if session.standing.may_drop(votes[0].claim.absent) => {
                    Outcome::Drop(votes)
                }
                _ => return Ok(false),
            }
        };
        let entry =
            Entry { round: number, transcript: self.session().standing.transcript, outcome };
        let entry = self.signatory.as_ref().expect("the match is under way").sign(entry);
        let round = Round { entry, parts, sum: sum.into() };
        self.store.save(Key::round(number), &round)?;
        let dropped = if let Outcome::Drop(votes) = &round.entry.claim.outcome {
            votes[0].claim.absent
        } else {
            SeatSet::EMPTY
        };
        for seat in self.connected() - dropped {
            self.send(seat, &ToGuest::Delivery(round.delivery(seat)));
        }
        self.follow(&round);
        for seat in dropped {
            self.ending_for(seat)
                .into_iter()
                .for_each(|verdict| self.send(seat, &ToGuest::Ended(verdict)));
        }
        Ok(true)
    }

    fn follow(&mut self, round: &Round) {
        let session = self.session.as_mut().expect("the match is under way");
        let next = round.entry.claim.round + 1;
        self.rounds.is_halted = session.receive(round).is_err();
        // A round that fails has still been delivered.
        session.standing.round = next;
        (self.rounds.has_begun, self.rounds.ciphertexts) = (false, None);
        let is_void = round.entry.claim.headers().is_empty();
        for line in &mut self.lines {
            let early = line.pending.summands.remove(&next).filter(|_| !is_void);
            line.pending = Pending {
                summands: early.map(|summand| (next, summand)).into_iter().collect(),
                ..Pending::default()
            };
        }
    }
}
