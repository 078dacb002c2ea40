//! Finding patrols that leave the cells of their routes.

use std::collections::HashSet;

use fhe_core::{Cell, Direction};

use super::{Gait, Map, Monster, Scenario};
use crate::text::{FileError, Place};

/// Warns of each patrol whose route, when it repeats, carries it further.
pub fn warnings(scenario: &Scenario, places: &[Place]) -> Vec<FileError> {
    let warning = |(number, monster): (usize, &Monster)| {
        let Gait::Patrol(route) = &monster.moves else { return None };
        drifts(&scenario.map, monster, route).then(|| {
            places[number].showing(monster.at).error(format!(
                "monster {number} walks on past its route, which repeats from where it ends; \
                 add the way back"
            ))
        })
    };
    scenario.monsters.iter().enumerate().filter_map(warning).collect()
}

fn drifts(map: &Map, monster: &Monster, route: &[Direction]) -> bool {
    let count = |direction| route.iter().filter(|&&step| step == direction).count();
    if count(Direction::Up) == count(Direction::Down)
        && count(Direction::Left) == count(Direction::Right)
    {
        return false;
    }
    let Some(start) = monster.at else { return true };
    // A route that is not closed may still end at a wall, and go no further.
    let mut walk = route.iter().chain(route).scan(start, |at, step| {
        let enters = |&cell: &Cell| map.at(cell).admits_monster(monster.flies);
        *at = map.size().shift(*at, step.offset()).filter(enters).unwrap_or(*at);
        Some(*at)
    });
    let first_lap: HashSet<_> = walk.by_ref().take(route.len()).chain([start]).collect();
    walk.any(|cell| !first_lap.contains(&cell))
}
