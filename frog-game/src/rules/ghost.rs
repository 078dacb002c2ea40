//! How a ghost chooses its way.

use fhe_core::{Backend, Direction, Heading};

use super::{Rules, StateOf};
use crate::scenario::Hunt;

/// The ways in the order that breaks ties. The opposite of each is two further on.
pub(super) const TIES: [Direction; 4] =
    [Direction::Up, Direction::Left, Direction::Down, Direction::Right];

/// Ghosts roam during the first `ROAMING` turns of every `CYCLE`.
pub(super) const CYCLE: u32 = 27;
const ROAMING: u32 = 7;
/// How far an ambush or a flank aims from the prey, and how near a shy ghost dares to come.
const REACH: u32 = 4;

/// The vector from a ghost to its aim, as `to - from`, since words have no sign.
struct Pull<B: Backend> {
    to: [B::Word; 2],
    from: [B::Word; 2],
}

impl<B: Backend> Pull<B> {
    fn new(to: &[B::Word; 2], from: &[B::Word; 2]) -> Self {
        Self { to: to.clone(), from: from.clone() }
    }

    fn unless(&self, b: &B, condition: &B::Bit, other: &Self) -> Self {
        let select = |then: &[B::Word; 2], otherwise: &[B::Word; 2]| {
            [0, 1].map(|axis| b.select(condition, &then[axis], &otherwise[axis]))
        };
        Self { to: select(&other.to, &self.to), from: select(&other.from, &self.from) }
    }

    /// For ways `i < j` of [`TIES`], whether `i` ends at least as near to the aim as `j`.
    /// That holds when the pull's component along `i` is at least that along `j`.
    fn preferences(&self, b: &B) -> [((usize, usize), B::Bit); 6] {
        let ([to_x, to_y], [from_x, from_y]) = (&self.to, &self.from);
        let (rightward, downward) = (b.add(to_x, from_y), b.add(to_y, from_x));
        let up_and_left = b.at_most(&b.add(to_x, to_y), &b.add(from_x, from_y));
        [
            ((0, 1), b.at_most(&downward, &rightward)),
            ((0, 2), b.at_most(to_y, from_y)),
            ((0, 3), up_and_left.clone()),
            ((1, 2), up_and_left),
            ((1, 3), b.at_most(to_x, from_x)),
            ((2, 3), b.at_most(&rightward, &downward)),
        ]
    }
}

impl Rules {
    /// Ghost `number`'s heading, and whether it has one. It remembers the choice.
    pub(super) fn steer_ghost<B: Backend>(
        &self,
        b: &B,
        state: &mut StateOf<B>,
        turn: u32,
        number: usize,
        hunt: Hunt,
    ) -> (Heading<B>, B::Bit) {
        let preferences = self.pull(b, state, turn, number, hunt).preferences(b);
        let ghost = &mut state.things[number];
        let exits = self.ghost_exits[usize::from(self.scenario.monsters[number].flies)].as_ref();
        let exits = b.read(exits.expect("compiled for every ghost"), &ghost.at);
        let open = [0, 1, 2, 3].map(|way| b.bit_of(&exits, way));
        let onward =
            [0, 1, 2, 3].map(|way| b.and(&open[way], &b.not(&ghost.last_way[(way + 2) % 4])));
        let can_go_on = b.any(onward.clone());
        let choices = [0, 1, 2, 3].map(|way| b.choose(&can_go_on, &onward[way], &open[way]));

        let chosen = [0, 1, 2, 3].map(|way| {
            let better_rivals = preferences.iter().filter_map(|((first, second), first_wins)| {
                if way == *first {
                    Some(b.and(&b.not(first_wins), &choices[*second]))
                } else {
                    (way == *second).then(|| b.and(first_wins, &choices[*first]))
                }
            });
            b.and(&choices[way], &b.not(&b.any(better_rivals)))
        });
        let heading = [0, 1].map(|bit| {
            b.one_of(
                TIES.iter()
                    .zip(&chosen)
                    .filter(|(way, _)| way.code()[bit])
                    .map(|(_, taken)| taken.clone()),
            )
        });
        // A ghost without a way out never had one, so it has no last choice to keep.
        ghost.last_way = chosen.map(|taken| b.and(&ghost.alive, &taken));
        (heading, b.any(open))
    }

    fn pull<B: Backend>(
        &self,
        b: &B,
        state: &StateOf<B>,
        turn: u32,
        number: usize,
        hunt: Hunt,
    ) -> Pull<B> {
        let (ghost, prey) = (&state.things[number], &state.frogs[number % state.frogs.len()]);
        let [right, bottom] = self.scenario.map.size().sides().map(|side| u32::from(side) - 1);
        let home =
            [[0, 0], [right, 0], [right, bottom], [0, bottom]][number % 4].map(|at| b.word(at));
        let own = b.coordinates(&ghost.at);
        let roam = Pull::new(&home, &own);
        if turn % CYCLE < ROAMING {
            return roam;
        }

        let (target, reach) = (b.coordinates(&prey.at), b.word(REACH));
        let hunting = match hunt {
            Hunt::Chase => Pull::new(&target, &own),
            Hunt::Shy => {
                let within = |a: &[B::Word; 2], other: &[B::Word; 2]| {
                    [0, 1].map(|axis| b.at_most(&a[axis], &b.add(&other[axis], &reach)))
                };
                let near = b.all(within(&own, &target).into_iter().chain(within(&target, &own)));
                Pull::new(&target, &own).unless(b, &near, &roam)
            }
            Hunt::Ambush | Hunt::Flank => {
                let facing = b.pack(prey.facing.clone());
                let lead = |way: Direction| b.when(&b.equal(&facing, &b.word(way as u32)), &reach);
                let (mut plus, mut minus) =
                    ([Direction::Right, Direction::Down], [Direction::Left, Direction::Up]);
                if hunt == Hunt::Flank {
                    std::mem::swap(&mut plus, &mut minus);
                }
                Pull {
                    to: [0, 1].map(|axis| b.add(&target[axis], &lead(plus[axis]))),
                    from: [0, 1].map(|axis| b.add(&own[axis], &lead(minus[axis]))),
                }
            }
        };
        let hurt = b.at_most(&ghost.hp, &b.word(u32::from(self.scenario.monsters[number].hp) / 2));
        hunting.unless(b, &hurt, &Pull::new(&own, &target)).unless(b, &b.not(&prey.alive), &roam)
    }
}
