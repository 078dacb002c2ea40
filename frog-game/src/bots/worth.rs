//! What stats and things are worth, in points.

use crate::Stats;
use crate::memory::Memory;
use crate::scenario::Thing;

/// What a frog's stats are worth: health and strength count for the points that they may bring.
pub fn standing(stats: Stats) -> f64 {
    const DEATH: f64 = -8.0;
    let means = 0.25 * f64::from(stats.hp) + f64::from(stats.atk).sqrt() * 2.0;
    f64::from(stats.points) + if stats.hp == 0 { DEATH } else { means }
}

/// What taking a thing comes to.
#[derive(Clone, Copy)]
pub struct Prize {
    /// The change in [`standing`].
    pub value: f64,
    /// The turns that it takes, beyond the move that first aims at it.
    pub delay: u32,
    /// The frog's stats afterwards.
    pub stats: Stats,
}

/// The prize for a thing with `hp` left, unless taking it would kill the frog or lose the match.
pub fn prize(memory: &Memory, thing: usize, hp: u8, frog: Stats) -> Option<Prize> {
    let thing = memory.scenario.thing(thing);
    let (delay, hp, atk) = match thing {
        Thing::Item(item) => (0, frog.hp.saturating_add(item.hp), item.atk),
        Thing::Monster(monster) => {
            let delay = hp.checked_sub(1)?.checked_div(frog.atk)?;
            // One that bites does so between the strikes.
            let bites =
                if monster.bites && thing.moves() { u32::from(delay) / monster.pace } else { 0 };
            let wounds = u8::try_from((u32::from(delay) + 1 + bites) * u32::from(monster.atk));
            (delay, frog.hp.saturating_sub(wounds.ok()?), monster.loot)
        }
    };
    let points = frog.points.saturating_add(thing.points());
    let stats = Stats { hp, atk: frog.atk.saturating_add(atk), points };
    if hp == 0 || (thing.goal() && points < memory.score_to_beat()) {
        return None;
    }
    let victory = if thing.goal() { VICTORY } else { 0.0 };
    Some(Prize { value: standing(stats) - standing(frog) + victory, delay: delay.into(), stats })
}

/// What it is worth to end a match in the lead.
pub const VICTORY: f64 = 2.0;
