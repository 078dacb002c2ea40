//! The seeds of all founders: revealed by those who are there, and recovered for those who are not.

use keygen::SeatSet;

use crate::hosted::session::{Secrets, Standing, mask_seed};
use crate::hosted::statement::Statement;

pub struct Seeds {
    founders: SeatSet,
    known: Vec<Option<Secrets>>,
    /// The seats that gave, or put in escrow, a seed other than the one that they committed to.
    pub liars: SeatSet,
    /// The signed proof of it, where this seat was the one wronged.
    pub false_reveals: Vec<Statement>,
}

impl Seeds {
    /// All that the seat of `own` can learn from `statements`, whose signatures have been checked.
    pub fn gather(standing: &Standing, own: Secrets, statements: &[Statement]) -> Self {
        let mut seeds = Self {
            founders: standing.founders,
            known: vec![None; standing.seats()],
            liars: SeatSet::EMPTY,
            false_reveals: Vec::new(),
        };
        let reveals = statements.iter().filter_map(|statement| match statement {
            Statement::Reveal(reveal) if reveal.seat() != own.seat => {
                Some((statement, reveal.seat(), &reveal.claim.0))
            }
            _ => None,
        });
        for (statement, from, parts) in reveals.clone() {
            // The sender may rightly think that this seat has gone, so an empty part proves nothing.
            let Some(sealed) = parts.get(own.seat).filter(|sealed| !sealed.is_empty()) else {
                continue;
            };
            match own.read_reveal(standing, from, sealed) {
                Some(secrets) => seeds.known[from] = Some(secrets),
                None => {
                    seeds.liars = seeds.liars.with(from);
                    seeds.false_reveals.push(statement.clone());
                }
            }
        }
        for (_, from, parts) in reveals {
            let Some(due) = seeds.known[from]
                .as_ref()
                .map(|secrets| secrets.reveal(standing, standing.founders))
            else {
                continue;
            };
            if parts.iter().zip(&due).any(|(part, due)| !part.is_empty() && part != due) {
                seeds.liars = seeds.liars.with(from);
            }
        }
        let seat = own.seat;
        seeds.known[seat] = Some(own);
        while seeds.recover_one(standing) {}
        seeds
    }

    /// Opens an escrow whose group's seeds are all known. Returns whether there was one.
    fn recover_one(&mut self, standing: &Standing) -> bool {
        let missing = self.missing();
        let mut escrows = standing.escrows.iter();
        let Some(escrow) = escrows.find(|escrow| {
            (missing - self.liars).contains(escrow.seat) && (escrow.group & missing).is_empty()
        }) else {
            return false;
        };
        let holders = escrow.group.iter().filter_map(|seat| self.known[seat].as_ref());
        let channels: Vec<_> = holders.map(|secrets| secrets.channels(standing)).collect();
        let seed = mask_seed(
            escrow.masked,
            escrow.seat,
            escrow.group,
            channels.iter().map(|channels| (channels, escrow.seat)),
        );
        self.known[escrow.seat] = Secrets::if_committed(standing, escrow.seat, seed);
        if self.known[escrow.seat].is_none() {
            // A holder whose card is not that of its seed would spoil the mask, and is the liar then.
            let is_false = |seat: &usize| {
                let (card, secrets) = (standing.cards[*seat].as_ref(), self.known[*seat].as_ref());
                card.zip(secrets)
                    .is_some_and(|(card, secrets)| secrets.card(card.profile.clone()) != *card)
            };
            let holders: SeatSet = escrow.group.iter().filter(is_false).collect();
            self.liars = self.liars
                | if holders.is_empty() { SeatSet::single(escrow.seat) } else { holders };
            return false;
        }
        true
    }

    pub fn missing(&self) -> SeatSet {
        self.founders.iter().filter(|&seat| self.known[seat].is_none()).collect()
    }

    /// Every founder's seed, in the seats' order, once none is missing.
    pub fn all(&self) -> Option<Vec<Secrets>> {
        self.founders.iter().map(|seat| self.known[seat].clone()).collect()
    }
}
