//! The host's log: who has each seat, and the rounds that are complete.
//!
//! Public parts stay, for a host that restarts must replay them. A seat's private parts go as
//! soon as it is known to have stored them.

use blake3::Hash;
use fhe_core::codec;
use serde::{Deserialize, Serialize};
use serde_bytes::Bytes;

use super::message::{Parts, Publics};
use super::{Change, Hello, Key, Parcel, Refusal, SEATS, Store, StoreError, Ticket, ToGuest};

/// What the host stores of a seat.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Entry {
    /// The digest of the first claim that came with the seat's ticket.
    claim: Option<[u8; 32]>,
    /// The rounds whose private parts are kept for the seat.
    mail: std::ops::Range<u64>,
    /// Whether the seat has stored its last round.
    done: bool,
}

/// A post's public and private parts.
pub(super) type Posted<'a> = (&'a Bytes, Parts<'a>);

/// The host's store.
pub(super) struct Archive<S> {
    pub(super) store: S,
    tickets: Vec<Ticket>,
    entries: Vec<Entry>,
}

impl<S: Store> Archive<S> {
    pub(super) fn open(store: S, tickets: Vec<Ticket>) -> Result<Self, StoreError> {
        let entries = store.load(Key::Seats)?.unwrap_or(vec![Entry::default(); tickets.len()]);
        if entries.len() != tickets.len() {
            return Err(StoreError::Damaged("it has another number of seats".into()));
        }
        Ok(Self { store, tickets, entries })
    }

    /// Why `hello` may not have its seat. If it may, the seat is bound to its claim.
    pub(super) fn check(&mut self, hello: &Hello) -> Result<Option<Refusal>, StoreError> {
        // Digests compare in constant time.
        let seat = usize::from(hello.ticket.seat);
        let password = self.tickets.get(seat).map(|ticket| blake3::hash(&ticket.password));
        if password != Some(blake3::hash(&hello.ticket.password)) {
            return Ok(Some(Refusal::WrongInvite));
        }
        let (entry, claim) = (&mut self.entries[seat], blake3::hash(&hello.claim));
        Ok(match entry.claim {
            Some(first) if Hash::from(first) != claim => Some(Refusal::UsedInvite),
            _ if hello.next < entry.mail.start => Some(Refusal::GuestBehind),
            _ if hello.next > entry.mail.end => Some(Refusal::HostBehind),
            Some(_) => None,
            None => {
                entry.claim = Some(claim.into());
                self.store.save(Key::Seats, &self.entries)?;
                None
            }
        })
    }

    /// The round after the last that was delivered to `seat`.
    pub(super) fn end_for(&self, seat: usize) -> u64 {
        self.entries[seat].mail.end
    }

    pub(super) fn is_done(&self, seat: usize) -> bool {
        self.entries[seat].done
    }

    /// Records that `seat` has stored its last round, and drops its mail.
    pub(super) fn dismiss(&mut self, seat: usize) -> Result<(), StoreError> {
        let mut changes = self.drop_mail(seat, self.end_for(seat));
        self.entries[seat].done = true;
        let entries = codec::encode(&self.entries);
        changes.push((Key::Seats, Some(&entries)));
        self.store.commit(&changes)
    }

    /// Stores a round that is complete, for these `readers`. Returns the record of its public
    /// parts and that of each reader's mail.
    pub(super) fn add(
        &mut self,
        round: u64,
        posts: &[Option<Posted>],
        readers: &[usize],
    ) -> Result<(Vec<u8>, Vec<Vec<u8>>), StoreError> {
        let post = |from: usize| posts.get(from).copied().flatten();
        let publics: Publics = std::array::from_fn(|from| post(from).map(|(public, _)| public));
        let publics = codec::encode(&publics);
        let mail_for = |&to: &usize| {
            let part = |from| post(from).map_or(Bytes::new(&[]), |(_, private)| private[to]);
            codec::encode::<Parts>(&std::array::from_fn(part))
        };
        let mail: Vec<_> = readers.iter().map(mail_for).collect();

        let mut changes = vec![(Key::Round(round), Some(&*publics))];
        for (&seat, mail) in readers.iter().zip(&mail) {
            if posts[seat].is_some() {
                changes.extend(self.drop_mail(seat, round));
            }
            changes.push((Key::Mail(seat, round), Some(mail)));
            self.entries[seat].mail.end = round + 1;
        }
        let entries = codec::encode(&self.entries);
        changes.push((Key::Seats, Some(&entries)));
        self.store.commit(&changes)?;
        Ok((publics, mail))
    }

    /// The message that delivers a stored round to `seat`.
    pub(super) fn fetch(&self, round: u64, seat: usize) -> Result<Vec<u8>, StoreError> {
        let publics = self.store.require(Key::Round(round))?;
        delivery(round, seat, &publics, &self.store.require(Key::Mail(seat, round))?)
    }

    /// The changes that delete the mail of `seat` from before `round`.
    fn drop_mail<'a>(&mut self, seat: usize, round: u64) -> Vec<Change<'a>> {
        let first = std::mem::replace(&mut self.entries[seat].mail.start, round);
        (first..round).map(|round| (Key::Mail(seat, round), None)).collect()
    }
}

/// The message that delivers a round to `seat`, from the records of its public parts and mail.
pub(super) fn delivery(
    round: u64,
    seat: usize,
    publics: &[u8],
    mail: &[u8],
) -> Result<Vec<u8>, StoreError> {
    let (mut publics, mail): (Publics, Parts) = (codec::decode(publics)?, codec::decode(mail)?);
    let echo = publics[seat].map(|public| blake3::hash(public));
    publics[seat] = echo.as_ref().map(|digest| Bytes::new(digest.as_bytes()));
    let parcel = |from: usize| publics[from].map(|public| Parcel { public, private: mail[from] });
    let parcels = Box::new(std::array::from_fn::<_, SEATS, _>(parcel));
    Ok(codec::encode(&ToGuest::Delivery { round, parcels }))
}
