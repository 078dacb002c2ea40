//! What the searching bots share: lines of play in a sampled world, and how good they look.

use fhe_core::Cell;
use rand::rngs::Xoshiro256PlusPlus;

use super::explorer::Explorer;
use super::outlook::Outlook;
use super::worth::{VICTORY, prize, standing};
use crate::paths::Distances;
use crate::{Move, Stats, World};

/// What a point is worth if it comes one turn later.
const DISCOUNT: f64 = 0.85;
/// What a rival's point costs, as a share of what an own point earns.
const ENVY: f64 = 0.6;
/// What is left of a thing's value when a rival is nearer to it.
const CONTESTED: f64 = 0.3;
/// What a guessed thing counts for: a search knows where it lies, and the bot would not.
const HINDSIGHT: f64 = 0.2;
/// What the points that are expected around a place to scout count for.
const PROMISE: f64 = 0.5;
/// For how many turns a rival's last known cell is believed.
const FRESH: u32 = 3;
/// How many known things are weighed.
const TARGETS: usize = 8;

/// A place that is worth going to.
struct Target {
    at: Cell,
    /// The thing that is there; without one, it is a place to scout.
    thing: Option<usize>,
    to: Distances,
}

/// The bot's aims this turn.
pub struct Model<'a> {
    outlook: &'a Outlook<'a>,
    targets: Vec<Target>,
    /// The points that scouting is expected to turn up.
    promise: f64,
    /// The live rivals that were lately seen to act. The others are taken to stay.
    pub rivals: Vec<usize>,
}

/// A sampled world, some turns on.
#[derive(Clone)]
pub struct Line {
    pub world: World,
    /// The same rolls for every line of a world, so that lines differ by their moves alone.
    wanderers: Xoshiro256PlusPlus,
    scouted: bool,
    /// The discounted gains so far.
    gain: f64,
    discount: f64,
}

impl Line {
    pub fn new(world: World, wanderers: Xoshiro256PlusPlus) -> Self {
        Self { world, wanderers, scouted: false, gain: 0.0, discount: 1.0 }
    }
}

impl<'a> Model<'a> {
    /// `None` if nothing is worth going for.
    pub fn new(outlook: &'a Outlook, scouting: Option<Explorer>) -> Option<Self> {
        let memory = outlook.memory;
        let target = |at, thing| Target { at, thing, to: outlook.paths.to(at) };
        let errands = outlook.errands().into_iter().filter(|errand| errand.rate > 0.0);
        let mut targets: Vec<_> =
            errands.take(TARGETS).map(|e| target(e.at, Some(e.thing))).collect();
        let mut promise = 0.0;
        if let Some(Explorer::Search(at) | Explorer::Travel(at)) = scouting {
            targets.push(target(at, None));
            promise = expected_find(outlook, at);
        }
        let fresh = |&frog: &usize| {
            let known = memory.frogs[frog];
            known.at.is_some() && known.stats.hp > 0 && known.since + FRESH >= memory.turn
        };
        let rivals =
            (0..memory.frogs.len()).filter(|&frog| frog != memory.me).filter(fresh).collect();
        (!targets.is_empty()).then_some(Self { outlook, targets, promise, rivals })
    }

    pub fn me(&self) -> usize {
        self.outlook.memory.me
    }

    /// The moves that make a difference to a frog, the most promising first.
    pub fn choices(&self, line: &Line, frog: usize) -> Vec<Move> {
        let ((at, _), paths) = (line.world.frog(frog), &self.outlook.paths);
        let scenario = &self.outlook.memory.scenario;
        let useful = |&(_, aim): &(_, Cell)| {
            scenario.map.at(aim).admits_frog() || self.holds_monster(line, aim)
        };
        let mut choices: Vec<_> =
            paths.around(at).filter(useful).map(|(way, _)| way.into()).collect();
        choices.push(Move::Stay);
        let habit = self.habit(line, frog);
        choices.sort_by_key(|&choice| choice != habit);
        choices
    }

    /// The move towards the target that looks best to a frog.
    pub fn habit(&self, line: &Line, frog: usize) -> Move {
        let (at, _) = line.world.frog(frog);
        let way = self.best_tour(line, frog).and_then(|(_, first)| {
            self.outlook.paths.step(at, first.at, &first.to, |aim| !self.holds_monster(line, aim))
        });
        way.map_or(Move::Stay, Move::from)
    }

    /// Plays a turn in which the `chosen` frogs move as told, and rivals by habit.
    pub fn play(&self, line: &mut Line, chosen: &[(usize, Move)]) {
        let mut moves = vec![Move::Stay; self.outlook.memory.frogs.len()];
        for &rival in self.rivals.iter().filter(|&&rival| chosen.iter().all(|c| c.0 != rival)) {
            moves[rival] = self.habit(line, rival);
        }
        chosen.iter().for_each(|&(frog, choice)| moves[frog] = choice);
        let (memory, before) = (self.outlook.memory, self.stats(line, self.me()));
        let mut aims = self.outlook.paths.around(line.world.frog(self.me()).0);
        let aim = aims.find(|&(way, _)| moves[self.me()] == way.into()).map(|(_, aim)| aim);
        let scouts = self.targets.iter().any(|t| t.thing.is_none() && Some(t.at) == aim);
        let mut guessed = (0..memory.things.len()).filter(|&t| memory.things[t].at.is_none());
        let lucky = guessed.any(|thing| Some(line.world.thing(thing).0) == aim);
        let rivals_before = self.rival_points(&line.world);
        line.world.play(&moves, &mut line.wanderers);

        let (after, rivals) = (self.stats(line, self.me()), self.rival_points(&line.world));
        let mut gain = standing(after) - standing(before);
        if lucky {
            gain = gain.min(gain * HINDSIGHT);
        }
        gain -= ENVY * (f64::from(rivals) - f64::from(rivals_before));
        if scouts && !std::mem::replace(&mut line.scouted, true) {
            gain += self.promise;
        }
        if line.world.is_over() && after.hp > 0 && line.world.turn() < memory.scenario.turns {
            gain += if after.points >= rivals { VICTORY } else { -VICTORY };
        }
        line.discount *= DISCOUNT;
        line.gain += line.discount * gain;
    }

    /// The gains of a line, and those that its end holds in prospect.
    pub fn value(&self, line: &Line) -> f64 {
        let tour = (!line.world.is_over()).then(|| self.best_tour(line, self.me())).flatten();
        line.gain + line.discount * tour.map_or(0.0, |(value, _)| value)
    }

    fn holds_monster(&self, line: &Line, cell: Cell) -> bool {
        let monsters = 0..self.outlook.memory.scenario.monsters.len();
        monsters.map(|monster| line.world.thing(monster)).any(|(at, hp)| at == cell && hp > 0)
    }

    fn stats(&self, line: &Line, frog: usize) -> Stats {
        line.world.frog(frog).1
    }

    fn rival_points(&self, world: &World) -> u8 {
        let rivals = (0..self.outlook.memory.frogs.len()).filter(|&frog| frog != self.me());
        rivals.map(|frog| world.frog(frog).1.points).max().unwrap_or(0)
    }

    /// The value of a frog's best round of the targets, and where it begins. It tries each
    /// target first, and takes the next two greedily. Rivals are credited with one leg.
    fn best_tour(&self, line: &Line, frog: usize) -> Option<(f64, &Target)> {
        let (at, stats) = line.world.frog(frog);
        let start = Tour { at, stats, turns: 0, value: 0.0, visited: 0 };
        let by_value = |a: &Tour, b: &Tour| a.value.total_cmp(&b.value);
        let legs = |tour: Tour| {
            (0..self.targets.len()).filter_map(move |next| self.extend(line, frog, tour, next))
        };
        let tours = legs(start).map(|first| {
            let more = if frog == self.me() { 2 } else { 0 };
            let whole =
                (0..more).fold(first, |tour, _| legs(tour).max_by(by_value).unwrap_or(tour));
            (whole.value, &self.targets[first.visited.trailing_zeros() as usize])
        });
        tours.max_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// The tour with one more target, if that can be taken.
    fn extend(&self, line: &Line, frog: usize, tour: Tour, next: usize) -> Option<Tour> {
        let (target, memory) = (&self.targets[next], self.outlook.memory);
        if tour.visited >> next & 1 == 1 || tour.stats.hp == 0 {
            return None;
        }
        let arrival = tour.turns + target.to.get(tour.at)?;
        let (value, turns, stats) = match target.thing.map(|t| (t, line.world.thing(t).1)) {
            None if frog == self.me() && !line.scouted => (self.promise, arrival, tour.stats),
            None | Some((_, 0)) => return None,
            Some((thing, hp)) => {
                let prize = prize(memory, thing, hp, tour.stats)?;
                let sooner = |&rival: &usize| {
                    let moves = target.to.get(line.world.frog(rival).0);
                    moves.is_some_and(|moves| (moves, rival) < (arrival, frog))
                };
                let contested = frog == self.me() && self.rivals.iter().any(sooner);
                let share = if contested { CONTESTED } else { 1.0 };
                (share * prize.value, arrival + prize.delay, prize.stats)
            }
        };
        let value = tour.value + value * DISCOUNT.powi(turns as i32);
        let visited = tour.visited | 1 << next;
        let in_time = line.world.turn() + turns <= memory.scenario.turns;
        in_time.then_some(Tour { at: target.at, stats, turns, value, visited })
    }
}

/// A frog's round of some targets.
#[derive(Clone, Copy)]
struct Tour {
    at: Cell,
    stats: Stats,
    turns: u32,
    value: f64,
    /// A bit for each target.
    visited: u16,
}

/// The points that lie around a cell, if the missing things are spread over the unseen cells.
fn expected_find(outlook: &Outlook, at: Cell) -> f64 {
    let memory = outlook.memory;
    let missing = memory.things.iter().zip(memory.scenario.things());
    let missing = missing.filter(|(lead, _)| lead.hp > 0 && lead.at.is_none());
    let points: f64 = missing.map(|(_, thing)| f64::from(thing.points())).sum();
    let unseen = memory.draws.iter().filter(|&&cell| memory.last_lit(cell).is_none()).count();
    let share = f64::from(outlook.unseen_around(at)) / unseen.max(1) as f64;
    (PROMISE * points * share.min(1.0)).max(0.2)
}
