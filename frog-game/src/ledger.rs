//! Opens deeds and bites, and turns them into the public [`Ledger`].

use fhe_core::Backend;
use frog_engine::{Impossible, Referee};

use crate::rules::{Bite, Deed, Rules, StateOf};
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

    /// Each frog's `hp`. They are constants, so this takes no round trip.
    pub async fn health<B: Backend>(referee: &Referee<B>, state: &StateOf<B>) -> Vec<u32> {
        referee.open(state.frogs.iter().map(|frog| frog.stats.hp.clone())).await
    }

    /// Opens and notes the deeds, and returns them as constants.
    pub async fn open_deeds<B: Backend>(
        &mut self,
        referee: &Referee<B>,
        rules: &Rules,
        deeds: Vec<Deed<B::Word>>,
    ) -> Result<Vec<Deed<B::Word>>, Impossible> {
        let words = referee.open(deeds.into_iter().flat_map(|deed| [deed.met, deed.passage])).await;
        let deeds: Vec<_> =
            words.chunks(2).map(|pair| Deed { met: pair[0], passage: pair[1] }).collect();
        self.note_deeds(rules, &deeds)?;
        let b = referee.backend();
        let constant =
            |deed: &Deed<u32>| Deed { met: b.word(deed.met), passage: b.word(deed.passage) };
        Ok(deeds.iter().map(constant).collect())
    }

    /// Opens and notes the bites, and returns them as constants.
    pub async fn open_bites<B: Backend>(
        &mut self,
        referee: &Referee<B>,
        mut bites: Vec<Bite<B::Bit>>,
    ) -> Vec<Bite<B::Bit>> {
        let opened = referee.open_bits(bites.iter().map(|bite| bite.happened.clone())).await;
        for (bite, happened) in bites.iter_mut().zip(opened) {
            bite.happened = referee.backend().bit(happened);
            let (frog, id) = (bite.frog, Some(bite.monster));
            self.events.extend(happened.then_some(Event {
                frog,
                kind: EventKind::Bite,
                id,
                toll: None,
            }));
        }
        bites
    }

    fn note_deeds(&mut self, rules: &Rules, deeds: &[Deed<u32>]) -> Result<(), Impossible> {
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
