//! Who gets a seat, and what a new connection is told.

use fhe_core::codec;

use super::Host;
use crate::hosted::charter::Circuits;
use crate::hosted::entry::Round;
use crate::hosted::message::{Hello, ToGuest, Welcome};
use crate::hosted::summary::Seating;
use crate::hosted::{Error, Key, Refusal, Store, digest};
use crate::{Game, Profile};

impl<G: Game, S: Store> Host<G, S> {
    /// Takes a new connection's first message. If it gets its seat, it replaces the seat's old
    /// connection. If not, it must be sent the refusal's message, and closed.
    pub fn admit(&mut self, hello: &[u8]) -> Result<Result<usize, Refusal>, Error> {
        // The answer depends on where the match stands.
        while self.catch_up()? {}
        let Ok(hello) = codec::decode::<Hello>(hello) else { return Ok(Err(Refusal::BadMessage)) };
        let seat = usize::from(hello.ticket.seat);
        let has_claim = match self.check(&hello) {
            Ok(has_claim) => has_claim,
            Err(refusal) => return Ok(Err(refusal)),
        };
        self.disconnected(seat);
        let line = &mut self.lines[seat];
        (line.is_connected, line.has_claim, line.idle_messages, line.told) =
            (true, has_claim, 0, None);
        let (post, summands) = line.pending.held();
        let charter = hello.next.is_none().then(|| self.charter.clone());
        self.send(seat, &ToGuest::Welcome(Welcome { charter, post, summands }));
        if hello.next != Some(Hello::FINISHED) {
            self.seat(seat, hello)?;
        }
        Ok(Ok(seat))
    }

    /// Why `hello` may not have its seat, or else whether it has shown the seat's claim.
    fn check(&self, hello: &Hello) -> Result<bool, Refusal> {
        // Digests compare in constant time.
        let seat = usize::from(hello.ticket.seat);
        let password = self.tickets.get(seat).map(|ticket| blake3::hash(&ticket.password));
        if password != Some(blake3::hash(&hello.ticket.password)) {
            return Err(Refusal::WrongInvite);
        }
        if hello.game != G::NAME {
            return Err(Refusal::OtherGame);
        }
        let claim = self.seats.claims[seat].map(blake3::Hash::from);
        let has_claim = claim.is_none_or(|first| first == blake3::hash(&hello.claim));
        let is_finished = hello.next == Some(Hello::FINISHED);
        let Some(session) = self.session.as_ref().filter(|_| has_claim) else {
            // A seat that has erased its claim comes back for the scores alone.
            return if is_finished && self.seats.verdicts[seat].is_some() {
                Ok(false)
            } else {
                Err(Refusal::UsedInvite)
            };
        };
        let (next, standing) = (hello.next.unwrap_or(0), &session.standing);
        match () {
            () if is_finished && claim.is_none() => Err(Refusal::WrongInvite),
            () if is_finished || !standing.members.contains(seat) => Ok(true),
            () if hello.profile.name.len() > Profile::NAME_LIMIT => Err(Refusal::BadMessage),
            () if hello.circuits != Circuits::of::<G>() => Err(Refusal::OtherRelease),
            () if next < self.rounds.stored_by_all => Err(Refusal::GuestBehind),
            () if next > standing.round => Err(Refusal::HostBehind),
            () => Ok(true),
        }
    }

    /// Binds the seat to the claim, and sends all that the guest has missed.
    fn seat(&mut self, seat: usize, hello: Hello) -> Result<(), Error> {
        if self.seats.claims[seat].replace(digest(&hello.claim)).is_none() {
            self.store.save(Key::SEATS, &self.seats)?;
        }
        if hello.lacks_key
            && let Some(own) = self.store.load(Key::bequest(seat))?
        {
            self.send(seat, &ToGuest::Bequest(own));
        }
        if self.session().standing.cards[seat].is_none() {
            self.profiles[seat] = hello.profile;
            self.store
                .save(Key::SEATING, &Seating { seat: None, profiles: self.profiles.clone() })?;
        }
        let profiles = ToGuest::Profiles((0..).zip(self.profiles.clone()).collect());
        self.connected().iter().for_each(|other| self.send(other, &profiles));
        if let Some(verdict) = self.ending_for(seat) {
            self.send(seat, &ToGuest::Ended(verdict));
            return Ok(());
        }
        for round in hello.next.unwrap_or(0)..self.session().standing.round {
            let round: Round = self.store.require(Key::round(round))?;
            self.send(seat, &ToGuest::Delivery(round.delivery(seat)));
        }
        self.send_ciphertexts(seat);
        for (_, statement) in self.closing.statements.clone() {
            self.send(seat, &ToGuest::Statement(statement));
        }
        Ok(())
    }
}
