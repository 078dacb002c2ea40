//! Whole ceremonies from fixed seeds, carried round by round so that a test can look and lie.

mod honest;
mod liars;

use fhe_core::cmux::Params;

use super::{Round, add_summands};
use crate::{Error, Party, Post, SeatSet, Seed, setup};

fn seeds(players: usize) -> Vec<Seed> {
    (0..players).map(|rank| Seed::from_bytes([rank as u8 + 1; 32])).collect()
}

fn true_sum(posts: &[Post]) -> Vec<u8> {
    add_summands(&posts.iter().map(|post| &post.summand[..]).collect::<Vec<_>>()).unwrap()
}

/// The players of one ceremony, by rank.
struct Run {
    params: Params,
    members: SeatSet,
    parties: Vec<Party>,
}

impl Run {
    fn new(members: SeatSet) -> Self {
        let party = |(seat, seed)| Party::for_ceremony(seat, members, None, seed).unwrap();
        let parties = members.iter().zip(seeds(members.len())).map(party).collect();
        Self { params: Params::for_players(members.len()).unwrap(), members, parties }
    }

    /// A run whose open round is `round`.
    fn until(members: SeatSet, round: Round) -> Self {
        let mut run = Self::new(members);
        while run.round() != Some(setup::Round::Ceremony(round)) {
            run.step();
        }
        run
    }

    fn round(&self) -> Option<setup::Round> {
        self.parties[0].public().setup.as_ref()?.round(0)
    }

    fn post(&mut self) -> Vec<Post> {
        self.parties.iter_mut().map(|party| party.post().unwrap()).collect()
    }

    /// Ends the round for the player of this rank.
    fn deliver(&mut self, rank: usize, posts: &[Post], sum: &[u8]) -> Result<(), Error> {
        let reader = self.members.iter().nth(rank).unwrap();
        let letter = |seat| Some(posts[self.members.rank(seat)?].letter(reader));
        let letters: Vec<_> = (0..Params::MAX_PLAYERS).map(letter).collect();
        self.parties[rank].receive(&letters, sum)
    }

    /// Runs one round honestly, and returns what was sent.
    fn step(&mut self) -> Vec<Post> {
        let posts = self.post();
        let sum = true_sum(&posts);
        (0..posts.len()).for_each(|rank| self.deliver(rank, &posts, &sum).unwrap());
        posts
    }
}
