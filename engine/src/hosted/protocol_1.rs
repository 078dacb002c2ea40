//! Matches that release 0.1.0 stored, under protocol 1.
//!
//! A finished one keeps its turns and its scores. An unfinished one begins again under today's
//! protocol, without an audit, since its players never agreed to one. It keeps its key, so the
//! set-up draws come out as before, and each seat gives its stored actions again by itself. Every
//! turn must then show what it showed before, or the match stops.
//!
//! Two kinds cannot go on. Draws during play were numbered by the old circuits, and the actions of
//! a player who has left are known to nobody.

use fhe_core::cmux::{N, Params, PublicKey, TRACE_STEPS};
use fhe_core::codec;
use keygen::channel::Secret;
use keygen::{Seed, Share};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::charter::Charter;
use super::guest::Identity;
use super::host::Seats;
use super::summary::{Seating, load_turn, save_turn};
use super::{Digest, Key, MemoryStore, Store, StoreError, digest};
use crate::{Finding, Game, Profile, Terms, Verdict};

/// The round in which the players showed their parts of the joint seed.
const SEED_ROUND: u64 = 3;
/// The rounds that carried the key: eight of the rotation key, the small rows, and those for `S^2`.
const KEY_ROUNDS: u64 = 10;
/// The round number in front of every public part of the key protocols.
const PREFIX: usize = 8;

/// The records of format 1, by their kind.
const fn old(kind: u8, number: u64) -> Key {
    Key { kind, seat: 0, number }
}
const ENDING: Key = old(2, 0);
const SCENARIO: Key = old(3, 0);
const SEATS: Key = old(5, 0);
const LEAVING: Key = old(10, 0);
const ROUND: u8 = 6;
const CHOICE: u8 = 8;

/// What only the game knows of release 0.1.0.
pub struct Dialect<G> {
    /// The game for the text that a guest stored.
    pub game: fn(&str) -> Result<G, String>,
    /// The digest by which a host's store named its game.
    pub digest: fn(&G) -> [u8; 32],
    /// The game that went by the same name in that release, if it was another.
    pub predecessor: fn(&G) -> Option<G>,
    /// The actions as text, in the order of their stored numbers.
    pub actions: &'static [&'static str],
    /// Whether the game draws anything after its set-up.
    pub draws_in_play: fn(&G) -> bool,
}

/// The records of a match in today's format.
pub enum Migrated {
    /// They replace the old store.
    Whole(MemoryStore),
    /// They only show the turns. The old store must be left as it is, for release 0.1.0 to finish.
    ForShow(MemoryStore),
}

/// What a seat brings into the new beginning.
#[derive(Serialize, Deserialize)]
pub(super) struct Heir {
    /// The game's configuration, in JSON.
    pub config: String,
    /// The seed of the rolls and the seat's share, if the old ceremony was complete.
    pub key: Option<([u8; 32], Share)>,
    /// Its action in each turn from 1; `None` where it was late.
    pub actions: Vec<Option<String>>,
}

/// A seat's log lacks its own terms of the public key, and has their digests instead. So the host
/// sends them, and the seat checks them.
#[derive(Serialize, Deserialize)]
pub(super) struct PartialKey {
    players: usize,
    joint_seed: [u8; 32],
    /// For each round, the sum of the others' terms and the digest of this seat's public part.
    rounds: Vec<(Vec<u64>, Digest)>,
}

impl PartialKey {
    /// The public key, if `own` are this seat's public parts.
    pub fn complete(mut self, own: &[ByteBuf]) -> Option<PublicKey> {
        (own.len() == self.rounds.len()).then_some(())?;
        for ((sum, expected), public) in self.rounds.iter_mut().zip(own) {
            (digest(public) == *expected).then(|| add_terms(sum, public))?;
        }
        public_key(self.players, &self.joint_seed, self.rounds.into_iter().map(|(sum, _)| sum))
    }
}

fn add_terms(sum: &mut Vec<u64>, public: &[u8]) {
    let words = public.get(PREFIX..).unwrap_or_default().as_chunks().0;
    sum.resize(words.len(), 0);
    sum.iter_mut()
        .zip(words)
        .for_each(|(sum, word)| *sum = sum.wrapping_add(u64::from_le_bytes(*word)));
}

fn public_key(
    players: usize,
    joint_seed: &[u8; 32],
    sums: impl IntoIterator<Item = Vec<u64>>,
) -> Option<PublicKey> {
    let mut sums: Vec<_> = sums.into_iter().collect();
    let (square_bodies, small_rows) = (sums.pop()?, sums.pop()?);
    let triple = Params::TRACE.levels * N;
    let (trace, rest) = small_rows.split_at_checked(TRACE_STEPS * triple)?;
    let (halves, key_switch) = rest.split_at_checked(2 * triple)?;
    let key = PublicKey {
        players,
        seed: blake3::derive_key("frog key masks", joint_seed),
        rotation: sums.concat(),
        trace: trace.into(),
        square: [halves[triple..].iter().map(|word| word.wrapping_neg()).collect(), square_bodies],
        key_switch: key_switch.iter().map(|&body| body as u32).collect(),
    };
    key.params().map(|_| key)
}

fn joint_seed<'a>(contributions: impl Iterator<Item = &'a [u8]>) -> [u8; 32] {
    let mut joint = blake3::Hasher::new_derive_key("frog joint seed");
    contributions.for_each(|contribution| _ = joint.update(contribution));
    joint.finalize().into()
}

fn match_seed(joint_seed: &[u8; 32]) -> [u8; 32] {
    blake3::derive_key("frog match", joint_seed)
}

/// They follow two rounds of introductions, two of greeting, and one more than there are seats for
/// the transfers.
fn key_rounds(seats: usize) -> std::ops::Range<u64> {
    let first = 5 + seats as u64;
    first..first + KEY_ROUNDS
}

fn damaged(cause: impl ToString) -> StoreError {
    StoreError::Damaged(cause.to_string())
}

/// The public part of each seat in a round, as a host stored it; `None` for a seat that was late.
fn host_round(store: &impl Store, round: u64) -> Result<Option<Vec<Option<ByteBuf>>>, StoreError> {
    Ok(store.load::<[Option<ByteBuf>; 8]>(old(ROUND, round))?.map(Vec::from))
}

/// The same as a guest stored it: a message of its own kind, with a digest in place of its own part.
fn guest_round(store: &impl Store, round: u64) -> Result<Option<Vec<Option<ByteBuf>>>, StoreError> {
    let delivery = store.load::<(u32, u64, [Option<(ByteBuf, ByteBuf)>; 8])>(old(ROUND, round))?;
    Ok(delivery.map(|(_, _, parts)| parts.into_iter().map(|parts| Some(parts?.0)).collect()))
}

/// Only a seat that leaves sends an empty public part.
fn has_leaver(publics: &[Option<ByteBuf>]) -> bool {
    publics.iter().flatten().any(|public| public.is_empty())
}

fn terms(terms: Terms) -> Terms {
    Terms { audit: false, quorum: None, ..terms }
}

/// Writes what a match keeps once it is over.
fn conclude<G: Game>(
    new: &mut MemoryStore,
    game: &G,
    seat: Option<u8>,
    verdict: &Verdict,
) -> Result<(), StoreError> {
    new.save(
        Key::CHARTER,
        &Charter::new(game, terms(Terms::default()), [0; 32], None).map_err(damaged)?,
    )?;
    new.save(Key::SEATING, &Seating { seat, profiles: vec![Profile::default(); game.seats()] })?;
    new.save(Key::VERDICT, verdict)
}

fn scored(scores: &[u8]) -> Verdict {
    Verdict::new(Finding::NotAudited, Some(scores.iter().map(|&score| score.into()).collect()))
}

/// Reads the store of a guest in `seat`.
pub fn migrate_guest<G: Game>(
    store: &impl Store,
    seat: u8,
    dialect: &Dialect<G>,
) -> Result<Migrated, StoreError> {
    #[derive(Deserialize)]
    enum Ending {
        Scores(Vec<u8>),
        Left,
    }
    #[derive(Deserialize)]
    enum Choice {
        Action(u32),
        Leave,
    }

    let mut new = MemoryStore::default();
    let identity: Option<(Secret, Seed, bool)> = store.load(SEATS)?;
    if let Some((secret, ..)) = &identity {
        new.save(Key::IDENTITY, &Identity { secret: secret.clone(), seed: Seed::fresh() })?;
    }
    let Some(text) = store.load::<String>(SCENARIO)? else { return Ok(Migrated::Whole(new)) };
    let game = (dialect.game)(&text).map_err(damaged)?;
    let (seats, own) = (game.seats(), usize::from(seat));
    if own >= seats {
        return Err(damaged("it is of a match without this seat"));
    }

    let (mut actions, mut is_stuck, mut rounds) =
        (Vec::new(), store.get(LEAVING)?.is_some(), key_rounds(seats).end);
    let has_key = guest_round(store, rounds - 1)?.is_some();
    while has_key && rounds > 0 {
        let publics = guest_round(store, rounds)?;
        is_stuck |= publics.as_deref().is_some_and(has_leaver);
        match (store.load(old(CHOICE, rounds))?, &publics) {
            (_, Some(publics)) if publics[own].is_none() => actions.push(None),
            (Some(Choice::Action(number)), _) => {
                actions.push(dialect.actions.get(number as usize).map(ToString::to_string))
            }
            (Some(Choice::Leave), _) => is_stuck = true,
            (None, _) => {}
        }
        rounds = if publics.is_some() { rounds + 1 } else { 0 };
    }
    for turn in 0.. {
        let Some(mut played) = load_turn::<G>(store, turn)? else { break };
        played.report.asked = (0..seats).collect();
        played.action = turn.checked_sub(1).and_then(|index| actions.get(index as usize)?.clone());
        save_turn::<G>(&mut new, &played)?;
    }

    if let Some(ending) = store.load(ENDING)? {
        let verdict = match ending {
            Ending::Scores(scores) => scored(&scores),
            Ending::Left => Verdict::new(Finding::Left, None),
        };
        return conclude(&mut new, &game, Some(seat), &verdict).map(|()| Migrated::Whole(new));
    }
    let draws_in_play = (dialect.draws_in_play)(&game);
    if is_stuck || (draws_in_play && guest_round(store, key_rounds(seats).end)?.is_some()) {
        conclude(&mut new, &game, Some(seat), &Verdict::new(Finding::NeedsOldRelease, None))?;
        return new.finish(&[]).map(|()| Migrated::ForShow(new));
    }
    let (_, seed, _) = identity.ok_or_else(|| damaged("it lacks the seed"))?;
    let mut key = None;
    if has_key && !draws_in_play {
        let partial = partial_key(store, &seed, own, seats)?;
        let share = Share::of_ceremony(own, seats, &seed).map_err(damaged)?;
        key = Some((match_seed(&partial.joint_seed), share));
        new.save(Key::PARTIAL_KEY, &partial)?;
    }
    let config = serde_json::to_string(&game).map_err(damaged)?;
    new.save(Key::HEIR, &Heir { config, key, actions })?;
    Ok(Migrated::Whole(new))
}

fn partial_key(
    store: &impl Store,
    seed: &Seed,
    own: usize,
    seats: usize,
) -> Result<PartialKey, StoreError> {
    let publics = |round| {
        let publics = guest_round(store, round)?
            .and_then(|publics| publics.into_iter().take(seats).collect());
        publics.ok_or_else(|| damaged(format!("it lacks round {round}")))
    };
    let (contributions, contribution): (Vec<ByteBuf>, _) =
        (publics(SEED_ROUND)?, seed.derive("contribution", 0));
    let contributions = contributions.iter().enumerate().map(|(seat, public)| match seat == own {
        true => contribution.expose_secret(),
        false => public.get(PREFIX..).unwrap_or_default(),
    });
    let round = |round| {
        let (mut others, mut sum): (Vec<ByteBuf>, _) = (publics(round)?, Vec::new());
        let echo = codec::decode(&others.remove(own))?;
        others.iter().for_each(|public| add_terms(&mut sum, public));
        Ok((sum, echo))
    };
    let rounds = key_rounds(seats).map(round).collect::<Result<_, StoreError>>()?;
    Ok(PartialKey { players: seats, joint_seed: joint_seed(contributions), rounds })
}

/// Reads the store of the host of `game`; `None` if the match cannot go on. It gets `wanted` terms,
/// but for an audit and a quorum.
pub fn migrate_host<G: Game>(
    store: &impl Store,
    game: &G,
    wanted: Terms,
    dialect: &Dialect<G>,
) -> Result<Option<MemoryStore>, StoreError> {
    /// The digest of a seat's claim, the rounds of its mail, and whether it is done.
    type Seat = (Option<Digest>, std::ops::Range<u64>, bool);

    let (mut new, seats) = (MemoryStore::default(), game.seats());
    if let Some(scores) = store.load::<Vec<u8>>(ENDING)? {
        return conclude(&mut new, game, None, &scored(&scores)).map(|()| Some(new));
    }
    let old_seats: Vec<Seat> = store.load(SEATS)?.unwrap_or_default();
    let mut round = key_rounds(seats).end;
    // Everybody has stored the whole ceremony once a later round is complete.
    let has_key = host_round(store, round)?.is_some();
    let mut is_stuck = old_seats.iter().any(|&(.., is_done)| is_done)
        || (has_key && (dialect.draws_in_play)(game));
    while let Some(publics) = host_round(store, round)? {
        (is_stuck, round) = (is_stuck || has_leaver(&publics), round + 1);
    }
    if is_stuck {
        return Ok(None);
    }
    let heritage = has_key.then(|| bequeath(store, &mut new, seats)).transpose()?;
    let claims =
        (0..seats).map(|seat| old_seats.get(seat).and_then(|&(claim, ..)| claim)).collect();
    super::host::found(&mut new, game, terms(wanted), heritage).map_err(damaged)?;
    new.save(Key::SEATS, &Seats { claims, verdicts: vec![None; seats] })?;
    Ok(Some(new))
}

/// Stores the public key, and each seat's terms of it. Returns the seed of the rolls.
fn bequeath(
    store: &impl Store,
    new: &mut MemoryStore,
    seats: usize,
) -> Result<[u8; 32], StoreError> {
    let publics = |round| {
        let publics =
            host_round(store, round)?.and_then(|publics| publics.into_iter().take(seats).collect());
        publics.ok_or_else(|| damaged(format!("it lacks round {round}")))
    };
    let contributions: Vec<ByteBuf> = publics(SEED_ROUND)?;
    let joint_seed =
        joint_seed(contributions.iter().map(|public| public.get(PREFIX..).unwrap_or_default()));
    let (mut sums, mut terms) = (Vec::new(), vec![Vec::new(); seats]);
    for round in key_rounds(seats) {
        let (publics, mut sum): (Vec<ByteBuf>, _) = (publics(round)?, Vec::new());
        publics.iter().for_each(|public| add_terms(&mut sum, public));
        terms.iter_mut().zip(publics).for_each(|(terms, public)| terms.push(public));
        sums.push(sum);
    }
    let key =
        public_key(seats, &joint_seed, sums).ok_or_else(|| damaged("its key is not whole"))?;
    new.save(Key::PUBLIC_KEY, &key)?;
    terms.iter().enumerate().try_for_each(|(seat, terms)| new.save(Key::bequest(seat), terms))?;
    Ok(match_seed(&joint_seed))
}
