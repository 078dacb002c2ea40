//! The shortest win, by A* search on the real rules.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::paths::{Distances, Paths};
use crate::scenario::Gait;
use crate::{Move, Scenario, World};

/// Moves that win: they take a goal, or everything if nothing is a goal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    /// One move a frog for each turn.
    pub turns: Vec<Vec<Move>>,
    /// Whether the search went far enough to prove that no win is shorter.
    pub shortest: bool,
}

/// Why the solver has no moves to offer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unsolved {
    /// Something is drawn, shuffled or wanders.
    #[error("no fixed moves are sure to win, since {0}")]
    Chance(&'static str),
    /// The board is empty.
    #[error("there is no win: the scenario has no goal, monster or item")]
    NothingToWin,
    /// The terrain bars the way.
    #[error("there is no win: no frog can reach what must be taken")]
    Unreachable,
    /// The way is longer than the match.
    #[error("there is no win: it takes at least {0} turns, and the match is shorter")]
    TooFar(u32),
    /// Every state was searched.
    #[error("there is no win: on every way the frogs die, are barred or run out of turns")]
    Exhausted,
    /// The budget ran out.
    #[error("gave up after trying {0} turns, without a win or a proof that there is none")]
    GaveUp(usize),
}

/// Finds a shortest win, with all frogs working together. `effort` scales the budget, which is
/// counted in work and not in time; 1 is a few seconds and a few hundred megabytes.
pub fn solve(scenario: &Arc<Scenario>, effort: u32) -> Result<Solution, Unsolved> {
    let solver = Solver::new(scenario)?;
    let (frogs, work) = (scenario.frogs.len(), WORK * effort as usize);
    // Each frog multiplies the choices by five, so first see what one can do while the rest stay.
    let mut best: Option<Solution> = None;
    let limit = |best: &Option<Solution>| best.as_ref().map_or(scenario.turns, |b| b.length() - 1);
    for frog in (0..frogs).filter(|_| frogs > 1) {
        best = solver.search(frog..frog + 1, limit(&best), work / frogs).ok().or(best);
    }
    match (solver.search(0..frogs, limit(&best), work), best) {
        (Err(Unsolved::GaveUp(_)), Some(best)) => Ok(Solution { shortest: false, ..best }),
        (Err(_), Some(best)) => Ok(best),
        (together, _) => together,
    }
}

/// A search's budget at effort 1, in turns played times the size of the world.
const WORK: usize = 40_000_000;

impl Solution {
    fn length(&self) -> u32 {
        self.turns.len() as u32
    }
}

pub(crate) struct Solver<'a> {
    scenario: &'a Scenario,
    start: World,
    /// The things that count, with the distances to those that stay where they are.
    targets: Vec<(usize, Option<Distances>)>,
    /// Whether one of the targets is enough.
    any: bool,
    /// Turns this far apart have the same monster steps.
    period: u32,
}

/// A turn that was played: the one before it, and the number of its choice of moves.
type Link = (Option<usize>, u32);

impl<'a> Solver<'a> {
    pub fn new(scenario: &'a Arc<Scenario>) -> Result<Self, Unsolved> {
        if scenario.starts().any(|at| at.is_none()) {
            return Err(Unsolved::Chance("something has no `at`"));
        } else if scenario.shuffle_portals && scenario.portals.len() > 1 {
            return Err(Unsolved::Chance("the portals are shuffled"));
        } else if scenario.monsters.iter().any(|monster| monster.moves == Gait::Wander) {
            return Err(Unsolved::Chance("a monster wanders"));
        }
        let start = World::new(scenario.clone(), &mut no_chance());
        let mut paths = Paths::new(scenario);
        scenario.portals.iter().for_each(|portal| paths.link(portal.ends));
        let any = scenario.things().any(|thing| thing.goal());
        let targets = scenario.things().enumerate().filter(|(_, thing)| thing.goal() || !any);
        let targets = targets.map(|(i, t)| (i, (!t.moves()).then(|| paths.to(start.thing(i).0))));
        let targets: Vec<_> = targets.collect();
        if targets.is_empty() {
            return Err(Unsolved::NothingToWin);
        }
        Ok(Self { scenario, period: start.period(), start, targets, any })
    }

    /// No fewer turns can win from here; 0 is a win. `None` if no number is enough.
    fn bound(&self, world: &World, movers: &Range<usize>) -> Option<u32> {
        let live = movers.clone().map(|frog| world.frog(frog)).filter(|(_, stats)| stats.hp > 0);
        let mut bounds = self.targets.iter().map(|(thing, distances)| {
            let moves = |(at, _)| distances.as_ref().map_or(Some(1), |to| to.get(at));
            if world.thing(*thing).1 == 0 { Some(0) } else { live.clone().filter_map(moves).min() }
        });
        if self.any {
            return bounds.flatten().min();
        }
        // Each frog takes at most one thing a turn, and none before the nearest is reached.
        let (nearest, farthest, left) = bounds.try_fold((u32::MAX, 0, 0), |so_far, moves| {
            Some(match (so_far, moves?) {
                (_, 0) => so_far,
                ((nearest, farthest, left), n) => (nearest.min(n), farthest.max(n), left + 1),
            })
        })?;
        Some(if left == 0 { 0 } else { farthest.max(nearest + (left - 1) / movers.len() as u32) })
    }

    /// A shortest win within `limit` turns, if only the frogs in `movers` move.
    #[expect(clippy::mutable_key_type, reason = "the hash of a world leaves out its rules")]
    pub fn search(
        &self,
        movers: Range<usize>,
        limit: u32,
        work: usize,
    ) -> Result<Solution, Unsolved> {
        let least = self.bound(&self.start, &movers).ok_or(Unsolved::Unreachable)?;
        if least > limit {
            return Err(Unsolved::TooFar(least));
        }
        let budget = work / self.start.size();
        let (mut plays, mut rng) = (0, no_chance());
        let mut nodes: Vec<(Rc<World>, Link)> = vec![(Rc::new(self.start.clone()), (None, 0))];
        let mut earliest = HashMap::from([((nodes[0].0.clone(), 0), 0)]);
        // The lowest total first, and of those the nearest to a win.
        let mut open = BinaryHeap::from([Reverse((least, least, 0))]);
        while let Some(Reverse((_, left, index))) = open.pop() {
            if left == 0 {
                return Ok(self.solution(&nodes, index, &movers));
            }
            for choice in 0..5_u32.pow(movers.len() as u32) {
                plays += 1;
                if plays > budget {
                    return Err(Unsolved::GaveUp(budget));
                }
                let mut next = World::clone(&nodes[index].0);
                next.play(&self.moves(choice, &movers), &mut rng);
                let turn = next.turn();
                let Some(left) = self.bound(&next, &movers).filter(|left| turn + left <= limit)
                else {
                    continue;
                };
                let next = Rc::new(next);
                let known = earliest.entry((next.clone(), turn % self.period)).or_insert(u32::MAX);
                if turn < *known {
                    *known = turn;
                    open.push(Reverse((turn + left, left, nodes.len())));
                    nodes.push((next, (Some(index), choice)));
                }
            }
        }
        Err(Unsolved::Exhausted)
    }

    /// The digits of `choice` in base five are the movers' moves; 0 is `stay`.
    fn moves(&self, choice: u32, movers: &Range<usize>) -> Vec<Move> {
        let mut moves = vec![Move::Stay; self.scenario.frogs.len()];
        for (frog, place) in movers.clone().zip(0..) {
            moves[frog] = Move::ALL[4 - (choice / 5_u32.pow(place) % 5) as usize];
        }
        moves
    }

    fn solution(
        &self,
        nodes: &[(Rc<World>, Link)],
        last: usize,
        movers: &Range<usize>,
    ) -> Solution {
        let (mut turns, mut index) = (Vec::new(), last);
        while let (_, (Some(before), choice)) = nodes[index] {
            turns.push(self.moves(choice, movers));
            index = before;
        }
        turns.reverse();
        Solution { turns, shortest: true }
    }
}

/// The rules take a source of chance, though nothing that is solved depends on it.
fn no_chance() -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(0)
}
