//! A guest's part in the rounds: what it posts, and what it makes of each delivery.

use std::time::Duration;

use keygen::Activity;
use serde_bytes::ByteBuf;

use super::{Guest, Line};
use crate::hosted::entry::{Content, Header, Outcome, Play, Round};
use crate::hosted::message::ToHost;
use crate::hosted::session::{Draft, Fault, News, Stage};
use crate::hosted::summary::{Choice, Played, load_turn, save_turn, show_the_same};
use crate::hosted::{Error, Key, Store, StoreError};
use crate::seat::Update;
use crate::{Finding, Game, ReportOf, Verdict};

#[derive(Default)]
pub struct Rounds {
    /// This seat's post in the open round, once it is made.
    draft: Option<Draft>,
    /// What the host is known to hold: the post of this round, and the summands of these.
    sent_post: Option<u64>,
    sent_summands: Vec<u64>,
    /// The stored rounds that the session has yet to be given again.
    replay: std::ops::Range<u64>,
    /// The first round that is stored with its parts.
    kept_from: u64,
    has_ciphertexts: bool,
    has_worked_ahead: bool,
    /// When the last inputs arrived.
    inputs_at: Option<Duration>,
    confirmed: Option<String>,
    pub wants_to_leave: bool,
    pub scores: Option<Vec<u32>>,
}

impl Rounds {
    pub fn load(store: &impl Store) -> Result<Self, StoreError> {
        let (confirmed, wants_to_leave) =
            (store.load(Key::CONFIRMED)?, store.get(Key::LEAVING)?.is_some());
        Ok(Self { confirmed, wants_to_leave, ..Self::default() })
    }

    pub fn begin_replay(&mut self, store: &impl Store, first: u64) -> Result<(), StoreError> {
        (self.replay, self.kept_from) = (first..first, first);
        while store.get(Key::entry(self.replay.end))?.is_some() {
            self.replay.end += 1;
        }
        Ok(())
    }

    pub fn reconnect(&mut self, post: Option<u64>, summands: Vec<u64>) {
        (self.sent_post, self.sent_summands) = (post, summands);
    }

    pub fn has_posted(&self) -> bool {
        self.draft.is_some()
    }
}

impl<G: Game, S: Store> Guest<G, S> {
    /// Computes what the last round has made due, or else replays a stored round. Returns whether
    /// there was anything to do.
    pub(super) fn catch_up(&mut self) -> Result<bool, Error> {
        // A match that has stopped needs only its standing, which its closing holds.
        if self.closing.is_some() {
            return Ok(false);
        }
        let is_replaying = !self.rounds.replay.is_empty();
        match self.session_mut().advance() {
            Ok(Some(news)) => self.take_news(news)?,
            Ok(None) if is_replaying => self.replay_round()?,
            Ok(None) => return Ok(false),
            Err(fault) => self.stop(Some(fault), None)?,
        }
        Ok(true)
    }

    fn replay_round(&mut self) -> Result<(), Error> {
        let Rounds { replay, kept_from, .. } = &mut self.rounds;
        let number = replay.next().expect("a stored round is left");
        let done = (replay.start - *kept_from) as f32 / (replay.end - *kept_from) as f32;
        let round: Round = self.store.require(Key::round(number))?;
        let has_own_post = !round.entry.claim.headers().is_empty()
            && matches!(self.session().stage(), Stage::Keys(_));
        if has_own_post && !self.compose()? {
            return Err(
                StoreError::Damaged(format!("it lacks the ciphertexts of round {number}")).into()
            );
        }
        self.end_round(&round)
            .map_err(|_| StoreError::Damaged(format!("round {number} does not replay")))?;
        self.begin_round()?;
        self.show(Update::Progress { work: "Resuming", done });
        Ok(())
    }

    fn take_news(&mut self, news: News<G>) -> Result<(), Error> {
        match news {
            News::Key(key) => self.store.save(Key::PUBLIC_KEY, &key)?,
            News::Snapshot(snapshot) if self.rounds.replay.is_empty() => {
                let round = self.session().standing.round;
                let spent = std::mem::replace(&mut self.rounds.kept_from, round)..round;
                let spent = spent.flat_map(|round| [Key::round(round), Key::ciphertexts(round)]);
                let changes =
                    spent.map(|key| (key, None)).chain([(Key::SNAPSHOT, Some(&snapshot[..]))]);
                self.store.commit(&changes.collect::<Vec<_>>())?;
            }
            News::Snapshot(_) => {}
            News::Report(report) => self.take_report(report)?,
            News::Scores(scores) => {
                self.rounds.scores = Some(scores);
                self.stop(None, None)?;
            }
        }
        Ok(())
    }

    fn take_report(&mut self, report: ReportOf<G>) -> Result<(), Error> {
        let session = self.session();
        let (earlier, late) = session.turn_inputs().unzip();
        let Some(stored) = load_turn::<G>(&self.store, report.turn)? else {
            let choice: Option<Choice> =
                earlier.map(|earlier| self.store.load(Key::choice(earlier))).transpose()?.flatten();
            let played = Played {
                report,
                action: choice.and_then(|choice| Some(choice.action?.0)),
                late: late.unwrap_or_default(),
            };
            save_turn::<G>(&mut self.store, &played)?;
            let took = self.rounds.inputs_at.take().map(|since| self.now.saturating_sub(since));
            self.show_turn(played, took.unwrap_or_default());
            return Ok(());
        };
        // The match is being computed again, and must come out as it did before.
        if !show_the_same(&session.game, &stored.report, &report) {
            return self.stop(Some(Fault::Unknown), None);
        }
        if self.rounds.replay.is_empty() {
            let done = (report.turn + 1) as f32 / self.past.end.max(report.turn + 1) as f32;
            self.show(Update::Progress { work: "Computing the match anew", done });
        }
        Ok(())
    }

    pub(super) fn take_delivery(&mut self, round: &Round) -> Result<(), Error> {
        let (entry, standing) = (&round.entry, &self.session().standing);
        if entry.claim.round < standing.round {
            return Ok(());
        }
        if !entry.is_by(&standing.host) || !round.is_whole_for(self.seat()) {
            return Err(Error::Host("sent a damaged round".into()));
        }
        if entry.claim.round > standing.round {
            return Err(Error::Host("skipped a round".into()));
        }
        // Signing keys are unknown in the first round, so a guest looks for its own signature too.
        let own_key = self.signatory().public_key();
        let is_own = |seat| seat == self.seat();
        let is_party = match &entry.claim.outcome {
            Outcome::Posts { headers, .. } => {
                headers.iter().any(|header| is_own(header.seat()) && header.is_by(&own_key))
            }
            Outcome::Drop(votes) => {
                votes.iter().any(|vote| is_own(vote.seat()) && vote.is_by(&own_key))
            }
            Outcome::Recompute(_) if !self.session().is_outdated() => {
                return Err(Error::Host("runs another release".into()));
            }
            Outcome::Recompute(_) => true,
        };
        if let (Outcome::Drop(_), false) = (&entry.claim.outcome, is_party) {
            return Err(Error::Host("dropped a player without this seat's vote".into()));
        }
        // The post may have been sent before a restart, and not made again yet.
        if is_party && !entry.claim.headers().is_empty() && self.rounds.draft.is_none() {
            self.compose()?;
        }
        if self.closing.is_some() {
            return Ok(());
        }
        if let Err(fault) = if is_party { self.end_round(round) } else { Err(Fault::Host) } {
            return self.stop(Some(fault), Some(entry.clone()));
        }
        self.store.save(Key::round(entry.claim.round), round)?;
        self.store.save(Key::entry(entry.claim.round), entry)?;
        self.begin_round()
    }

    fn end_round(&mut self, round: &Round) -> Result<(), Fault> {
        if let Stage::Inputs(_) = self.session().stage() {
            self.rounds.inputs_at = Some(self.now);
        }
        self.session_mut().receive(round)?;
        if round.entry.claim.headers().is_empty() {
            self.rounds.sent_summands.clear();
        }
        Ok(())
    }

    fn begin_round(&mut self) -> Result<(), Error> {
        let rounds = &mut self.rounds;
        (rounds.draft, rounds.has_ciphertexts, rounds.has_worked_ahead) = (None, false, false);
        self.attendance.begin_round();
        let standing = &self.session().standing;
        if !standing.members.contains(self.seat()) {
            return self.conclude(Verdict::new(Finding::Left, None), None);
        }
        match standing.round - standing.start {
            0 => {
                let member = self.member(standing);
                self.session_mut().set_members(vec![member]);
            }
            2 => {
                self.take_cards()?;
                self.show_safety_words();
            }
            _ => {}
        }
        self.show_attendance();
        if let (false, Stage::Keys(Activity::Setup(done))) =
            (self.session().standing.has_key, self.session().stage())
        {
            self.show(Update::Progress { work: "Making keys", done });
        }
        Ok(())
    }

    pub(super) fn take_ciphertexts(&mut self, round: u64, ciphertexts: &[u8]) -> Result<(), Error> {
        if round == self.session().standing.round && self.lacks_ciphertexts() {
            // Those of an earlier connection stay, for an announcement is never made twice.
            if self.store.get(Key::ciphertexts(round))?.is_none() {
                if !self.session_mut().trust(ciphertexts) {
                    return Err(Error::Host("sent ciphertexts that do not fit the opening".into()));
                }
                self.store.commit(&[(Key::ciphertexts(round), Some(ciphertexts))])?;
                self.rounds.has_ciphertexts = true;
            }
        }
        Ok(())
    }

    fn lacks_ciphertexts(&self) -> bool {
        self.profile.trusts_host && self.session().is_announcing() && !self.rounds.has_ciphertexts
    }

    /// Makes the open round's post, if it can be made. Returns whether it was.
    fn compose(&mut self) -> Result<bool, Error> {
        let round = self.session().standing.round;
        if self.lacks_ciphertexts() {
            let stored = self.store.get(Key::ciphertexts(round))?;
            if !stored.is_some_and(|ciphertexts| self.session_mut().trust(&ciphertexts)) {
                return Ok(false);
            }
        }
        self.rounds.draft = match self.session_mut().compose() {
            Ok(Some(mut drafts)) => drafts.pop(),
            Ok(None) => self.choice()?.map(|choice| Content::Play(choice.play).into()),
            Err(fault) => {
                self.stop(Some(fault), None)?;
                None
            }
        };
        Ok(self.rounds.draft.is_some())
    }

    /// This seat's choice in the open round of inputs. Those that need no player are made here.
    fn choice(&mut self) -> Result<Option<Choice>, Error> {
        let (session, seat) = (self.session(), self.seat());
        let Stage::Inputs(inputs) = session.stage() else { return Ok(None) };
        let (earlier, turn) = (session.standing.inputs.len(), inputs.turn);
        let key = Key::choice(earlier);
        let play = match self
            .heir
            .as_ref()
            .and_then(|heir| heir.actions.get(turn.checked_sub(1)? as usize))
        {
            _ if self.store.get(key)?.is_some() => None,
            _ if inputs.shuffle.is_some() => {
                Some(session.members()[0].permutation(inputs, earlier))
            }
            Some(action) => {
                self.act(turn, action.as_ref().and_then(|text| text.parse().ok()).as_ref())?;
                None
            }
            None if self.rounds.wants_to_leave => Some(Play::Leave),
            None => (!inputs.asked().contains(seat)).then_some(Play::Pass),
        };
        play.map(|play| self.store.save(key, &Choice { play, action: None })).transpose()?;
        Ok(self.store.load(key)?)
    }

    /// Makes and sends the open round's post. Returns whether there was anything to do.
    pub(super) fn take_part(&mut self) -> Result<bool, Error> {
        let standing = &self.session().standing;
        let round = standing.round;
        if self.rounds.draft.is_none() {
            let is_gated = self.lacks_key
                || standing.has_key && self.rounds.confirmed != standing.safety_words();
            return Ok(!is_gated && (self.compose()? || self.closing.is_some()));
        }
        if self.line != Line::Up {
            return Ok(false);
        }
        if self.rounds.sent_post != Some(round) {
            let Draft { content, parts, summand } = self.rounds.draft.clone().expect("it is made");
            let header =
                self.signatory().sign(Header { round, transcript: standing.transcript, content });
            self.send_summand(round, summand);
            self.send(&ToHost::Post(header, parts));
            self.rounds.sent_post = Some(round);
            return Ok(true);
        }
        let is_ahead = self.rounds.sent_summands.contains(&(round + 1));
        let next = if is_ahead { None } else { self.session().next_summand() };
        Ok(next.is_some_and(|summand| self.send_summand(round + 1, summand)))
    }

    fn send_summand(&mut self, round: u64, summand: Vec<u8>) -> bool {
        let is_new = !summand.is_empty() && !self.rounds.sent_summands.contains(&round);
        if is_new {
            self.rounds.sent_summands.retain(|&sent| sent + 1 >= round);
            self.rounds.sent_summands.push(round);
            self.send(&ToHost::Summand(round, ByteBuf::from(summand)));
        }
        is_new
    }

    /// Computes ahead while the players think. Returns whether there was anything to do.
    pub(super) fn work_ahead(&mut self) -> bool {
        let is_due =
            matches!(self.session().stage(), Stage::Inputs(_)) && !self.rounds.has_worked_ahead;
        if is_due {
            self.rounds.has_worked_ahead = true;
            self.session().work_ahead();
        }
        is_due
    }

    /// Gives the action for `turn`, or none, unless this seat has chosen or is not asked.
    pub(super) fn act(&mut self, turn: u32, action: Option<&G::Action>) -> Result<(), Error> {
        let (session, seat) = (self.session(), self.seat());
        let key = Key::choice(session.standing.inputs.len());
        let Some(inputs) =
            self.open_turn().filter(|inputs| inputs.turn == turn && inputs.asked().contains(seat))
        else {
            return Ok(());
        };
        if self.store.get(key)?.is_some() {
            return Ok(());
        }
        let Some(action) = action else {
            return Ok(self.store.save(key, &Choice { play: Play::Pass, action: None })?);
        };
        let input = session.game.encode(action);
        let Some(bytes) = inputs.hide(seat, &input) else {
            self.show(Update::Refused(turn));
            return Ok(());
        };
        let action = Some((action.to_string(), input.bits.to_vec()));
        Ok(self.store.save(key, &Choice { play: Play::Input(bytes), action })?)
    }

    /// The turn whose actions are being chosen.
    pub(super) fn open_turn(&self) -> Option<&crate::course::InputRound> {
        let session = self
            .session
            .as_ref()
            .filter(|_| self.closing.is_none() && self.rounds.replay.is_empty())?;
        let is_current = session.standing.inputs_given == session.standing.inputs.len();
        match session.stage() {
            Stage::Inputs(round) if is_current && round.shuffle.is_none() => Some(round),
            _ => None,
        }
    }

    pub(super) fn leave(&mut self) -> Result<(), Error> {
        if self.closing.is_none() && !std::mem::replace(&mut self.rounds.wants_to_leave, true) {
            self.store.save(Key::LEAVING, &true)?;
        }
        Ok(())
    }

    pub(super) fn show_safety_words(&mut self) {
        if let Some(words) = self.session().standing.safety_words() {
            let confirmed = self.rounds.confirmed.as_ref() == Some(&words);
            self.attendance.shown_words = Some(words.clone());
            self.show(Update::SafetyWords { words, confirmed });
        }
    }

    /// Confirms the words that the screen has been given, and no newer ones.
    pub(super) fn confirm_words(&mut self) -> Result<(), Error> {
        let is_pending = |event: &super::GuestEvent<G>| {
            matches!(event, super::GuestEvent::Update(Update::SafetyWords { confirmed: false, .. }))
        };
        let words =
            self.attendance.shown_words.clone().filter(|_| !self.events.iter().any(is_pending));
        if let Some(words) = words.filter(|words| self.rounds.confirmed.as_ref() != Some(words)) {
            self.store.save(Key::CONFIRMED, &words)?;
            self.rounds.confirmed = Some(words);
            self.show_safety_words();
        }
        Ok(())
    }

    /// The scores that the last ledger showed.
    pub(super) fn public_scores(&self) -> Result<Option<Vec<u32>>, Error> {
        Ok(crate::hosted::summary::public_scores(&self.session().game, &self.store)?)
    }
}
