//! Turns opened deeds into the public [`Ledger`].

use fhe_core::Backend;
use frog_engine::Impossible;

use crate::rules::{Deed, Rules, StateOf};
use crate::{Event, EventKind, Ledger, Scenario, Stats};

/// Collects the events of the turn that is being played.
#[derive(Default)]
pub(crate) struct Bookkeeper {
    events: Vec<Event>,
}

impl Bookkeeper {
    /// The words of a state that a ledger shows, in the order in which `close` reads them.
    pub fn entries<B: Backend>(state: &StateOf<B>) -> Vec<B::Word> {
        let stats = state
            .frogs
            .iter()
            .flat_map(|frog| [&frog.stats.hp, &frog.stats.atk, &frog.stats.points]);
        state.things.iter().map(|thing| &thing.hp).chain(stats).cloned().collect()
    }

    pub fn note_deeds(&mut self, rules: &Rules, deeds: &[Deed<u32>]) -> Result<(), Impossible> {
        let scenario = &rules.scenario;
        for (frog, deed) in deeds.iter().enumerate() {
            if let Some(thing) = (deed.met as usize).checked_sub(1) {
                let (kind, id) = match thing.checked_sub(scenario.monsters.len()) {
                    None => (EventKind::Strike, thing),
                    Some(item) if item < scenario.items.len() => (EventKind::Reach, item),
                    Some(_) => return Err(Impossible),
                };
                self.events.push(Event { frog, kind, id: Some(id), toll: None });
            }
            if deed.passage != 0 {
                let toll = rules.toll(deed.passage).ok_or(Impossible)?;
                let (id, toll) = if scenario.shuffle_portals {
                    (None, Some(toll))
                } else {
                    (Some(deed.passage as usize - 1), None)
                };
                self.events.push(Event { frog, kind: EventKind::Portal, id, toll });
            }
        }
        Ok(())
    }

    pub fn note_bite(&mut self, frog: usize, monster: usize) {
        self.events.push(Event { frog, kind: EventKind::Bite, id: Some(monster), toll: None });
    }

    /// The turn's ledger, from its opened [`entries`](Self::entries).
    pub fn close(self, scenario: &Scenario, entries: &[u32]) -> Ledger {
        let (monsters, rest) = entries.split_at(scenario.monsters.len());
        let (items, frogs) = rest.split_at(scenario.items.len());
        Ledger {
            monsters: monsters.iter().map(|&hp| hp as u8).collect(),
            items: items.iter().map(|&hp| hp != 0).collect(),
            events: self.events,
            frogs: frogs
                .chunks(3)
                .map(|stats| {
                    Stats { hp: stats[0], atk: stats[1], points: stats[2] }.map(|&stat| stat as u8)
                })
                .collect(),
        }
    }
}
