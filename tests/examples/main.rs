//! The example games: their rules against plain references, and their programs as processes.

mod battleship;
mod hearts;
#[expect(dead_code, reason = "the hosted tests use the rest")]
#[path = "../hosted/process.rs"]
mod process;
mod programs;
mod word_game;

use std::fmt::Debug;

use fhe_core::BackendName;
use frog_engine::{Game, Local, Options, ReportOf};

/// A match on `Clear`, beside a rehearsal of the encrypted circuits that must agree in every turn.
struct Twins<G: Game> {
    clear: Local<G>,
    rehearsal: Option<Local<G>>,
}

impl<G: Game<View: PartialEq + Debug, Ledger: PartialEq + Debug>> Twins<G> {
    /// A rehearsal is slower, so only the first two seeds get one.
    fn new(game: &G, seed: u64) -> Self {
        let start = |backend| {
            let options = Options { backend, seed: Some(seed), ..Options::default() };
            Local::rehearse(game.clone(), &options).unwrap()
        };
        let rehearsal = (seed < 2).then(|| start(BackendName::Cmux));
        Self { clear: start(BackendName::Clear), rehearsal }
    }

    fn report(&self) -> &ReportOf<G> {
        let report = self.clear.report();
        if let Some(other) = self.rehearsal.as_ref().map(Local::report) {
            assert_eq!((&other.views, &other.ledger), (&report.views, &report.ledger));
            assert_eq!(other.asked, report.asked);
        }
        report
    }

    fn ledger(&self) -> &G::Ledger {
        self.report().ledger.as_ref().unwrap()
    }

    /// `None` stands for a seat that is late.
    fn play(&mut self, actions: &[Option<G::Action>]) {
        for local in self.rehearsal.iter_mut().chain([&mut self.clear]) {
            local.play_some(actions).unwrap();
        }
        self.report();
    }

    /// Plays to the end with these bots, whose every action must be one that a person may type.
    fn play_bots(&mut self, names: &[&str], seed: u64) {
        let game = self.clear.game().clone();
        let bot = |(seat, name): (_, &&str)| frog_engine::bot(&game, name, seat, seed).unwrap();
        let mut bots: Vec<_> = names.iter().enumerate().map(bot).collect();
        while !self.clear.is_over() {
            let (report, ledger) = (self.report(), Some(self.ledger()));
            let actions = report.asked.iter().map(|&seat| {
                let action = bots[seat].choose(report.turn + 1, &report.views[seat], ledger);
                assert_eq!(game.objection(&action, &report.views[seat], ledger), None);
                let typed = action.to_string().parse().ok();
                assert_eq!(typed.as_ref().map(|a| game.encode(a)), Some(game.encode(&action)));
                typed
            });
            self.play(&Vec::from_iter(actions));
        }
    }

    /// What a person in `seat` reads now.
    fn screen(&self, seat: usize) -> String {
        self.clear.game().describe(&self.report().views[seat], Some(self.ledger()))
    }

    /// What a person in `seat` is told after typing `line`; nothing if it is sent.
    fn retort(&self, seat: usize, line: &str) -> String {
        let (game, view) = (self.clear.game(), &self.report().views[seat]);
        match line.parse() {
            Ok(action) => game.objection(&action, view, Some(self.ledger())).unwrap_or_default(),
            Err(why) => why.to_string(),
        }
    }

    fn bootstraps(&self) -> u64 {
        self.rehearsal.as_ref().unwrap().cost().bootstraps
    }

    fn scores(&mut self) -> Vec<u32> {
        let scores = self.clear.scores().unwrap();
        if let Some(rehearsal) = &mut self.rehearsal {
            assert_eq!(rehearsal.scores().unwrap(), scores);
        }
        scores
    }
}
