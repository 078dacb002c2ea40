//! How an entry moves a session on.

use fhe_core::codec;
use keygen::{Activity, SeatSet};

use super::standing::Escrow;
use super::{Fault, Session, Stage};
use crate::course::Sent;
use crate::hosted::Digest;
use crate::hosted::charter::Circuits;
use crate::hosted::entry::{Content, Header, Outcome, Play, Round};
use crate::hosted::signed::Signed;
use crate::{Game, Profile};

impl<G: Game> Session<G> {
    /// Whether `seat` could honestly post `content` in the open round, as far as anybody can tell
    /// without its seed.
    pub fn permits(&self, seat: usize, content: &Content) -> bool {
        let standing = &self.standing;
        match (self.stage(), content) {
            (Stage::Commitments, Content::Commitment { signer, .. }) => {
                standing.signers[seat].is_none_or(|known| known == *signer)
            }
            (Stage::Cards, Content::Card(card)) => {
                standing.commitments[seat] == Some(card.commitment(seat))
                    && card.profile.name.len() <= Profile::NAME_LIMIT
            }
            (Stage::Keys(_), Content::Keys(digests)) => {
                digests.escrows.len() == standing.escrow_groups(seat).len()
            }
            (Stage::Inputs(round), Content::Play(Play::Input(bytes))) => round.fits(seat, bytes),
            (Stage::Inputs(round), Content::Play(_)) => round.shuffle.is_none(),
            (Stage::Outdated, Content::Keys(_) | Content::Play(_)) => true,
            _ => false,
        }
    }

    /// Ends the open round. The host's signature and the parts' digests have been checked, and each
    /// of this process's seats has posted. After a fault the session must not be used for rounds.
    pub fn receive(&mut self, round: &Round) -> Result<(), Fault> {
        let entry = &round.entry.claim;
        if !self.standing.allows(entry, Circuits::of::<G>()) {
            return Err(Fault::Host);
        }
        let headers = entry.headers();
        if let Some(wrong) =
            headers.iter().find(|header| !self.permits(header.seat(), &header.claim.content))
        {
            return Err(Fault::Seat(wrong.seat()));
        }
        let is_keys = matches!(self.stage(), Stage::Keys(_));
        if is_keys && !headers.is_empty() {
            self.take_keys_round(round)?;
        }
        (self.standing.round, self.standing.transcript) = (entry.round + 1, entry.digest());
        match &entry.outcome {
            Outcome::Posts { .. } if is_keys => self.after_keys_round(),
            Outcome::Posts { .. } => self.take_headers(headers, &entry.transcript),
            Outcome::Drop(votes) => self.drop_seats(votes[0].claim.absent),
            Outcome::Recompute(circuits) => {
                (self.standing.circuits, self.standing.inputs_given) = (*circuits, 0);
                self.standing.recomputations += 1;
                self.restart_keys()?;
                self.start_course(None).map_err(|_| Fault::Unknown)
            }
        }
    }

    fn take_keys_round(&mut self, round: &Round) -> Result<(), Fault> {
        let digests =
            round.entry.claim.headers().iter().filter_map(|header| match &header.claim.content {
                Content::Keys(digests) => Some((header.seat(), digests)),
                _ => None,
            });
        // Whoever picks the ciphertexts can read anything. An announcement is uniform, and the
        // shares follow only if all have computed the same.
        let witnesses: Vec<_> = digests.clone().map(|(_, digests)| digests.witness).collect();
        if witnesses.iter().any(|witness| *witness != witnesses[0]) {
            return Err(Fault::Unknown);
        }
        self.keyholders.receive(self.standing.seats(), round)?;
        for (seat, digests) in digests {
            let escrows = self.standing.escrow_groups(seat).into_iter().zip(&digests.escrows);
            self.standing.escrows.extend(escrows.map(|(group, &masked)| Escrow {
                seat,
                group,
                masked,
            }));
        }
        Ok(())
    }

    fn after_keys_round(&mut self) -> Result<(), Fault> {
        let leavers = std::mem::take(&mut self.standing.leaving);
        if !leavers.is_empty() {
            self.remove(leavers);
            self.reopen()
        } else if self.standing.has_key || self.keyholders.public().activity().is_some() {
            Ok(())
        } else {
            self.take_key()
        }
    }

    fn take_headers(&mut self, headers: &[Signed<Header>], before: &Digest) -> Result<(), Fault> {
        let standing = &mut self.standing;
        let (mut bytes, mut leavers) = (vec![None; standing.seats()], SeatSet::EMPTY);
        for header in headers {
            let seat = header.seat();
            match &header.claim.content {
                Content::Commitment { signer, card } => {
                    (standing.signers[seat], standing.commitments[seat]) =
                        (Some(*signer), Some(*card));
                }
                Content::Card(card) => standing.cards[seat] = Some(card.clone()),
                Content::Play(Play::Input(input)) => bytes[seat] = Some(input.clone()),
                Content::Play(Play::Leave) => leavers = leavers.with(seat),
                Content::Play(Play::Pass) | Content::Keys(_) => {}
            }
        }
        let all = |is: fn(&Content) -> bool| headers.iter().all(|header| is(&header.claim.content));
        if all(|content| matches!(content, Content::Card(_))) {
            // Nothing here was chosen after a card was seen. Signatures were, and would let an
            // impostor search for equal words.
            let roster = codec::encode(&(before, &standing.cards));
            standing.roster = Some(blake3::derive_key("frog roster", &roster));
            self.keyholders.begin(standing)?;
        } else if all(|content| matches!(content, Content::Play(_))) {
            self.take_inputs(bytes, leavers)?;
        } else {
            self.has_skipped |= self.is_outdated();
        }
        Ok(())
    }

    fn take_inputs(&mut self, bytes: Vec<Option<Vec<u8>>>, leavers: SeatSet) -> Result<(), Fault> {
        let standing = &mut self.standing;
        let present = standing.members - leavers;
        let goes_on = leavers.is_empty() || present.len() >= standing.fewest_stayers();
        standing.inputs.push(goes_on.then_some(Sent { bytes, present }));
        if goes_on && !leavers.is_empty() {
            standing.leaving = leavers;
            self.restart_keys()?;
        }
        Ok(())
    }

    fn drop_seats(&mut self, absent: SeatSet) -> Result<(), Fault> {
        self.standing.dropped = self.standing.dropped | absent;
        self.standing.leaving = self.standing.leaving - absent;
        self.remove(absent);
        if !self.standing.has_key {
            self.standing.start_again();
            return Ok(());
        }
        self.restart_keys()?;
        self.reopen()
    }

    /// A guest that is removed keeps its member, and goes no further.
    fn remove(&mut self, seats: SeatSet) {
        self.standing.members = self.standing.members - seats;
        if self.members().len() > 1 {
            self.keyholders.members.retain(|member| !seats.contains(member.seat()));
        }
        if let Some(computing) = self.computing.as_ref().filter(|_| !self.computes()) {
            computing.stop_computing();
        }
    }

    /// Discards the tables and whatever was under way, and plans the handover if one is due. The
    /// key protocols go on at the open round's number, which they have never used.
    fn restart_keys(&mut self) -> Result<(), Fault> {
        let super::Standing { round, members, leaving, .. } = self.standing;
        self.keyholders.assign(|mut tasks| {
            tasks.restart(round, members)?;
            if leaving.is_empty() { Ok(()) } else { tasks.dismiss(leaving) }
        })
    }

    /// Whether the open round begins an opening.
    pub fn is_announcing(&self) -> bool {
        matches!(self.stage(), Stage::Keys(Activity::Announcing))
    }
}
