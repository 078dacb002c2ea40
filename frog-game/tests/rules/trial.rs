//! One scenario played in every way that needs no key, all of which must agree.

use std::sync::Arc;

use fhe_core::BackendName;
use frog_game::scenario::Secrecy;
use frog_game::{EventKind, Ledger, Local, Move, Options, Scenario, Seen, View, World};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

/// The scenario with this text. A map may be written on one line, with `/` between its rows.
pub fn scenario(text: &str) -> Scenario {
    Scenario::parse(&text.replace('/', "\\n"), "test.toml", None).unwrap()
}

pub fn on_clear(scenario: &Arc<Scenario>, seed: u64) -> Local {
    let options = Options { backend: BackendName::Clear, seed: Some(seed), ..Options::default() };
    Local::start(scenario.clone(), options, Arc::new(|_, _| {})).unwrap()
}

/// A turn's moves, one letter a frog.
pub fn moves(letters: &str) -> Vec<Move> {
    letters.chars().map(|letter| Move::ALL["UDLRS".find(letter).unwrap()]).collect()
}

/// A match in which nothing is left to chance.
pub struct Trial {
    /// The clear back end and a rehearsal of the circuits, each under both ledgers; public first.
    matches: Vec<Local>,
    world: World,
}

impl Trial {
    pub fn new(text: &str) -> Self {
        Self::of(scenario(text), Some(&Options::default()))
    }

    pub fn of(scenario: Scenario, circuits: Option<&Options>) -> Self {
        let both = [Secrecy::Public, Secrecy::Sealed]
            .map(|ledger| Arc::new(Scenario { ledger, ..scenario.clone() }));
        let clear = both.iter().map(|scenario| on_clear(scenario, 0));
        let circuits = both
            .iter()
            .filter_map(|scenario| Some(Local::rehearse(scenario.clone(), circuits?).unwrap()));
        let world = World::new(both[0].clone(), &mut ChaCha8Rng::seed_from_u64(0));
        let trial = Self { matches: clear.chain(circuits).collect(), world };
        trial.check_agreement();
        trial
    }

    /// Plays turns, which are written apart by spaces.
    pub fn play(&mut self, turns: &str) -> &mut Self {
        for moves in turns.split_whitespace().map(moves) {
            self.matches.iter_mut().for_each(|local| _ = local.play(&moves).unwrap());
            self.world.play(&moves, &mut ChaCha8Rng::seed_from_u64(0));
            self.check_agreement();
        }
        self
    }

    fn check_agreement(&self) {
        let views: Vec<_> = (0..self.views().len()).map(|frog| self.world.view(frog)).collect();
        for (way, local) in self.matches.iter().enumerate() {
            let ledger = (way % 2 == 0).then(|| self.ledger());
            assert_eq!(local.report().views, views, "way {way}, turn {}", self.world.turn());
            assert_eq!(local.report().ledger.as_ref(), ledger, "way {way}");
            assert_eq!(local.is_over(), self.is_over(), "way {way}");
        }
    }

    pub fn views(&self) -> &[View] {
        &self.matches[0].report().views
    }

    pub fn ledger(&self) -> &Ledger {
        self.matches[0].report().ledger.as_ref().unwrap()
    }

    /// The last turn's events, by frog and then by number.
    pub fn events(&self) -> Vec<(usize, EventKind, usize)> {
        let events = self.ledger().events.iter();
        let mut events: Vec<_> = events.map(|e| (e.frog, e.kind, e.id.unwrap())).collect();
        events.sort_by_key(|&(frog, kind, id)| (frog, kind as u8, id));
        events
    }

    /// Each frog's cell.
    pub fn cells(&self) -> Vec<[u16; 2]> {
        self.views().iter().map(|view| view.at.into()).collect()
    }

    /// Each frog's `hp`, `atk` and points.
    pub fn stats(&self) -> Vec<[u8; 3]> {
        self.views().iter().map(|View { stats, .. }| [stats.hp, stats.atk, stats.points]).collect()
    }

    /// Each monster's cell.
    pub fn monsters(&self) -> Vec<[u16; 2]> {
        (0..self.ledger().monsters.len()).map(|id| self.world.thing(id).0.into()).collect()
    }

    pub fn sees(&self, frog: usize) -> &[Seen] {
        &self.views()[frog].sees
    }

    pub fn is_over(&self) -> bool {
        self.world.is_over()
    }

    pub fn scores(&mut self) -> Vec<u32> {
        let all: Vec<_> = self.matches.iter_mut().map(|local| local.scores().unwrap()).collect();
        assert!(all.iter().all(|scores| *scores == all[0]), "{all:?}");
        all[0].clone()
    }
}
