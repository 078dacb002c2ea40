//! Upkeep and checkpoints. Their ciphertexts are compared in the `keygen` crate, which has keys.

use fhe_core::*;
use serde::{Deserialize, Serialize};

use crate::{heading, hide, input, open};

const SIZE: Size = Size::new(8, 8);

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
struct State<B: Backend> {
    mark: Mark<B>,
    #[serde(flatten)]
    phase: Phase<B>,
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "", tag = "phase")]
enum Phase<B: Backend> {
    Aiming { target: B::Place, turn: u32 },
}

fn state<B: Engine>(b: &B, value: u32) -> State<B> {
    let at = b.step(&hide(b, Cell::new(6, 2)), &heading(b, Direction::Right), &b.veil(true));
    let phase = Phase::Aiming { target: b.aim(&at, &heading(b, Direction::Right)), turn: 9 };
    State {
        mark: Mark { at, present: b.veil(true), value: b.add(&input(b, value, 4), &b.word(1)) },
        phase,
    }
}

fn contents<B: Engine>(b: &B, state: &State<B>) -> Vec<u32> {
    let State { mark, phase: Phase::Aiming { target, turn } } = state;
    let ([x, y], on_board) = (b.coordinates(&mark.at), b.read(&Field::new(SIZE, |_| 1), target));
    open(b, &[x, y, b.when(&mark.present, &mark.value), on_board, b.word(*turn)])
}

fn cmux() -> Cmux {
    Cmux::rehearsal(Board::new(SIZE, BackendName::Cmux))
}

#[test]
fn a_new_back_end_goes_on_from_a_checkpoint() {
    for backend in BackendName::ENCRYPTED.into_iter().chain([BackendName::Clear]) {
        let board = Board::new(SIZE, backend);
        let bytes = rehearse!(backend, board, |b| b.save(&b.upkeep(state(b, 11))));
        let found = rehearse!(backend, board, |b| contents(b, &b.load(&bytes).unwrap()));
        assert_eq!(found, [7, 2, 12, 0, 9], "{backend}");
    }
}

/// The two states have the same node ids, since an id leaves out what a player sent.
#[test]
fn a_checkpoint_is_not_mixed_with_another_history() {
    let (b, other) = (&cmux(), &cmux());
    let own = state(b, 3);
    b.save(&own);
    assert_eq!(contents(b, &b.load(&other.save(&state(other, 11))).unwrap())[2], 12);
}

#[test]
fn what_has_not_changed_keeps_its_selectors_across_a_checkpoint() {
    let b = &cmux();
    let (field, old) = (Field::new(SIZE, |cell| cell.x.into()), hide(b, Cell::new(5, 5)));
    open(b, &[b.read(&field, &old)]);
    let before = b.cost().bootstraps;
    let new = b.load(&b.save(&old)).unwrap();
    assert_eq!(open(b, &[b.read(&field, &new)]), [5]);
    assert_eq!(b.cost().bootstraps, before);
}

#[test]
fn upkeep_leaves_no_work_in_bits_and_words() {
    let b = &cmux();
    let State { mark, .. } = b.upkeep(state(b, 1));
    b.work_ahead();
    let before = b.cost();
    assert_eq!(open(b, &[mark.value, b.pack([mark.present])]), [2, 1]);
    assert_eq!(b.cost(), before);
}

#[test]
fn a_checkpoint_that_is_damaged_or_foreign_is_refused() {
    let b = &cmux();
    let bytes = b.save(&state(b, 1));
    let refusal = |b: &Cmux, bytes: &[u8]| b.load::<State<Cmux>>(bytes).err().unwrap().to_string();
    for index in (0..bytes.len()).step_by(97) {
        let mut damaged = bytes.clone();
        damaged[index] ^= 1;
        assert!(refusal(b, &damaged).contains("damaged"));
        assert!(refusal(b, &bytes[..index]).contains("damaged"));
    }
    assert!(refusal(&Cmux::rehearsal(Board::NONE), &bytes).contains("another board"));
    let outline = &Cmux::outline(Board::new(SIZE, BackendName::Cmux));
    assert!(refusal(b, &outline.save(&state(outline, 1))).contains("another kind"));
    assert!(b.load::<Vec<u32>>(&bytes).is_err());
}

#[test]
fn an_encrypted_bit_cannot_be_serialised_by_other_means() {
    let error = ciborium::into_writer(&cmux().veil(true), Vec::new()).unwrap_err();
    assert!(error.to_string().contains("serialised only by"));
}
