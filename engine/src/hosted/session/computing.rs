//! The course of a hosted match, fed from the rounds.

use std::rc::Rc;
use std::sync::Arc;

use fhe_core::cmux::EvalKey;
use fhe_core::{BackendName, Cmux, Samples, Sealed, codec};
use keygen::{Audience, SeatSet};

use super::{Fault, News, Session};
use crate::Game;
use crate::course::{Course, Draws, InputRound, Reply, Request, Sent, Setup, Step};
use crate::hosted::{Digest, digest};
use crate::local::board;

/// What the course waits for.
enum Waiting {
    /// To be run with this answer.
    Run(Reply),
    Opening(Vec<(Audience, Sealed)>),
    Inputs(InputRound),
    Nothing,
}

pub struct Computing<G: Game> {
    backend: Rc<Cmux>,
    course: Course<G>,
    waiting: Waiting,
    /// How many rounds of inputs came before that of the turn under way, and who was late in it.
    turn_inputs: Option<(usize, SeatSet)>,
}

/// The members among `audience`, if there are any.
fn reach(audience: Audience, members: SeatSet) -> Option<Audience> {
    let readers: SeatSet = members.iter().filter(|&seat| audience.includes(seat)).collect();
    match audience {
        Audience::All => Some(audience),
        _ => (!readers.is_empty()).then_some(Audience::Seats(readers)),
    }
}

impl<G: Game> Computing<G> {
    pub fn input_round(&self) -> Option<&InputRound> {
        if let Waiting::Inputs(round) = &self.waiting { Some(round) } else { None }
    }

    fn sealed(&self) -> &[(Audience, Sealed)] {
        if let Waiting::Opening(parcels) = &self.waiting { parcels } else { &[] }
    }

    /// The parcels of the opening under way that still have a reader.
    pub fn parcels(&self, members: SeatSet) -> Vec<(Audience, &Samples)> {
        let parcels = self.sealed().iter();
        parcels
            .filter_map(|(audience, sealed)| Some((reach(*audience, members)?, &sealed.samples)))
            .collect()
    }

    fn ciphertexts(&self) -> Vec<u8> {
        codec::encode(&self.sealed().iter().map(|(_, sealed)| &sealed.samples).collect::<Vec<_>>())
    }

    pub fn witness(&self) -> Digest {
        digest(&self.ciphertexts())
    }

    pub fn stop_computing(&self) {
        self.backend.stop_computing();
    }
}

impl<G: Game> Session<G> {
    pub(super) fn take_key(&mut self) -> Result<(), Fault> {
        let key = self.keyholders.take_key().or(self.inherited_key.take());
        self.standing.has_key = true;
        self.news.push(self.snapshot(None));
        if self.computes() {
            let key = key.ok_or(Fault::Unknown)?;
            self.key = Some(Arc::new(EvalKey::new(&key).ok_or(Fault::Unknown)?));
            self.news.push(News::Key(key.into()));
        }
        self.start_course(None).map_err(|_| Fault::Unknown)
    }

    /// Starts the course at `checkpoint` or at turn 0, unless the circuits are outdated.
    pub(super) fn start_course(
        &mut self,
        checkpoint: Option<&[u8]>,
    ) -> Result<(), codec::Malformed> {
        self.computing = None;
        let Some(seed) = self.match_seed().filter(|_| !self.is_outdated()) else { return Ok(()) };
        let (game, board) = (self.game.clone(), board(&self.game, BackendName::Cmux));
        let backend = Rc::new(match self.key.clone().filter(|_| self.computes()) {
            Some(key) => Cmux::new(key, seed, board).reporting_to(self.progress.clone()),
            None => Cmux::outline(board),
        });
        let setup = Setup {
            viewers: self.own_seats(),
            absent: SeatSet::first(game.seats()) - self.standing.founders,
            // Protocol 1 began with one roll for each seat's first pad.
            draws: self
                .standing
                .heritage
                .map_or(Draws::Secret, |_| Draws::BySerial(game.seats() as u64)),
            checkpoints: true,
            ..Setup::default()
        };
        let course = match checkpoint {
            Some(checkpoint) => Course::resume(backend.clone(), game, setup, checkpoint)?,
            None => Course::new(backend.clone(), game, setup),
        };
        self.computing = Some(Computing {
            backend,
            course,
            waiting: Waiting::Run(Reply::None),
            turn_inputs: None,
        });
        Ok(())
    }

    /// Plans the opening that the course waits for, if the key protocols are free.
    pub(super) fn reopen(&mut self) -> Result<(), Fault> {
        let Some(computing) = &self.computing else { return Ok(()) };
        if computing.sealed().is_empty() || !self.standing.leaving.is_empty() {
            return Ok(());
        }
        let parcels = computing.parcels(self.standing.members);
        self.keyholders.assign(|mut tasks| tasks.open(&parcels))
    }

    /// Computes until there is news, or until the next round must come.
    pub fn advance(&mut self) -> Result<Option<News<G>>, Fault> {
        loop {
            if let Some(news) = self.news.pop() {
                return Ok(Some(news));
            }
            let Some(reply) = self.take_reply() else { return Ok(None) };
            let computing = self.computing.as_mut().expect("it gave the reply");
            let (waiting, news) = match computing.course.advance(reply)? {
                Step::Request(Request::Open(parcels)) => (Waiting::Opening(parcels), None),
                Step::Request(Request::Inputs(round)) => (Waiting::Inputs(round), None),
                Step::Report(report) => (Waiting::Run(Reply::None), Some(News::Report(report))),
                Step::Checkpoint(bytes) => {
                    (Waiting::Run(Reply::None), Some(self.snapshot(Some(&bytes))))
                }
                Step::Scores(scores) => (Waiting::Nothing, Some(News::Scores(scores))),
            };
            self.computing.as_mut().expect("it gave the reply").waiting = waiting;
            self.news.extend(news);
            self.reopen()?;
        }
    }

    /// The answer to what the course waits for, if the rounds have brought it.
    fn take_reply(&mut self) -> Option<Reply> {
        let (computing, standing) = (self.computing.as_mut()?, &mut self.standing);
        if !standing.leaving.is_empty() {
            return None;
        }
        let reply = match &mut computing.waiting {
            Waiting::Run(reply) => std::mem::take(reply),
            Waiting::Opening(parcels) => {
                let mut opened = self.keyholders.take_opened()?.into_iter();
                let words = |(audience, sealed): &(Audience, Sealed)| {
                    reach(*audience, standing.members)
                        .and_then(|_| Some(sealed.words(&opened.next()??)))
                };
                Reply::Opened(parcels.iter().map(words).collect())
            }
            Waiting::Inputs(round) => {
                let sent = standing.inputs.get(standing.inputs_given)?;
                if let Some(Sent { bytes, present }) =
                    sent.as_ref().filter(|_| round.shuffle.is_none())
                {
                    let late =
                        (round.asked() & *present).iter().filter(|&seat| bytes[seat].is_none());
                    computing.turn_inputs = Some((standing.inputs_given, late.collect()));
                }
                standing.inputs_given += 1;
                round.answer(sent.as_ref())
            }
            Waiting::Nothing => return None,
        };
        computing.waiting = Waiting::Nothing;
        Some(reply)
    }

    /// Does what it can before the inputs are in.
    pub fn work_ahead(&self) {
        self.computing.iter().for_each(|computing| computing.course.work_ahead());
    }

    /// The ciphertexts of the opening under way, for a guest that trusts the host.
    pub fn ciphertexts(&self) -> Vec<u8> {
        self.computing.as_ref().map(Computing::ciphertexts).unwrap_or_default()
    }

    /// Takes the host's [`ciphertexts`](Self::ciphertexts), if they have the opening's shape.
    pub fn trust(&mut self, ciphertexts: &[u8]) -> bool {
        let (Some(Computing { waiting: Waiting::Opening(parcels), .. }), Ok(given)) =
            (&mut self.computing, codec::decode::<Vec<Samples>>(ciphertexts))
        else {
            return false;
        };
        let is_whole = |samples: &Samples| {
            let n = fhe_core::cmux::N;
            samples.masks.iter().all(|mask| mask.len() == n)
                && samples.bits.iter().all(|bit| {
                    (bit.mask as usize) < samples.masks.len() && (bit.coefficient as usize) < n
                })
        };
        let sizes = parcels.iter().map(|(_, sealed)| sealed.samples.bits.len());
        let fits =
            given.iter().map(|samples| samples.bits.len()).eq(sizes) && given.iter().all(is_whole);
        if fits {
            parcels
                .iter_mut()
                .zip(given)
                .for_each(|((_, sealed), samples)| sealed.samples = samples);
        }
        fits
    }

    /// How many rounds of inputs came before that of the last turn, and who was late in it.
    pub fn turn_inputs(&self) -> Option<(usize, SeatSet)> {
        self.computing.as_ref()?.turn_inputs
    }
}
