//! The Frog Game as a [`Game`]: the order of a turn, and what is opened when.

use std::sync::Arc;

use fhe_core::{Backend, Clear, Size};
use frog_engine::hosted::protocol_1::Dialect;
use frog_engine::{Ask, Bot, Game, Impossible, Input, Inputs, Referee};
use rand::Rng;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::bots::{self, BotName};
use crate::ledger::Bookkeeper;
use crate::rules::{Aim, Deed, Draw, Glimpse, Intent, Rules, StateOf};
use crate::scenario::{Gait, Keyword, Secrecy};
use crate::{Ledger, Move, Report, Scenario, Seen, Stats, View};

/// The bits of a move.
const MOVE_BITS: u32 = 3;

/// The Frog Game on one scenario. Its configuration is the scenario's TOML.
#[derive(Clone)]
pub struct FrogGame(Arc<Rules>);

/// All that lasts from turn to turn.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct FrogState<B: Backend> {
    board: StateOf<B>,
    /// The next turn's wanderers' steps. They are drawn a turn ahead, while the players think.
    wanderings: Vec<B::Bit>,
    ledger: Option<Ledger>,
}

impl From<Arc<Scenario>> for FrogGame {
    fn from(scenario: Arc<Scenario>) -> Self {
        Self(Arc::new(Rules::new(scenario)))
    }
}

impl Serialize for FrogGame {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.scenario().to_toml().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for FrogGame {
    /// Checks the scenario as any other, with no folder in which it could name a file.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let scenario = Scenario::parse(&String::deserialize(deserializer)?, "the scenario", None);
        Ok(Arc::new(scenario.map_err(serde::de::Error::custom)?).into())
    }
}

impl FrogGame {
    /// The scenario.
    pub fn scenario(&self) -> &Arc<Scenario> {
        &self.0.scenario
    }

    /// Every live frog and monster, and every item that is left: a view with the fog lifted.
    pub fn everything(&self, FrogState { board, .. }: &FrogState<Clear>) -> Vec<Seen> {
        let frogs = board.frogs.iter().enumerate().filter(|(_, frog)| frog.alive);
        let frogs = frogs.filter_map(|(id, frog)| {
            Some(Seen::Frog { id, at: frog.at?, stats: frog.stats.map(|&stat| stat as u8) })
        });
        let things = board.things.iter().enumerate().filter(|(_, thing)| thing.alive);
        let things = things.filter_map(|(id, thing)| {
            Some(match id.checked_sub(self.scenario().monsters.len()) {
                None => Seen::Monster { id, at: thing.at?, hp: thing.hp as u8 },
                Some(id) => Seen::Item { id, at: thing.at? },
            })
        });
        frogs.chain(things).collect()
    }

    /// Shows each frog its view, and asks for the next moves. Both ride on the next opening.
    /// `alive` says which frogs have lived through the turn.
    fn show<B: Backend>(&self, referee: &Referee<B>, board: &StateOf<B>, alive: &[B::Bit]) {
        let (b, secrecy) = (referee.backend(), self.scenario().ledger);
        for (frog, alive) in alive.iter().enumerate() {
            let glimpse = b.scope("look", || self.0.look(b, board, frog, alive, secrecy));
            referee.show([frog], glimpse.into_words(b));
            referee.ask(frog, Ask::Secret(MOVE_BITS));
        }
    }

    /// The rest of a turn under a public ledger. The stat rules wait for the opened deeds and
    /// bites, and so run on constants. The views do not wait for them.
    async fn play_in_public<B: Backend>(
        &self,
        referee: &Referee<B>,
        FrogState { board, wanderings, .. }: &mut FrogState<B>,
        aims: &[Aim<B>],
        deeds: Vec<Deed<B::Word>>,
    ) -> Result<Bookkeeper, Impossible> {
        let (b, rules, mut books) = (referee.backend(), &self.0, Bookkeeper::default());
        if rules.deeds_can_wait() {
            let health = Bookkeeper::health(referee, board).await;
            let alive = b.scope("resolve", || rules.hop_ahead(b, board, aims, &health));
            self.show(referee, board, &alive);
            rules.settle(b, board, &books.open_deeds(referee, rules, deeds).await?);
            return Ok(books);
        }
        let deeds = books.open_deeds(referee, rules, deeds).await?;
        b.scope("resolve", || rules.resolve(b, board, aims, &deeds));
        let health = Bookkeeper::health(referee, board).await;
        let lunges =
            b.scope("monsters", || rules.step_monsters(b, board, referee.turn(), wanderings));
        let bites = b.scope("bites", || rules.bites(b, board, &lunges));
        self.show(referee, board, &b.scope("bites", || rules.survivors(b, &bites, &health)));
        rules.suffer(b, board, &books.open_bites(referee, bites).await);
        Ok(books)
    }

    /// Opens whether the match has ended, and draws for the next turn if it has not.
    async fn close<B: Backend>(
        &self,
        referee: &Referee<B>,
        state: &mut FrogState<B>,
        books: Bookkeeper,
    ) {
        let (b, rules, turn) = (referee.backend(), &self.0, referee.turn());
        let is_public = self.scenario().ledger == Secrecy::Public;
        let ended = b.or(&b.bit(turn >= self.scenario().turns), &rules.has_ended(b, &state.board));
        // Under a public ledger these are constants, which cost nothing to open.
        let entries = is_public.then(|| Bookkeeper::entries::<B>(&state.board));
        let opened =
            referee.open([b.pack([ended])].into_iter().chain(entries.into_iter().flatten())).await;
        state.ledger = is_public.then(|| books.close(self.scenario(), &opened[1..]));
        match opened[0] {
            0 => state.wanderings = referee.random("wander", rules.dice_for(turn + 1)),
            _ => referee.end(),
        }
    }
}

impl Game for FrogGame {
    const NAME: &str = "frog";
    const BOTS: &[&str] = &["reflex", "greedy", "explorer", "minimax", "mcts", "adaptive"];

    const PROTOCOL_1: Option<Dialect<Self>> = Some(Dialect {
        game: |text| serde_json::from_value(text.into()).map_err(|error| error.to_string()),
        digest: |game| blake3::hash(&fhe_core::codec::encode(game.scenario())).into(),
        predecessor: |game| {
            let old =
                Scenario::parse(include_str!("../scenarios/pond-0.1.0.toml"), "pond", None).ok()?;
            (Scenario::load("pond").ok()? == **game.scenario()).then(|| Arc::new(old).into())
        },
        actions: &["up", "down", "left", "right", "stay"],
        draws_in_play: |game| {
            game.scenario().monsters.iter().any(|monster| monster.moves == Gait::Wander)
        },
    });

    type State<B: Backend> = FrogState<B>;
    type Action = Move;
    type View = View;
    type Ledger = Ledger;

    fn seats(&self) -> usize {
        self.scenario().frogs.len()
    }

    async fn start<B: Backend>(&self, referee: &Referee<B>) -> Result<FrogState<B>, Impossible> {
        let (b, scenario) = (referee.backend(), self.scenario());
        let mut draw = Draw::new(scenario);
        while let Some(lottery) = draw.lottery(b) {
            referee.hold("placement", lottery).await;
        }
        let [column_bits, row_bits] = scenario.map.size().widths();
        let placement = draw.placement(b, scenario, |cell| {
            [referee.veil(cell.x.into(), column_bits), referee.veil(cell.y.into(), row_bits)]
        });
        let mut state =
            FrogState { board: self.0.start(b, &placement), wanderings: Vec::new(), ledger: None };
        self.show(referee, &state.board, &state.board.living());
        self.close(referee, &mut state, Bookkeeper::default()).await;
        Ok(state)
    }

    async fn turn<B: Backend>(
        &self,
        referee: &Referee<B>,
        state: &mut FrogState<B>,
        inputs: &Inputs<B>,
    ) -> Result<(), Impossible> {
        let (b, rules, board) = (referee.backend(), &self.0, &mut state.board);
        let intent = |frog| match inputs.secret(frog) {
            Some(bits) => Intent::from_code([0, 1, 2].map(|place| bits[place].clone())),
            None => Intent::from_code(Move::Stay.code().map(|bit| b.bit(bit))),
        };
        let intents: Vec<_> = (0..self.seats()).map(intent).collect();
        let (aims, deeds) = b.scope("aim", || rules.aim(b, board, &intents));
        let books = match self.scenario().ledger {
            Secrecy::Public => self.play_in_public(referee, state, &aims, deeds).await?,
            Secrecy::Sealed => {
                b.scope("resolve", || rules.resolve(b, board, &aims, &deeds));
                let lunges = b.scope("monsters", || {
                    rules.step_monsters(b, board, referee.turn(), &state.wanderings)
                });
                b.scope("bites", || rules.suffer_unnamed(b, board, &lunges));
                self.show(referee, board, &board.living());
                Bookkeeper::default()
            }
        };
        self.close(referee, state, books).await;
        Ok(())
    }

    fn scores<B: Backend>(&self, _: &B, state: &FrogState<B>) -> Vec<B::Word> {
        state.board.frogs.iter().map(|frog| frog.stats.points.clone()).collect()
    }

    fn ledger<B: Backend>(&self, state: &FrogState<B>) -> Option<Ledger> {
        state.ledger.clone()
    }

    fn view(
        &self,
        seat: usize,
        words: &[u32],
        ledger: Option<&Ledger>,
    ) -> Result<View, Impossible> {
        let glimpse = Glimpse::from_words(words).ok_or(Impossible)?;
        self.0.view(seat, &glimpse, ledger).ok_or(Impossible)
    }

    fn encode(&self, choice: &Move) -> Input {
        Input::secret(choice.code().map(|bit| (bit.into(), 1)))
    }

    fn random_action(&self, _: &View, _: Option<&Ledger>, rng: &mut impl Rng) -> Move {
        *Move::ALL.choose(rng).expect("there are moves")
    }

    fn board_size(&self) -> Option<Size> {
        Some(self.scenario().map.size())
    }

    fn public_scores(&self, ledger: &Ledger) -> Option<Vec<u32>> {
        Some(ledger.frogs.iter().map(|stats: &Stats| stats.points.into()).collect())
    }

    fn bot(&self, name: &str, seat: usize, seed: u64) -> Option<Box<dyn Bot<Self>>> {
        Some(Box::new(BotName::from_word(name)?.build(self.scenario().clone(), seat, seed)))
    }

    fn seat_name(&self, seat: usize) -> String {
        let name = self.scenario().frogs[seat].name.clone();
        name.unwrap_or_else(|| format!("Frog {seat}"))
    }

    /// Every frog is asked in every turn, and the frogs' stats follow from the events.
    fn line(&self, report: &Report) -> String {
        let ledger = report.ledger.clone().map(|ledger| Ledger { frogs: Vec::new(), ..ledger });
        let line = Report { ledger, asked: Vec::new(), ..report.clone() };
        serde_json::to_string(&line).expect("a report is JSON")
    }
}

impl Bot<FrogGame> for Box<dyn bots::Bot + Send> {
    fn choose(&mut self, turn: u32, view: &View, ledger: Option<&Ledger>) -> Move {
        bots::Bot::choose(&mut **self, turn, view, ledger)
    }
}
