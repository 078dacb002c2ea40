//! The course of a match: the one loop that runs a game's rules, on any back end.
//!
//! It holds no key. It stops whenever it needs the players, and says what it needs in a
//! [`Request`]. Local play, hosted play, audits and replays differ only in how they answer.

mod agenda;
mod draws;
mod exchange;
mod inputs;

use std::cell::RefCell;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use fhe_core::{Cost, Engine, codec};
use keygen::SeatSet;
use serde::{Deserialize, Serialize};
use zeroize::Zeroizing;

pub(crate) use self::agenda::Agenda;
use self::agenda::Position;
pub(crate) use self::draws::{Draws, KnownRolls};
use self::exchange::Exchange;
pub(crate) use self::exchange::{Reply, Request};
pub(crate) use self::inputs::{InputRound, Sent};
use crate::{Game, Impossible, Referee, Report, ReportOf};

/// The turns from one checkpoint to the next. Places fold their logs every 4 or 12 moves, so a
/// checkpoint seldom makes them fold early.
pub(crate) const CHECKPOINT_TURNS: u32 = 48;

/// How a course is run, apart from its game and its back end.
#[derive(Default)]
pub(crate) struct Setup {
    pub draws: Draws,
    /// The seats whose views are opened to this process.
    pub viewers: SeatSet,
    /// The seats that are gone from the start.
    pub absent: SeatSet,
    /// Whether draws and inputs are opened to all for a record. Never in a hosted match.
    pub records: bool,
    /// Whether the state is saved every [`CHECKPOINT_TURNS`].
    pub checkpoints: bool,
    /// The values of the rolls, where the key is known.
    pub known_rolls: Option<KnownRolls>,
}

/// Where a course stops.
pub(crate) enum Step<G: Game> {
    /// It needs the players.
    Request(Request),
    /// A turn has been played.
    Report(ReportOf<G>),
    /// It can be resumed from these bytes. They hold this process's pads.
    Checkpoint(Zeroizing<Vec<u8>>),
    /// The match has ended.
    Scores(Vec<u32>),
}

#[derive(Serialize, Deserialize)]
struct Checkpoint<'a> {
    position: Position,
    state: &'a [u8],
}

/// What is left of a back end once its type is forgotten.
trait Worker {
    fn work_ahead(&self);
    fn cost(&self) -> Cost;
    fn costs_by_scope(&self) -> Vec<(&'static str, Cost)>;
}

impl<B: Engine> Worker for B {
    fn work_ahead(&self) {
        Engine::work_ahead(self);
    }

    fn cost(&self) -> Cost {
        Engine::cost(self)
    }

    fn costs_by_scope(&self) -> Vec<(&'static str, Cost)> {
        Engine::costs_by_scope(self)
    }
}

/// Sees the state after each turn.
pub(crate) type Spy<G, B> = Box<dyn Fn(&<G as Game>::State<B>)>;

/// A match on any back end.
pub(crate) struct Course<G: Game> {
    rules: Pin<Box<dyn Future<Output = Result<Vec<u32>, Impossible>>>>,
    exchange: Rc<Exchange>,
    news: Rc<RefCell<Option<Step<G>>>>,
    worker: Rc<dyn Worker>,
}

impl<G: Game> Course<G> {
    /// The start of a match. Nothing runs until [`advance`](Self::advance).
    pub fn new<B: Engine>(b: Rc<B>, game: G, setup: Setup) -> Self {
        Self::watched(b, game, setup, None)
    }

    /// The same, with somebody looking at the state.
    pub fn watched<B: Engine>(b: Rc<B>, game: G, setup: Setup, spy: Option<Spy<G, B>>) -> Self {
        Loop::new(b, game, setup, spy).into_course(None)
    }

    /// The match from a [`Step::Checkpoint`] on.
    pub fn resume<B: Engine>(
        b: Rc<B>,
        game: G,
        setup: Setup,
        checkpoint: &[u8],
    ) -> Result<Self, codec::Malformed> {
        let Checkpoint { position, state } = codec::decode(checkpoint)?;
        let state = b.load(state)?;
        let main = Loop::new(b, game, setup, None);
        main.referee.0.resume(position);
        Ok(main.into_course(Some(state)))
    }

    /// Runs to the next step, computing what an opening needs. `reply` answers the last step. After
    /// an error or the scores it must not be called again.
    pub fn advance(&mut self, reply: Reply) -> Result<Step<G>, Impossible> {
        self.exchange.answer(reply);
        let polled = self.rules.as_mut().poll(&mut Context::from_waker(Waker::noop()));
        if self.exchange.has_failed() {
            return Err(Impossible);
        }
        Ok(match polled {
            Poll::Ready(scores) => Step::Scores(scores?),
            Poll::Pending => (self.news.take().or(self.exchange.take_request().map(Step::Request)))
                .expect("rules may await nothing but their referee"),
        })
    }

    /// The draws and inputs so far, if [`Setup::records`] was set.
    pub fn take_history(&mut self) -> crate::record::History {
        self.exchange.history.take()
    }

    /// Does what it can before the inputs are in.
    pub fn work_ahead(&self) {
        self.worker.work_ahead();
    }

    pub fn cost(&self) -> Cost {
        self.worker.cost()
    }

    pub fn costs_by_scope(&self) -> Vec<(&'static str, Cost)> {
        self.worker.costs_by_scope()
    }
}

/// The part of a course that knows its back end.
struct Loop<G: Game, B: Engine> {
    b: Rc<B>,
    game: G,
    referee: Referee<B>,
    exchange: Rc<Exchange>,
    news: Rc<RefCell<Option<Step<G>>>>,
    checkpoints: bool,
    spy: Option<Spy<G, B>>,
    /// The bootstraps that earlier reports have counted.
    reported: u64,
}

impl<G: Game, B: Engine> Loop<G, B> {
    fn new(b: Rc<B>, game: G, setup: Setup, spy: Option<Spy<G, B>>) -> Self {
        let (exchange, checkpoints) = (Rc::<Exchange>::default(), setup.checkpoints);
        let referee = Referee(Agenda::new(b.clone(), exchange.clone(), game.seats(), setup));
        Self { b, game, referee, exchange, news: Rc::default(), checkpoints, spy, reported: 0 }
    }

    fn into_course(self, state: Option<G::State<B>>) -> Course<G> {
        let (exchange, news, worker) = (self.exchange.clone(), self.news.clone(), self.b.clone());
        Course { rules: Box::pin(self.run(state)), exchange, news, worker }
    }

    async fn run(mut self, resumed: Option<G::State<B>>) -> Result<Vec<u32>, Impossible> {
        let mut state = match resumed {
            Some(state) => state,
            None => {
                let state = self.game.start(&self.referee).await?;
                self.close_turn(&state).await?;
                state
            }
        };
        // The state from before a checkpoint keeps the GGSW ciphertexts of unchanged bits alive
        // until the next turn has found them again.
        let mut _superseded = None;
        while !self.referee.0.asked().is_empty() {
            state = self.b.upkeep(state);
            let Some(inputs) = self.referee.0.next_turn().await else { break };
            self.game.turn(&self.referee, &mut state, &inputs).await?;
            drop(inputs);
            self.close_turn(&state).await?;
            _superseded = self.checkpoint(&mut state).await;
        }
        let scores = self.game.scores(&*self.b, &state);
        assert_eq!(scores.len(), self.game.seats(), "a game gives one score for each seat");
        Ok(self.referee.open(scores).await)
    }

    /// Opens what the turn has left to open, and reports it.
    async fn close_turn(&mut self, state: &G::State<B>) -> Result<(), Impossible> {
        let (shown, ciphertext) = self.referee.0.close_turn().await;
        let ledger = self.game.ledger(state);
        let views = shown.iter().map(|(seat, words)| self.game.view(*seat, words, ledger.as_ref()));
        let views = views.collect::<Result<_, _>>()?;
        let total = Engine::cost(&*self.b).bootstraps;
        let bootstraps = total - std::mem::replace(&mut self.reported, total);
        let (turn, asked) = (self.referee.turn(), self.referee.0.asked().iter().collect());
        self.spy.iter().for_each(|spy| spy(state));
        self.tell(Step::Report(Report { turn, views, ledger, asked, bootstraps, ciphertext }))
            .await;
        Ok(())
    }

    /// Saves the state if that is due, and goes on from what was saved, exactly as a process that
    /// restarts will. Returns the state that it replaced.
    async fn checkpoint(&self, state: &mut G::State<B>) -> Option<G::State<B>> {
        let is_due = self.checkpoints && self.referee.turn().is_multiple_of(CHECKPOINT_TURNS);
        if !is_due || self.referee.0.asked().is_empty() {
            return None;
        }
        let saved = self.b.save(state);
        let loaded = self.b.load(&saved).expect("a state deserialises from what it serialised to");
        let checkpoint = Checkpoint { position: self.referee.0.position(), state: &saved };
        self.tell(Step::Checkpoint(codec::encode(&checkpoint).into())).await;
        Some(std::mem::replace(state, loaded))
    }

    async fn tell(&self, news: Step<G>) {
        self.news.replace(Some(news));
        self.exchange.pause().await;
    }
}
