//! Space by rotation: places that log their moves, and public fields that they rotate.

use std::sync::OnceLock;

use super::arithmetic::Expression;
use super::bit_poly::{BitPoly, Sheets};
use super::layer::Reader;
use super::layout::Layout;
use super::logic::CmuxLogic;
use super::place::{Place, Scale};
use super::wire::Wire;
use crate::circuit::{Axes, Board, Circuit, Coded, Logic, Number, Space, Word};
use crate::public::Cache;
use crate::{Encoding, Field, Light, Mark, Pane};

type Cmux = Circuit<CmuxLogic>;

pub struct RotationSpace {
    board: Board,
    layout: Layout,
    /// 1 on the board.
    extent: OnceLock<Field>,
    /// For each bit of a field, its tiles.
    fields: Cache<Vec<Sheets>>,
    /// For each axis, a polynomial whose coefficients `8c..8c + 8` are the bits of `c`. Rotating
    /// it by a place gives that coordinate.
    rulers: [BitPoly; 2],
}

impl RotationSpace {
    /// The place's coordinates, read off the rulers.
    fn measure(&self, l: &CmuxLogic, place: &Place) -> [Vec<Wire>; 2] {
        [0, 1].map(|axis| {
            let ruler = l.graph().constant(&self.rulers[axis]);
            let ruler = place.centre(l, &ruler, Scale::along(axis, u8::BITS as i32));
            (0..self.board.size.widths()[axis] as i32).map(|bit| ruler.shifted(bit)).collect()
        })
    }

    fn reader<'a>(&self, l: &'a CmuxLogic, at: &'a Place) -> Reader<'a> {
        Reader { l, layout: self.layout, at }
    }

    /// The same place with room in its log for another move. A lit mark is rotated by four logs
    /// on its way into a view, and all four together may use one selector 64 times. So a log also
    /// counts as full once it has used one selector 8 times.
    fn with_room(&self, l: &CmuxLogic, place: &Place) -> Place {
        if place.log_len() < self.layout.max_log && place.log_noise().is_spread_thin() {
            place.clone()
        } else {
            self.folded(l, place)
        }
    }

    /// A place on the board with no more moves in its log than the layout allows for. Only an
    /// aim adds one beyond that.
    fn within_layout(&self, l: &CmuxLogic, place: &Place) -> Place {
        if place.log_len() > self.layout.max_log { self.folded(l, place) } else { place.clone() }
    }

    /// A place on the board with an empty log. Reading there bootstraps each coordinate bit.
    fn folded(&self, l: &CmuxLogic, place: &Place) -> Place {
        if place.log_len() == 0 {
            return place.clone();
        }
        let mut folded = self.place(l, &self.measure(l, place));
        folded.keeps_its_base = place.keeps_its_base;
        folded
    }
}

impl Space<CmuxLogic> for RotationSpace {
    type Place = Place;

    fn new(board: Board) -> Self {
        let ruler = |side: u16| {
            BitPoly::ones(
                (0..i32::from(side) * 8).filter(|place| (place / 8) >> (place % 8) & 1 == 1),
            )
        };
        Self {
            board,
            layout: Layout::new(board.size),
            extent: OnceLock::new(),
            fields: Cache::new(),
            rulers: board.size.sides().map(ruler),
        }
    }

    fn place(&self, l: &CmuxLogic, coordinates: &[Vec<Wire>; 2]) -> Place {
        Place::at(l, Coded::new(l, self.board, coordinates))
    }

    fn axes(&self, l: &CmuxLogic, place: &Place) -> Axes<CmuxLogic> {
        if place.log_len() == 0 {
            place.base.axes(l).clone()
        } else {
            self.measure(l, place).map(|bits| Number::from_bits(l, &bits))
        }
    }

    fn on_board(&self, l: &CmuxLogic, place: &Place) -> Wire {
        if !place.is_aimed {
            return l.constant(true);
        }
        self.look_up(l, self.extent.get_or_init(|| Field::new(self.board.size, |_| 1)), place)
            .remove(0)
    }

    fn aim(&self, l: &CmuxLogic, place: &Place, heading: &[Wire; 2]) -> Place {
        let from = if place.is_aimed { &self.with_room(l, place) } else { place };
        let mut aimed = from.with_move(l, heading, &l.constant(true));
        aimed.is_aimed = true;
        aimed
    }

    fn step(&self, l: &CmuxLogic, place: &Place, heading: &[Wire; 2], go: &Wire) -> Place {
        match self.board.encoding {
            Encoding::Exponent => {
                let mut moved = self.with_room(l, place).with_move(l, heading, go);
                moved.keeps_its_base = true;
                moved
            }
            _ => {
                l.prepare(go);
                Place::at(l, self.folded(l, place).base.step(l, heading, go))
            }
        }
    }

    fn rest(&self, l: &CmuxLogic, place: &Place) -> Place {
        place.age();
        place.queue(l);
        let rested = self.with_room(l, place);
        if rested.log_len() < place.log_len() {
            self.prepare(l, &rested);
        }
        rested
    }

    fn prepare(&self, l: &CmuxLogic, place: &Place) {
        let [bits, _] = place.base_bits(l, u8::BITS);
        bits.iter().flatten().for_each(|bit| l.selector(bit).queue(l.graph()));
    }

    fn queue_for_reading(&self, l: &CmuxLogic, place: &Place) {
        self.prepare(l, place);
    }

    fn look_up(&self, l: &CmuxLogic, field: &Field, place: &Place) -> Vec<Wire> {
        let scale = Scale { strides: self.layout.strides(), low_bits: self.layout.field_bits };
        let high = place.base_bits(l, scale.low_bits)[1].concat();
        self.fields
            .get(&field.identity, || self.layout.tiles(field))
            .iter()
            .map(|tiles| place.centre(l, &l.sheet(tiles, &high), scale))
            .collect()
    }

    fn find(&self, l: &CmuxLogic, layer: &[Mark<Cmux>], place: &Place) -> Vec<Wire> {
        self.reader(l, place).find(layer, |mark| self.on_board(l, mark))
    }

    fn window(
        &self,
        l: &CmuxLogic,
        layer: &[Mark<Cmux>],
        centre: &Place,
        light: &Light<Cmux>,
    ) -> Vec<Pane<Word<CmuxLogic>>> {
        self.reader(l, &self.within_layout(l, centre)).window(layer, light)
    }

    fn lights(
        &self,
        l: &CmuxLogic,
        place: &Place,
        centre: &Place,
        light: &Light<Cmux>,
    ) -> Option<Wire> {
        Some(self.reader(l, &self.within_layout(l, centre)).lights(place, light))
    }

    fn origin(&self, l: &CmuxLogic, place: &Place, axis: usize) -> Option<Expression> {
        let largest = self.board.size.sides()[axis] - 1;
        Expression::coordinate(l, place, axis, largest.into()).filter(|_| place.log_len() > 0)
    }
}
