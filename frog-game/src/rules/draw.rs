//! Hidden placement: the draws for everything without an `at`, and the portals' shuffle.

use fhe_core::{Backend, Cell, Lottery, Table};

use super::Placement;
use crate::Scenario;
use crate::scenario::Terrain;

/// The lotteries, in their order. Each draws indices into a list of cells that has the safe
/// ground last.
///
/// Monsters avoid safe ground, so how many cells are left for them depends on how many frogs
/// landed on it, and the rate of their rejections would tell. Therefore every frog reserves an
/// unsafe cell, and uses it unless its first draw was safe. An unused reservation is uniform
/// and unknown, so the monsters stay uniform over the cells that are really free.
#[derive(Clone, Copy)]
enum Round {
    /// Each frog, anywhere.
    Frogs,
    /// Each frog's reservation and each monster, off the safe ground.
    Unsafe,
    /// Each item, anywhere that is free.
    Items,
    /// The order in which the portal ends are paired.
    Portals,
}

/// The draws of one match, lottery by lottery.
pub(crate) struct Draw<B: Backend> {
    cells: Vec<Cell>,
    unsafe_cells: u32,
    /// How many frogs, monsters and items are drawn.
    counts: [usize; 3],
    shuffled_ends: usize,
    round: Round,
    lottery: Lottery<B>,
    /// The drawn frogs' indices, then the monsters', then the items'.
    indices: Vec<B::Word>,
}

impl<B: Backend> Draw<B> {
    pub fn new(scenario: &Scenario) -> Self {
        let hidden =
            |cells: &mut dyn Iterator<Item = Option<Cell>>| cells.filter(Option::is_none).count();
        let counts = [
            hidden(&mut scenario.frogs.iter().map(|frog| frog.at)),
            hidden(&mut scenario.monsters.iter().map(|monster| monster.at)),
            hidden(&mut scenario.items.iter().map(|item| item.at)),
        ];
        let mut cells = if counts == [0; 3] { Vec::new() } else { scenario.draw_cells() };
        let is_safe = |cell: &Cell| scenario.map.at(*cell) == Terrain::Safe;
        cells.sort_by_key(is_safe);
        let unsafe_cells = cells.partition_point(|cell| !is_safe(cell)) as u32;
        let reservations_suffice = counts[1] > 0 && unsafe_cells as usize == cells.len();
        Self {
            lottery: Lottery::new(
                if reservations_suffice { 0 } else { counts[0] },
                cells.len() as u32,
                Vec::new(),
            ),
            shuffled_ends: if scenario.shuffle_portals { 2 * scenario.portals.len() } else { 0 },
            round: Round::Frogs,
            indices: Vec::new(),
            cells,
            unsafe_cells,
            counts,
        }
    }

    /// The lottery that needs another round of tickets, until none does.
    pub fn lottery(&mut self, b: &B) -> Option<&mut Lottery<B>> {
        while let Some(winners) = self.lottery.winners() {
            let [frogs, monsters, items] = self.counts;
            (self.round, self.lottery) = match self.round {
                Round::Frogs => {
                    self.indices = winners.to_vec();
                    let wanted = if monsters > 0 { frogs + monsters } else { 0 };
                    (Round::Unsafe, Lottery::new(wanted, self.unsafe_cells, Vec::new()))
                }
                Round::Unsafe => {
                    for (first, reserved) in self.indices.iter_mut().zip(winners) {
                        *first = b.select(
                            &b.at_most(&b.word(self.unsafe_cells), first),
                            first,
                            reserved,
                        );
                    }
                    self.indices.extend(winners.iter().skip(self.indices.len()).cloned());
                    (
                        Round::Items,
                        Lottery::new(items, self.cells.len() as u32, self.indices.clone()),
                    )
                }
                Round::Items => {
                    self.indices.extend_from_slice(winners);
                    (
                        Round::Portals,
                        Lottery::new(self.shuffled_ends, self.shuffled_ends as u32, Vec::new()),
                    )
                }
                Round::Portals => return None,
            };
        }
        Some(&mut self.lottery)
    }

    /// Where everything starts, once no lottery is left. `written` encodes a cell from the file.
    pub fn placement(
        &self,
        b: &B,
        scenario: &Scenario,
        written: impl Fn(Cell) -> [B::Word; 2],
    ) -> Placement<B::Word> {
        let [column_bits, row_bits] = scenario.map.size().widths();
        let packed =
            self.cells.iter().map(|cell| u32::from(cell.y) << column_bits | u32::from(cell.x));
        let table = Table::new((0..).zip(packed));
        let mut drawn = self.indices.iter().map(|index| {
            let cell = b.look_up(&table, index);
            [0..column_bits, column_bits..column_bits + row_bits]
                .map(|bits| b.pack(bits.map(|bit| b.bit_of(&cell, bit))))
        });
        let cells = scenario.starts().map(|at| {
            at.map(&written).or_else(|| drawn.next()).expect("one draw for each missing cell")
        });
        let pairing = match self.lottery.winners() {
            Some(order) if scenario.shuffle_portals => {
                order.iter().map(|end| b.add(end, &b.word(1))).collect()
            }
            _ => (1..=2 * scenario.portals.len() as u32).map(|end| b.word(end)).collect(),
        };
        Placement { cells: cells.collect(), pairing }
    }
}
