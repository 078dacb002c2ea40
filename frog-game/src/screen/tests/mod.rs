//! The model, fed by real matches on the clear back end.

mod hosted;
mod moving;
mod story;
mod watching;

use std::sync::Arc;
use std::time::Duration;

use fhe_core::BackendName;
use frog_engine::seat::{Command, Update};
use frog_engine::{SeatSet, Terms};

use super::{Model, Order};
use crate::{Local, Move, Options, Scenario, moves};

const CORRIDOR: &str = "size = [9, 2]\nradius = 1\nfrog = [{ at = [1, 0] }, { at = [8, 1] }]
    item = [{ at = [0, 1] }, { name = 'Fly', at = [3, 0], points = 2 }]
    monster = [{ name = 'Imp', at = [4, 0], hp = 1, atk = 1 }]\n";

/// A match in which all frogs but the first stay, and the model of a screen that shows it.
struct Sitting {
    local: Local,
    model: Model,
    now: Duration,
}

impl Sitting {
    fn new(text: &str) -> Self {
        Self::seated(text, Some(0), None)
    }

    fn seated(text: &str, seat: Option<usize>, terms: Option<Terms>) -> Self {
        let scenario = Arc::new(Scenario::parse(text, "test", None).unwrap());
        let options = Options { backend: BackendName::Clear, seed: Some(1), ..Options::default() };
        let local = Local::recorded(scenario, options, Arc::new(|_, _| {})).unwrap();
        let game = local.game().clone();
        let mut sitting = Self { local, model: Model::default(), now: Duration::ZERO };
        sitting.tell(Update::Seated { game, seat, protection: "unprotected".into(), terms });
        sitting.model.attend(true, Duration::ZERO);
        sitting.report(None, SeatSet::EMPTY);
        sitting
    }

    fn tell(&mut self, update: Update<crate::FrogGame>) {
        self.model.apply(update, self.now);
    }

    fn order(&mut self, order: Order) {
        self.model.order(order, self.now);
    }

    /// Types moves, given by their letters, within one turn.
    fn type_in(&mut self, letters: &str) {
        for letter in letters.matches(|_| true) {
            self.order(Order::Move(moves::parse(letter, "test", 1).unwrap()[0][0]));
        }
    }

    /// The commands that the model has for the match after `millis` more.
    fn commands(&mut self, millis: u64) -> Vec<Command<crate::FrogGame>> {
        self.now += Duration::from_millis(millis);
        std::iter::from_fn(|| self.model.poll(self.now)).collect()
    }

    /// Plays slow turns for as long as the model has moves, and gives their letters.
    fn run(&mut self) -> String {
        let act = |command| if let Command::Act(_, choice) = command { Some(choice) } else { None };
        let mut played = String::new();
        while let Some(choice) = self.commands(2000).into_iter().find_map(act) {
            played += &choice.to_string()[..1];
            self.turn(choice, SeatSet::EMPTY);
        }
        played
    }

    /// Plays moves, each after the view before it.
    fn play(&mut self, letters: &str) {
        for letter in letters.matches(|_| true) {
            self.type_in(letter);
            self.run();
        }
    }

    fn turn(&mut self, choice: Move, late: SeatSet) {
        let moves = self
            .local
            .report()
            .asked
            .iter()
            .map(|&frog| if frog == 0 { choice } else { Move::Stay });
        self.local.play(&moves.collect::<Vec<_>>()).unwrap();
        self.report(Some(choice), late);
    }

    fn report(&mut self, choice: Option<Move>, late: SeatSet) {
        let mut report = self.local.report().clone();
        let turn = report.turn + 1;
        if self.model.is_hosted() {
            report.views.truncate(1);
        }
        self.tell(Update::Turn { report, actions: vec![choice], late, took: Duration::ZERO });
        if self.local.is_over() {
            return self.end();
        }
        let waiting_for = self.model.seat().into_iter().collect();
        self.tell(Update::Choosing { turn, waiting_for, time_left: None });
    }

    fn end(&mut self) {
        let scores = self.local.scores().unwrap();
        self.tell(Update::Record(self.local.record().unwrap().clone().into()));
        self.tell(Update::Scores(scores));
    }

    fn log(&self) -> Vec<&str> {
        self.model.scene().journal.entries.iter().map(|entry| entry.text.as_str()).collect()
    }

    fn news(&self) -> String {
        self.model.news().unwrap_or_default().0
    }
}
