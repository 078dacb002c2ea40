//! Filling a floor with frogs, portals, monsters and items.

use std::collections::HashSet;

use fhe_core::{Cell, Direction};
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{Rng, RngExt};

use super::Recipe;
use super::layout::{Layout, Room};
use crate::Scenario;
use crate::scenario::{Frog, Gait, Item, Monster, Portal, Secrecy, Terrain};

/// A floor, and the cells of it that are spoken for.
struct Furnisher<'a, R> {
    layout: &'a Layout,
    taken: HashSet<Cell>,
    rng: &'a mut R,
}

/// A dungeon whose exit is item 0, or `None` if the rooms turn out too small.
pub fn furnish(
    layout: &Layout,
    recipe: &Recipe,
    frogs: usize,
    rng: &mut impl Rng,
) -> Option<Scenario> {
    let mut floor = Furnisher { layout, taken: HashSet::new(), rng };
    // The way leads through these wings in order; a wing left over is a treasury.
    let (way, treasury) = layout.wings.split_at(layout.wings.len().min(recipe.teleports + 1));
    let start = floor.spot(&way[0])?;
    let mut portals = Vec::new();
    for pair in way.windows(2) {
        portals.push(floor.portal(&pair[0], &pair[1])?);
    }
    let exit = floor.spot(way.last()?)?;
    let mut items = vec![Item { points: 20, goal: true, ..item("Exit", exit) }];
    for treasury in treasury {
        let entrance = way.choose(floor.rng)?;
        portals.push(floor.portal(entrance, treasury)?);
        items.push(Item { points: 10, ..item("Crown", floor.spot(treasury)?) });
    }
    for wing in way {
        items.push(Item { points: 3, ..item("Gold", floor.spot(wing)?) });
    }
    items.push(Item { hp: 3, ..item("Potion", floor.spot(&way[way.len() / 2])?) });
    items.push(Item { atk: 1, ..item("Sword", floor.spot(&way[0])?) });
    let mut monsters = Vec::new();
    for corridor in layout.corridors.sample(floor.rng, recipe.guards) {
        let at = *corridor.choose(floor.rng)?;
        let hp = floor.rng.random_range(2..=3);
        monsters.push(Monster { hp, points: hp + 1, ..monster("Guard", at) });
    }
    for _ in 0..recipe.patrols {
        let wing = way.choose(floor.rng)?;
        monsters.push(floor.patrol(wing)?);
    }
    Some(Scenario {
        name: String::new(),
        turns: Scenario::MAX_TURNS,
        ledger: Secrecy::Public,
        sight: recipe.sight,
        radius: 3,
        map: layout.map.clone(),
        frogs: vec![Frog { at: Some(start), hp: recipe.hp, ..Frog::default() }; frogs],
        monsters,
        items,
        portals,
        shuffle_portals: false,
    })
}

impl<R: Rng> Furnisher<'_, R> {
    fn claim(&mut self, cells: impl Iterator<Item = Cell>) -> Option<Cell> {
        let free = |cell: &Cell| !self.taken.contains(cell);
        let dry = |&cell: &Cell| self.layout.map.at(cell) != Terrain::Water;
        let cell = cells.filter(free).filter(dry).choose(self.rng)?;
        self.taken.insert(cell);
        Some(cell)
    }

    fn spot(&mut self, wing: &[Room]) -> Option<Cell> {
        self.claim(wing.iter().flat_map(Room::cells))
    }

    /// Ends lie in corners, where they are in nobody's way.
    fn portal(&mut self, from: &[Room], to: &[Room]) -> Option<Portal> {
        let corners = |Room { columns, rows }: &Room| {
            let [xs, ys] = [columns, rows].map(|span| [span.start, span.end - 1]);
            xs.into_iter().flat_map(move |x| ys.map(|y| Cell::new(x, y)))
        };
        let [first, second] = [from, to].map(|wing| self.claim(wing.iter().flat_map(corners)));
        Some(Portal { ends: [first?, second?], toll: self.rng.random_range(1..=3) })
    }

    fn patrol(&mut self, wing: &[Room]) -> Option<Monster> {
        use Direction::{Down, Left, Right, Up};
        let routes = [[Right, Right, Left, Left], [Down, Down, Up, Up], [Right, Down, Left, Up]];
        let moves = Gait::Patrol(routes.choose(self.rng)?.to_vec());
        Some(Monster { hp: 2, points: 3, moves, bites: true, ..monster("Rat", self.spot(wing)?) })
    }
}

fn item(name: &str, at: Cell) -> Item {
    Item { name: Some(name.into()), at: Some(at), ..Item::default() }
}

fn monster(name: &str, at: Cell) -> Monster {
    Monster { name: Some(name.into()), at: Some(at), atk: 1, ..Monster::default() }
}
