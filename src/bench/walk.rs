//! The phases of each step of a random walk, so that conversions and refreshes are averaged in.

use fhe_core::{Cell, Direction, Engine, Field, Light, Mark, Size, offsets};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::lookups::{encrypted, hidden_layer, scatter};
use super::rig::{Opener, Recipe};
use super::{Lap, Workload, check};

/// What is timed. A step runs the phases up to it, so each pays only for what it adds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Phase {
    /// The step in the encoding alone, of a place that is never read.
    #[strum(serialize = "move-update")]
    Update,
    /// The step, and what every reader of the new place shares: decoding it and, on `cmux`, the
    /// selectors of its bits.
    Move,
    Collision,
    View,
}

pub struct Walk {
    pub size: Size,
    pub phase: Phase,
}

const RADIUS: u8 = 2;

struct Walker<B: Engine> {
    b: B,
    opener: Opener,
    phase: Phase,
    blocked: Field,
    things: Vec<Cell>,
    layer: Vec<Mark<B>>,
    cell: Cell,
    place: B::Place,
}

impl<B: Engine> Walker<B> {
    /// Moves to `next`, or is refused if there is none.
    fn step(&mut self, direction: Direction, next: Option<Cell>) -> Lap {
        let (b, place) = (&self.b, &mut self.place);
        self.cell = next.unwrap_or(self.cell);
        // As in a match, the heading comes ready from a pad, and the verdict from a circuit.
        let heading = direction.code().map(|bit| b.unmask(&b.veil(false), bit));
        let go = b.veil(next.is_some());
        b.seal(&[&[b.pack(heading.iter().chain([&go]).cloned())]]);
        let moving = || {
            *place = b.rest(&b.step(place, &heading, &go));
            if self.phase > Phase::Update {
                b.queue_place(place);
            }
            b.work_ahead();
        };
        Lap::of(b, moving).0
    }

    fn check_cell(&self) -> anyhow::Result<()> {
        let opened = self.opener.open(self.b.seal(&[&self.b.coordinates(&self.place)]))?;
        check(opened, vec![self.cell.x.into(), self.cell.y.into()])
    }

    fn collide(&self) -> anyhow::Result<Lap> {
        let b = &self.b;
        let (lap, sealed) = Lap::of(b, || b.seal(&[&[b.read(&self.blocked, &self.place)]]));
        check(self.opener.open(sealed)?, vec![self.blocked.get(self.cell)]).map(|()| lap)
    }

    fn view(&self) -> anyhow::Result<Lap> {
        let (b, cell) = (&self.b, self.cell);
        let light = Light { radius: RADIUS, lit: offsets(RADIUS).map(|_| b.bit(true)).collect() };
        let (lap, sealed) = Lap::of(b, || {
            let panes = b.window(&self.layer, &self.place, &light).into_iter();
            b.seal(&[&panes.map(|pane| pane.value).collect::<Vec<_>>()])
        });
        let mut seen = self.opener.open(sealed)?;
        seen.retain(|&value| value != 0);
        seen.sort_unstable();
        let is_near =
            |thing: &Cell| thing.x.abs_diff(cell.x).max(thing.y.abs_diff(cell.y)) <= RADIUS.into();
        let near = (1..).zip(&self.things).filter(|(_, thing)| is_near(thing));
        check(seen, near.map(|(value, _)| value).collect()).map(|()| lap)
    }
}

impl Recipe for Walk {
    fn build<B: Engine + 'static>(self, b: B, opener: Opener) -> Workload {
        let (Self { size, phase }, mut rng) = (self, ChaCha8Rng::seed_from_u64(3));
        let blocked = Field::new(size, |_| rng.random_ratio(1, 8).into());
        let things = scatter(size, if phase == Phase::View { 15 } else { 0 });
        let layer = hidden_layer(&b, size, &things, |index| index + 1);
        let cell = Cell::new(size.width / 2, size.height / 2);
        let place = b.place(&encrypted(&b, size, cell));
        let mut walker = Walker { b, opener, phase, blocked, things, layer, cell, place };
        // A first step, which goes nowhere, puts the place into its encoding off the clock.
        walker.step(Direction::Up, None);

        let mut steps = 0;
        Box::new(move || {
            steps += 1;
            // What the things need by themselves is done once, off the clock.
            if steps == 1 && phase == Phase::View {
                walker.view()?;
            }
            let direction = *Direction::ALL.choose(&mut rng).expect("there are directions");
            let next =
                size.shift(walker.cell, direction.offset()).filter(|_| rng.random_ratio(3, 4));
            let moving = walker.step(direction, next);
            match phase {
                // Reading the place does work that its next move would have had to do, so only once.
                Phase::Update | Phase::Move if steps == 1 => walker.check_cell().map(|()| moving),
                Phase::Update | Phase::Move => Ok(moving),
                Phase::Collision => walker.collide(),
                Phase::View => walker.collide().and_then(|_| walker.view()),
            }
        })
    }
}
