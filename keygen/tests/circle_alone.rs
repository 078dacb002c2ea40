//! Games on `fhe-core` and a `Circle` alone. These are the listings of release 0.1.0's manual, which
//! must go on working as they are.

use fhe_core::{Backend, BackendName, Board, Field, Light, Mark, Progress, Size};
use keygen::{Audience, Circle};

const SEA: Size = Size::new(8, 8);

/// Moves a boat unless the way is blocked. All four values of `order` are headings.
fn sail<B: Backend>(b: &B, water: &Field, boat: &B::Place, order: &B::Word) -> B::Place {
    let heading = [b.bit_of(order, 0), b.bit_of(order, 1)];
    let open = b.is_nonzero(&b.read(water, &b.aim(boat, &heading))); // 0 off the board
    b.rest(&b.step(boat, &heading, &open))
}

fn layer<B: Backend>(b: &B, boat: &B::Place) -> [Mark<B>; 1] {
    [Mark { at: boat.clone(), present: b.bit(true), value: b.word(1) }]
}

/// A column, a row and a value for each pane of the 3x3 square around `own`.
fn sonar<B: Backend>(b: &B, own: &B::Place, other: &B::Place) -> Vec<B::Word> {
    let panes = b.window(&layer(b, other), own, &Light { radius: 1, lit: vec![b.bit(true); 9] });
    panes.into_iter().flat_map(|pane| pane.at.into_iter().chain([pane.value])).collect()
}

#[test]
fn submarines() -> Result<(), keygen::Error> {
    let water = Field::new(SEA, |cell| u32::from(cell.x != 4 || cell.y > 2)); // a reef in column 4
    let quiet: Progress = std::sync::Arc::new(|_, _| {});
    let (mut circle, b) = Circle::with_new_key(2, Board::new(SEA, BackendName::Cmux), &quiet)?;

    let mut boats = Vec::new();
    for (seat, [x, y]) in [[3, 2], [5, 4]].into_iter().enumerate() {
        boats.push(b.place(&[circle.input(&b, seat, x, 3)?, circle.input(&b, seat, y, 3)?]));
    }

    let [right, down, up, left] = [0, 1, 2, 3];
    let mut log = Vec::new();
    for orders in [[right, left], [down, up], [left, left], [right, right], [right, up]] {
        for (seat, order) in orders.into_iter().enumerate() {
            boats[seat] = sail(&b, &water, &boats[seat], &circle.input(&b, seat, order, 2)?);
        }
        let mut echoes = Vec::new();
        for seat in 0..2 {
            let view = sonar(&b, &boats[seat], &boats[1 - seat]);
            let view = circle.reveal(&b, Audience::Seat(seat), &view)?;
            echoes.push(view.chunks(3).find(|pane| pane[2] == 1).map(|pane| [pane[0], pane[1]]));
        }
        let crash = b.find(&layer(&b, &boats[0]), &boats[1]);
        log.push((echoes[0], circle.reveal(&b, Audience::All, &[crash])? == [1]));
    }

    // The reef stops boat 0 on the first turn, and boat 1 on the last, when it is rammed.
    let to_the_right = (Some([2, 1]), false);
    assert_eq!(
        log,
        [(None, false), to_the_right, to_the_right, to_the_right, (Some([1, 1]), true)]
    );
    Ok(())
}

#[test]
fn a_rehearsal_needs_no_key() {
    use fhe_core::{Backend, Board, Cmux, Engine};

    let b = Cmux::rehearsal(Board::NONE);
    let total = b.saturate(&b.add(&b.veil_word(200, 8), &b.veil_word(99, 8)), 8);
    assert_eq!(b.seal(&[&[total]])[0].words_without_key(), Some(vec![255]));
    println!("{:?}", b.cost());
}
