//! What happened to a frog in a turn: read from a public ledger, or deduced from two views.

use fhe_core::{Cell, Direction};

use crate::light::lit_cells;
use crate::memory::Memory;
use crate::scenario::{Gait, Item};
use crate::{EventKind, Ledger, Seen, Stats, View};

/// Something that certainly happened to a frog. A number is `None` where the frog cannot tell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Incident {
    Struck(Option<usize>),
    /// It struck a monster, which died.
    Defeated(Option<usize>),
    Picked(Option<usize>),
    /// It reached an item, which a lower-numbered frog may have got.
    Reached(usize),
    TookPortal {
        paid: u8,
    },
    /// One of `suspects` bit it, or, if `unseen`, perhaps a monster that it did not see.
    Bitten {
        suspects: Vec<usize>,
        unseen: bool,
    },
    /// It lost health, by a strike or by a bite.
    Hurt,
    Died,
}

/// What a public ledger tells of each frog, given the ledger before.
pub(super) fn read(before: &Ledger, ledger: &Ledger) -> Vec<(usize, Incident)> {
    let events = ledger.events.iter().map(|event| {
        let mut rivals = ledger.events.iter().filter(|other| other.frog < event.frog);
        let incident = match (event.kind, event.id) {
            (EventKind::Strike, Some(id)) if ledger.monsters[id] == 0 => {
                Incident::Defeated(Some(id))
            }
            (EventKind::Strike, id) => Incident::Struck(id),
            (EventKind::Reach, Some(id))
                if rivals.any(|other| (other.kind, other.id) == (event.kind, event.id)) =>
            {
                Incident::Reached(id)
            }
            (EventKind::Reach, id) => Incident::Picked(id),
            (EventKind::Bite, id) => {
                Incident::Bitten { suspects: id.into_iter().collect(), unseen: false }
            }
            (EventKind::Portal, _) => portal(before.frogs[event.frog], ledger.frogs[event.frog]),
        };
        (event.frog, incident)
    });
    let deaths = before.frogs.iter().zip(&ledger.frogs).enumerate();
    let deaths = deaths.filter(|(_, (was, is))| was.hp > 0 && is.hp == 0);
    events.chain(deaths.map(|(frog, _)| (frog, Incident::Died))).collect()
}

/// A portal holds no item and no monster, so only its toll changes the points.
fn portal(was: Stats, is: Stats) -> Incident {
    Incident::TookPortal { paid: was.points.saturating_sub(is.points) }
}

/// What a frog can tell by itself. `memory` has its move committed, and has not yet seen `view`.
pub(super) fn deduce(memory: &Memory, view: &View) -> Vec<Incident> {
    if !memory.is_alive() {
        return Vec::new();
    }
    let (deed, least_hp) = match memory.target(memory.moved) {
        Some(target) => deed(memory, view, target),
        None => (None, memory.view.stats.hp),
    };
    let harm = if view.stats.hp < least_hp {
        Some(bite(memory, view))
    } else {
        (deed.is_none() && view.stats.hp < memory.view.stats.hp).then_some(Incident::Hurt)
    };
    deed.into_iter().chain(harm).chain((view.stats.hp == 0).then_some(Incident::Died)).collect()
}

/// What the frog did by aiming at `target`, and the least health that this can have left it.
fn deed(memory: &Memory, view: &View, target: Cell) -> (Option<Incident>, u8) {
    let (scenario, was, is) = (&memory.scenario, memory.view.stats, view.stats);
    let gained = is.hp > was.hp || is.atk > was.atk || is.points > was.points;
    if scenario.portal_ends().any(|end| end == target) {
        return (Some(portal(was, is)), was.hp);
    }
    if view.at == target {
        let seen = memory.view.sees.iter().find_map(|thing| match *thing {
            Seen::Item { id, at } if at == target => Some(id),
            _ => None,
        });
        return match seen {
            Some(id) if gained || view.frog == 0 => {
                (Some(Incident::Picked(seen)), was.hp.saturating_add(scenario.items[id].hp))
            }
            Some(id) => (Some(Incident::Reached(id)), was.hp),
            None => (gained.then(|| Incident::Picked(item_that_gave(memory, is))), was.hp),
        };
    }
    let is_still = |id: usize| scenario.monsters[id].moves == Gait::Still;
    let (seen, after) = (monster_at(&memory.view, target), monster_at(view, target));
    if let Some((id, hp)) = seen {
        let vanished = is_still(id) && is.hp > 0 && after.is_none();
        let dead = hp <= was.atk || gained || vanished;
        let strike = if dead { Incident::Defeated } else { Incident::Struck };
        return (Some(strike(Some(id))), was.hp.saturating_sub(scenario.monsters[id].atk));
    }
    if memory.is_lit(target) {
        return (None, was.hp);
    }
    // A torch leaves three neighbours dark. Only a monster stops a hop onto open ground there,
    // and only a flyer can be over water or rock.
    let is_open = scenario.map.at(target).admits_frog();
    let id = after.map(|(id, _)| id).filter(|&id| is_still(id));
    let strike = match gained {
        true => Some(Incident::Defeated(None)),
        false => (is_open || id.is_some()).then_some(Incident::Struck(id)),
    };
    let foes = scenario.monsters.iter().enumerate();
    let foes = foes.filter(|&(foe, monster)| id.map_or(is_open || monster.flies, |id| id == foe));
    (strike, was.hp.saturating_sub(foes.map(|(_, monster)| monster.atk).max().unwrap_or(0)))
}

/// The number and `hp` of the monster that a view shows in a cell.
pub(super) fn monster_at(view: &View, cell: Cell) -> Option<(usize, u8)> {
    view.sees.iter().find_map(|thing| match *thing {
        Seen::Monster { id, at, hp } if at == cell => Some((id, hp)),
        _ => None,
    })
}

/// An item that gives the frog's new stats, if all that do have one name.
fn item_that_gave(memory: &Memory, is: Stats) -> Option<usize> {
    let was = memory.view.stats;
    let fits = |item: &Item| {
        is.hp <= was.hp.saturating_add(item.hp)
            && is.atk == was.atk.saturating_add(item.atk)
            && is.points == was.points.saturating_add(item.points)
    };
    let mut fitting = memory.scenario.items.iter().enumerate().filter(|(_, item)| fits(item));
    let (id, first) = fitting.next()?;
    fitting.all(|(_, item)| item.name.is_some() && item.name == first.name).then_some(id)
}

/// Who may have bitten. A biter's step fails, so it stood beside the frog before and after.
fn bite(memory: &Memory, view: &View) -> Incident {
    let scenario = &memory.scenario;
    let lit =
        if view.stats.hp > 0 { lit_cells(scenario, view.at, memory.facing) } else { Vec::new() };
    let beside = Direction::ALL.map(|way| scenario.map.size().shift(view.at, way.offset()));
    // Where a view shows the monster, or `None` if it is not in that view.
    let cell_in = |view: &View, monster: usize| {
        let is_it = |thing: &&Seen| matches!(thing, Seen::Monster { id, .. } if *id == monster);
        view.sees.iter().find(is_it).map(Seen::at)
    };
    let (mut suspects, mut hidden) = (Vec::new(), Vec::new());
    for (id, monster) in scenario.monsters.iter().enumerate() {
        let steps = (memory.turn + 1 + id as u32).is_multiple_of(monster.pace);
        let (before, after) = (cell_in(&memory.view, id), cell_in(view, id));
        let could_stay_in = |cell: Cell| {
            before.map_or(!memory.is_lit(cell), |at| at == cell)
                && after.map_or(!lit.contains(&cell), |at| at == cell)
        };
        let can_bite = monster.bites && monster.atk > 0 && monster.moves != Gait::Still && steps;
        if can_bite && beside.into_iter().flatten().any(could_stay_in) {
            if before.or(after).is_some() { &mut suspects } else { &mut hidden }.push(id);
        }
    }
    Incident::Bitten { suspects, unseen: !hidden.is_empty() }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use fhe_core::BackendName;

    use super::*;
    use crate::bots::BotName;
    use crate::{Local, Options, Scenario};

    const CROWD: &str = "size = [6, 5]\nturns = 40\nledger = 'public'\nradius = 1
        terrain = [{ kind = 'water', x = '010', y = '01?' }]
        frog = [{ hp = 9 }, { hp = 9 }, { hp = 4, atk = 2 }]
        monster = [{ hp = 3, atk = 1, points = 2 }, { hp = 5, atk = 1, moves = 'chase', bites = true },
            { hp = 4, atk = 2, moves = 'wander', bites = true, flies = true, pace = 2, loot = 1 }]
        item = [{ hp = 2 }, { points = 3 }, { points = 3 }, { atk = 1 }]
        portal = [{ ends = [[0, 0], [5, 4]], toll = 2 }]";

    fn follows(claim: &Incident, truth: &Incident) -> bool {
        use Incident::*;
        match (claim, truth) {
            (Struck(claim), Struck(id) | Defeated(id))
            | (Defeated(claim), Defeated(id))
            | (Picked(claim), Picked(id)) => claim.is_none() || claim == id,
            (&Reached(claim), &Picked(id)) => Some(claim) == id,
            (Bitten { suspects, unseen }, Bitten { suspects: biter, .. }) => {
                *unseen || suspects.contains(&biter[0])
            }
            (Hurt, Struck(_) | Defeated(_) | Bitten { .. }) => true,
            _ => claim == truth,
        }
    }

    #[test]
    fn all_that_is_deduced_is_in_the_ledger_and_little_is_missed() {
        for (sight, most_missed_percent) in [("square", 1), ("torch", 10)] {
            let text = format!("sight = '{sight}'\n{CROWD}");
            let scenario = Arc::new(Scenario::parse(&text, "test", None).unwrap());
            let (mut happened, mut deduced) = (0, 0);
            for seed in 0..60 {
                let backend = BackendName::Clear;
                let options = Options { backend, seed: Some(seed), ..Options::default() };
                let mut game =
                    Local::start(scenario.clone(), options, Arc::new(|_, _| ())).unwrap();
                let mut bots = [0, 1, 2].map(|f| BotName::Reflex.build(scenario.clone(), f, seed));
                let mut memories = [0, 1, 2].map(|frog| Memory::new(scenario.clone(), frog));
                while !game.is_over() {
                    let before = game.report().clone();
                    let moves = [0, 1, 2].map(|frog| {
                        let choice = bots[frog].choose(before.turn + 1, &before.views[frog], None);
                        memories[frog].observe(before.turn, &before.views[frog], None);
                        memories[frog].commit(choice);
                        choice
                    });
                    let after = game.play(&moves).unwrap();
                    let truth = read(&before.ledger.unwrap(), after.ledger.as_ref().unwrap());
                    happened += truth.len();
                    for (memory, view) in memories.iter().zip(&after.views) {
                        for claim in deduce(memory, view) {
                            let mut own = truth.iter().filter(|(frog, _)| *frog == view.frog);
                            assert!(own.any(|(_, it)| follows(&claim, it)), "{claim:?}: {truth:?}");
                            deduced += 1;
                        }
                    }
                }
            }
            println!("{sight}: {deduced} of {happened}");
            assert!(
                happened > 1000 && 100 * (happened - deduced) <= most_missed_percent * happened
            );
        }
    }
}
