//! Monsters and items as one list, for code that treats them alike.

use fhe_core::Cell;

use super::{Gait, Item, Monster, Scenario};

/// A monster or an item.
#[derive(Clone, Copy)]
pub(crate) enum Thing<'a> {
    Monster(&'a Monster),
    Item(&'a Item),
}

impl Scenario {
    /// The monsters, then the items.
    pub(crate) fn things(&self) -> impl Iterator<Item = Thing<'_>> {
        (0..self.monsters.len() + self.items.len()).map(|number| self.thing(number))
    }

    pub(crate) fn thing(&self, number: usize) -> Thing<'_> {
        match number.checked_sub(self.monsters.len()) {
            None => Thing::Monster(&self.monsters[number]),
            Some(item) => Thing::Item(&self.items[item]),
        }
    }
}

impl Thing<'_> {
    pub fn at(self) -> Option<Cell> {
        match self {
            Self::Monster(&Monster { at, .. }) | Self::Item(&Item { at, .. }) => at,
        }
    }

    pub fn goal(self) -> bool {
        match self {
            Self::Monster(&Monster { goal, .. }) | Self::Item(&Item { goal, .. }) => goal,
        }
    }

    pub fn points(self) -> u8 {
        match self {
            Self::Monster(&Monster { points, .. }) | Self::Item(&Item { points, .. }) => points,
        }
    }

    /// The `hp` that it starts with; an item has 1 until it is picked.
    pub fn health(self) -> u8 {
        match self {
            Self::Monster(monster) => monster.hp,
            Self::Item(_) => 1,
        }
    }

    pub fn moves(self) -> bool {
        matches!(self, Self::Monster(monster) if monster.moves != Gait::Still)
    }
}
