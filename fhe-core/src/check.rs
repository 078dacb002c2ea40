//! The exhaustive check of a move encoding.

use crate::{BackendName, Board, Cell, Cmux, Direction, Encoding, Engine, Size};

/// A move that an encoding got wrong.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "on {backend}, the moves {moves:?} from ({}, {}) lead to {found:?}, not to ({}, {})",
    from.x, from.y, expected.x, expected.y
)]
pub struct WrongMove {
    /// The back end whose rehearsal showed it.
    pub backend: BackendName,
    /// Where the place started.
    pub from: Cell,
    /// The heading of each move, and whether the move was allowed.
    pub moves: Vec<(Direction, bool)>,
    /// Where the place should be.
    pub expected: Cell,
    /// The coordinates that were decoded.
    pub found: [u32; 2],
}

/// Moves from every cell of a board in every direction, in a rehearsal of each back end that can
/// run the encoding. Each move is refused once and allowed once, and then followed by a second
/// move in every direction, which finds codes that decode well but do not move on.
pub fn check_encoding(encoding: Encoding, size: Size) -> Result<(), WrongMove> {
    let board = |backend| Board { encoding, ..Board::new(size, backend) };
    check_on(&Cmux::rehearsal(board(BackendName::Cmux)), BackendName::Cmux, size)?;
    #[cfg(feature = "stock")]
    if encoding != Encoding::Exponent {
        use BackendName::{Boolean, Integer};
        check_on(&crate::Boolean::rehearsal(board(Boolean)), Boolean, size)?;
        check_on(&crate::Integer::rehearsal(board(Integer)), Integer, size)?;
    }
    Ok(())
}

fn check_on<B: Engine>(b: &B, backend: BackendName, size: Size) -> Result<(), WrongMove> {
    let secret = [false, true].map(|bit| [(); 3].map(|()| b.veil(bit)));
    let step = |(place, cell): &(B::Place, Cell), (direction, go): (Direction, bool)| {
        let next = if go { size.shift(*cell, direction.offset())? } else { *cell };
        let heading = [0, 1].map(|bit| secret[usize::from(direction.code()[bit])][bit].clone());
        Some((b.step(place, &heading, &secret[usize::from(go)][2]), next))
    };
    for from in size.cells() {
        let verify = |(place, expected): &(B::Place, Cell), moves: &[(Direction, bool)]| {
            let found = b.seal(&[&b.coordinates(place)])[0].words_without_key();
            let found = *found.as_ref().and_then(|found| found.first_chunk()).expect("it is plain");
            if found == [expected.x, expected.y].map(u32::from) {
                return Ok(());
            }
            Err(WrongMove { backend, from, moves: moves.to_vec(), expected: *expected, found })
        };
        let start = (b.place(&[from.x, from.y].map(|at| b.veil_word(at.into(), u8::BITS))), from);
        verify(&start, &[])?;
        for first in Direction::ALL.into_iter().flat_map(|way| [(way, false), (way, true)]) {
            let Some(moved) = step(&start, first) else { continue };
            verify(&moved, &[first])?;
            for second in Direction::ALL.map(|way| (way, true)).into_iter().filter(|_| first.1) {
                step(&moved, second).map_or(Ok(()), |end| verify(&end, &[first, second]))?;
            }
        }
    }
    Ok(())
}
