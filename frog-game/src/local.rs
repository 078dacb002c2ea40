//! A match with every seat in one process.

use std::sync::Arc;

use fhe_core::{
    BackendName, Board, Boolean, BooleanKey, Clear, Cmux, Cost, Encoding, Integer, IntegerKey,
    Progress, TerrainCheck,
};
use keygen::{Circle, KeySet, Share};

use crate::game::{Game, Match, Need, News, Pad, excerpt};
use crate::{Error, Move, Report, Scenario};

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

impl Options {
    fn board(&self, scenario: &Scenario) -> Result<Board, Error> {
        let (backend, cheapest) = (self.backend, Board::new(scenario.map.size(), self.backend));
        let encoding = self.encoding.unwrap_or(cheapest.encoding);
        if !backend.encodings().contains(&encoding) {
            return Err(Error::Encoding { backend, encoding });
        }
        Ok(Board { encoding, terrain: self.terrain.unwrap_or(cheapest.terrain), ..cheapest })
    }
}

fn rehearsal(scenario: Arc<Scenario>, options: &Options) -> Result<Box<dyn Match>, Error> {
    let (board, seed) = (options.board(&scenario)?, options.seed);
    Ok(match options.backend {
        BackendName::Cmux => Box::new(Game::new(Cmux::rehearsal(board), scenario, seed)),
        BackendName::Boolean => Box::new(Game::new(Boolean::rehearsal(board), scenario, seed)),
        BackendName::Integer => Box::new(Game::new(Integer::rehearsal(board), scenario, seed)),
        BackendName::Clear => Box::new(Game::new(Clear(board.size), scenario, seed)),
    })
}

/// A match with every seat in one process.
pub struct Local {
    backend: BackendName,
    /// The players. The game never gets to see them.
    circle: Option<Circle>,
    game: Box<dyn Match>,
    /// The bits that the last turn opened, as a guess at what the next one needs.
    opened_bits: usize,
    report: Report,
    pads: Vec<Pad>,
    scores: Option<Vec<u8>>,
}

impl Local {
    /// Makes keys, places everything and opens the first views.
    pub fn start(
        scenario: Arc<Scenario>,
        options: Options,
        progress: Progress,
    ) -> Result<Self, Error> {
        let (board, frogs, seed) = (options.board(&scenario)?, scenario.frogs.len(), options.seed);
        let dealt = |secret| Circle::with_shares(Share::deal(secret, frogs));
        let (circle, game): (_, Box<dyn Match>) = match (options.backend, options.keys) {
            (BackendName::Cmux, Some(keys)) if keys.players() != frogs => {
                return Err(Error::KeyCount { players: keys.players(), frogs });
            }
            (BackendName::Cmux, keys) => {
                let (circle, b) = keys.map_or_else(
                    || Circle::with_new_key(frogs, board, &progress),
                    |keys| Circle::with_keys(keys, board),
                )?;
                (Some(circle), Box::new(Game::new(b.reporting_to(progress), scenario, seed)))
            }
            (backend, Some(_)) => return Err(Error::KeyBackend(backend)),
            (BackendName::Boolean, None) => {
                let (key, secret) = BooleanKey::generate();
                let b = Boolean::new(key.into(), board).reporting_to(progress);
                (Some(dealt(secret)?), Box::new(Game::new(b, scenario, seed)))
            }
            (BackendName::Integer, None) => {
                let (key, secret) = IntegerKey::generate();
                let b = Integer::new(key.into(), board).reporting_to(progress);
                (Some(dealt(secret)?), Box::new(Game::new(b, scenario, seed)))
            }
            (BackendName::Clear, None) => {
                (None, Box::new(Game::new(Clear(board.size), scenario, seed)))
            }
        };
        Self::on(options.backend, circle, game)
    }

    /// Plays the back end's circuits on plain bits, with no keys, to count or to test them.
    pub fn rehearse(scenario: Arc<Scenario>, options: &Options) -> Result<Self, Error> {
        Self::on(options.backend, None, rehearsal(scenario, options)?)
    }

    fn on(
        backend: BackendName,
        circle: Option<Circle>,
        game: Box<dyn Match>,
    ) -> Result<Self, Error> {
        let mut local = Self {
            backend,
            circle,
            game,
            report: Report::default(),
            pads: Vec::new(),
            scores: None,
            opened_bits: 0,
        };
        local.open_until_news()?;
        Ok(local)
    }

    fn open_until_news(&mut self) -> Result<(), Error> {
        self.opened_bits = 0;
        loop {
            let parcels = self.game.seal();
            self.opened_bits +=
                parcels.iter().map(|(_, sealed)| sealed.samples.bits.len()).sum::<usize>();
            let words: Vec<_> = match &mut self.circle {
                Some(circle) => circle.open(&parcels)?.into_iter().map(Some).collect(),
                None => parcels.iter().map(|(_, sealed)| sealed.words_without_key()).collect(),
            };
            match self.game.opened(&words)? {
                None => continue,
                Some(News::Turn(report, pads)) => {
                    self.report = Report {
                        ciphertext: excerpt(parcels.iter().map(|(_, sealed)| sealed)),
                        ..report
                    };
                    self.pads = pads;
                }
                Some(News::Scores(scores)) => self.scores = Some(scores),
            }
            return Ok(());
        }
    }

    /// The outcome of the last turn; turn 0 before any move.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// Does what it can before the moves are known, so that the turn itself is quick.
    pub fn prepare(&mut self) -> Result<(), Error> {
        self.game.work_ahead();
        Ok(self.circle.as_mut().map_or(Ok(()), |circle| circle.stock_up(2 * self.opened_bits))?)
    }

    /// Plays a turn with one move for each frog.
    pub fn play(&mut self, moves: &[Move]) -> Result<&Report, Error> {
        if self.is_over() {
            return Err(Error::OutOfTurn("moves"));
        }
        if moves.len() != self.pads.len() {
            return Err(Error::MoveCount { frogs: self.pads.len(), moves: moves.len() });
        }
        let bytes: Vec<_> =
            self.pads.iter().zip(moves).map(|(pad, &choice)| Some(pad.hide(choice))).collect();
        self.game.play(&bytes);
        self.open_until_news()?;
        Ok(&self.report)
    }

    /// Whether the match has ended.
    pub fn is_over(&self) -> bool {
        !matches!(self.game.need(), Need::Moves(_))
    }

    /// Ends the match, if it has not ended, and opens the scores.
    pub fn scores(&mut self) -> Result<Vec<u8>, Error> {
        if self.scores.is_none() {
            self.game.end();
            self.open_until_news()?;
        }
        self.scores.clone().ok_or(Error::Impossible)
    }

    /// All that the match has computed so far.
    pub fn cost(&self) -> Cost {
        self.game.cost()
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
