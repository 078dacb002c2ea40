//! Every player of a match in one process, each still a party of its own.

use std::sync::Arc;

use fhe_core::cmux::{EvalKey, Params, PublicKey};
use fhe_core::{Board, Cmux, Engine, Progress, Sealed};
use rayon::prelude::*;

use crate::{Activity, Audience, Error, KeySet, Party, Post, SeatSet, Seed, Share, add_summands};

/// The players of a local match. It carries their posts, and never puts their shares together.
#[derive(Debug)]
pub struct Circle {
    pub(crate) parties: Vec<Party>,
    uploads: Vec<u64>,
}

fn seats(players: usize) -> Result<SeatSet, Error> {
    (players <= Params::MAX_PLAYERS).then(|| SeatSet::first(players)).ok_or(Error::Seats)
}

impl Circle {
    /// Runs the ceremony for `players`, and returns the back end under their new key.
    pub fn with_new_key(
        players: usize,
        board: Board,
        progress: &Progress,
    ) -> Result<(Self, Cmux), Error> {
        let (circle, key) =
            Self::ceremony(seats(players)?.iter().map(|_| Seed::fresh()).collect(), progress)?;
        circle.with_backend(&key, board)
    }

    /// Seats the holders of stored keys, and returns the back end for a new match under them.
    pub fn with_keys(keys: KeySet, board: Board) -> Result<(Self, Cmux), Error> {
        Self::with_shares(keys.shares)?.with_backend(&keys.public, board)
    }

    /// Seats the holders of these shares.
    pub fn with_shares(shares: Vec<Share>) -> Result<Self, Error> {
        let members = seats(shares.len())?;
        let parties = shares
            .into_iter()
            .enumerate()
            .map(|(seat, share)| Party::with_share(seat, members, None, Seed::fresh(), share));
        Self::set_up(parties.collect::<Result<_, _>>()?, &|_| {})
    }

    pub(crate) fn ceremony(
        seeds: Vec<Seed>,
        progress: &Progress,
    ) -> Result<(Self, PublicKey), Error> {
        let members = seats(seeds.len())?;
        let parties = seeds
            .into_iter()
            .enumerate()
            .map(|(seat, seed)| Party::for_ceremony(seat, members, None, seed));
        let mut circle = Self::set_up(parties.collect::<Result<_, _>>()?, &|done| {
            progress("Making keys", done)
        })?;
        progress("Making keys", 1.0);
        // Every party has summed the same rows.
        let key = circle.parties.iter_mut().filter_map(|party| party.tasks().take_key()).last();
        Ok((circle, key.expect("the ceremony has ended")))
    }

    fn set_up(parties: Vec<Party>, progress: &dyn Fn(f32)) -> Result<Self, Error> {
        let mut circle = Self { uploads: vec![0; parties.len()], parties };
        while let Some(Activity::Setup(done)) =
            circle.parties.first().ok_or(Error::Seats)?.public().activity()
        {
            progress(done);
            circle.round()?;
        }
        Ok(circle)
    }

    fn with_backend(self, key: &PublicKey, board: Board) -> Result<(Self, Cmux), Error> {
        let backend = self.backend(Arc::new(EvalKey::new(key).ok_or(Error::Ciphertexts)?), board);
        Ok((self, backend))
    }

    /// The back end for this circle's match. Two from one circle would draw the same random
    /// bits, so a game takes one alone.
    pub(crate) fn backend(&self, key: Arc<EvalKey>, board: Board) -> Cmux {
        Cmux::new(
            key,
            self.parties[0].public().match_seed().expect("the greeting has ended"),
            board,
        )
    }

    /// Runs one round, and returns what was sent in it.
    pub(crate) fn round(&mut self) -> Result<Vec<Post>, Error> {
        let posts: Vec<Post> =
            self.parties.par_iter_mut().map(Party::post).collect::<Result<_, _>>()?;
        self.uploads.iter_mut().zip(&posts).for_each(|(total, post)| *total += post.size() as u64);
        let sum = add_summands(&posts.iter().map(|post| &post.summand[..]).collect::<Vec<_>>())?;
        let deliver = |(seat, party): (usize, &mut Party)| {
            let letters: Vec<_> = posts.iter().map(|post| Some(post.letter(seat))).collect();
            party.receive(&letters, &sum)
        };
        self.parties.par_iter_mut().enumerate().try_for_each(deliver)?;
        Ok(posts)
    }

    /// Gives every party a task, and runs rounds until it is done.
    fn run(
        &mut self,
        task: impl Fn(&mut Party) -> Result<(), Error> + Send + Sync,
    ) -> Result<(), Error> {
        // One trip into the thread pool serves all the rounds.
        rayon::scope(|_| {
            self.parties.par_iter_mut().try_for_each(task)?;
            while self.parties[0].public().activity().is_some() {
                self.round()?;
            }
            Ok(())
        })
    }

    /// The bytes that each player has sent so far.
    pub fn uploads(&self) -> &[u64] {
        &self.uploads
    }

    /// Makes sure now that the next `bits` can be opened without first making tables.
    pub fn stock_up(&mut self, bits: usize) -> Result<(), Error> {
        self.run(|party| party.tasks().stock_up(bits))
    }

    /// Opens each parcel to its audience, and returns the words that the audience got.
    pub fn open(&mut self, parcels: &[(Audience, Sealed)]) -> Result<Vec<Vec<u32>>, Error> {
        let samples: Vec<_> =
            parcels.iter().map(|(audience, sealed)| (*audience, &sealed.samples)).collect();
        self.run(|party| party.tasks().open(&samples).and_then(|()| party.supply(&samples)))?;
        let opened: Vec<_> =
            self.parties.iter_mut().filter_map(|party| party.tasks().take_opened()).collect();
        let words = |(index, (_, sealed)): (usize, &(Audience, Sealed))| {
            let bits = opened.iter().find_map(|parcels| parcels[index].as_ref());
            sealed.words(bits.expect("an audience gets its parcels"))
        };
        Ok(parcels.iter().enumerate().map(words).collect())
    }

    /// Computes `words` and opens them to `audience`.
    pub fn reveal<B: Engine>(
        &mut self,
        b: &B,
        audience: Audience,
        words: &[B::Word],
    ) -> Result<Vec<u32>, Error> {
        Ok(self.open(&[(audience, b.seal(&[words]).remove(0))])?.remove(0))
    }

    /// Turns a player's `value` into a secret word of `width` bits, and refuses one that needs
    /// more. See [`input_bits`](Self::input_bits).
    pub fn input<B: Engine>(
        &mut self,
        b: &B,
        seat: usize,
        value: u32,
        width: usize,
    ) -> Result<B::Word, Error> {
        // A word has at most 32 bits, and any above those would be zero.
        let places = width.min(u32::BITS as usize);
        if u64::from(value) >> places != 0 {
            return Err(Error::TooWide { value, width });
        }
        let bits: Vec<bool> = (0..places).map(|place| value >> place & 1 == 1).collect();
        Ok(b.pack(self.input_bits(b, seat, &bits)?))
    }

    /// Turns any number of a player's bits into secret ones. A fresh pad is opened to that player,
    /// who publishes the bits XOR the pad. Any bits are possible, so the rules must give each
    /// pattern a meaning.
    pub fn input_bits<B: Engine>(
        &mut self,
        b: &B,
        seat: usize,
        bits: &[bool],
    ) -> Result<Vec<B::Bit>, Error> {
        let pad = b.random(bits.len());
        let words: Vec<_> = pad.iter().map(|bit| b.pack([bit.clone()])).collect();
        let opened = self.reveal(b, Audience::Seat(seat), &words)?;
        let sent = bits.iter().zip(opened).map(|(&bit, pad)| bit ^ (pad == 1));
        Ok(pad.iter().zip(sent).map(|(pad, sent)| b.unmask(pad, sent)).collect())
    }
}
