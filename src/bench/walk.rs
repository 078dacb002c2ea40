//! One operation at each step of a random walk, so that conversions and refreshes are averaged in.

use std::rc::Rc;

use fhe_core::{Cell, Direction, Engine, Field, Light, Size, offsets};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::lookups::{encrypted, hidden_layer, scatter};
use super::rig::{Opener, Recipe};
use super::{Lap, Workload, check};

/// What is measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Operation {
    /// Both axes, from a secret heading and a secret bit that allows the step
    Move,
    /// The terrain at the new place, on a map with an eighth of its cells blocked
    Collision,
    /// A 5x5 window on 15 hidden things
    View,
    /// A whole turn of a scenario, with its openings
    Turn,
}

/// A walk that measures anything but [`Operation::Turn`].
pub struct Walk(pub Size, pub Operation);

const RADIUS: u8 = 2;

impl Recipe for Walk {
    fn build<B: Engine + 'static>(self, b: B, mut opener: Opener) -> Workload {
        let (Self(size, operation), mut rng) = (self, ChaCha8Rng::seed_from_u64(3));
        let blocked = Rc::new(Field::new(size, |_| rng.random_ratio(1, 8).into()));
        let map = Rc::clone(&blocked);
        let things = scatter(size, if operation == Operation::View { 15 } else { 0 });
        let layer = hidden_layer(&b, size, &things, |index| index + 1);
        let light = Light { radius: RADIUS, lit: offsets(RADIUS).map(|_| b.bit(true)).collect() };
        let observe = move |b: &B, place: &B::Place| match operation {
            Operation::Collision => vec![b.read(&blocked, place)],
            Operation::View => {
                b.window(&layer, place, &light).into_iter().map(|pane| pane.value).collect()
            }
            Operation::Move | Operation::Turn => Vec::new(),
        };
        let mut cell = Cell::new(size.width / 2, size.height / 2);
        let mut place = b.place(&encrypted(&b, size, cell));
        // A first step, which goes nowhere, puts the place into its encoding off the clock.
        place = b.step(&place, &[(); 2].map(|()| b.veil(false)), &b.veil(false));
        b.seal(&[&observe(&b, &place)]);
        place = b.rest(&place);
        b.work_ahead();

        let mut steps = 0;
        Box::new(move || {
            let direction = *Direction::ALL.choose(&mut rng).expect("there are directions");
            let next = size.shift(cell, direction.offset()).filter(|_| rng.random_ratio(3, 4));
            cell = next.unwrap_or(cell);
            // As in a match, the heading comes ready from a pad, and the verdict from a circuit.
            let (heading, go) =
                (direction.code().map(|bit| b.unmask(&b.veil(false), bit)), b.veil(next.is_some()));
            b.seal(&[&[b.pack(heading.iter().chain([&go]).cloned())]]);

            let (moving, ()) = Lap::of(&b, || {
                place = b.rest(&b.step(&place, &heading, &go));
                b.work_ahead();
            });
            let (observing, sealed) = Lap::of(&b, || b.seal(&[&observe(&b, &place)]));

            steps += 1;
            let mut opened = opener.open(sealed)?;
            match operation {
                Operation::Collision => check(opened, vec![map.get(cell)])?,
                Operation::View => {
                    opened.retain(|&value| value != 0);
                    opened.sort_unstable();
                    let near = |thing: &Cell| {
                        thing.x.abs_diff(cell.x).max(thing.y.abs_diff(cell.y)) <= RADIUS.into()
                    };
                    check(
                        opened,
                        (1..)
                            .zip(&things)
                            .filter(|(_, thing)| near(thing))
                            .map(|(value, _)| value)
                            .collect(),
                    )?;
                }
                // Reading the place does work that its next move would have had to do, so only once.
                _ if steps == 1 => check(
                    opener.open(b.seal(&[&b.coordinates(&place)]))?,
                    vec![cell.x.into(), cell.y.into()],
                )?,
                _ => {}
            }
            Ok(if operation == Operation::Move { moving } else { observing })
        })
    }
}
