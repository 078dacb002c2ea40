//! A match among separate machines: a player and a referee, as state machines without I/O.
//!
//! Everything is a round in which each seat that is present posts once: the ceremony, the
//! making of tables, the moves, and both halves of each opening. Each machine computes the whole
//! match from the public parts, so a player helps to open only what it computed itself.

use std::sync::Arc;

use fhe_core::cmux::EvalKey;
use fhe_core::{BackendName, Board, Cmux, Samples, Sealed, codec};
pub use keygen::Seed;
use keygen::{Activity, Audience, Letter, Observer, Party, Post, SeatSet, Tasks};

use crate::game::{Game, Match, Need, News, Pad, excerpt};
use crate::{Error, Move, Report, Scenario};

/// What the open round is for. It is the same for every seat and for the referee.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    /// The key ceremony.
    Ceremony {
        /// The share of its rounds that is done.
        done: f32,
    },
    /// Making tables for later openings, or handing over the share of a seat that leaves.
    Tables,
    /// The moves of a turn. This is the only round for which a seat may be late.
    Moves {
        /// The turn.
        turn: u32,
    },
    /// Either half of an opening.
    Opening {
        /// Whether it is the first, for which a player needs the ciphertexts.
        needs_sealed: bool,
    },
    /// Nothing is left to do.
    Over,
}

/// What a player does in a round of moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Choice {
    /// A move.
    Move(Move),
    /// Stay, now and for good. The seat still takes part in the next round, where it splits its
    /// share among those who remain, and is gone once `present` says so. If all leave at once,
    /// the match ends and they open the scores. Those who remain can then, all together, read
    /// the whole match, this seat's past included.
    Leave,
}

/// What a round can bring.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// A turn has been played.
    Turn {
        /// What this machine may know of it.
        report: Report,
        /// The move that counted for this seat; `Stay` for the referee.
        moved: Move,
    },
    /// The match has ended with these scores.
    Scores(Vec<u8>),
}

/// What a player and the referee have in common: the match, driven by the public parts.
struct Course {
    scenario: Arc<Scenario>,
    /// Without replay, the match is only rehearsed, which gives the shape of each opening.
    replay: bool,
    game: Option<Box<dyn Match>>,
    /// The parcels of the opening that is under way; `None` for those of seats that have left.
    parcels: Vec<Option<(Audience, Sealed)>>,
    /// Whether each seat is still in the match.
    present: Vec<bool>,
}

impl Course {
    fn new(scenario: Arc<Scenario>, replay: bool) -> Self {
        let present = vec![true; scenario.frogs.len()];
        Self { scenario, replay, game: None, parcels: Vec::new(), present }
    }

    fn stage(&self, keys: &Observer) -> Stage {
        match (keys.activity(), self.game.as_ref().map(|game| game.need())) {
            (Some(Activity::Setup(done)), _) => Stage::Ceremony { done },
            (Some(Activity::Upkeep), _) => Stage::Tables,
            (Some(activity), _) => {
                Stage::Opening { needs_sealed: activity == Activity::Announcing }
            }
            (None, Some(Need::Moves(turn))) => Stage::Moves { turn },
            (None, _) => Stage::Over,
        }
    }

    fn note_members(&mut self, keys: &Observer) {
        self.present = (0..self.present.len()).map(|seat| keys.members().contains(seat)).collect();
    }

    fn samples(&self) -> Vec<(Audience, &Samples)> {
        self.parcels
            .iter()
            .flatten()
            .map(|(audience, sealed)| (*audience, &sealed.samples))
            .collect()
    }

    fn work_ahead(&mut self) {
        self.game.iter_mut().for_each(|game| game.work_ahead());
    }

    /// Takes a round of moves: a byte for each move, nothing for a seat that leaves.
    fn take_moves(&mut self, mut keys: Tasks, publics: &[Option<&[u8]>]) -> Result<(), Error> {
        let (game, seats) =
            (self.game.as_mut().ok_or(Error::OutOfTurn("moves"))?, 0..self.scenario.frogs.len());
        let sent = |seat: usize| {
            publics.get(seat).copied().flatten().filter(|_| keys.members().contains(seat))
        };
        if let Some(seat) =
            seats.clone().find(|&seat| sent(seat).is_some_and(|bytes| bytes.len() > 1))
        {
            return Err(Error::NoMove(seat));
        }
        let leavers: SeatSet = seats.clone().filter(|&seat| sent(seat) == Some(&[])).collect();
        if leavers == keys.members() {
            game.end();
            return Ok(());
        }
        game.play(&seats.map(|seat| sent(seat)?.first().copied()).collect::<Vec<_>>());
        Ok(if leavers.is_empty() { Ok(()) } else { keys.dismiss(leavers) }?)
    }

    /// Moves on once the players' task has ended, until there is another task or moves are due.
    fn advance(&mut self, mut keys: Tasks) -> Result<Option<News>, Error> {
        self.note_members(&keys);
        if let (Some(key), Some(seed)) = (keys.take_key(), keys.match_seed()) {
            let board = Board::new(self.scenario.map.size(), BackendName::Cmux);
            let backend = match self.replay {
                true => {
                    Cmux::new(Arc::new(EvalKey::new(&key).ok_or(Error::Impossible)?), seed, board)
                }
                false => Cmux::outline(board),
            };
            self.game = Some(Box::new(Game::new(backend, Arc::clone(&self.scenario), None)));
        }
        let (Some(game), None) = (&mut self.game, keys.activity()) else { return Ok(None) };

        let mut news = None;
        if let Some(opened) = keys.take_opened() {
            let mut opened = opened.into_iter();
            let words: Vec<_> = self
                .parcels
                .iter()
                .map(|parcel| {
                    parcel.as_ref().and_then(|(_, sealed)| Some(sealed.words(&opened.next()??)))
                })
                .collect();
            news = game.opened(&words)?;
            if let Some(News::Turn(report, _)) = &mut news {
                report.ciphertext =
                    excerpt(self.parcels.iter().flatten().map(|(_, sealed)| sealed));
            }
        }
        match game.need() {
            Need::Opening => {
                self.parcels = game
                    .seal()
                    .into_iter()
                    .map(|parcel| keys.reaches(parcel.0).then_some(parcel))
                    .collect();
                keys.open(&self.samples())?;
            }
            Need::Moves(_) | Need::Nothing => {}
        }
        Ok(news)
    }
}

impl News {
    fn into_outcome(self, moved: Move) -> Outcome {
        match self {
            Self::Turn(report, _) => Outcome::Turn { report, moved },
            Self::Scores(scores) => Outcome::Scores(scores),
        }
    }
}

/// The host's side of a match. It holds no share, and its reports hold no views.
pub struct Referee {
    keys: Observer,
    course: Course,
}

impl Referee {
    /// The start of a match.
    pub fn new(scenario: Arc<Scenario>) -> Self {
        Self {
            keys: Observer::for_ceremony(SeatSet::first(scenario.frogs.len()), None)
                .expect("a scenario has 1 to 8 frogs"),
            course: Course::new(scenario, true),
        }
    }

    /// What the open round is for.
    pub fn stage(&self) -> Stage {
        self.course.stage(&self.keys)
    }

    /// Whether each seat is still in the match.
    pub fn present(&self) -> &[bool] {
        &self.course.present
    }

    /// Does what it can before the moves are in.
    pub fn prepare(&mut self) {
        self.course.work_ahead();
    }

    /// Spares the host the work on ciphertexts, when no seat will ask for them. It still learns all
    /// that is public. Only before the ceremony has ended.
    pub fn only_follow(&mut self) {
        self.course.replay = false;
    }

    /// The ciphertexts of this opening, for [`Player::trust`].
    pub fn sealed(&mut self) -> Vec<u8> {
        codec::encode(&self.course.samples().iter().map(|(_, samples)| samples).collect::<Vec<_>>())
    }

    /// Ends the round with each seat's public part, and computes what the next one opens.
    pub fn receive(&mut self, publics: &[Option<&[u8]>]) -> Result<Option<Outcome>, Error> {
        match self.stage() {
            Stage::Moves { .. } => self.course.take_moves(self.keys.tasks(), publics)?,
            _ => self.keys.receive(publics, &[])?,
        }
        Ok(self.course.advance(self.keys.tasks())?.map(|news| news.into_outcome(Move::Stay)))
    }
}

/// One seat's side of a match: a function of its seed, its choices and the letters that it gets.
pub struct Player {
    seat: usize,
    party: Party,
    course: Course,
    /// For the next move. Posting takes it, so that it never hides two.
    pad: Option<Pad>,
    choice: Option<Choice>,
    /// The move of the open round, and the bytes that stand for it.
    posted: Option<(Move, Vec<u8>)>,
    moved: Move,
    witness: [u8; 32],
}

impl Player {
    /// The start of a match. Without `replay`, the player takes the host's word for the ciphertexts.
    ///
    /// # Panics
    /// If the scenario has no such seat.
    pub fn new(scenario: Arc<Scenario>, seat: usize, seed: Seed, replay: bool) -> Self {
        let party = Party::for_ceremony(seat, SeatSet::first(scenario.frogs.len()), None, seed)
            .expect("the seat is one of the scenario's");
        Self {
            seat,
            party,
            course: Course::new(scenario, replay),
            pad: None,
            choice: None,
            posted: None,
            moved: Move::Stay,
            witness: [0; 32],
        }
    }

    /// What the open round is for.
    pub fn stage(&self) -> Stage {
        self.course.stage(self.party.public())
    }

    /// Whether each seat is still in the match.
    pub fn present(&self) -> &[bool] {
        &self.course.present
    }

    /// Does what it can before the moves are in.
    pub fn prepare(&mut self) {
        self.course.work_ahead();
    }

    /// Says what to post in this round of moves.
    pub fn choose(&mut self, choice: Choice) {
        self.choice = Some(choice);
    }

    /// Takes the host's ciphertexts in place of those that a replay would have made.
    pub fn trust(&mut self, sealed: &[u8]) -> Result<(), Error> {
        if self.course.replay || self.stage() != (Stage::Opening { needs_sealed: true }) {
            return Err(Error::OutOfTurn("ciphertexts"));
        }
        let given: Vec<Samples> = codec::decode(sealed).map_err(|_| keygen::Error::Ciphertexts)?;
        // An outline's samples fit no key, so any that are left in place are refused later.
        self.course
            .parcels
            .iter_mut()
            .flatten()
            .zip(given)
            .for_each(|((_, sealed), samples)| sealed.samples = samples);
        Ok(())
    }

    /// This round's post.
    pub fn post(&mut self) -> Result<Post, Error> {
        self.witness = [0; 32];
        match self.stage() {
            Stage::Moves { .. } => {
                let choice =
                    self.choice.take().ok_or(Error::OutOfTurn("a post before a choice"))?;
                let pad = self.pad.take().ok_or(Error::OutOfTurn("a second move"))?;
                let (moved, public) = match choice {
                    Choice::Move(choice) => (choice, vec![pad.hide(choice)]),
                    Choice::Leave => (Move::Stay, Vec::new()),
                };
                self.posted = Some((moved, public.clone()));
                return Ok(Post { public, ..Post::default() });
            }
            Stage::Opening { needs_sealed: true } => {
                let samples = self.course.samples();
                self.party.supply(&samples)?;
                self.witness = samples
                    .iter()
                    .fold(blake3::Hasher::new(), |mut hasher, (_, samples)| {
                        hasher.update(&codec::encode(samples));
                        hasher
                    })
                    .finalize()
                    .into();
            }
            _ => {}
        }
        Ok(self.party.post()?)
    }

    /// A hash of the ciphertexts that the last post began to open, else zeros. The seats must
    /// find theirs equal before they take the round's letters.
    pub fn witness(&self) -> [u8; 32] {
        self.witness
    }

    /// Ends the round with each seat's letter, and computes what the next one opens.
    pub fn receive(&mut self, letters: &[Option<Letter>]) -> Result<Option<Outcome>, Error> {
        if let Stage::Moves { .. } = self.stage() {
            let publics: Vec<_> =
                letters.iter().map(|letter| letter.map(|letter| letter.public)).collect();
            // An echo that read as leaving would have this player hand out its share.
            self.moved = match (self.posted.take(), publics.get(self.seat).copied().flatten()) {
                (_, None) => Move::Stay,
                (Some((moved, posted)), Some(echo)) if posted == echo => moved,
                _ => return Err(Error::Altered),
            };
            (self.pad, self.choice, self.witness) = (None, None, [0; 32]);
            self.course.take_moves(self.party.tasks(), &publics)?;
        } else {
            self.party.receive(letters, &[])?;
        }
        if !self.party.public().members().contains(self.seat) {
            self.course.note_members(self.party.public());
            return Ok(None);
        }
        let news = self.course.advance(self.party.tasks())?;
        if let Some(News::Turn(_, pads)) = &news {
            self.pad = pads.first().copied();
        }
        Ok(news.map(|news| news.into_outcome(self.moved)))
    }
}
