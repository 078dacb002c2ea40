//! A match with the rounds of the real one and none of its cost. Each turn opens the moves.

use std::sync::Arc;

use fhe_core::codec;
use frog_game::online::{Choice, Outcome, Seed, Stage};
use frog_game::relay::{Judge, Party};
use frog_game::{Error, Ledger, Move, Report, Scenario};
use keygen::{Letter, Post};

const LEAVE: &[u8] = b"leave";

/// What everybody knows.
pub struct ToyJudge {
    stages: Vec<Stage>,
    round: usize,
    turn: u32,
    present: Vec<bool>,
    leavers: Vec<usize>,
    computes: bool,
    history: blake3::Hasher,
}

impl Judge for ToyJudge {
    fn new(scenario: Arc<Scenario>) -> Self {
        let opening = [true, false].map(|needs_sealed| Stage::Opening { needs_sealed });
        let mut stages = vec![Stage::Ceremony { done: 0.0 }, Stage::Ceremony { done: 0.5 }];
        stages.extend(opening);
        for turn in 1..=scenario.turns {
            stages.extend((turn == 2).then_some(Stage::Tables));
            stages.push(Stage::Moves { turn });
            stages.extend(opening);
        }
        stages.extend(opening);
        stages.push(Stage::Over);
        let present = vec![true; scenario.frogs.len()];
        Self {
            stages,
            round: 0,
            turn: 0,
            present,
            leavers: Vec::new(),
            computes: true,
            history: blake3::Hasher::new(),
        }
    }

    fn stage(&self) -> Stage {
        self.stages[self.round]
    }

    fn present(&self) -> &[bool] {
        &self.present
    }

    fn prepare(&mut self) {}

    fn only_follow(&mut self) {
        self.computes = false;
    }

    fn sealed(&mut self) -> Vec<u8> {
        assert!(self.computes, "ciphertexts were asked of a host that only follows");
        self.history.finalize().as_bytes().to_vec()
    }

    fn receive(&mut self, publics: &[Option<&[u8]>]) -> Result<Option<Outcome>, Error> {
        self.history.update(&codec::encode(publics));
        for seat in self.leavers.drain(..) {
            self.present[seat] = false;
        }
        // Those who leave stay for one more round, or for the scores if nobody else does.
        let leavers: Vec<_> =
            (0..publics.len()).filter(|&seat| publics[seat] == Some(LEAVE)).collect();
        if leavers.len() == self.present.iter().filter(|&&present| present).count() {
            self.stages.drain(self.round + 1..self.stages.len() - 3);
        } else if !leavers.is_empty() {
            self.stages.insert(self.round + 1, Stage::Tables);
            self.leavers = leavers;
        }
        self.round += 1;
        Ok(match (self.stages[self.round - 1], self.stage()) {
            (_, Stage::Over) => {
                Some(Outcome::Scores(self.history.finalize().as_bytes()[..publics.len()].to_vec()))
            }
            (Stage::Opening { needs_sealed: false }, _) => {
                self.turn += 1;
                let report = Report { turn: self.turn - 1, ..Report::default() };
                Some(Outcome::Turn { report, moved: Move::Stay })
            }
            _ => None,
        })
    }
}

/// A seat. Its reports list each frog's move where a ledger lists the monsters.
pub struct Toy {
    judge: ToyJudge,
    seat: usize,
    seed: blake3::Hash,
    replay: bool,
    choice: Option<Choice>,
    moved: Move,
    trusted: Option<Vec<u8>>,
    witness: [u8; 32],
}

impl Party for Toy {
    fn new(scenario: Arc<Scenario>, seat: usize, seed: Seed, replay: bool) -> Self {
        let (judge, seed) = (ToyJudge::new(scenario), blake3::hash(&codec::encode(&seed)));
        Self {
            judge,
            seat,
            seed,
            replay,
            choice: None,
            moved: Move::Stay,
            trusted: None,
            witness: [0; 32],
        }
    }

    fn stage(&self) -> Stage {
        self.judge.stage()
    }

    fn present(&self) -> &[bool] {
        self.judge.present()
    }

    fn prepare(&mut self) {}

    fn choose(&mut self, choice: Choice) {
        assert!(self.choice.replace(choice).is_none(), "a turn was chosen twice");
    }

    fn trust(&mut self, sealed: &[u8]) -> Result<(), Error> {
        assert!(!self.replay, "a seat that replays took ciphertexts on trust");
        self.trusted = Some(sealed.to_vec());
        Ok(())
    }

    fn post(&mut self) -> Result<Post, Error> {
        let pad =
            *blake3::keyed_hash(self.seed.as_bytes(), &self.judge.round.to_le_bytes()).as_bytes();
        let public = match self.choice {
            Some(Choice::Move(step)) => vec![pad[0] ^ step as u8],
            Some(Choice::Leave) => LEAVE.to_vec(),
            None => pad.to_vec(),
        };
        if let Stage::Opening { needs_sealed: true } = self.stage() {
            let sealed = if self.replay { Some(self.judge.sealed()) } else { self.trusted.take() };
            self.witness = blake3::hash(&sealed.expect("the host's ciphertexts came first")).into();
        }
        let private = |to| vec![self.seat as u8, to as u8, self.moved as u8].into();
        Ok(Post {
            public,
            private: (0..self.present().len()).map(private).collect(),
            summand: Vec::new(),
        })
    }

    fn witness(&self) -> [u8; 32] {
        self.witness
    }

    fn receive(&mut self, letters: &[Option<Letter>]) -> Result<Option<Outcome>, Error> {
        self.witness = [0; 32];
        if let Stage::Moves { .. } = self.stage() {
            self.moved = match (self.choice.take(), letters[self.seat]) {
                (Some(Choice::Move(step)), Some(_)) => step,
                _ => Move::Stay,
            };
        }
        let moves = letters.iter().enumerate().map(|(from, letter)| {
            letter.map_or(Move::Stay as u8, |letter| {
                assert_eq!(
                    letter.private[..2],
                    [from as u8, self.seat as u8],
                    "a letter went astray"
                );
                letter.private[2]
            })
        });
        let ledger = Some(Ledger { monsters: moves.collect(), ..Ledger::default() });
        let publics: Vec<_> = letters.iter().map(|letter| Some(letter.as_ref()?.public)).collect();
        Ok(self.judge.receive(&publics)?.map(|outcome| match outcome {
            Outcome::Turn { report, .. } => {
                Outcome::Turn { report: Report { ledger, ..report }, moved: self.moved }
            }
            scores => scores,
        }))
    }
}
