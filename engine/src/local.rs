//! A match with every seat in one process.

use std::rc::Rc;

use fhe_core::{
    BackendName, Board, Clear, Cmux, Cost, Encoding, Engine, Progress, Sealed, TerrainCheck,
};
use keygen::{Audience, Circle, KeySet, SeatSet};
use rand::SeedableRng;
use rand_chacha::ChaCha20Rng;

use crate::course::{Course, Draws, InputRound, Reply, Request, Sent, Setup, Step};
use crate::{Game, Impossible, Record, ReportOf};

/// Why a local match cannot start or go on.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The back end has no such encoding.
    #[error("the {backend} back end cannot use the {encoding} encoding")]
    Encoding {
        /// The back end that was asked for.
        backend: BackendName,
        /// The encoding that was asked for.
        encoding: Encoding,
    },
    /// The program was built without this back end.
    #[error("this program has no {0} back end; build it with the feature `stock`")]
    NotBuilt(BackendName),
    /// A turn got too few or too many actions.
    #[error("this turn takes {asked} actions, one for each seat that is asked, not {given}")]
    ActionCount {
        /// How many seats are asked.
        asked: usize,
        /// How many actions were given.
        given: usize,
    },
    /// An action is not of the kind that the rules asked of this seat.
    #[error("that is not the kind of action that seat {0} is asked for in this turn")]
    NotAsked(usize),
    /// A turn was played after the last.
    #[error("the match has ended, and takes no more actions")]
    Over,
    /// Stored keys are for another number of players.
    #[error("the keys are for {players} players, and the game has {seats} seats")]
    KeyCount {
        /// How many players hold the keys.
        players: usize,
        /// How many seats there are.
        seats: usize,
    },
    /// Stored keys were given to a back end that makes its own.
    #[error("stored keys are for the cmux back end, not for {0}")]
    KeyBackend(BackendName),
    /// The ceremony or an opening failed.
    #[error(transparent)]
    Protocol(#[from] keygen::Error),
    /// An opening gave something that the rules cannot produce.
    #[error(transparent)]
    Impossible(#[from] Impossible),
}

/// How a local match is computed.
#[derive(Default)]
pub struct Options {
    /// The back end.
    pub backend: BackendName,
    /// The encoding of places; by default the back end's cheapest.
    pub encoding: Option<Encoding>,
    /// How the map is read; by default the back end's cheapest way.
    pub terrain: Option<TerrainCheck>,
    /// Fixes the game's draws, which are then no secret. It never touches a key.
    pub seed: Option<u64>,
    /// Stored keys for `cmux`, in place of a new ceremony.
    pub keys: Option<KeySet>,
}

/// The board of a game, with the methods that are cheapest on `backend`.
pub(crate) fn board(game: &impl Game, backend: BackendName) -> Board {
    game.board_size().map_or(Board::NONE, |size| Board::new(size, backend))
}

impl Options {
    fn board(&self, game: &impl Game) -> Result<Board, Error> {
        let (backend, cheapest) = (self.backend, board(game, self.backend));
        let encoding = self.encoding.unwrap_or(cheapest.encoding);
        if !backend.supports(encoding) {
            return Err(Error::Encoding { backend, encoding });
        }
        Ok(Board { encoding, terrain: self.terrain.unwrap_or(cheapest.terrain), ..cheapest })
    }

    fn setup(&self, game: &impl Game, base: Setup) -> Setup {
        let seeded = |seed| Draws::Seeded(ChaCha20Rng::seed_from_u64(seed).into());
        let draws = self.seed.map_or(Draws::Secret, seeded);
        Setup { draws, viewers: SeatSet::first(game.seats()), ..base }
    }
}

fn course<G: Game>(b: impl Engine, game: &G, setup: Setup) -> Course<G> {
    Course::new(Rc::new(b), game.clone(), setup)
}

/// A match with every seat in one process.
pub struct Local<G: Game> {
    game: G,
    backend: BackendName,
    /// The players. The rules never get to see them.
    circle: Option<Circle>,
    course: Course<G>,
    report: Option<ReportOf<G>>,
    /// The inputs that the course waits for, until the match ends.
    round: Option<InputRound>,
    scores: Option<Vec<u32>>,
    records: bool,
    record: Option<Record>,
    openings: Vec<Vec<(Audience, Sealed)>>,
}

impl<G: Game> Local<G> {
    /// Makes keys, and plays turn 0.
    pub fn start(game: impl Into<G>, options: Options, progress: Progress) -> Result<Self, Error> {
        Self::with_keys(game.into(), options, progress, Setup::default())
    }

    /// The same, and keeps a [`record`](Self::record). The draws are opened for it along the way.
    pub fn recorded(
        game: impl Into<G>,
        options: Options,
        progress: Progress,
    ) -> Result<Self, Error> {
        Self::with_keys(game.into(), options, progress, Setup { records: true, ..Setup::default() })
    }

    /// The same as [`start`](Self::start), and makes the checkpoints of a hosted match. They are
    /// thrown away, so this serves only to measure what they cost.
    pub fn checkpointed(
        game: impl Into<G>,
        options: Options,
        progress: Progress,
    ) -> Result<Self, Error> {
        Self::with_keys(
            game.into(),
            options,
            progress,
            Setup { checkpoints: true, ..Setup::default() },
        )
    }

    fn with_keys(
        game: G,
        options: Options,
        progress: Progress,
        base: Setup,
    ) -> Result<Self, Error> {
        let (board, setup) = (options.board(&game)?, options.setup(&game, base));
        let (seats, records) = (game.seats(), setup.records);
        #[cfg(feature = "stock")]
        let dealt = |secret| Circle::with_shares(keygen::Share::deal(secret, seats));
        let (circle, course) = match (options.backend, options.keys) {
            (BackendName::Cmux, Some(keys)) if keys.players() != seats => {
                return Err(Error::KeyCount { players: keys.players(), seats });
            }
            (BackendName::Cmux, keys) => {
                let (circle, b) = keys.map_or_else(
                    || Circle::with_new_key(seats, board, &progress),
                    |keys| Circle::with_keys(keys, board),
                )?;
                (Some(circle), course(b.reporting_to(progress), &game, setup))
            }
            (backend, Some(_)) => return Err(Error::KeyBackend(backend)),
            (BackendName::Clear, None) => (None, course(Clear(board.size), &game, setup)),
            #[cfg(feature = "stock")]
            (BackendName::Boolean, None) => {
                let (key, secret) = fhe_core::BooleanKey::generate();
                let b = fhe_core::Boolean::new(key.into(), board).reporting_to(progress);
                (Some(dealt(secret)?), course(b, &game, setup))
            }
            #[cfg(feature = "stock")]
            (BackendName::Integer, None) => {
                let (key, secret) = fhe_core::IntegerKey::generate();
                let b = fhe_core::Integer::new(key.into(), board).reporting_to(progress);
                (Some(dealt(secret)?), course(b, &game, setup))
            }
            #[cfg(not(feature = "stock"))]
            (backend, None) => return Err(Error::NotBuilt(backend)),
        };
        Self::on(game, options.backend, circle, course, records)
    }

    /// Plays the back end's circuits on plain bits, with no keys, to count or to test them.
    pub fn rehearse(game: impl Into<G>, options: &Options) -> Result<Self, Error> {
        let game = game.into();
        let (board, setup) = (options.board(&game)?, options.setup(&game, Setup::default()));
        let course = match options.backend {
            BackendName::Cmux => course(Cmux::rehearsal(board), &game, setup),
            BackendName::Clear => course(Clear(board.size), &game, setup),
            #[cfg(feature = "stock")]
            BackendName::Boolean => course(fhe_core::Boolean::rehearsal(board), &game, setup),
            #[cfg(feature = "stock")]
            BackendName::Integer => course(fhe_core::Integer::rehearsal(board), &game, setup),
            #[cfg(not(feature = "stock"))]
            backend => return Err(Error::NotBuilt(backend)),
        };
        Self::on(game, options.backend, None, course, false)
    }

    fn on(
        game: G,
        backend: BackendName,
        circle: Option<Circle>,
        course: Course<G>,
        records: bool,
    ) -> Result<Self, Error> {
        let (report, round, scores, record) = (None, None, None, None);
        let mut local = Self {
            game,
            backend,
            circle,
            course,
            report,
            round,
            scores,
            records,
            record,
            openings: Vec::new(),
        };
        local.run(Reply::None)?;
        Ok(local)
    }

    /// Runs the course until it needs actions, has played its last turn, or has its scores.
    fn run(&mut self, mut reply: Reply) -> Result<(), Error> {
        loop {
            reply = match self.course.advance(reply)? {
                Step::Request(Request::Open(parcels)) => {
                    let reply = match &mut self.circle {
                        Some(circle) => {
                            Reply::Opened(circle.open(&parcels)?.into_iter().map(Some).collect())
                        }
                        None => Reply::without_key(&parcels),
                    };
                    if !parcels.iter().all(|(_, sealed)| sealed.is_public()) {
                        self.openings.push(parcels);
                    }
                    reply
                }
                Step::Request(Request::Inputs(round)) if round.shuffle.is_some() => {
                    self.reply(|seat| round.hide_permutation(seat, &mut rand::rng()))
                }
                Step::Request(Request::Inputs(round)) => {
                    self.round = Some(round);
                    return Ok(());
                }
                Step::Report(report) => {
                    if self.report.insert(report).asked.is_empty() {
                        return Ok(());
                    }
                    Reply::None
                }
                Step::Checkpoint(_) => Reply::None,
                Step::Scores(scores) => {
                    self.scores = Some(scores);
                    return Ok(());
                }
            };
        }
    }

    fn reply(&self, bytes: impl FnMut(usize) -> Option<Vec<u8>>) -> Reply {
        let seats = self.game.seats();
        Reply::Inputs(Sent {
            bytes: (0..seats).map(bytes).collect(),
            present: SeatSet::first(seats),
        })
    }

    /// The game.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The outcome of the last turn; turn 0 before any action.
    pub fn report(&self) -> &ReportOf<G> {
        self.report.as_ref().expect("turn 0 is played at the start")
    }

    /// Does what it can before the actions are known, so that the turn itself is quick.
    pub fn prepare(&mut self) -> Result<(), Error> {
        self.course.work_ahead();
        Ok(())
    }

    /// Whether `action` is of the kind that `seat` is asked for.
    pub fn check(&self, seat: usize, action: &G::Action) -> Result<(), Error> {
        self.hide(seat, action).map(drop)
    }

    fn hide(&self, seat: usize, action: &G::Action) -> Result<Vec<u8>, Error> {
        let round = self.round.as_ref().ok_or(Error::Over)?;
        let is_asked = round.asked().contains(seat);
        let bytes = is_asked.then(|| round.hide(seat, &self.game.encode(action)));
        bytes.flatten().ok_or(Error::NotAsked(seat))
    }

    /// Plays a turn with one action for each seat that the last report asked.
    pub fn play(&mut self, actions: &[G::Action]) -> Result<&ReportOf<G>, Error> {
        self.play_some(&actions.iter().cloned().map(Some).collect::<Vec<_>>())
    }

    /// The same, where `None` stands for a seat that was late.
    pub fn play_some(&mut self, actions: &[Option<G::Action>]) -> Result<&ReportOf<G>, Error> {
        let asked = self.round.as_ref().ok_or(Error::Over)?.asked();
        if actions.len() != asked.len() {
            return Err(Error::ActionCount { asked: asked.len(), given: actions.len() });
        }
        let mut bytes = vec![None; self.game.seats()];
        for (seat, action) in asked.iter().zip(actions) {
            bytes[seat] = action.as_ref().map(|action| self.hide(seat, action)).transpose()?;
        }
        self.round = None;
        self.openings.clear();
        self.run(self.reply(|seat| bytes[seat].take()))?;
        Ok(self.report())
    }

    /// Whether the match has ended.
    pub fn is_over(&self) -> bool {
        self.round.is_none()
    }

    /// Ends the match, if it has not ended, and opens the scores.
    pub fn scores(&mut self) -> Result<Vec<u32>, Error> {
        if self.scores.is_none() {
            self.round = None;
            self.run(Reply::None)?;
            let history = self.records.then(|| self.course.take_history());
            self.record = history.map(|history| Record::new(&self.game, Vec::new(), history));
        }
        Ok(self.scores.clone().ok_or(Impossible)?)
    }

    /// The whole match, if it was [`recorded`](Self::recorded), once its scores are open.
    pub fn record(&self) -> Option<&Record> {
        self.record.as_ref()
    }

    /// The parcels of each opening of the last turn, for tests of what a game gives away. In a
    /// rehearsal, [`Sealed::words_without_key`] reads them. Openings of constants are left out.
    pub fn openings(&self) -> &[Vec<(Audience, Sealed)>] {
        &self.openings
    }

    /// All that the match has computed so far.
    pub fn cost(&self) -> Cost {
        self.course.cost()
    }

    /// The same for each scope that the rules have named.
    pub fn costs_by_scope(&self) -> Vec<(&'static str, Cost)> {
        self.course.costs_by_scope()
    }

    /// A line on what hides this match.
    pub fn protection(&self) -> String {
        let keys = match (self.backend, &self.circle) {
            (_, None) => "nothing is encrypted",
            (BackendName::Cmux, _) => {
                "each seat holds one share of a 128-bit key that exists nowhere whole"
            }
            _ => {
                "a dealer made the 128-bit key and split it among the seats, \
                 which suits local play and measurement only"
            }
        };
        format!("{} back end: {keys}", self.backend)
    }
}
