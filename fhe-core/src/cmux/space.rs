//! Space by rotation: a layer is a few polynomials, and turning one to a reader's place lays
//! its whole window at fixed coefficients, whatever stands in it.

use std::sync::OnceLock;

use super::layout::Layout;
use super::logic::CmuxLogic;
use super::noise::Noise;
use super::place::{Place, Scale};
use super::wire::Wire;
use crate::circuit::{Axes, Board, Circuit, Coded, Logic, Number, Space, standing};
use crate::pattern::Pattern;
use crate::{Encoding, Field, Light, Mark, Pane, offsets};

type Cmux = Circuit<CmuxLogic>;

pub struct Rotation {
    board: Board,
    layout: Layout,
    /// A 1 at the origin.
    dot: Pattern,
    /// 1 on the board.
    extent: OnceLock<Field>,
    /// For each axis, the eight bits of every coordinate in a row.
    rulers: [Pattern; 2],
}

impl Rotation {
    /// The place's coordinates, read off the rulers.
    fn measure(&self, l: &CmuxLogic, place: &Place) -> [Vec<Wire>; 2] {
        [0, 1].map(|axis| {
            let strides = [0, 1].map(|other| if other == axis { u8::BITS as i32 } else { 0 });
            let ruler = place.centre(
                l,
                &l.graph().pattern(&self.rulers[axis]),
                Scale { strides, low_bits: u8::BITS },
            );
            (0..self.board.size.widths()[axis] as i32).map(|bit| ruler.shifted(bit)).collect()
        })
    }

    fn layer_scale(&self) -> Scale {
        Scale { strides: self.layout.strides(), low_bits: self.layout.layer_bits }
    }

    /// The same place with room in its log for another move.
    fn with_room(&self, l: &CmuxLogic, place: &Place) -> Place {
        if place.log_len() < self.layout.max_log {
            place.clone()
        } else {
            self.place(l, &self.measure(l, place))
        }
    }

    /// `poly` carried from the mark's tile to the reader's; nothing if the tiles do not touch.
    fn across_tiles(&self, l: &CmuxLogic, poly: Wire, mark: &Place, reader: &Place) -> Wire {
        let (Scale { strides, low_bits }, mut footprint) = (self.layer_scale(), poly);
        let ([_, own], [_, readers]) = (mark.base_bits(l, low_bits), reader.base_bits(l, low_bits));
        for axis in 0..2 {
            // The result if the bits that are still to come differ by -1, 0 or 1.
            let mut given =
                [-1, 0, 1].map(|tiles| footprint.shifted((-tiles * strides[axis]) << low_bits));
            for (own, readers) in own[axis].iter().zip(&readers[axis]) {
                let (own, readers, nothing) =
                    (l.selector(own), l.selector(readers), Wire::default());
                let after =
                    |difference: i32| given.get((difference + 1) as usize).unwrap_or(&nothing);
                let if_own =
                    |doubled: i32| readers.choose(l.graph(), after(doubled - 1), after(doubled));
                given = [-1, 0, 1].map(|higher| {
                    own.choose(l.graph(), &if_own(2 * higher + 1), &if_own(2 * higher))
                });
            }
            [_, footprint, _] = given;
        }
        footprint
    }

    /// `shape` around one mark, centred on the reader.
    fn seen_from(&self, l: &CmuxLogic, shape: &Pattern, mark: &Place, reader: &Place) -> Wire {
        let shape = self.across_tiles(l, l.graph().pattern(shape), mark, reader);
        reader.relate(l, &shape, self.layer_scale(), Some(mark))
    }

    /// Each bit of the marks' values as a polynomial centred on the reader. The marks are split
    /// into as many groups as it takes to keep the noise of each sum safe.
    fn planes(&self, l: &CmuxLogic, layer: &[Mark<Cmux>], reader: &Place) -> Vec<Vec<Wire>> {
        let (graph, nothing) = (l.graph(), Wire::default());
        let times_value = |mark: &Mark<Cmux>, footprint: &Wire| -> Vec<Wire> {
            let footprint = l.condition(&mark.present).choose(graph, footprint, &nothing);
            mark.value
                .iter()
                .map(|bit| l.selector(bit).choose(graph, &footprint, &nothing))
                .collect()
        };
        if let [only] = layer {
            return vec![times_value(only, &self.seen_from(l, &self.dot, &only.at, reader))];
        }
        let (scale, dot) = (self.layer_scale(), graph.pattern(&self.dot));
        let reading = reader.centre(l, &dot, scale).noise();
        let mut groups: Vec<Vec<Wire>> = vec![Vec::new()];
        for mark in standing(l, layer) {
            let footprint = mark.at.centre(l, &dot, scale.reversed());
            let own = times_value(mark, &self.across_tiles(l, footprint, &mark.at, reader));
            let group = groups.last_mut().expect("there is always a group");
            let plane = |bit: usize| {
                graph.sum(
                    group.get(bit).unwrap_or(&nothing),
                    own.get(bit).unwrap_or(&nothing),
                    Noise::plus,
                )
            };
            let joined: Vec<Wire> = (0..group.len().max(own.len())).map(plane).collect();
            if joined.iter().all(|plane| plane.noise().plus(reading).leaves_room()) {
                *group = joined
            } else {
                groups.push(own)
            }
        }
        groups
            .iter()
            .map(|group| group.iter().map(|plane| reader.centre(l, plane, scale)).collect())
            .collect()
    }
}

impl Space<CmuxLogic> for Rotation {
    type Place = Place;

    fn new(board: Board) -> Self {
        let ruler = |side: u16| {
            Pattern::ones(
                (0..i32::from(side) * 8).filter(|place| (place / 8) >> (place % 8) & 1 == 1),
            )
        };
        Self {
            board,
            layout: Layout::new(board.size),
            dot: Pattern::ones([0]),
            extent: Default::default(),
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
        if place.log_len() == 0 {
            return l.constant(true);
        }
        self.look_up(l, self.extent.get_or_init(|| Field::new(self.board.size, |_| 1)), place)
            .remove(0)
    }

    fn aim(&self, l: &CmuxLogic, place: &Place, heading: &[Wire; 2]) -> Place {
        place.with_hop(l, heading, &l.constant(true))
    }

    fn step(&self, l: &CmuxLogic, place: &Place, heading: &[Wire; 2], go: &Wire) -> Place {
        match self.board.encoding {
            Encoding::Exponent => self.with_room(l, place).with_hop(l, heading, go),
            _ => {
                l.prepare(go);
                Place::at(l, place.base.step(l, heading, go))
            }
        }
    }

    fn rest(&self, l: &CmuxLogic, place: &Place) -> Place {
        place.age();
        place.queue(l);
        let rested = self.with_room(l, place);
        if rested.log_len() < place.log_len() {
            rested.base_bits(l, u8::BITS)[0]
                .iter()
                .flatten()
                .for_each(|bit| l.selector(bit).queue(l.graph()));
        }
        rested
    }

    fn look_up(&self, l: &CmuxLogic, field: &Field, place: &Place) -> Vec<Wire> {
        let scale = Scale { strides: self.layout.strides(), low_bits: self.layout.field_bits };
        let high = place.base_bits(l, scale.low_bits)[1].concat();
        field
            .tiles
            .get_or_init(|| self.layout.tiles(field))
            .iter()
            .map(|tiles| place.centre(l, &l.sheet(tiles, &high), scale))
            .collect()
    }

    fn find(&self, l: &CmuxLogic, layer: &[Mark<Cmux>], place: &Place) -> Vec<Wire> {
        let groups = self.planes(l, layer, place);
        let width = groups.iter().map(Vec::len).max().unwrap_or(0);
        (0..width)
            .map(|bit| l.one_of(groups.iter().filter_map(|planes| planes.get(bit).cloned())))
            .collect()
    }

    /// Summing a window's cells would sum their noise; a mark as large as the window does not.
    fn near(&self, l: &CmuxLogic, a: &Place, b: &Place, radius: u8) -> Option<Wire> {
        let square = Pattern::ones(offsets(radius).map(|offset| self.layout.coefficient(offset)));
        Some(self.seen_from(l, &square, a, b))
    }

    /// A pane for each cell and group.
    fn window(
        &self,
        l: &CmuxLogic,
        layer: &[Mark<Cmux>],
        centre: &Place,
        light: &Light<Cmux>,
    ) -> Vec<Pane<Vec<Wire>>> {
        let groups = self.planes(l, layer, centre);
        let cells = offsets(light.radius).zip(&light.lit);
        let panes = groups.iter().flat_map(|planes| {
            cells.clone().map(|(offset, lit)| Pane {
                at: offset.map(|distance| {
                    crate::circuit::constant(l, (distance + i32::from(light.radius)) as u32)
                }),
                value: planes
                    .iter()
                    .map(|plane| l.and(lit, &plane.shifted(self.layout.coefficient(offset))))
                    .collect(),
            })
        });
        panes.collect()
    }
}
