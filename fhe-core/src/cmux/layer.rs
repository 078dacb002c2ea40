//! Layers by rotation. Each bit of the marks' values is one polynomial, a plane, with a
//! coefficient for each cell. Rotating a plane by a reader's place brings the reader's cell to
//! coefficient 0, and so every cell of its window to a public coefficient.

use super::bit_poly::BitPoly;
use super::layout::Layout;
use super::logic::CmuxLogic;
use super::noise::Noise;
use super::place::{Place, Scale};
use super::wire::Wire;
use crate::circuit::{Circuit, Logic, Word, standing};
use crate::{Light, Mark, Pane, offsets};

type Cmux = Circuit<CmuxLogic>;

/// A place from which layers are read.
pub struct Reader<'a> {
    pub l: &'a CmuxLogic,
    pub layout: Layout,
    pub at: &'a Place,
}

impl Reader<'_> {
    /// The value of the mark at this place, or 0.
    ///
    /// A reader and a mark that were both aimed could meet beside the board. Such a mark is drawn
    /// with its `on_board` bit in place of a 1, which takes no bootstrap.
    pub fn find(&self, layer: &[Mark<Cmux>], on_board: impl Fn(&Place) -> Wire) -> Vec<Wire> {
        let (l, dot) = (self.l, self.dot());
        let groups = self.planes(layer, |mark| {
            if self.at.is_aimed && mark.is_aimed {
                l.graph().isolate(&on_board(mark))
            } else {
                dot.clone()
            }
        });
        let width = groups.iter().map(Vec::len).max().unwrap_or(0);
        (0..width)
            .map(|bit| l.one_of(groups.iter().filter_map(|planes| planes.get(bit).cloned())))
            .collect()
    }

    /// A pane for each cell and group of marks.
    ///
    /// If every bit of the light can choose without a bootstrap, it masks its cell of the window.
    /// Otherwise the light is read at each mark, and only lit marks are written into the layer.
    pub fn window(&self, layer: &[Mark<Cmux>], light: &Light<Cmux>) -> Vec<Pane<Word<CmuxLogic>>> {
        let (l, always) = (self.l, Wire::constant(true));
        let light_map =
            (!light.lit.iter().all(|lit| l.is_ready(lit))).then(|| self.light_map(light));
        let groups = self.planes(layer, |mark| {
            l.graph().isolate(
                &light_map
                    .as_ref()
                    .map_or(always.clone(), |light_map| self.falls_on(light_map, mark)),
            )
        });
        let pane = |planes: &[Wire], offset: [i32; 2], lit| {
            let lit = if light_map.is_some() { &always } else { lit };
            let cell = planes.iter().map(|plane| plane.shifted(self.layout.coefficient(offset)));
            Pane {
                at: offset
                    .map(|distance| Word::constant(l, (distance + i32::from(light.radius)) as u32)),
                value: Word::new(l, cell.map(|bit| l.and(lit, &bit))),
            }
        };
        let cells = offsets(light.radius).zip(&light.lit);
        groups
            .iter()
            .flat_map(|planes| cells.clone().map(|(offset, lit)| pane(planes, offset, lit)))
            .collect()
    }

    /// Whether `place` is in a lit cell. Summing a window's cells would sum their noise.
    pub fn lights(&self, place: &Place, light: &Light<Cmux>) -> Wire {
        let l = self.l;
        if light.lit.iter().any(|lit| !l.same(lit, &light.lit[0])) {
            return self.falls_on(&self.light_map(light), place);
        }
        let square = offsets(light.radius).map(|offset| self.layout.coefficient(offset));
        l.and(&light.lit[0], &self.sees(l.graph().constant(&BitPoly::ones(square)), place))
    }

    /// A public 1 in front of zeros.
    fn dot(&self) -> Wire {
        self.l.graph().isolate(&Wire::constant(true))
    }

    fn scale(&self) -> Scale {
        Scale { strides: self.layout.strides(), low_bits: self.layout.layer_bits }
    }

    /// A layer that is 1 in the lit cells.
    fn light_map(&self, light: &Light<Cmux>) -> Wire {
        let (l, graph) = (self.l, self.l.graph());
        let cells = offsets(light.radius).zip(&light.lit).map(|(offset, lit)| {
            graph.isolate(&l.with_low_noise(lit)).shifted(-self.layout.coefficient(offset))
        });
        let centred =
            cells.fold(Wire::default(), |sum, cell| graph.sum(&sum, &cell, Noise::beside));
        self.at.centre(l, &centred, self.scale().reversed())
    }

    /// The bit of this reader's [`light_map`](Self::light_map) at `place`.
    fn falls_on(&self, light_map: &Wire, place: &Place) -> Wire {
        place.centre(self.l, &self.across_tiles(light_map.clone(), self.at, place), self.scale())
    }

    /// `shape` around `mark`, centred on this reader.
    fn sees(&self, shape: Wire, mark: &Place) -> Wire {
        self.at.relate(self.l, &self.across_tiles(shape, mark, self.at), self.scale(), Some(mark))
    }

    /// `poly` carried from one place's tile to another's; nothing if the tiles do not touch.
    fn across_tiles(&self, poly: Wire, from: &Place, to: &Place) -> Wire {
        let (l, Scale { strides, low_bits }, mut carried) = (self.l, self.scale(), poly);
        let ([_, own], [_, theirs]) = (from.base_bits(l, low_bits), to.base_bits(l, low_bits));
        for axis in 0..2 {
            // The result if the bits that are still to come differ by -1, 0 or 1.
            let mut given =
                [-1, 0, 1].map(|tiles| carried.shifted((-tiles * strides[axis]) << low_bits));
            for (own, theirs) in own[axis].iter().zip(&theirs[axis]) {
                let (own, theirs, nothing) = (l.selector(own), l.selector(theirs), Wire::default());
                let after =
                    |difference: i32| given.get((difference + 1) as usize).unwrap_or(&nothing);
                let if_own =
                    |doubled: i32| theirs.choose(l.graph(), after(doubled - 1), after(doubled));
                given = [-1, 0, 1].map(|higher| {
                    own.choose(l.graph(), &if_own(2 * higher + 1), &if_own(2 * higher))
                });
            }
            [_, carried, _] = given;
        }
        carried
    }

    /// `spot` carried out to `mark` and into this reader's tile. Only the public dot is the same
    /// in the next turn, and so worth keeping.
    fn footprint(&self, spot: &Wire, mark: &Place) -> Wire {
        let cross = |poly| self.across_tiles(poly, mark, self.at);
        if self.layout.has_tiles()
            && self.at.keeps_its_base
            && !mark.is_aimed
            && self.l.same(spot, &self.dot())
        {
            self.at.carry_in(self.l, spot, self.scale(), mark, cross)
        } else {
            cross(mark.centre(self.l, spot, self.scale().reversed()))
        }
    }

    /// Each bit of the marks' values as a polynomial centred on this reader. `spot` gives the
    /// isolated bit that stands for a mark at a place. The marks are split into as many groups as
    /// it takes to keep each sum within the noise of 624 CMuxes, 60 of them by one selector.
    fn planes(&self, layer: &[Mark<Cmux>], spot: impl Fn(&Place) -> Wire) -> Vec<Vec<Wire>> {
        let (l, graph, scale, nothing) = (self.l, self.l.graph(), self.scale(), Wire::default());
        let times_value = |mark: &Mark<Cmux>, footprint: &Wire| -> Vec<Wire> {
            let footprint = l.condition(&mark.present).choose(graph, footprint, &nothing);
            let plane = |bit| l.selector(bit).choose(graph, &footprint, &nothing);
            mark.value.bits.iter().map(plane).collect()
        };
        if let [only] = layer {
            return vec![times_value(only, &self.sees(spot(&only.at.inner), &only.at.inner))];
        }

        // A spot's own noise stays in its mark's cell, and goes with it if the mark is absent.
        // No two that are present share a cell, so of all spots only the noisiest counts.
        // Aimed marks may share one beside the board, so an aimed reader counts theirs too.
        let spots: Vec<_> = standing(l, layer).map(|mark| (mark, spot(&mark.at.inner))).collect();
        let noisiest =
            spots.iter().map(|(_, spot)| spot.noise()).fold(Noise::default(), Noise::beside);
        let to_come = noisiest.plus(self.at.centre(l, &self.dot(), scale).noise());
        let mut groups: Vec<Vec<Wire>> = vec![Vec::new()];
        for (mark, spot) in spots {
            let spot = if self.at.is_aimed && mark.at.inner.is_aimed {
                spot
            } else {
                spot.with_noise(Noise::default())
            };
            let own = times_value(mark, &self.footprint(&spot, &mark.at.inner));
            let group = groups.last_mut().expect("there is always a group");
            let plane = |bit: usize| {
                let [sum, own] = [&*group, &own].map(|planes| planes.get(bit).unwrap_or(&nothing));
                graph.sum(sum, own, Noise::plus)
            };
            let joined: Vec<Wire> = (0..group.len().max(own.len())).map(plane).collect();
            if joined.iter().all(|plane| plane.noise().plus(to_come).leaves_room()) {
                *group = joined
            } else {
                groups.push(own)
            }
        }
        let centred = |plane: &Wire| {
            let plane = self.at.centre(l, plane, scale);
            plane.with_noise(plane.noise().plus(noisiest))
        };
        groups.iter().map(|planes| planes.iter().map(centred).collect()).collect()
    }
}
