//! What a guest does with each of the host's messages.

use fhe_core::codec;

use super::{Guest, Line};
use crate::hosted::charter::Charter;
use crate::hosted::message::{ToGuest, ToHost, Welcome};
use crate::hosted::summary::Seating;
use crate::hosted::{Error, Key, Store};
use crate::{Finding, Game, Profile, Verdict};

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
            ToGuest::Profiles(profiles) => self.take_profiles(profiles),
            ToGuest::Status(status) => self.take_status(status),
            ToGuest::Statement(statement) => self.take_statement(statement)?,
            _ if self.closing.is_some() => {}
            ToGuest::Delivery(round) => self.take_delivery(&round)?,
            ToGuest::Ciphertexts(round, ciphertexts) => {
                self.take_ciphertexts(round, &ciphertexts)?
            }
            ToGuest::Ended(verdict) => self.take_ending(verdict)?,
        }
        Ok(())
    }

    fn take_welcome(&mut self, welcome: Welcome) -> Result<(), Error> {
        self.line = Line::Up;
        if let Some(ending) = &self.ending {
            let done = ToHost::Done(ending.verdict.clone());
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
        self.attendance.profiles = vec![Profile::default(); game.seats()];
        self.attendance.profiles[usize::from(self.ticket.seat)] = self.profile.clone();
        self.store.save(Key::CHARTER, charter)?;
        self.save_seating()?;
        self.sit_down(charter, game)
    }

    pub(super) fn save_seating(&mut self) -> Result<(), Error> {
        let seating =
            Seating { seat: Some(self.ticket.seat), profiles: self.attendance.profiles.clone() };
        Ok(self.store.save(Key::SEATING, &seating)?)
    }

    /// The host's word that the others have gone on, or stopped, without this seat. A host can end a
    /// match in any case by falling silent, so believing it costs nothing; it never passes for a result.
    fn take_ending(&mut self, verdict: Verdict) -> Result<(), Error> {
        let seats = crate::SeatSet::first(self.attendance.profiles.len());
        let finding = match verdict.finding {
            Finding::Left if self.rounds.wants_to_leave => {
                return self.conclude(Verdict::new(Finding::Left, None), None);
            }
            Finding::Dropped if self.session().standing.terms.quorum.is_some() => Finding::Dropped,
            _ => Finding::Abandoned,
        };
        let scores = if finding == Finding::Abandoned { self.public_scores()? } else { None };
        self.conclude(
            Verdict { blame: verdict.blame & seats, ..Verdict::new(finding, scores) },
            None,
        )
    }

    fn take_goodbye(&mut self, scores: Option<Vec<u32>>) -> Result<(), Error> {
        let seats = self.attendance.profiles.len();
        let Some(ending) = &mut self.ending else { return Ok(()) };
        ending.deadline = Some(self.now);
        if let Some(scores) = scores.filter(|scores| scores.len() == seats)
            && ending.verdict.finding == Finding::Left
        {
            ending.verdict.scores = Some(scores);
            self.store.save(Key::VERDICT, &ending.verdict)?;
        }
        Ok(())
    }
}
