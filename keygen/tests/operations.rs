//! The operations and the checkpoints of `fhe-core`, under a real joint key.

#[path = "../../fhe-core/tests/circuits/programs.rs"]
mod programs;

use std::sync::{Arc, LazyLock};

use fhe_core::cmux::EvalKey;
use fhe_core::*;
use keygen::{Audience, Circle, KeySet};

const SIZE: Size = Size::new(4, 3);

static KEYS: LazyLock<KeySet> =
    LazyLock::new(|| KeySet::generate(2, &(Arc::new(|_, _| {}) as _)).unwrap().0);

fn board() -> Board {
    Board::new(SIZE, BackendName::Cmux)
}

#[test]
fn random_programs_agree_with_clear() {
    let (mut circle, b) = Circle::with_keys(KEYS.clone(), board()).unwrap();
    let mut open = |words: &[_]| circle.reveal(&b, Audience::All, words).unwrap();
    assert_eq!(
        open(&programs::words(&b, 0, 20, false)),
        programs::words(&Clear(SIZE), 0, 20, false)
    );
    let expected = programs::places(&Clear(SIZE), SIZE, 0, 5, <[u32]>::to_vec);
    assert_eq!(programs::places(&b, SIZE, 0, 5, open), expected);
}

type State = (<Cmux as Backend>::Place, <Cmux as Backend>::Word);

/// A turn that uses everything of which a back end keeps count, and the samples of its results.
fn play(b: &Cmux, (place, score): State, turn: u32) -> (State, Samples) {
    let pads = b.roll(&RollName::new("move", turn), 2);
    let heading = [0, 1].map(|bit| b.unmask(&pads[bit], turn >> bit & 1 == 1));
    let free = b.is_nonzero(&b.read(&Field::new(SIZE, |_| 1), &b.aim(&place, &heading)));
    let place = b.step(&place, &heading, &free);
    let gain = b.pack([b.xor(&b.random(1)[0], &b.veil(true))]);
    let score = b.narrow(&b.saturate(&b.add(&score, &gain), 3), 7);
    let [x, y] = b.coordinates(&place);
    let samples = b.seal(&[&[x, y, score.clone()]]).remove(0).samples;
    (b.upkeep((place, score)), samples)
}

#[test]
fn ciphertexts_after_a_checkpoint_are_the_same_on_a_new_back_end() {
    let key = Arc::new(EvalKey::new(KEYS.public()).unwrap());
    let [old, new, foreign] =
        [1, 1, 2].map(|seed| Cmux::new(Arc::clone(&key), [seed; 32], board()));
    let start = (old.place(&[old.veil_word(1, 2), old.word(1)]), old.word(0));
    let state = (0..2).fold(start, |state, turn| play(&old, state, turn).0);
    let bytes = old.save(&state);
    let go_on = |b: &Cmux| {
        let (state, first) = play(b, b.load(&bytes).unwrap(), 2);
        let (state, second) = play(b, state, 3);
        (first, second, b.save(&state))
    };
    let expected = go_on(&old);
    assert!(go_on(&new) == expected);
    assert!(
        foreign
            .load::<State>(&bytes)
            .is_err_and(|error| error.to_string().contains("another match"))
    );

    // A back end that stops computing still knows which samples there are.
    new.stop_computing();
    let layout = |samples: &Samples| {
        Vec::from_iter(samples.bits.iter().map(|bit| (bit.mask, bit.coefficient)))
    };
    assert_eq!(layout(&go_on(&new).0), layout(&expected.0));
}
