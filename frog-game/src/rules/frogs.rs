//! The frogs' part of a turn: aim, strike, hop and pick.

use fhe_core::{Backend, Direction, Heading, width_of};

use super::state::layer;
use super::{Rules, StateOf, words};
use crate::{Move, Stats};

/// A frog's move.
pub(crate) struct Intent<B: Backend> {
    pub heading: Heading<B>,
    /// Clear for a frog that stays.
    pub go: B::Bit,
}

impl<B: Backend> Intent<B> {
    /// Reads three bits. Every code is a move: four of the eight mean `stay`.
    pub fn from_code([low, high, go]: [B::Bit; 3]) -> Self {
        Self { heading: [low, high], go }
    }
}

impl Move {
    /// The bits that [`Intent::from_code`] reads as this move.
    pub(crate) fn code(self) -> [bool; 3] {
        let [low, high] = self.direction().map_or([false; 2], Direction::code);
        [low, high, self != Self::Stay]
    }

    /// The move that the bits of an input stand for.
    pub fn from_bits(bits: &[bool]) -> Self {
        match *bits {
            [low, high, true] => Direction::from_code([low, high]).into(),
            _ => Self::Stay,
        }
    }
}

/// What lies ahead of a frog and stays secret under every ledger.
pub(crate) struct Aim<B: Backend> {
    pub(super) heading: Heading<B>,
    pub(super) aiming: B::Bit,
    pub(super) target: B::Place,
    pub(super) walkable: B::Bit,
    portal_end: B::Word,
}

/// What a frog's move comes to: exactly what a public ledger tells.
#[derive(Clone)]
pub(crate) struct Deed<Word> {
    /// The number of the monster that it strikes or the item that it reaches, or 0.
    pub met: Word,
    /// The number of the passage that it takes, or 0.
    pub passage: Word,
}

impl Rules {
    /// Finds what each frog aims at. An item lies on open ground and off the portals, so a frog
    /// that aims at one reaches it, and no frog comes to stand on one in any other way.
    pub fn aim<B: Backend>(
        &self,
        b: &B,
        state: &StateOf<B>,
        intents: &[Intent<B>],
    ) -> (Vec<Aim<B>>, Vec<Deed<B::Word>>) {
        let things = layer::<B>(state, |number, _| b.word(number));
        let each = state.frogs.iter().zip(intents).map(|(frog, intent)| {
            let aiming = b.and(&intent.go, &frog.alive);
            let target = b.aim(&frog.at, &intent.heading);
            let portal_end = b.when(&aiming, &b.read(&self.portal_ends, &target));
            let deed = Deed {
                met: b.when(&aiming, &b.find(&things, &target)),
                passage: b.pick(&portal_end, &state.portals.passages),
            };
            let walkable = b.bit_of(&b.read(&self.walkable, &target), 0);
            (Aim { heading: intent.heading.clone(), aiming, target, walkable, portal_end }, deed)
        });
        each.unzip()
    }

    /// Carries out the deeds.
    pub fn resolve<B: Backend>(
        &self,
        b: &B,
        state: &mut StateOf<B>,
        aims: &[Aim<B>],
        deeds: &[Deed<B::Word>],
    ) {
        self.settle(b, state, deeds);
        b.scope("hop", || self.hop(b, state, aims, deeds));
    }

    /// Carries out what the deeds do to stats, monsters and items.
    pub fn settle<B: Backend>(&self, b: &B, state: &mut StateOf<B>, deeds: &[Deed<B::Word>]) {
        let wins = b.scope("things", || self.wear_down(b, state, deeds));
        b.scope("stats", || self.settle_stats(b, state, deeds, &wins));
    }

    /// Takes its attackers' `atk` from each monster, and all that an item has from the item.
    /// Returns, for each frog, whether it is the first at something that is gone.
    fn wear_down<B: Backend>(
        &self,
        b: &B,
        state: &mut StateOf<B>,
        deeds: &[Deed<B::Word>],
    ) -> Vec<B::Bit> {
        let mut health: Vec<B::Word> = state.things.iter().map(|thing| thing.hp.clone()).collect();
        let (monsters, items) = health.split_at_mut(self.scenario.monsters.len());
        let victims: Vec<B::Word> = deeds.iter().map(|deed| b.pick(&deed.met, monsters)).collect();
        for (item, number) in items.iter_mut().zip(monsters.len() as u32 + 1..) {
            let reached = deeds.iter().map(|deed| b.equal(&deed.met, &b.word(number)));
            *item = b.when(&b.not(&b.any(reached)), item);
        }
        let mut wins = Vec::new();
        for (frog, (deed, victim)) in deeds.iter().zip(&victims).enumerate() {
            let is_ally = |other: usize| b.equal(&deed.met, &deeds[other].met);
            let attackers = state.frogs.iter().enumerate();
            let blows = attackers.map(|(other, it)| b.when(&is_ally(other), &it.stats.atk));
            let left = b.subtract(victim, &b.sum(blows));
            b.put(&deed.met, monsters, &left);
            wins.push(b.not(&b.or(&b.any((0..frog).map(is_ally)), &b.is_nonzero(&left))));
        }
        for ((thing, hp), written) in
            state.things.iter_mut().zip(&health).zip(self.scenario.things())
        {
            thing.hp = b.truncate(hp, width_of(written.health().into()));
            thing.alive = b.is_nonzero(&thing.hp);
        }
        wins
    }

    /// Charges for strikes and passages, and rewards the first frog at each thing that went.
    fn settle_stats<B: Backend>(
        &self,
        b: &B,
        state: &mut StateOf<B>,
        deeds: &[Deed<B::Word>],
        wins: &[B::Bit],
    ) {
        let scenario = &self.scenario;
        let spoils = scenario.monsters.iter().map(|monster| Stats {
            hp: 0,
            atk: monster.loot,
            points: monster.points,
        });
        let gifts = scenario.items.iter().map(|item| Stats {
            hp: item.hp,
            atk: item.atk,
            points: item.points,
        });
        let rewards: Vec<Stats> = spoils.chain(gifts).collect();
        let column = |stat: fn(&Stats) -> u8| {
            let total: u32 = rewards.iter().map(|reward| u32::from(stat(reward))).sum();
            (words(b, rewards.iter().map(stat)), total)
        };
        let (healing, arming, scoring) =
            (column(|gain| gain.hp), column(|gain| gain.atk), column(|gain| gain.points));
        let blows = words(b, scenario.monsters.iter().map(|monster| monster.atk));
        let tolls = words(b, self.tolls.iter().copied());

        for (number, (frog, deed)) in state.frogs.iter_mut().zip(deeds).enumerate() {
            let gain = |stat: &B::Word, start: u8, (rewards, total): &(Vec<B::Word>, u32)| {
                let sum = b.add(stat, &b.when(&wins[number], &b.pick(&deed.met, rewards)));
                // A stat is only as wide as the most that the scenario lets it reach.
                match u8::try_from(u32::from(start) + total) {
                    Ok(most) => b.narrow(&sum, most.into()),
                    Err(_) => b.narrow(&b.saturate(&sum, u8::BITS), u8::MAX.into()),
                }
            };
            let (stats, start) = (&frog.stats, &scenario.frogs[number]);
            frog.stats = Stats {
                hp: gain(&b.subtract(&stats.hp, &b.pick(&deed.met, &blows)), start.hp, &healing),
                atk: gain(&stats.atk, start.atk, &arming),
                points: gain(
                    &b.subtract(&stats.points, &b.pick(&deed.passage, &tolls)),
                    0,
                    &scoring,
                ),
            };
            frog.alive = b.is_nonzero(&frog.stats.hp);
        }
    }

    fn hop<B: Backend>(
        &self,
        b: &B,
        state: &mut StateOf<B>,
        aims: &[Aim<B>],
        deeds: &[Deed<B::Word>],
    ) {
        let is_monster = vec![b.word(1); self.scenario.monsters.len()];
        for ((frog, aim), deed) in state.frogs.iter_mut().zip(aims).zip(deeds) {
            let strikes = b.bit_of(&b.pick(&deed.met, &is_monster), 0);
            let hops = b.all([aim.aiming.clone(), b.not(&strikes), aim.walkable.clone()]);
            let exit = state.portals.exits.each_ref().map(|exits| b.pick(&aim.portal_end, exits));
            frog.at =
                b.jump(&b.step(&frog.at, &aim.heading, &hops), &exit, &b.is_nonzero(&deed.passage));
            self.turn_to_aim(b, &mut frog.facing, aim);
        }
    }

    pub(super) fn turn_to_aim<B: Backend>(&self, b: &B, facing: &mut Heading<B>, aim: &Aim<B>) {
        if self.facing_matters {
            *facing = [0, 1].map(|bit| b.choose(&aim.aiming, &aim.heading[bit], &facing[bit]));
        }
    }
}
