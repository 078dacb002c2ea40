//! A player's process: its log, and its conversation with the host.

use std::sync::Arc;

use fhe_core::codec;
use keygen::channel::Secret;
use serde::{Deserialize, Serialize};

use super::member::Member;
use super::message::Parcels;
use super::{
    CARDS_ROUND, Ending, Error, GuestEvent, Hello, Key, Party, Status, Store, StoreError, Ticket,
    ToGuest, ToHost, marked,
};
use crate::online::{Choice, Outcome, Seed, Stage};
use crate::{Move, Scenario, printable};

/// What a guest stores before anything else.
#[derive(Serialize, Deserialize)]
struct Identity {
    secret: Secret,
    seed: Seed,
    trusts_host: bool,
}

/// One seat of a hosted match.
pub struct Guest<P, S> {
    store: S,
    emit: Box<dyn FnMut(GuestEvent)>,
    ticket: Ticket,
    secret: Secret,
    trusts_host: bool,
    /// From the moment that the scenario is known.
    member: Option<Member<P>>,
    wants_to_leave: bool,
    ended: bool,
}

impl<P: Party, S: Store> Guest<P, S> {
    /// Starts a guest in an empty `store`, or replays the one in it, which keeps the choice of
    /// `trusts_host` that it started with.
    pub fn open(
        mut store: S,
        ticket: Ticket,
        trusts_host: bool,
        emit: impl FnMut(GuestEvent) + 'static,
    ) -> Result<Self, Error> {
        let identity = match store.load(Key::Seats)? {
            Some(identity) => identity,
            None => {
                let identity =
                    Identity { secret: Secret::fresh(), seed: Seed::fresh(), trusts_host };
                store.save(Key::Seats, &identity)?;
                identity
            }
        };
        let mut guest = Self {
            wants_to_leave: store.get(Key::Leaving)?.is_some(),
            store,
            emit: Box::new(emit),
            ticket,
            secret: identity.secret,
            trusts_host: identity.trusts_host,
            member: None,
            ended: false,
        };
        if let Some(scenario) = guest.store.load::<String>(Key::Scenario)? {
            guest.sit_down(&scenario)?;
            guest.replay()?;
        }
        Ok(guest)
    }

    /// The first message of each connection.
    pub fn hello(&self) -> Hello {
        let next = self.member.as_ref().map_or(0, |member| member.round);
        Hello { ticket: self.ticket, claim: self.secret.derive(b"claim"), next }
    }

    /// Takes a message from the host. After an error the guest must be dropped.
    pub fn handle(&mut self, message: &[u8]) -> Result<(), Error> {
        let result = self.dispatch(message);
        if let Err(Error::Mismatch(_) | Error::Host(_) | Error::Round(_)) = result {
            self.send(&ToHost::Alarm);
        }
        result
    }

    /// Makes the move for `turn`, unless it has one or is not the turn being chosen.
    pub fn play(&mut self, turn: u32, step: Move) -> Result<(), Error> {
        if self.open_turn() == Some(turn) { self.choose(Choice::Move(step)) } else { Ok(()) }
    }

    /// Leaves in place of the next move.
    pub fn leave(&mut self) -> Result<(), Error> {
        if !std::mem::replace(&mut self.wants_to_leave, true) {
            self.store.save(Key::Leaving, &true)?;
        }
        if self.open_turn().is_some() { self.choose(Choice::Leave) } else { Ok(()) }
    }

    /// The store, once the guest is no longer needed.
    pub fn into_store(self) -> S {
        self.store
    }

    fn dispatch(&mut self, message: &[u8]) -> Result<(), Error> {
        let decoded =
            codec::decode(message).map_err(|error| Error::Host(format!("sent {error}")))?;
        let current = self.member.as_ref().filter(|_| !self.ended).map(|member| member.round);
        match decoded {
            ToGuest::Refused(refusal) => return Err(Error::Refused(refusal)),
            ToGuest::Alarm(seat) => return Err(Error::Alarm(seat.into())),
            ToGuest::Welcome(scenario) if self.member.is_none() => {
                self.sit_down(scenario)?;
                self.store.save(Key::Scenario, &scenario)?;
                self.begin_round()?;
            }
            ToGuest::Welcome(_) if self.ended => self.send(&ToHost::Done),
            ToGuest::Welcome(_) => self.send_post(),
            ToGuest::Goodbye if self.ended => (self.emit)(GuestEvent::Dismissed),
            ToGuest::Status(status) if current.is_some() => self.show(&status),
            ToGuest::Sealed { round, ciphertexts }
                if current == Some(round) && self.awaits_sealed() =>
            {
                self.member().party.trust(ciphertexts)?;
                self.store.commit(&[(Key::Sealed(round), Some(ciphertexts))])?;
                self.member().post()?;
                self.send_post();
            }
            ToGuest::Delivery { round, parcels } if current == Some(round) => {
                let events = self.take_delivery(&parcels)?;
                self.log(round, message, &events)?;
                events.into_iter().for_each(&mut self.emit);
                self.begin_round()?;
            }
            ToGuest::Delivery { round, .. } if current.is_some_and(|current| round > current) => {
                return Err(Error::Host("skipped a round".into()));
            }
            // Repeated, or overtaken by events.
            _ => {}
        }
        Ok(())
    }

    /// Checks the host's scenario as any other, with no folder in which it could name a file.
    fn sit_down(&mut self, text: &str) -> Result<(), Error> {
        let scenario = Scenario::parse(text, "the host's scenario", None).map_err(|error| {
            Error::Host(format!("sent a bad scenario: {}", printable(&error.to_string())))
        })?;
        let (scenario, seat) = (Arc::new(scenario), usize::from(self.ticket.seat));
        if seat >= scenario.frogs.len() {
            return Err(Error::Host(format!("sent a scenario without a frog {seat}")));
        }
        let Identity { secret, seed, trusts_host } =
            self.store.load(Key::Seats)?.ok_or(StoreError::Damaged("it lacks the seed".into()))?;
        let party = P::new(scenario.clone(), seat, seed, !trusts_host);
        self.member = Some(Member::new(party, scenario.clone(), seat, secret, trusts_host));
        (self.emit)(GuestEvent::Seated(scenario));
        Ok(())
    }

    /// Feeds the log to the new member, which so comes to post what it posted before.
    fn replay(&mut self) -> Result<(), Error> {
        let rounds = self.store.rounds()?;
        for round in 0..rounds {
            (self.emit)(GuestEvent::Resuming(round as f32 / rounds as f32));
            self.post_from_log()?;
            let damaged =
                |cause| StoreError::Damaged(format!("round {round} does not replay: {cause}"));
            let record = self.store.require(Key::Round(round))?;
            let Ok(ToGuest::Delivery { parcels, .. }) = codec::decode(&record) else {
                return Err(damaged("it is no delivery".into()).into());
            };
            let events =
                self.take_delivery(&parcels).map_err(|error| damaged(error.to_string()))?;
            events.into_iter().for_each(&mut self.emit);
        }
        (self.emit)(GuestEvent::Resuming(1.0));
        self.begin_round()
    }

    /// Posts, if the round needs no choice or ciphertexts, or the log has them.
    fn post_from_log(&mut self) -> Result<(), Error> {
        let round = self.member().round;
        if self.open_turn().is_some() {
            self.member().party.prepare();
            let choice: Option<Choice> = self.store.load(Key::Choice(round))?;
            choice.map_or(Ok(()), |choice| self.member().choose(choice))
        } else if self.awaits_sealed() {
            let Some(ciphertexts) = self.store.get(Key::Sealed(round))? else { return Ok(()) };
            self.member().party.trust(&ciphertexts)?;
            self.member().post()
        } else {
            self.member().post()
        }
    }

    fn begin_round(&mut self) -> Result<(), Error> {
        if self.ended {
            self.send(&ToHost::Done);
            return Ok(());
        }
        if let Some(stage) = self.member().stage() {
            (self.emit)(GuestEvent::Entered(stage));
        }
        // The host's status will say the same, but only once the party has prepared the turn.
        let round = self.member().round;
        if let Some(turn) = self.open_turn()
            && self.store.get(Key::Choice(round))?.is_none()
        {
            let waiting_for = marked(self.member().party.present().iter().copied());
            (self.emit)(GuestEvent::Choosing { turn, waiting_for, time_left: None });
        }
        self.post_from_log()?;
        self.send_post();
        if self.wants_to_leave { self.leave() } else { Ok(()) }
    }

    /// Ends the round, and returns its news, which must wait until the delivery is stored.
    fn take_delivery(&mut self, parcels: &Parcels) -> Result<Vec<GuestEvent>, Error> {
        let member = self.member();
        let (round, were_present) = (member.round, member.party.present().to_vec());
        let outcome = member.receive(parcels)?;

        let mut events = Vec::new();
        if let Some((safety_words, trusting)) =
            member.introductions().filter(|_| round == CARDS_ROUND)
        {
            events.push(GuestEvent::Introduced { safety_words, trusting });
        }
        for seat in marked(were_present) {
            if parcels[seat].is_none() {
                events.push(GuestEvent::Late(seat));
            } else if !member.party.present()[seat] && !member.has_left() {
                events.push(GuestEvent::Left(seat));
            }
        }
        events.extend(match outcome {
            Some(Outcome::Turn { report, moved }) => Some(GuestEvent::Turn(report, moved)),
            Some(Outcome::Scores(scores)) => Some(GuestEvent::Ended(Ending::Scores(scores))),
            None => member.has_left().then_some(GuestEvent::Ended(Ending::Left)),
        });
        self.ended = matches!(events.last(), Some(GuestEvent::Ended(_)));
        Ok(events)
    }

    /// Stores a delivery together with the report that it yields.
    fn log(
        &mut self,
        round: u64,
        delivery: &[u8],
        events: &[GuestEvent],
    ) -> Result<(), StoreError> {
        let mut changes = vec![(Key::Round(round), Some(delivery))];
        let line;
        if let Some(GuestEvent::Turn(report, _)) = events.last() {
            line = serde_json::to_vec(report).expect("a report is JSON");
            changes.push((Key::Report(report.turn), Some(&line)));
        }
        self.store.commit(&changes)
    }

    fn choose(&mut self, choice: Choice) -> Result<(), Error> {
        // A second choice under the same pad would tell the host how the two differ.
        let round = self.member().round;
        self.store.save(Key::Choice(round), &choice)?;
        self.member().choose(choice)?;
        self.send_post();
        Ok(())
    }

    fn show(&mut self, status: &Status) {
        let member = self.member();
        let seats = member.party.present().len();
        let (stage, round) = (member.stage(), member.round);
        (self.emit)(GuestEvent::Missing(marked(status.missing.into_iter().take(seats))));
        if let Some(Stage::Moves { turn }) = stage.filter(|_| round == status.round) {
            let waiting_for = marked(status.choosing.into_iter().take(seats));
            (self.emit)(GuestEvent::Choosing { turn, waiting_for, time_left: status.time_left });
        }
    }

    /// The stage, while this round's post has yet to be made.
    fn stage_to_post(&self) -> Option<Stage> {
        self.member.as_ref().filter(|member| !self.ended && member.message().is_none())?.stage()
    }

    /// The turn for which the guest has yet to choose.
    fn open_turn(&self) -> Option<u32> {
        if let Some(Stage::Moves { turn }) = self.stage_to_post() { Some(turn) } else { None }
    }

    fn awaits_sealed(&self) -> bool {
        self.trusts_host
            && matches!(self.stage_to_post(), Some(Stage::Opening { needs_sealed: true }))
    }

    fn send_post(&mut self) {
        if let Some(message) = self.member.as_ref().and_then(Member::message) {
            (self.emit)(GuestEvent::Send(message.to_vec()));
        }
    }

    fn send(&mut self, message: &ToHost) {
        (self.emit)(GuestEvent::Send(codec::encode(message)));
    }

    fn member(&mut self) -> &mut Member<P> {
        self.member.as_mut().expect("rounds begin once the scenario is known")
    }
}
