//! What a guest does with each of the host's messages.

use fhe_core::codec;
use serde_bytes::ByteBuf;

use super::{Guest, Line};
use crate::hosted::charter::Charter;
use crate::hosted::entry::Vote;
use crate::hosted::message::{ToGuest, ToHost, Welcome};
use crate::hosted::protocol_1::PartialKey;
use crate::hosted::summary::Seating;
use crate::hosted::{Error, Key, Store};
use crate::seat::{Remedy, Update};
use crate::{Finding, Game, Profile, SeatSet, Verdict};

impl<G: Game, S: Store> Guest<G, S> {
    pub(super) fn read(&mut self, message: &[u8]) -> Result<(), Error> {
        let decoded =
            codec::decode(message).map_err(|error| Error::Host(format!("sent {error}")))?;
        match decoded {
            ToGuest::Goodbye(scores) => self.take_goodbye(scores)?,
            // The host has moved on to another match, which takes nothing from a verdict.
            ToGuest::Refused(_) if self.ending.is_some() => self.take_goodbye(None)?,
            ToGuest::Refused(refusal) => return Err(Error::Refused(refusal)),
            ToGuest::Welcome(welcome) => self.take_welcome(welcome)?,
            _ if self.session.is_none() => {}
            ToGuest::Bequest(own) => self.take_bequest(&own)?,
            ToGuest::Profiles(profiles) => self.take_profiles(profiles),
            ToGuest::Status(status) => self.take_status(status),
            ToGuest::Statement(statement) => self.take_statement(statement)?,
            ToGuest::Ended(verdict)
                if self.closing.as_ref().is_none_or(|closing| !closing.has_revealed()) =>
            {
                self.take_ending(verdict)?
            }
            ToGuest::Ended(_) => {}
            _ if self.closing.is_some() => {}
            ToGuest::Delivery(round) => self.take_delivery(&round)?,
            ToGuest::Ciphertexts(round, ciphertexts) => {
                self.take_ciphertexts(round, &ciphertexts)?
            }
        }
        Ok(())
    }

    fn take_welcome(&mut self, welcome: Welcome) -> Result<(), Error> {
        self.line = Line::Up;
        if let Some(ending) = &self.ending {
            let done = ToHost::Done(ending.verdict.clone());
            if self.awaits_scores() {
                self.show(Update::Notice(
                    "You have left this match; waiting for its scores".into(),
                ));
            }
            self.repeat_statements();
            self.send(&done);
            return Ok(());
        }
        if self.session.is_none() {
            self.accept(&welcome.charter.ok_or(Error::Host("sent no game".into()))?)?;
        }
        self.rounds.reconnect(welcome.post, welcome.summands);
        self.repeat_statements();
        self.repeat_vote();
        Ok(())
    }

    /// Checks the host's game as any other input, and takes the seat.
    fn accept(&mut self, charter: &Charter) -> Result<(), Error> {
        let game: G = charter
            .read()
            .map_err(|cause| Error::Host(format!("sent a game that cannot be played: {cause}")))?;
        if self.seat() >= game.seats() {
            return Err(Error::Host(format!("sent a game without a seat {}", self.seat())));
        }
        self.check_heritage(charter)?;
        self.attendance.profiles = vec![Profile::default(); game.seats()];
        self.attendance.profiles[usize::from(self.ticket.seat)] = self.profile.clone();
        self.store.save(Key::CHARTER, charter)?;
        self.save_seating()?;
        self.sit_down(charter, game)
    }

    /// A seat from protocol 1 goes on only with its own match, which stays secret. Before the first
    /// view it may start that anew.
    fn check_heritage(&mut self, charter: &Charter) -> Result<(), Error> {
        let fits = self.heir.as_ref().map_or(charter.heritage.is_none(), |heir| {
            let own = heir.key.as_ref().map(|(seed, _)| *seed);
            let keeps_key =
                charter.heritage == own || (charter.heritage.is_none() && self.past.end == 0);
            keeps_key
                && heir.config == charter.config
                && !charter.terms.audit
                && charter.terms.quorum.is_none()
        });
        if !fits {
            return Err(Error::Host("has another match than this seat, or other terms".into()));
        }
        if charter.heritage.is_none() && std::mem::take(&mut self.lacks_key) {
            self.store.commit(&[(Key::PARTIAL_KEY, None)])?;
        }
        Ok(())
    }

    fn take_bequest(&mut self, own: &[ByteBuf]) -> Result<(), Error> {
        let Some(partial) = self.store.load::<PartialKey>(Key::PARTIAL_KEY)? else { return Ok(()) };
        let key =
            partial.complete(own).ok_or(Error::Host("sent a false part of the key".into()))?;
        self.store.save(Key::PUBLIC_KEY, &key)?;
        (self.session_mut().inherited_key, self.lacks_key) = (Some(key), false);
        Ok(self.store.commit(&[(Key::PARTIAL_KEY, None)])?)
    }

    pub(super) fn save_seating(&mut self) -> Result<(), Error> {
        let seating =
            Seating { seat: Some(self.ticket.seat), profiles: self.attendance.profiles.clone() };
        Ok(self.store.save(Key::SEATING, &seating)?)
    }

    /// The host's word that the others have gone on, or stopped, without this seat. A host can do
    /// that in any case by cutting the seat off. It is believed against other seats only if this one
    /// has voted so.
    fn take_ending(&mut self, verdict: Verdict) -> Result<(), Error> {
        let vote = self.store.load::<Option<Vote>>(Key::VOTE)?.flatten();
        let voted = vote.filter(|vote| vote.remedy == Remedy::End && vote.absent == verdict.blame);
        let own = SeatSet::single(self.seat());
        let (finding, blame) = match (verdict.finding, voted) {
            (Finding::Left, _) if self.rounds.wants_to_leave => (Finding::Left, SeatSet::EMPTY),
            (Finding::Dropped, _) if self.standing().terms.quorum.is_some() => {
                (Finding::Dropped, own)
            }
            (Finding::Abandoned, Some(vote)) => (Finding::Abandoned, vote.absent),
            (Finding::Abandoned, None) if own.is_subset(verdict.blame) => (Finding::Abandoned, own),
            _ => return Err(Error::Host("ended the match without this seat's vote".into())),
        };
        let scores = if finding == Finding::Abandoned { self.public_scores()? } else { None };
        self.conclude(Verdict { blame, ..Verdict::new(finding, scores) }, None)
    }

    fn take_goodbye(&mut self, scores: Option<Vec<u32>>) -> Result<(), Error> {
        let seats = self.attendance.profiles.len();
        let Some(ending) = &mut self.ending else { return Ok(()) };
        (ending.deadline, ending.has_goodbye) = (Some(self.now), true);
        if self.unacknowledged.take().is_some() {
            self.store.commit(&[(Key::UNACKNOWLEDGED, None)])?;
        }
        if let Some(scores) = scores.filter(|scores| scores.len() == seats)
            && ending.verdict.finding == Finding::Left
        {
            ending.verdict.scores = Some(scores);
            self.store.save(Key::VERDICT, &ending.verdict)?;
        }
        Ok(())
    }
}
