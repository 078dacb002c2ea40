//! Large sealed boards, made from a seed. Nothing on them has a public starting cell.

use fhe_core::Size;
use frog_game::Scenario;
use frog_game::scenario::{Frog, Gait, Hunt, Item, Map, Monster, Portal, Secrecy, Sight, Terrain};
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// How much is on a board.
#[derive(Clone, Copy)]
pub struct Board {
    side: u16,
    frogs: usize,
    sight: Sight,
    radius: u8,
    monsters: usize,
    /// How many of the monsters are biting ghosts and wanderers. The others stand still.
    moving: usize,
    items: usize,
    portals: usize,
}

impl Board {
    pub const LANTERNS_64: Self = Self {
        side: 64,
        frogs: 4,
        sight: Sight::Lantern,
        radius: 3,
        monsters: 16,
        moving: 8,
        items: 16,
        portals: 4,
    };
    pub const TORCHES_64: Self =
        Self { sight: Sight::Torch, monsters: 12, moving: 12, items: 12, ..Self::LANTERNS_64 };
    pub const SQUARES_128: Self = Self {
        side: 128,
        frogs: 6,
        sight: Sight::Square,
        radius: 2,
        monsters: 24,
        moving: 6,
        items: 32,
        portals: 0,
    };
    pub const EVERY_LIMIT: Self = Self {
        side: 256,
        frogs: Scenario::MAX_FROGS,
        sight: Sight::Torch,
        radius: Scenario::MAX_RADIUS,
        monsters: Scenario::MAX_MONSTERS,
        moving: Scenario::MAX_MONSTERS,
        items: Scenario::MAX_ITEMS,
        portals: Scenario::MAX_PORTALS,
    };

    /// The scenario, on a map of which 12% is rock, water or safe ground.
    pub fn scenario(self, seed: u64) -> Scenario {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let size = Size::new(self.side, self.side);
        let map = Map::from_fn(size, |_, _| match rng.random_range(0..25) {
            0 => Terrain::Rock,
            1 => Terrain::Water,
            2 => Terrain::Safe,
            _ => Terrain::Grass,
        });
        let grass = size.cells().filter(|&cell| map.at(cell) == Terrain::Grass);
        let ends = grass.sample(&mut rng, 2 * self.portals);
        let hunts = [Hunt::Chase, Hunt::Ambush, Hunt::Flank, Hunt::Shy];
        let monster = |index: usize| Monster {
            moves: match index % 2 {
                _ if index >= self.moving => Gait::Still,
                0 => Gait::Ghost(hunts[index / 2 % hunts.len()]),
                _ => Gait::Wander,
            },
            bites: index < self.moving,
            hp: rng.random_range(1..=5),
            atk: rng.random_range(1..=2),
            points: rng.random_range(1..=5),
            ..Monster::default()
        };
        let monsters = (0..self.monsters).map(monster).collect();
        let item = |index: usize| match index % 4 {
            0 => Item { hp: 2, ..Item::default() },
            1 => Item { atk: 1, ..Item::default() },
            _ => Item { points: rng.random_range(1..=5), ..Item::default() },
        };
        Scenario {
            name: "Sealed board".into(),
            turns: 200,
            ledger: Secrecy::Sealed,
            sight: self.sight,
            radius: self.radius,
            frogs: vec![Frog::default(); self.frogs],
            monsters,
            items: (0..self.items).map(item).collect(),
            portals: ends.as_chunks().0.iter().map(|&ends| Portal { ends, toll: 0 }).collect(),
            shuffle_portals: self.portals > 0,
            map,
        }
    }
}
