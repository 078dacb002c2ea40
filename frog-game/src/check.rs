//! What can be said of a scenario without playing it, and without a key.

use std::collections::HashMap;
use std::sync::Arc;

use fhe_core::{BackendName, Cell, Cost};
use rayon::prelude::*;
use serde::Serialize;

use crate::paths::{Distances, Paths};
use crate::scenario::{Gait, Map, Secrecy, regions};
use crate::text::counted;
use crate::{FileError, Scenario, predict};

/// The analysis of a valid scenario. Serialised, it is the output of `frog check --json`.
#[derive(Clone, Debug, Serialize)]
pub struct Check {
    /// The scenario's title.
    pub name: String,
    /// The terrain.
    pub map: Map,
    /// The width and the height.
    pub size: [u16; 2],
    /// The number of frogs.
    pub frogs: usize,
    /// The number of monsters.
    pub monsters: usize,
    /// The number of items.
    pub items: usize,
    /// The number of portals.
    pub portals: usize,
    /// What is allowed, but probably not meant.
    pub warnings: Vec<Warning>,
    /// What everybody knows or learns, in sentences.
    pub public: Vec<String>,
    /// The cost of a turn on each back end.
    pub costs: Vec<Prediction>,
}

/// What an average turn costs on one back end.
#[derive(Clone, Debug, Serialize)]
pub struct Prediction {
    /// The back end's name.
    pub backend: String,
    /// The operations, as counted in a rehearsal without keys; `None` if they are too many.
    #[serde(flatten)]
    pub cost: Option<Cost>,
}

/// Something that is allowed, but probably not meant.
#[derive(Clone, Debug, Serialize)]
pub struct Warning {
    /// What is amiss.
    pub message: String,
    /// A cell that shows it.
    pub at: Option<Cell>,
}

impl From<FileError> for Warning {
    fn from(fault: FileError) -> Self {
        Self { message: fault.to_string(), at: fault.at }
    }
}

impl Check {
    /// Analyses a scenario.
    pub fn new(scenario: &Arc<Scenario>) -> Self {
        use BackendName::{Boolean, Clear, Cmux, Integer};
        let predict = |backend: BackendName| Prediction {
            backend: backend.to_string(),
            cost: predict(scenario, backend),
        };
        let (costs, warnings) = rayon::join(
            || [Cmux, Boolean, Integer, Clear].into_par_iter().map(predict).collect(),
            || Survey::new(scenario).warnings(),
        );
        let size = scenario.map.size();
        Self {
            name: scenario.name.clone(),
            map: scenario.map.clone(),
            size: [size.width, size.height],
            frogs: scenario.frogs.len(),
            monsters: scenario.monsters.len(),
            items: scenario.items.len(),
            portals: scenario.portals.len(),
            warnings,
            public: disclosures(scenario),
            costs,
        }
    }
}

/// Where the frogs can get to, if no monster stops them.
struct Survey<'a> {
    scenario: &'a Scenario,
    paths: Paths,
    draws: Vec<Cell>,
}

impl<'a> Survey<'a> {
    fn new(scenario: &'a Scenario) -> Self {
        Self { scenario, paths: Paths::new(scenario), draws: scenario.draw_cells() }
    }

    fn cells(&self, at: Option<Cell>) -> Vec<Cell> {
        at.map_or_else(|| self.draws.clone(), |at| vec![at])
    }

    /// The cells that a frog can reach from `starts`, under some shuffle if there is one.
    fn reach(&self, starts: Vec<Cell>) -> Distances {
        let reach = self.paths.from(starts.iter().copied());
        let mut ends = self.scenario.portal_ends();
        if self.scenario.shuffle_portals && ends.any(|end| self.touches(&reach, end)) {
            return self.paths.from(starts.into_iter().chain(self.scenario.portal_ends()));
        }
        reach
    }

    fn touches(&self, reach: &Distances, cell: Cell) -> bool {
        self.paths.moves_to(cell, reach).is_some()
    }

    fn warnings(&self) -> Vec<Warning> {
        let scenario = self.scenario;
        let reach = self.reach(scenario.frogs.iter().flat_map(|f| self.cells(f.at)).collect());
        let mut warnings = Vec::new();
        let mut warn = |at: Option<Cell>, subject: String, fault: &str| {
            let cell = at.map(|Cell { x, y }| format!(" at [{x}, {y}]")).unwrap_or_default();
            warnings.push(Warning { message: format!("{subject}{cell} {fault}"), at });
        };
        // A flyer that moves may come to a frog from anywhere.
        let monsters = scenario.monsters.iter().enumerate();
        let monsters = monsters.filter(|(_, m)| !m.flies || m.moves == Gait::Still);
        let monsters = monsters.map(|(i, monster)| ("monster", i, monster.at));
        let items = scenario.items.iter().enumerate().map(|(i, item)| ("item", i, item.at));
        let things: Vec<_> = monsters.chain(items).collect();
        let within = |reach: &Distances, at: Option<Cell>| match at {
            Some(at) => self.touches(reach, at),
            None => self.draws.iter().any(|&cell| self.touches(reach, cell)),
        };
        let reachable = |&(kind, number, at): &(_, _, _)| {
            let reachable = within(&reach, at);
            if !reachable {
                warn(at, format!("{kind} {number}"), "cannot be reached by any frog");
            }
            reachable
        };
        let things: Vec<_> = things.into_iter().filter(reachable).collect();
        let mut missed_from = HashMap::new();
        for (number, frog) in scenario.frogs.iter().enumerate() {
            let missed = *missed_from.entry(frog.at).or_insert_with(|| {
                let own = self.reach(self.cells(frog.at));
                things.iter().filter(|&&(_, _, at)| !within(&own, at)).count()
            });
            if missed > 0 {
                let fault = format!("cannot reach {} that others can", counted(missed, "thing"));
                warn(frog.at, format!("frog {number}"), &fault);
            }
        }
        for (number, portal) in scenario.portals.iter().enumerate() {
            if !portal.ends.into_iter().any(|end| self.touches(&reach, end)) {
                let fault = "cannot be reached by any frog";
                warn(Some(portal.ends[0]), format!("portal {number}"), fault);
            }
        }
        let open = |&cell: &Cell| self.paths.landing(cell) == Some(cell);
        let cells = scenario.map.size().cells().filter(open);
        let lost: Vec<_> = cells.filter(|&cell| reach.get(cell).is_none()).collect();
        if let Some(&first) = lost.first() {
            let fault = format!("cannot be reached: {} in all", counted(lost.len(), "cell"));
            warn(Some(first), "open ground".into(), &fault);
        }
        if self.shuffle_can_split() {
            let fault = "may pair the portals so that a part of the map is cut off";
            warn(None, "the shuffle".into(), fault);
        }
        warnings
    }

    /// A shuffle cuts some pieces of land off when it pairs all their ends with each other, which
    /// it can when they have an even number. Of three pieces, one or two always have.
    fn shuffle_can_split(&self) -> bool {
        if !self.scenario.shuffle_portals {
            return false;
        }
        let ends = |piece: &Vec<Cell>| {
            self.scenario.portal_ends().filter(|end| piece.contains(end)).count()
        };
        let pieces = regions(&self.scenario.map, &[]);
        let ends: Vec<_> = pieces.iter().map(ends).filter(|&ends| ends > 0).collect();
        ends.len() > 2 || (ends.len() == 2 && ends[0].is_multiple_of(2))
    }
}

fn disclosures(scenario: &Scenario) -> Vec<String> {
    let written = |cells: Vec<Option<Cell>>| cells.iter().flatten().count();
    let frogs = written(scenario.frogs.iter().map(|frog| frog.at).collect());
    let monsters = written(scenario.monsters.iter().map(|monster| monster.at).collect());
    let items = written(scenario.items.iter().map(|item| item.at).collect());
    let patrols = scenario.monsters.iter().filter(|m| matches!(m.moves, Gait::Patrol(_))).count();
    let (public, portals) = (scenario.ledger == Secrecy::Public, !scenario.portals.is_empty());
    let cells = format!(
        "The starting cells of {frogs} of {}, {monsters} of {} and {items} of {}: they are written.",
        counted(scenario.frogs.len(), "frog"),
        counted(scenario.monsters.len(), "monster"),
        counted(scenario.items.len(), "item"),
    );
    let routes = format!("The route of {}.", counted(patrols, "patrol"));
    let sentences = [
        (true, "The file: the terrain, and everything's stats at the start."),
        (frogs + monsters + items > 0, cells.as_str()),
        (patrols > 0, routes.as_str()),
        (portals && !scenario.shuffle_portals, "Where each portal leads, and its toll."),
        (portals && scenario.shuffle_portals, "The portals' ends and tolls, but not their pairs."),
        (
            public,
            "Each turn, by the public ledger: every strike, pick, toll and bite, so all stats.",
        ),
        (!public, "Each turn, by the sealed ledger: only whether the match has ended."),
        (
            public && monsters + items > 0,
            "Where a frog is whenever it meets a monster or an item whose cell is written.",
        ),
        (
            public && portals && !scenario.shuffle_portals,
            "That a frog is at one of a portal's two ends whenever it takes that portal.",
        ),
        (true, "The final scores."),
    ];
    sentences.into_iter().filter(|&(holds, _)| holds).map(|(_, text)| text.to_owned()).collect()
}
