//! Space for back ends that have only gates: every reader is compared with every mark.

use std::sync::{Arc, Mutex, MutexGuard, Weak};

use crate::circuit::{
    Axes, Bits, Board, Circuit, Coded, Digit, Logic, Number, Representation, Space, Word, standing,
    terrain,
};
use crate::{Direction, Field, Light, Mark, Pane, width_of};

pub struct Pairwise(Board);

pub struct Place<L: Logic> {
    coded: Coded<L>,
    on_board: L::Wire,
    /// The place and the heading that it was aimed from.
    aim: Option<(Arc<Self>, [L::Wire; 2])>,
    /// What the last window around this place found out about each mark.
    sightings: Mutex<Vec<Sighting<L>>>,
}

/// Where a mark is within a window's square.
struct Sighting<L: Logic> {
    mark: Weak<Place<L>>,
    radius: u32,
    is_inside: L::Wire,
    offset: Axes<L>,
}

impl<L: Logic> Place<L> {
    fn new(coded: Coded<L>, on_board: L::Wire) -> Self {
        Self { coded, on_board, aim: None, sightings: Mutex::default() }
    }

    fn sightings(&self) -> MutexGuard<'_, Vec<Sighting<L>>> {
        self.sightings.lock().expect("nothing panics under this lock")
    }

    /// Bits that are all set just if `mark` is at this place.
    fn meets(&self, l: &L, mark: &Arc<Self>) -> Bits<L> {
        self.meets_sighted(l, mark).unwrap_or_else(|| {
            let axes = mark.coded.axes(l).iter().zip(self.coded.axes(l));
            axes.flat_map(|(a, b)| a.agreements(l, b)).collect()
        })
    }

    /// The same for a place that was aimed from the centre of a window that held `mark`. Inside
    /// the square, the low bits of an offset tell a neighbour of the centre from all other cells.
    fn meets_sighted(&self, l: &L, mark: &Arc<Self>) -> Option<Bits<L>> {
        let (centre, heading) = self.aim.as_ref()?;
        let sightings = centre.sightings();
        let seen = sightings.iter().find(|seen| seen.mark.as_ptr() == Arc::as_ptr(mark))?;
        let heading = heading.each_ref().map(Digit::bit);
        let width = width_of(seen.radius + 1).next_multiple_of(L::DIGIT_BITS);
        let mut bits = vec![seen.is_inside.clone()];
        for (axis, offset) in seen.offset.iter().enumerate() {
            let own = Number::from_fn(l, &heading.each_ref(), width, |code| {
                let way = Direction::from_code([code[0] == 1, code[1] == 1]);
                seen.radius.wrapping_add_signed(way.offset()[axis])
            });
            bits.extend(offset.agreements(l, &own));
        }
        Some(bits)
    }
}

impl<L: Representation<Space = Self>> Space<L> for Pairwise {
    type Place = Arc<Place<L>>;

    fn new(board: Board) -> Self {
        Self(board)
    }

    fn place(&self, l: &L, coordinates: &[Bits<L>; 2]) -> Self::Place {
        Arc::new(Place::new(Coded::new(l, self.0, coordinates), l.constant(true)))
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
        let coded = place.coded.step(l, heading, &l.constant(true));
        let aim = Some((Arc::clone(place), heading.clone()));
        Arc::new(Place { aim, ..Place::new(coded, l.not(&pick(l, heading, &edges))) })
    }

    fn step(
        &self,
        l: &L,
        place: &Self::Place,
        heading: &[L::Wire; 2],
        go: &L::Wire,
    ) -> Self::Place {
        Arc::new(Place::new(place.coded.step(l, heading, go), l.constant(true)))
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
            let agreements = place.meets(l, &mark.at.inner).into_iter();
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
            let is_inside = l.all(offset.iter().map(|offset| offset.at_most(l, last)));
            let shown = l.all([is_inside.clone(), mark.present.clone(), lit]);
            let at = [0, 1].map(|axis| Word::new(l, low_bits(axis, &shown)));
            let (place, mut sightings) = (Arc::downgrade(&mark.at.inner), centre.sightings());
            sightings.retain(|seen| seen.mark.strong_count() > 0 && !seen.mark.ptr_eq(&place));
            sightings.extend((radius > 0).then_some(Sighting {
                mark: place,
                radius,
                is_inside,
                offset,
            }));
            Pane { at, value: Word::new(l, mark.value.bits.iter().map(|bit| l.and(&shown, bit))) }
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
