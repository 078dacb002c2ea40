//! The rules on where things may start.

use std::collections::HashMap;

use fhe_core::Cell;

use super::{Keyword, Scenario, Terrain};
use crate::text::{FileError, Place, counted};

/// Where each frog, monster, item and portal was written.
pub struct Places {
    pub frogs: Vec<Place>,
    pub monsters: Vec<Place>,
    pub items: Vec<Place>,
    pub portals: Vec<Place>,
}

/// Something that needs a cell.
struct Start<'a> {
    kind: &'static str,
    number: usize,
    at: Option<Cell>,
    /// `None` if it goes where frogs go; for a monster, whether it flies.
    flies: Option<bool>,
    place: &'a Place,
}

/// Refuses a scenario in which something cannot start where it says, or may find no cell.
pub fn check(scenario: &Scenario, places: &Places) -> Result<(), FileError> {
    let mut starts = Vec::new();
    let mut add = |kind, number, at, flies, place| {
        starts.push(Start { kind, number, at, flies, place });
    };
    for (i, portal) in scenario.portals.iter().enumerate() {
        for end in portal.ends {
            add("portal", i, Some(end), None, &places.portals[i]);
        }
    }
    for (i, frog) in scenario.frogs.iter().enumerate() {
        add("frog", i, frog.at, None, &places.frogs[i]);
    }
    for (i, monster) in scenario.monsters.iter().enumerate() {
        add("monster", i, monster.at, Some(monster.flies), &places.monsters[i]);
    }
    for (i, item) in scenario.items.iter().enumerate() {
        add("item", i, item.at, None, &places.items[i]);
    }
    check_written(scenario, &starts)?;
    starts.retain(|start| start.at.is_none());
    check_room(scenario, &starts)
}

fn check_written(scenario: &Scenario, starts: &[Start]) -> Result<(), FileError> {
    let size = scenario.map.size();
    let mut holders = HashMap::new();
    for start @ Start { kind, number, place, .. } in starts {
        let Some(at @ Cell { x, y }) = start.at else { continue };
        let place = place.showing(size.contains(at).then_some(at));
        let refuse = |why| Err(place.error(format!("{kind} {number} at [{x}, {y}] {why}")));
        if !size.contains(at) {
            return refuse(format!("is off the {}x{} board", size.width, size.height));
        }
        let terrain = scenario.map.at(at);
        if !start.flies.map_or(terrain.admits_frog(), |flies| terrain.admits_monster(flies)) {
            let ground = if terrain == Terrain::Safe { "safe ground" } else { terrain.word() };
            return refuse(format!("cannot be on {ground}"));
        }
        match holders.insert(at, (*kind, number)) {
            Some(("frog", _)) if *kind == "frog" => {}
            Some((kind, number)) => return refuse(format!("shares its cell with {kind} {number}")),
            None => {}
        }
    }
    Ok(())
}

/// However the draws fall, each must find a cell: frogs may all land where monsters could.
fn check_room(scenario: &Scenario, draws: &[Start]) -> Result<(), FileError> {
    if draws.is_empty() {
        return Ok(());
    }
    let cells = scenario.draw_cells();
    let unsafe_cells = cells.iter().filter(|&&at| scenario.map.at(at) != Terrain::Safe).count();
    for (earlier, Start { kind, number, flies, place, .. }) in draws.iter().enumerate() {
        let (room, which) = match flies {
            Some(_) => (unsafe_cells, " off safe ground"),
            None => (cells.len(), ""),
        };
        if earlier >= room {
            return Err(place.error(format!(
                "there is no room to draw {kind} {number}: the largest region has {}{which}, \
                 and this is draw {}",
                counted(room, "free cell"),
                earlier + 1
            )));
        }
    }
    Ok(())
}
