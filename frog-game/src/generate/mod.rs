//! Dungeons that are made to a difficulty, and proved winnable.

mod furnish;
mod layout;

use std::sync::Arc;

use fhe_core::Size;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::Scenario;
use crate::paths::Paths;
use crate::scenario::{Gait, Keyword, Sight};
use crate::solve::Solver;
use layout::{Layout, MIN_SIDE};

/// How many dungeons are drafted at a time, to keep the one nearest to the target.
const DRAFTS: usize = 24;
/// How many times they are drafted before the request counts as impossible.
const ROUNDS: usize = 20;
/// The solver's budget for one draft.
const WORK: usize = 2_000_000;

/// How long and how dangerous the way to the exit is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Difficulty {
    /// One teleport, about 20 turns.
    Easy,
    /// Three teleports, about 45 turns.
    Medium,
    /// Five teleports, about 90 turns.
    Hard,
}

impl Keyword for Difficulty {
    const WORDS: &[(&str, Self)] =
        &[("easy", Self::Easy), ("medium", Self::Medium), ("hard", Self::Hard)];
}

/// What a difficulty asks for.
struct Recipe {
    /// The default side of the board.
    side: u16,
    teleports: usize,
    /// The length of the shortest win on a board of the default size.
    turns: u32,
    guards: usize,
    patrols: usize,
    hp: u8,
    sight: Sight,
}

impl Difficulty {
    fn recipe(self) -> Recipe {
        let (side, teleports, turns, guards, patrols, hp, sight) = match self {
            Self::Easy => (16, 1, 20, 1, 1, 9, Sight::Square),
            Self::Medium => (24, 3, 45, 2, 2, 8, Sight::Lantern),
            Self::Hard => (32, 5, 90, 3, 4, 7, Sight::Torch),
        };
        Recipe { side, teleports, turns, guards, patrols, hp, sight }
    }
}

/// What to generate. Equal requests give equal dungeons.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    /// The difficulty.
    pub difficulty: Difficulty,
    /// The seed.
    pub seed: u64,
    /// The board; by default it grows with the difficulty.
    pub size: Option<Size>,
    /// The number of frogs.
    pub frogs: usize,
    /// Whether to leave every `at` to the secret draws.
    pub hidden: bool,
}

/// A generated scenario.
#[derive(Clone, Debug)]
pub struct Dungeon {
    /// The scenario, whose goal is an exit.
    pub scenario: Scenario,
    /// The teleports and the turns of one frog's shortest win, unless the placements are hidden.
    pub shortest_win: Option<(usize, usize)>,
}

/// Why no dungeon was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    /// A side is too short or too long.
    #[error("each side of a dungeon must be {MIN_SIDE} to {}", Size::MAX_SIDE)]
    Size,
    /// There are no frogs, or too many.
    #[error("a dungeon takes 1 to {} frogs", Scenario::MAX_FROGS)]
    Frogs,
    /// No draft could be furnished and won.
    #[error("no winnable dungeon of this difficulty was found; try a larger size")]
    Cramped,
}

impl Request {
    /// Makes the dungeon.
    pub fn generate(&self) -> Result<Dungeon, Refusal> {
        let recipe = self.difficulty.recipe();
        let size = self.size.unwrap_or(Size::new(recipe.side, recipe.side));
        if size.width.min(size.height) < MIN_SIDE || size.width.max(size.height) > Size::MAX_SIDE {
            return Err(Refusal::Size);
        } else if !(1..=Scenario::MAX_FROGS).contains(&self.frogs) {
            return Err(Refusal::Frogs);
        }
        let target =
            recipe.turns * u32::from(size.width + size.height) / u32::from(2 * recipe.side);
        let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
        for _ in 0..ROUNDS {
            let draft = |_| {
                let layout = Layout::new(size, recipe.teleports + 2, &mut rng);
                let scenario = furnish::furnish(&layout, &recipe, self.frogs, &mut rng)?;
                Some((walk(&scenario)?.abs_diff(target), scenario))
            };
            let mut drafts: Vec<_> = (0..DRAFTS).filter_map(draft).collect();
            drafts.sort_by_key(|&(miss, _)| miss);
            if let Some(dungeon) = drafts.into_iter().find_map(|d| self.prove(d.1, &recipe)) {
                return Ok(dungeon);
            }
        }
        Err(Refusal::Cramped)
    }

    /// Finishes a draft that frog 0 can win alone.
    fn prove(&self, draft: Scenario, recipe: &Recipe) -> Option<Dungeon> {
        let draft = Arc::new(draft);
        let turns = Solver::new(&draft).ok()?.search(0..1, draft.turns, WORK).ok()?.turns.len();
        let mut scenario = Arc::unwrap_or_clone(draft);
        scenario.name = format!("Dungeon {}, {}", self.seed, self.difficulty.word());
        scenario.turns = 3 * turns as u32 + 20;
        let teleports = scenario.portals.len().min(recipe.teleports);
        if self.hidden {
            hide(&mut scenario)?;
        }
        Some(Dungeon { scenario, shortest_win: (!self.hidden).then_some((teleports, turns)) })
    }
}

/// The moves from the start to the exit, if no monster were in the way.
fn walk(draft: &Scenario) -> Option<u32> {
    let paths = Paths::new(draft);
    paths.moves_to(draft.items[0].at?, &paths.from(draft.frogs[0].at))
}

/// Leaves every cell to the draws, and makes sure that every draw can be won: the monsters stand
/// still, and a frog has the `hp` and the turns to kill them all on the longest walk there is.
fn hide(scenario: &mut Scenario) -> Option<()> {
    let (paths, hub) = (Paths::new(scenario), scenario.frogs[0].at?);
    scenario.items.iter_mut().for_each(|item| item.at = None);
    let mut strikes = 0;
    for monster in &mut scenario.monsters {
        (monster.at, monster.moves, monster.bites) = (None, Gait::Still, false);
        strikes += monster.hp;
    }
    scenario
        .frogs
        .iter_mut()
        .for_each(|frog| (frog.at, frog.hp) = (None, frog.hp.max(strikes + 1)));
    let cells = scenario.draw_cells();
    let (to, from) = (paths.to(hub), paths.from([hub]));
    let (mut inward, mut outward) = (0, 0);
    for &cell in &cells {
        (inward, outward) = (inward.max(to.get(cell)?), outward.max(from.get(cell)?));
    }
    scenario.turns = scenario.turns.max(inward + outward + u32::from(strikes));
    (scenario.starts().count() <= cells.len()).then_some(())
}
