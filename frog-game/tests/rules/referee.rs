//! The rules' text as plain code with branches, held against the real rules on crowded boards.

use fhe_core::{BackendName, Cell, Direction, Offset, Size};
use frog_game::EventKind::{self, Bite, Reach, Strike};
use frog_game::scenario::{Frog, Gait, Hunt, Item, Map, Monster, Portal, Sight, Terrain};
use frog_game::{Options, Scenario, Seen, Stats, View};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::trial::{Trial, moves, scenario};

struct Referee {
    scenario: Scenario,
    /// Each frog's cell, facing and stats.
    frogs: Vec<(Cell, Offset, Stats)>,
    /// Each monster's cell, `hp`, number of steps and last choice.
    monsters: Vec<(Cell, u8, usize, Offset)>,
    items: Vec<Option<Cell>>,
    events: Vec<(usize, EventKind, usize)>,
}

fn point(cell: Cell) -> Offset {
    [cell.x.into(), cell.y.into()]
}

fn between(from: Cell, to: Cell) -> Offset {
    [0, 1].map(|axis| point(to)[axis] - point(from)[axis])
}

impl Referee {
    fn new(scenario: Scenario) -> Self {
        let frog = |f: &Frog| (f.at.unwrap(), [0, 1], Stats { hp: f.hp, atk: f.atk, points: 0 });
        Self {
            frogs: scenario.frogs.iter().map(frog).collect(),
            monsters: scenario.monsters.iter().map(|m| (m.at.unwrap(), m.hp, 0, [0, 0])).collect(),
            items: scenario.items.iter().map(|item| item.at).collect(),
            events: Vec::new(),
            scenario,
        }
    }

    fn monster_at(&self, cell: Cell) -> Option<usize> {
        self.monsters.iter().position(|&(at, hp, ..)| at == cell && hp > 0)
    }

    fn frogs_at(&self, cell: Cell) -> Vec<usize> {
        let there = |&id: &usize| self.frogs[id].0 == cell && self.frogs[id].2.hp > 0;
        (0..self.frogs.len()).filter(there).collect()
    }

    fn portal_at(&self, cell: Cell) -> Option<usize> {
        self.scenario.portals.iter().position(|portal| portal.ends.contains(&cell))
    }

    fn admits(&self, monster: &Monster, cell: Cell) -> bool {
        self.scenario.map.at(cell).admits_monster(monster.flies) && self.portal_at(cell).is_none()
    }

    fn move_frogs(&mut self, turn: &str) {
        let mut attackers = vec![Vec::new(); self.monsters.len()];
        for (id, choice) in moves(turn).into_iter().enumerate() {
            let Some(way) = choice.direction().filter(|_| self.frogs[id].2.hp > 0) else {
                continue;
            };
            self.frogs[id].1 = way.offset();
            let map = &self.scenario.map;
            let Some(target) = map.size().shift(self.frogs[id].0, way.offset()) else { continue };
            if let Some(monster) = self.monster_at(target) {
                attackers[monster].push(id);
                self.events.push((id, Strike, monster));
            } else if let Some(portal) = self.portal_at(target) {
                let Portal { ends, toll } = self.scenario.portals[portal];
                let (at, _, stats) = &mut self.frogs[id];
                *at = ends[usize::from(ends[0] == target)];
                stats.points = stats.points.saturating_sub(toll);
                self.events.push((id, EventKind::Portal, portal));
            } else if map.at(target).admits_frog() {
                self.frogs[id].0 = target;
            }
        }
        for (id, attackers) in attackers.iter().enumerate() {
            let (monster, hp) = (&self.scenario.monsters[id], &mut self.monsters[id].1);
            for &frog in attackers {
                let stats = &mut self.frogs[frog].2;
                *hp = hp.saturating_sub(stats.atk);
                stats.hp = stats.hp.saturating_sub(monster.atk);
            }
            if let (0, Some(&first)) = (*hp, attackers.first()) {
                gain(&mut self.frogs[first].2, [0, monster.loot, monster.points]);
            }
        }
        for (id, item) in self.scenario.items.iter().enumerate() {
            let frogs = self.items[id].map(|cell| self.frogs_at(cell)).unwrap_or_default();
            self.events.extend(frogs.iter().map(|&frog| (frog, Reach, id)));
            if let Some(&first) = frogs.first() {
                gain(&mut self.frogs[first].2, [item.hp, item.atk, item.points]);
                self.items[id] = None;
            }
        }
    }

    fn ghost_choice(&self, id: usize, hunt: Hunt, turn: u32) -> Option<Offset> {
        let (ghost, (at, hp, _, last)) = (&self.scenario.monsters[id], self.monsters[id]);
        let (size, (prey, facing, stats)) =
            (self.scenario.map.size(), self.frogs[id % self.frogs.len()]);
        let (right, bottom) = (size.width - 1, size.height - 1);
        let home = between(at, [[0, 0], [right, 0], [right, bottom], [0, bottom]][id % 4].into());
        let ahead = |cells: i32| [0, 1].map(|axis| between(at, prey)[axis] + cells * facing[axis]);
        let aim = match hunt {
            _ if turn % 27 < 7 || stats.hp == 0 => home,
            _ if hp <= ghost.hp / 2 => between(prey, at),
            Hunt::Ambush => ahead(4),
            Hunt::Flank => ahead(-4),
            Hunt::Shy if ahead(0).iter().all(|distance| distance.abs() <= 4) => home,
            Hunt::Chase | Hunt::Shy => ahead(0),
        };
        let allowed = |&way: &Offset| size.shift(at, way).is_some_and(|to| self.admits(ghost, to));
        [[0, -1], [-1, 0], [0, 1], [1, 0]].into_iter().filter(allowed).min_by_key(|&[dx, dy]| {
            ([-dx, -dy] == last, (aim[0] - dx).pow(2) + (aim[1] - dy).pow(2))
        })
    }

    fn move_monsters(&mut self, turn: u32) {
        let (mut claimed, mut next, mut bitten) =
            (Vec::new(), self.monsters.clone(), self.frogs.clone());
        for (id, monster) in self.scenario.monsters.iter().enumerate() {
            let (at, hp, steps, _) = self.monsters[id];
            let way = match &monster.moves {
                _ if hp == 0 || !(turn + id as u32).is_multiple_of(monster.pace) => None,
                Gait::Patrol(route) => Some(route[steps % route.len()].offset()),
                Gait::Ghost(hunt) => self.ghost_choice(id, *hunt, turn),
                Gait::Still | Gait::Wander => None,
            };
            let Some(way) = way else { continue };
            next[id] = (at, hp, steps + 1, way);
            let Some(target) = self.scenario.map.size().shift(at, way) else { continue };
            let frogs = self.frogs_at(target);
            let taken = self.items.contains(&Some(target)) || self.monster_at(target).is_some();
            if self.admits(monster, target)
                && !taken
                && frogs.is_empty()
                && !claimed.contains(&target)
            {
                next[id].0 = target;
            }
            claimed.push(target);
            if monster.bites && self.scenario.map.at(target) != Terrain::Safe {
                for frog in frogs {
                    bitten[frog].2.hp = bitten[frog].2.hp.saturating_sub(monster.atk);
                    self.events.push((frog, Bite, id));
                }
            }
        }
        (self.monsters, self.frogs) = (next, bitten);
    }

    fn is_lit(&self, frog: usize, cell: Cell) -> bool {
        let ((at, [fx, fy], stats), map) = (self.frogs[frog], &self.scenario.map);
        let [dx, dy] = between(at, cell);
        let hides = |rock: Cell| {
            let [x, y] = between(at, rock);
            let in_box = x * (dx - x) >= 0 && y * (dy - y) >= 0;
            let crossed = in_box && 2 * (x * dy - y * dx).abs() < dx.abs() + dy.abs();
            crossed && rock != cell && map.at(rock) == Terrain::Rock
        };
        stats.hp > 0
            && dx.abs().max(dy.abs()) <= self.scenario.radius.into()
            && (self.scenario.sight == Sight::Square || !map.size().cells().any(hides))
            && (self.scenario.sight != Sight::Torch
                || dx * fx + dy * fy >= (dx * fy - dy * fx).abs())
    }

    fn view(&self, frog: usize) -> View {
        let frogs = self.frogs.iter().enumerate().filter(|(id, f)| *id != frog && f.2.hp > 0);
        let monsters = self.monsters.iter().enumerate().filter(|(_, monster)| monster.1 > 0);
        let items = self.items.iter().enumerate();
        let sees = (frogs.map(|(id, &(at, _, stats))| Seen::Frog { id, at, stats }))
            .chain(monsters.map(|(id, &(at, hp, ..))| Seen::Monster { id, at, hp }))
            .chain(items.filter_map(|(id, at)| at.map(|at| Seen::Item { id, at })))
            .filter(|seen| self.is_lit(frog, seen.at()));
        View { frog, at: self.frogs[frog].0, stats: self.frogs[frog].2, sees: sees.collect() }
    }
}

fn gain(stats: &mut Stats, [hp, atk, points]: [u8; 3]) {
    stats.hp = stats.hp.saturating_add(hp);
    stats.atk = stats.atk.saturating_add(atk);
    stats.points = stats.points.saturating_add(points);
}

/// A small board with much on it. Most stats are small, and a few are near the top.
fn crowded(rng: &mut ChaCha8Rng) -> Scenario {
    let size = Size::new(rng.random_range(5..10), rng.random_range(5..9));
    let mut cells: Vec<_> = size.cells().collect();
    cells.shuffle(rng);
    let (taken, rest) = cells.split_at(17);
    let map = Map::from_fn(size, |x, y| match rest.contains(&Cell::new(x, y)) {
        true => *Terrain::ALL.choose(rng).unwrap(),
        false => Terrain::Grass,
    });
    let stat = |rng: &mut ChaCha8Rng| *[0, 1, 1, 1, 2, 2, 3, 4, 7, 130, 255].choose(rng).unwrap();
    let gait = |rng: &mut ChaCha8Rng| match rng.random_range(0..7) {
        0 => Gait::Still,
        length @ (1 | 2) => {
            Gait::Patrol((0..length + 2).map(|_| *Direction::ALL.choose(rng).unwrap()).collect())
        }
        hunt => Gait::Ghost([Hunt::Chase, Hunt::Ambush, Hunt::Flank, Hunt::Shy][hunt - 3]),
    };
    let monster = |&at: &Cell| Monster {
        at: Some(at),
        hp: stat(rng).max(1),
        atk: stat(rng),
        points: stat(rng),
        loot: stat(rng),
        moves: gait(rng),
        pace: *[1, 1, 2, 3].choose(rng).unwrap(),
        flies: rng.random(),
        bites: rng.random(),
        ..Monster::default()
    };
    let monsters = taken[..6].iter().map(monster).collect();
    let item = |&at: &Cell| {
        let [hp, atk, points] = [(); 3].map(|()| stat(rng));
        Item { at: Some(at), hp, atk, points, ..Item::default() }
    };
    let items = taken[6..9].iter().map(item).collect();
    let portal = |ends: &[Cell]| Portal { ends: [ends[0], ends[1]], toll: stat(rng) };
    let portals = taken[9..13].chunks(2).map(portal).collect();
    let players = rng.random_range(1..=4);
    let frog = |&at: &Cell| Frog {
        name: None,
        at: Some(at),
        hp: stat(rng).saturating_add(9),
        atk: stat(rng),
    };
    let frogs = taken[13..][..players].iter().map(frog).collect();
    let sight = *[Sight::Square, Sight::Lantern, Sight::Torch].choose(rng).unwrap();
    let (radius, blank) = (rng.random_range(1..=4), scenario("size = [2, 2]\nfrog = [{}]"));
    Scenario { map, frogs, monsters, items, portals, sight, radius, ..blank }
}

fn hold_against_referee(seed: u64, turns: u32, circuits: Option<&Options>) {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let scenario = Scenario { turns, ..crowded(rng) };
    let (mut trial, mut referee) = (Trial::of(scenario.clone(), circuits), Referee::new(scenario));
    let frogs = 0..referee.frogs.len();
    for turn in 1.. {
        let letters: String =
            frogs.clone().map(|_| char::from(*b"UDLRS".choose(rng).unwrap())).collect();
        referee.events.clear();
        referee.move_frogs(&letters);
        referee.move_monsters(turn);
        referee.events.sort_by_key(|&(frog, kind, id)| (frog, kind as u8, id));
        let views: Vec<_> = frogs.clone().map(|frog| referee.view(frog)).collect();
        let monsters: Vec<[u16; 2]> = referee.monsters.iter().map(|m| m.0.into()).collect();
        assert_eq!(trial.play(&letters).views(), views, "seed {seed}, turn {turn}");
        assert_eq!(trial.events(), referee.events, "seed {seed}, turn {turn}");
        assert_eq!(trial.monsters(), monsters, "seed {seed}, turn {turn}");
        if trial.is_over() {
            break;
        }
    }
}

#[test]
fn random_matches_go_as_the_referee_says() {
    (0..500).for_each(|seed| hold_against_referee(seed, 60, None));
}

#[test]
fn so_do_the_circuits_of_every_back_end_and_encoding() {
    let mut seeds = 0..;
    for backend in BackendName::ENCRYPTED {
        for (&encoding, seed) in backend.encodings().iter().zip(&mut seeds) {
            let options = Options { backend, encoding: Some(encoding), ..Options::default() };
            hold_against_referee(seed, 9, Some(&options));
        }
    }
}
