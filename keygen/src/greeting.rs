//! The first two rounds of every match: a seed that nobody chose, and base transfers.

use rayon::prelude::*;

use crate::mail::{Inbox, Outbox};
use crate::transfer::{Answered, Invited, Link};
use crate::{Error, Fault, Seed};

const CONTRIBUTION_BYTES: usize = 32;

fn commit(seat: usize, contribution: &[u8]) -> [u8; 32] {
    blake3::Hasher::new_derive_key("frog seed commitment")
        .update(&[seat as u8])
        .update(contribution)
        .finalize()
        .into()
}

/// What everybody has committed to.
pub struct Commitments(Vec<Vec<u8>>);

impl Commitments {
    pub fn read(publics: &Inbox, players: usize) -> Result<Self, Error> {
        (0..players)
            .map(|seat| publics.bytes(seat, CONTRIBUTION_BYTES).map(<[u8]>::to_vec))
            .collect::<Result<_, _>>()
            .map(Self)
    }

    /// The hash of all contributions, which is uniform if one of them is.
    pub fn joint_seed(&self, publics: &Inbox) -> Result<[u8; 32], Error> {
        let mut joint = blake3::Hasher::new_derive_key("frog joint seed");
        for (seat, commitment) in self.0.iter().enumerate() {
            let contribution = publics.bytes(seat, CONTRIBUTION_BYTES)?;
            if commit(seat, contribution)[..] != commitment[..] {
                return Err(publics.blame(seat, Fault::BrokenCommitment));
            }
            joint.update(contribution);
        }
        Ok(joint.finalize().into())
    }
}

/// Something for each other seat, by seat.
pub type Peers<T> = Vec<Option<T>>;

/// A player that has committed.
pub struct Committed(Peers<Invited>);

/// A player that has everybody's commitment, and so may show its contribution.
pub struct Revealing(Peers<(Answered, Vec<u8>)>);

/// Takes each peer's state one round further with the `size` bytes that it sent.
fn advance<T: Send, U: Send>(
    peers: Peers<T>,
    privates: &Inbox,
    size: usize,
    step: impl Fn(T, &[u8]) -> Result<U, Fault> + Sync,
) -> Result<Peers<U>, Error> {
    let one = |seat, state| {
        step(state, privates.bytes(seat, size)?).map_err(|fault| privates.blame(seat, fault))
    };
    peers
        .into_par_iter()
        .enumerate()
        .map(|(seat, state)| state.map(|state| one(seat, state)).transpose())
        .collect()
}

impl Committed {
    pub fn post(seed: &Seed, seat: usize, players: usize, out: &mut Outbox) -> Self {
        out.announce(&commit(seat, &*seed.derive("contribution", 0)));
        let mut invite = |peer| {
            let (invited, invitation) = Invited::new(seed, peer);
            out.tell(peer, &invitation);
            invited
        };
        Self((0..players).map(|peer| (peer != seat).then(|| invite(peer))).collect())
    }

    pub fn receive(self, privates: &Inbox) -> Result<Revealing, Error> {
        advance(self.0, privates, Invited::BYTES, Invited::answer).map(Revealing)
    }
}

impl Revealing {
    pub fn post(&self, seed: &Seed, out: &mut Outbox) {
        out.announce(&*seed.derive("contribution", 0));
        for (peer, state) in self.0.iter().enumerate() {
            state.as_ref().inspect(|(_, answer)| out.tell(peer, answer));
        }
    }

    pub fn receive(self, privates: &Inbox) -> Result<Peers<Link>, Error> {
        advance(self.0, privates, Answered::BYTES, |(answered, _), answer| answered.link(answer))
    }
}
