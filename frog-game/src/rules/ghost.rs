//! How a ghost chooses its way.

use std::sync::LazyLock;

use fhe_core::{Backend, Direction, Heading, Table};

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

    /// Five comparisons that order the pull's components along the four ways: see [`choose_way`].
    fn leanings(&self, b: &B) -> [B::Bit; 5] {
        let ([to_x, to_y], [from_x, from_y]) = (&self.to, &self.from);
        let (rightward, downward) = (b.add(to_x, from_y), b.add(to_y, from_x));
        [
            b.at_most(&downward, &rightward),
            b.at_most(to_y, from_y),
            b.at_most(&b.add(to_x, to_y), &b.add(from_x, from_y)),
            b.at_most(to_x, from_x),
            b.at_most(&rightward, &downward),
        ]
    }
}

/// The way that a ghost takes. `open` has a bit for each of [`TIES`], and `leanings` one for each
/// of [`Pull::leanings`].
fn choose_way(open: u32, leanings: u32, last: Option<Direction>) -> Option<Direction> {
    // For ways `i < j`, the leaning that says whether `i` ends at least as near to the aim.
    const DECIDER: [[u32; 4]; 3] = [[0, 0, 1, 2], [0, 0, 2, 3], [0, 0, 0, 4]];
    let ways = (0..4).filter(|way| open >> way & 1 == 1);
    let is_onward = |way: &usize| Some(TIES[(way + 2) % 4]) != last;
    let can_go_on = ways.clone().any(|way| is_onward(&way));
    let nearer = |i: usize, j| if leanings >> DECIDER[i][j] & 1 == 1 { i } else { j };
    ways.filter(|way| !can_go_on || is_onward(way)).reduce(nearer).map(|way| TIES[way])
}

/// [`choose_way`] as a table. From its lowest bit, the index has the leanings, the open ways, the
/// last heading, and whether there is one.
static WAYS: LazyLock<Table> = LazyLock::new(|| {
    Table::new((0..1 << 12).filter_map(|index: u32| {
        let last = (index >> 11 == 1).then(|| Direction::ALL[index as usize >> 9 & 3]);
        Some((index, choose_way(index >> 5 & 15, index & 31, last)? as u32))
    }))
});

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
        let leanings = b.pack(self.pull(b, state, turn, number, hunt).leanings(b));
        let ghost = &mut state.things[number];
        let exits = self.ghost_exits[usize::from(self.scenario.monsters[number].flies)].as_ref();
        let open = b.read(exits.expect("compiled for every ghost"), &ghost.at);
        let last = b.pack(
            ghost.last_way.take().into_iter().flat_map(|[low, high]| [low, high, b.bit(true)]),
        );
        let way = b.look_up(&WAYS, &b.join([(&leanings, 5), (&open, 4), (&last, 3)]));
        // All dead ghosts choose alike, so that a search sees fewer states.
        let heading = [0, 1].map(|bit| b.and(&ghost.alive, &b.bit_of(&way, bit)));
        ghost.last_way = Some(heading.clone());
        (heading, b.is_nonzero(&open))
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
