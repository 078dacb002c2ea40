//! The first two rounds of every match: a seed that nobody chose, and the links for oblivious
//! transfer (`docs/protocol/transfers.md`, "Greeting").

use rayon::prelude::*;

use crate::mail::{Inbox, Outbox, Peers};
use crate::transfer::{Answered, Invited, Link};
use crate::{Error, Fault, Seed};

/// A commitment in the first round, and a contribution in the second.
pub const PUBLIC_BYTES: usize = 32;

/// Each purpose has base transfers of its own. What a cheat might learn of the tables' link over
/// a long match then says nothing about the ceremony's messages.
const PURPOSES: [&str; 2] = ["table link", "ceremony link"];

fn commit(rank: usize, contribution: &[u8]) -> [u8; 32] {
    blake3::derive_key("frog seed commitment", &[&[rank as u8], contribution].concat())
}

/// What everybody has committed to.
pub struct Commitments(Vec<Vec<u8>>);

impl Commitments {
    pub fn read(publics: &Inbox) -> Result<Self, Error> {
        Ok(Self(publics.all(|_| PUBLIC_BYTES)?.into_iter().map(Vec::from).collect()))
    }

    /// Step G3, run by everybody: the hash of all contributions, which is uniform if one is.
    pub fn joint_seed(&self, publics: &Inbox) -> Result<[u8; 32], Error> {
        let contributions = publics.all(|_| PUBLIC_BYTES)?;
        match (0..self.0.len()).find(|&rank| self.0[rank] != commit(rank, contributions[rank])) {
            Some(rank) => Err(publics.blame(rank, Fault::BrokenCommitment)),
            None => Ok(blake3::derive_key("frog joint seed", &contributions.concat())),
        }
    }
}

/// What the greeting leaves to a member.
pub struct Links {
    pub tables: Peers<Link>,
    /// All `None` if there is no ceremony.
    pub ceremony: Peers<Link>,
}

/// One member's side of the greeting. By rank, it has a link in the making for each purpose, and
/// none with itself.
#[derive(Default)]
pub struct Greeting {
    invited: Vec<Vec<Invited>>,
    answered: Vec<Vec<(Answered, Vec<u8>)>>,
}

/// Takes each link one round further with the `size` bytes that its peer sent for it.
fn advance<T: Send, U: Send>(
    links: Vec<Vec<T>>,
    privates: &Inbox,
    size: usize,
    step: impl Fn(T, &[u8]) -> Result<U, Fault> + Sync,
) -> Result<Vec<Vec<U>>, Error> {
    let parts = privates.all(|rank| links[rank].len() * size)?;
    let with_peer = |(links, part): (Vec<T>, &[u8])| {
        links.into_iter().zip(part.chunks(size)).map(|(link, bytes)| step(link, bytes)).collect()
    };
    // All results are gathered first, so that who is blamed does not depend on the threads.
    let results: Vec<Result<_, _>> = links.into_par_iter().zip(parts).map(with_peer).collect();
    let blamed =
        |(rank, result): (_, Result<_, _>)| result.map_err(|fault| privates.blame(rank, fault));
    results.into_iter().enumerate().map(blamed).collect()
}

impl Greeting {
    /// Step G1, run by every member: commits to its contribution, and starts its links.
    pub fn commit(
        &mut self,
        seed: &Seed,
        rank: usize,
        members: usize,
        has_ceremony: bool,
        out: &mut Outbox,
    ) {
        out.announce(&commit(rank, seed.derive("contribution", 0).expose_secret()));
        let invite = |peer: usize| {
            let purposes =
                PURPOSES[..1 + usize::from(has_ceremony)].iter().filter(|_| peer != rank);
            purposes.map(|purpose| Invited::new(seed, purpose, rank, peer)).unzip()
        };
        let invitations: Vec<Vec<Vec<u8>>>;
        (self.invited, invitations) = (0..members).into_par_iter().map(invite).unzip();
        invitations.iter().enumerate().for_each(|(peer, parts)| out.tell(peer, &parts.concat()));
    }

    pub fn receive_commitments(&mut self, privates: &Inbox) -> Result<(), Error> {
        let invited = std::mem::take(&mut self.invited);
        self.answered = advance(invited, privates, Invited::BYTES, Invited::answer)?;
        Ok(())
    }

    /// Step G2, run by every member once it has all commitments: shows its contribution.
    pub fn reveal(&self, seed: &Seed, out: &mut Outbox) {
        out.announce(seed.derive("contribution", 0).expose_secret());
        for (peer, links) in self.answered.iter().enumerate() {
            links.iter().for_each(|(_, answer)| out.tell(peer, answer));
        }
    }

    pub fn finish(&mut self, privates: &Inbox) -> Result<Links, Error> {
        let answered = std::mem::take(&mut self.answered);
        let links =
            advance(answered, privates, Answered::BYTES, |(own, _), answer| own.link(answer))?;
        let by_purpose = links.into_iter().map(Vec::into_iter).map(|mut it| (it.next(), it.next()));
        let (tables, ceremony) = by_purpose.unzip();
        Ok(Links { tables, ceremony })
    }
}
