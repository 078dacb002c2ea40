//! What a match opens, looked at before it is decoded.

use fhe_core::cmux::{EvalKey, N, Params, PublicKey, TRACE_STEPS};
use fhe_core::{BackendName, Board, Boolean, Clear, Cmux, Integer, Size, codec};

use super::*;

type Opened = (Audience, Sealed, Vec<u32>);

fn scenario(text: &str) -> Arc<Scenario> {
    Scenario::parse(text, "test.toml", None).unwrap().into()
}

/// Opens until the next report. Returns the next pads, and each parcel with its words.
fn open_turn(game: &mut dyn Match) -> (Report, Vec<Pad>, Vec<Opened>) {
    let mut all = Vec::new();
    loop {
        let parcels = game.seal();
        let words: Vec<_> = parcels.iter().map(|(_, sealed)| sealed.words_without_key()).collect();
        let news = game.opened(&words).unwrap();
        all.extend(
            parcels
                .into_iter()
                .zip(words)
                .map(|((audience, sealed), words)| (audience, sealed, words.unwrap())),
        );
        if let Some(News::Turn(report, pads)) = news {
            return (report, pads, all);
        }
    }
}

fn play(game: &mut dyn Match, pads: &[Pad], moves: &[Move]) {
    game.play(
        &pads.iter().zip(moves).map(|(pad, &choice)| Some(pad.hide(choice))).collect::<Vec<_>>(),
    );
}

fn rehearsals(scenario: &Arc<Scenario>) -> [Box<dyn Match>; 3] {
    let board = |backend| Board::new(scenario.map.size(), backend);
    [
        Box::new(Game::new(Cmux::rehearsal(board(BackendName::Cmux)), scenario.clone(), Some(0))),
        Box::new(Game::new(
            Boolean::rehearsal(board(BackendName::Boolean)),
            scenario.clone(),
            Some(0),
        )),
        Box::new(Game::new(
            Integer::rehearsal(board(BackendName::Integer)),
            scenario.clone(),
            Some(0),
        )),
    ]
}

#[test]
fn worlds_that_differ_only_in_unlit_things_open_alike() {
    // Frog 0 looks down at a rock. It has lit cells, shaded ones, and cells beside and behind it.
    let world = |[frog, monster, item]: [[u16; 2]; 3], rivals_move| {
        let text = format!(
            "sight = 'torch'\nradius = 3\nmap = '''\n.......\n.......\n.......\n...#...\n.......\n.......\n'''\n\
             [[frog]]\nat = [3, 2]\n[[frog]]\nat = {frog:?}\n\
             [[monster]]\nat = {monster:?}\nhp = 9\natk = 1\n[[monster]]\nat = [2, 3]\nhp = 4\n[[item]]\nat = {item:?}\nhp = 7\n"
        );
        rehearsals(&scenario(&text)).map(|mut game| {
            let (_, pads, mut parcels) = open_turn(&mut *game);
            play(&mut *game, &pads, &[Move::Stay, rivals_move]);
            parcels.extend(open_turn(&mut *game).2);
            // All but the pad, which is fresh, of what reaches frog 0; and the size of everything.
            let learnt = |(audience, sealed, words): Opened| match audience {
                Audience::All => (sealed.samples.bits.len(), words),
                private => (
                    sealed.samples.bits.len(),
                    if private.includes(0) { words[1..].to_vec() } else { Vec::new() },
                ),
            };
            parcels.into_iter().map(learnt).collect::<Vec<_>>()
        })
    };
    let shaded = world([[3, 5], [3, 4], [4, 5]], Move::Up);
    assert_eq!(shaded, world([[0, 0], [6, 2], [1, 0]], Move::Right));
    assert_eq!(shaded, world([[3, 1], [0, 1], [2, 2]], Move::Stay));
    assert!(
        shaded
            .iter()
            .zip(world([[3, 5], [3, 4], [4, 3]], Move::Up))
            .all(|(unlit, lit)| *unlit != lit)
    );
}

#[test]
fn under_a_sealed_ledger_work_and_sizes_do_not_depend_on_the_moves() {
    let text = "size = [4, 3]\nsight = 'lantern'\n[[frog]]\nat = [0, 0]\nhp = 1\n[[frog]]\nat = [3, 2]\nhp = 200\n\
                [[monster]]\nat = [1, 0]\nhp = 2\natk = 1\npoints = 3\n[[monster]]\nat = [3, 0]\nhp = 99\natk = 1\nmoves = 'ambush'\nbites = true\n\
                [[item]]\nat = [2, 2]\natk = 2\n[[portal]]\nends = [[0, 2], [3, 1]]\ntoll = 1\n";
    let costs = |choose: fn(usize) -> [Move; 2]| {
        rehearsals(&scenario(text)).map(|mut game| {
            let turn = |turn| {
                let (report, pads, parcels) = open_turn(&mut *game);
                play(&mut *game, &pads, &choose(turn));
                (
                    report.bootstraps,
                    parcels
                        .iter()
                        .map(|(_, sealed, _)| codec::encode(&sealed.samples).len())
                        .collect::<Vec<_>>(),
                )
            };
            (0..16).map(turn).collect::<Vec<_>>()
        })
    };
    // Frog 0 dies at once in the one, and frog 1 picks, strikes and takes the portal in the other.
    let idle = costs(|turn| [Move::Right, if turn == 0 { Move::Left } else { Move::Stay }]);
    assert_eq!(idle, costs(|turn| [Move::ALL[turn % 2], Move::ALL[turn * 3 % 5]]));
}

#[test]
fn all_256_bytes_are_moves_and_a_late_one_stays() {
    let open_field = scenario("size = [3, 3]\n[[frog]]\nat = [1, 1]\n");
    let cell_after = |byte: Option<u8>| {
        let mut game = Game::new(Clear(Size::new(3, 3)), open_field.clone(), None);
        let (_, pads, _) = open_turn(&mut game);
        game.play(&[byte.map(|byte| byte ^ pads[0].0)]);
        <[u16; 2]>::from(open_turn(&mut game).0.views[0].at)
    };
    let cells: Vec<_> = (0..=255).map(|byte| cell_after(Some(byte))).collect();
    let count = |cell| cells.iter().filter(|&&reached| reached == cell).count();
    assert_eq!([[1, 1], [0, 1], [2, 1], [1, 0], [1, 2]].map(count), [128, 32, 32, 32, 32]);
    assert_eq!(cell_after(None), [1, 1]);
}

/// Replay needs equal bytes on every machine. If this hash must change, so must the version
/// of hosted matches, since older programs would then compute other ciphertexts.
#[test]
fn the_bytes_of_a_turn_are_pinned_across_threads_and_vector_widths() {
    const PINNED: &str = "d1f3f5281cb5b3cdd5e2ef6e1f478612bd75fa3eecf88124886c14ddb066baeb";
    // The arithmetic does not care whether the rows are those of any secret.
    let (params, mut bytes) =
        (Params::for_players(1).unwrap(), blake3::Hasher::new().finalize_xof());
    let mut words = |count: usize| {
        let mut filled = vec![0; 8 * count];
        bytes.fill(&mut filled);
        filled.as_chunks().0.iter().map(|word| u64::from_le_bytes(*word)).collect::<Vec<_>>()
    };
    let public = PublicKey {
        players: 1,
        seed: [1; 32],
        rotation: words(params.rotation_rows() * N),
        trace: words(TRACE_STEPS * Params::TRACE.levels * N),
        square: [(); 2].map(|()| words(Params::TRACE.levels * N)),
        key_switch: words(params.key_switch().levels * N)
            .into_iter()
            .map(|word| word as u32)
            .collect(),
    };
    let scenario = scenario(
        "map = '''\n.#.\n...\n'''\nsight = 'torch'\n[[frog]]\nat = [0, 0]\n[[item]]\nat = [0, 1]\natk = 2\n\
         [[monster]]\nat = [2, 1]\natk = 1\nmoves = 'wander'\n[[monster]]\nat = [1, 1]\nhp = 3\nmoves = 'shy'\n",
    );
    for (width, threads) in EvalKey::vector_widths()
        .into_iter()
        .zip([3, 1, 2])
        .chain([(EvalKey::vector_widths()[0], 1)])
    {
        let key = Arc::new(EvalKey::for_vector_width(&public, width).unwrap());
        let mut game = Game::new(
            Cmux::new(key, [2; 32], Board::new(scenario.map.size(), BackendName::Cmux)),
            scenario.clone(),
            None,
        );
        let turn =
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
                game.seal();
                game.opened(&[Some(vec![0]), None]).unwrap();
                if threads == 1 {
                    game.work_ahead();
                }
                game.play(&[Some(5)]);
                game.seal()
            });
        let samples: Vec<_> = turn.iter().map(|(_, sealed)| &sealed.samples).collect();
        assert_eq!(
            blake3::hash(&codec::encode(&samples)).to_hex().as_str(),
            PINNED,
            "{width} lanes, {threads} threads"
        );
    }
}
