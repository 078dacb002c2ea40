use fhe_core::cmux::{EvalKey, Params, PublicKey};
use fhe_core::{BackendName, Board, Cmux, Engine, RollName, codec};

use super::*;
use crate::scenario::Secrecy;

const SCENARIO: &str = "map = '''\n.#.\n...\n'''\nsight = 'torch'\n\
    [[frog]]\nat = [0, 0]\n[[item]]\nat = [0, 1]\natk = 2\n\
    [[monster]]\nat = [2, 1]\natk = 1\nmoves = 'wander'\nbites = true\n\
    [[monster]]\nat = [1, 1]\nhp = 3\nmoves = 'shy'\n";

/// The digest of the views of two turns.
fn digest(key: EvalKey, works_ahead: bool) -> blake3::Hash {
    let rules = Rules::new(Scenario::parse(SCENARIO, "test.toml", None).unwrap().into());
    let b =
        &Cmux::new(key.into(), [2; 32], Board::new(rules.scenario.map.size(), BackendName::Cmux));
    let veiled =
        |cell: Option<Cell>| <[u16; 2]>::from(cell.unwrap()).map(|at| b.veil_word(at.into(), 2));
    let placement =
        Placement { cells: rules.scenario.starts().map(veiled).collect(), pairing: Vec::new() };
    let (mut state, mut digest) = (rules.start(b, &placement), blake3::Hasher::new());
    for turn in 1..=2 {
        state = b.upkeep(state);
        let bits = b.roll(&RollName::new("moves", turn), 5);
        if works_ahead {
            b.work_ahead();
        }
        let intent = Intent::from_code([0, 1, 2].map(|bit| b.unmask(&bits[bit], bit != 1)));
        let (aims, deeds) = rules.aim(b, &state, &[intent]);
        rules.resolve(b, &mut state, &aims, &deeds);
        let lunges = rules.step_monsters(b, &mut state, turn, &bits[3..]);
        rules.suffer_unnamed(b, &mut state, &lunges);
        let view = rules.look(b, &state, 0, &state.frogs[0].alive, Secrecy::Sealed).into_words(b);
        digest.update(&codec::encode(&b.seal(&[&view])[0].samples));
    }
    digest.finalize()
}

/// Replay needs equal bytes on every machine. If this digest must change, so must `CIRCUITS`, of
/// the game or of `fhe_core`, since older programs would then compute other ciphertexts.
#[test]
fn the_bytes_of_a_turn_are_pinned_across_threads_and_vector_widths() {
    const PINNED: &str = "33adb95212803186536878912a379a8312462c35787561fc9e94f8a2d64dfb87";
    // The arithmetic does not care whether the rows are those of any secret.
    let public = PublicKey::arbitrary(Params::for_players(4).unwrap(), [1; 32]);
    let widths = EvalKey::vector_widths();
    let runs = widths.iter().zip([3, 2].into_iter().cycle()).chain([(&widths[0], 1)]);
    let digests = runs.map(|(&width, threads)| {
        let key = EvalKey::for_vector_width(&public, width).unwrap();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| digest(key, threads == 1)).to_string()
    });
    assert_eq!(digests.collect::<Vec<_>>(), vec![PINNED; widths.len() + 1], "{widths:?} lanes");
}
