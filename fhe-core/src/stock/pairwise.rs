//! Space for back ends that have only gates: every reader is compared with every mark.

use std::sync::Arc;

use crate::circuit::{
    Axes, Bits, Board, Circuit, Coded, Logic, Number, Representation, Space, Word, standing,
    terrain,
};
use crate::{Direction, Field, Light, Mark, Pane, width_of};

pub struct Pairwise(Board);

pub struct Place<L: Logic> {
    coded: Coded<L>,
    on_board: L::Wire,
}

impl<L: Representation<Space = Self>> Space<L> for Pairwise {
    type Place = Arc<Place<L>>;

    fn new(board: Board) -> Self {
        Self(board)
    }

    fn place(&self, l: &L, coordinates: &[Bits<L>; 2]) -> Self::Place {
        Arc::new(Place { coded: Coded::new(l, self.0, coordinates), on_board: l.constant(true) })
    }

    fn axes(&self, l: &L, place: &Self::Place) -> Axes<L> {
        place.coded.axes(l).clone()
    }

    fn on_board(&self, _: &L, place: &Self::Place) -> L::Wire {
        place.on_board.clone()
    }

    fn aim(&self, l: &L, place: &Self::Place, heading: &[L::Wire; 2]) -> Self::Place {
        let ([x, y], [right, bottom]) =
            (place.coded.axes(l), self.0.size.sides().map(|side| u32::from(side) - 1));
        let edges = Direction::ALL.map(|direction| match direction {
            Direction::Right => x.is(l, right),
            Direction::Down => y.is(l, bottom),
            Direction::Up => y.is(l, 0),
            Direction::Left => x.is(l, 0),
        });
        Arc::new(Place {
            coded: place.coded.step(l, heading, &l.constant(true)),
            on_board: l.not(&pick(l, heading, &edges)),
        })
    }

    fn step(
        &self,
        l: &L,
        place: &Self::Place,
        heading: &[L::Wire; 2],
        go: &L::Wire,
    ) -> Self::Place {
        Arc::new(Place { coded: place.coded.step(l, heading, go), on_board: l.constant(true) })
    }

    fn rest(&self, l: &L, place: &Self::Place) -> Self::Place {
        place.coded.queue(l);
        Arc::clone(place)
    }

    fn look_up(&self, l: &L, field: &Field, place: &Self::Place) -> Bits<L> {
        terrain::table(l, field, place.coded.axes(l))
            .iter()
            .map(|bit| l.and(&place.on_board, bit))
            .collect()
    }

    fn find(&self, l: &L, layer: &[Mark<Circuit<L>>], place: &Self::Place) -> Bits<L> {
        let hit = |mark: &Mark<Circuit<L>>| {
            let agreements = mark
                .at
                .inner
                .coded
                .axes(l)
                .iter()
                .zip(place.coded.axes(l))
                .flat_map(|(a, b)| a.agreements(l, b));
            l.all(agreements.chain([mark.present.clone(), mark.at.inner.on_board.clone()]))
        };
        let hits: Vec<_> = standing(l, layer).map(|mark| (hit(mark), &mark.value.bits)).collect();
        let width = hits.iter().map(|(_, value)| value.len()).max().unwrap_or(0);
        let bit = |index: usize| {
            l.one_of(hits.iter().filter_map(|(hit, value)| Some(l.and(hit, value.get(index)?))))
        };
        (0..width).map(|index| l.and(&place.on_board, &bit(index))).collect()
    }

    /// A pane for each mark, with its offset from the square's corner, or all zeros.
    fn window(
        &self,
        l: &L,
        layer: &[Mark<Circuit<L>>],
        centre: &Self::Place,
        light: &Light<Circuit<L>>,
    ) -> Vec<Pane<Word<L>>> {
        let (radius, last) = (u32::from(light.radius), 2 * u32::from(light.radius));
        // Wide enough that no mark wraps around into the square.
        let widths =
            self.0.size.sides().map(|side| width_of(last.max(u32::from(side) - 1 + radius)));
        let less_corner = [0, 1].map(|axis| {
            let width = widths[axis];
            centre.coded.axes(l)[axis].complement(l, width).add(
                l,
                &Number::constant(l, radius, width),
                true,
                width,
            )
        });
        let pane = |mark: &Mark<Circuit<L>>| {
            let offset = [0, 1].map(|axis| {
                mark.at.inner.coded.axes(l)[axis].add(l, &less_corner[axis], false, widths[axis])
            });
            let low_bits = |axis: usize, shown| {
                offset[axis].bits_when(l, shown)[..width_of(last) as usize].to_vec()
            };
            let always = l.constant(true);
            let rows: Bits<L> = light
                .lit
                .chunks(last as usize + 1)
                .map(|row| pick(l, &low_bits(0, &always), row))
                .collect();
            let lit = pick(l, &low_bits(1, &always), &rows);
            let shown = l.all([
                offset[0].at_most(l, last),
                offset[1].at_most(l, last),
                mark.present.clone(),
                lit,
            ]);
            Pane {
                at: [0, 1].map(|axis| Word::new(l, low_bits(axis, &shown))),
                value: Word::new(l, mark.value.bits.iter().map(|bit| l.and(&shown, bit))),
            }
        };
        standing(l, layer).map(pane).collect()
    }
}

/// `options[index]`, or any of them if there is no such option.
fn pick<L: Logic>(l: &L, index: &[L::Wire], options: &[L::Wire]) -> L::Wire {
    let halve = |options: Bits<L>, bit| {
        options.chunks(2).map(|pair| l.mux(bit, &pair[pair.len() - 1], &pair[0])).collect()
    };
    index.iter().fold(options.to_vec(), halve).swap_remove(0)
}
