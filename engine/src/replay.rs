//! Plays a record again, in the clear.

use std::cell::RefCell;
use std::rc::Rc;

use fhe_core::{BackendName, Clear};
use keygen::SeatSet;

use crate::course::{Course, Draws, InputRound, Reply, Request, Sent, Setup, Step};
use crate::local::board;
use crate::record::{History, Moves};
use crate::{Game, Input, RecordError, ReportOf};

/// Gives the report of each turn of a [`Record`](crate::Record), with every seat's view.
pub struct Replay<G: Game> {
    game: G,
    /// `None` once it has ended, one way or the other.
    course: Option<Course<G>>,
    turns: std::vec::IntoIter<Moves>,
    present: SeatSet,
    inputs: Vec<Option<Vec<bool>>>,
    state: Rc<RefCell<Vec<u8>>>,
    scores: Option<Vec<u32>>,
}

impl<G: Game> Replay<G> {
    pub(crate) fn new(
        game: G,
        History { absent, draws, turns }: History,
    ) -> Result<Self, RecordError> {
        let (seats, state) = (game.seats(), Rc::<RefCell<Vec<u8>>>::default());
        let (all, absent) = (SeatSet::first(seats), seat_set(&absent, seats)?);
        let setup =
            Setup { draws: Draws::Recorded(draws), viewers: all, absent, ..Setup::default() };
        let spy = {
            let copy = state.clone();
            move |state: &G::State<Clear>| {
                *copy.borrow_mut() = serde_json::to_vec(state).unwrap_or_default()
            }
        };
        let b = Rc::new(Clear(board(&game, BackendName::Clear).size));
        Ok(Self {
            course: Some(Course::watched(b, game.clone(), setup, Some(Box::new(spy)))),
            game,
            turns: turns.into_iter(),
            present: all - absent,
            inputs: vec![None; seats],
            state,
            scores: None,
        })
    }

    /// The game.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// Each seat's input to the turn that was given last.
    pub fn inputs(&self) -> &[Option<Vec<bool>>] {
        &self.inputs
    }

    /// The whole state after that turn, if the game's state can be written as JSON.
    pub fn state(&self) -> Option<G::State<Clear>> {
        serde_json::from_slice(&self.state.borrow()).ok()
    }

    /// The scores, once every turn has been given.
    pub fn scores(&self) -> Option<&[u32]> {
        self.scores.as_deref()
    }

    fn next_report(&mut self, course: &mut Course<G>) -> Result<Option<ReportOf<G>>, RecordError> {
        let mut reply = Reply::None;
        loop {
            let step = course.advance(reply);
            reply = match step
                .map_err(|_| RecordError::damaged("its draws do not fit the rules"))?
            {
                Step::Request(Request::Open(parcels)) => Reply::without_key(&parcels),
                Step::Request(Request::Inputs(round)) => match self.turns.next() {
                    Some(moves) => Reply::Inputs(self.send(&round, moves)?),
                    None => Reply::None,
                },
                Step::Report(report) => return Ok(Some(report)),
                Step::Checkpoint(_) => Reply::None,
                Step::Scores(_) if self.turns.len() > 0 => {
                    return Err(RecordError::damaged("it has turns after the end of the match"));
                }
                Step::Scores(scores) => {
                    self.scores = Some(scores);
                    return Ok(None);
                }
            };
        }
    }

    fn send(&mut self, round: &InputRound, moves: Moves) -> Result<Sent, RecordError> {
        let misfit = || {
            RecordError::damaged(format!("the inputs of turn {} do not fit the rules", round.turn))
        };
        if moves.inputs.len() != round.asks.len() {
            return Err(misfit());
        }
        self.present = self.present - seat_set(&moves.gone, round.asks.len())?;
        self.inputs = moves.inputs.into_iter().map(|bits| Some(bits?.0)).collect();
        let hide = |seat: usize, bits: &Vec<bool>| {
            let answers = round.asks[seat].filter(|ask| ask.width() == bits.len())?;
            round.hide(seat, &Input { answers, bits: bits.clone().into() })
        };
        let bytes = self.inputs.iter().enumerate().map(|(seat, bits)| {
            bits.as_ref().map(|bits| hide(seat, bits).ok_or_else(misfit)).transpose()
        });
        Ok(Sent { bytes: bytes.collect::<Result<_, _>>()?, present: self.present })
    }
}

fn seat_set(listed: &[usize], seats: usize) -> Result<SeatSet, RecordError> {
    match listed.iter().find(|&&seat| seat >= seats) {
        Some(seat) => Err(RecordError::damaged(format!("the game has no seat {seat}"))),
        None => Ok(listed.iter().copied().collect()),
    }
}

impl<G: Game> Iterator for Replay<G> {
    type Item = Result<ReportOf<G>, RecordError>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut course = self.course.take()?;
        let report = self.next_report(&mut course).transpose();
        self.course = matches!(report, Some(Ok(_))).then_some(course);
        report
    }
}
