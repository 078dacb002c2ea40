//! What a match opens, looked at before it is read into views.

use std::sync::Arc;

use fhe_core::{BackendName, codec};
use frog_game::Move::{Down, Left, Right, Stay, Up};
use frog_game::{Local, Move, Options, Scenario};

/// A torch at `[3, 2]` that faces down has lit cells, shaded ones, and cells beside and behind it.
const ROCK: &str = "sight = 'torch'\nradius = 3\nmap = '''\n.......\n.......\n.......\n...#...\n.......\n.......\n'''\n";

fn rehearse(scenario: impl Into<Arc<Scenario>>, backend: BackendName) -> Local {
    Local::rehearse(scenario.into(), &Options { backend, seed: Some(0), ..Options::default() })
        .unwrap()
}

fn rehearsals(text: &str) -> [Local; 3] {
    BackendName::ENCRYPTED
        .map(|backend| rehearse(Scenario::parse(text, "test.toml", None).unwrap(), backend))
}

/// The size of each parcel of the last turn, and its words if they reach frog 0.
fn learnt(local: &Local) -> Vec<(usize, Option<Vec<u32>>)> {
    let parcels = local.openings().iter().flatten().map(|(audience, sealed)| {
        let words = sealed.words_without_key().unwrap();
        // A pad is one word for one seat, and is new in every match.
        let is_pad = words.len() == 1 && !audience.includes(1);
        (sealed.samples.bits.len(), (audience.includes(0) && !is_pad).then_some(words))
    });
    parcels.collect()
}

#[test]
fn worlds_that_differ_only_in_unlit_things_open_alike() {
    // A monster that moves makes a public ledger open the deeds before the views.
    for (ledger, moves) in
        [("sealed", "still"), ("public", "still"), ("public", "patrol'\nroute = 'U")]
    {
        let world = |[frog, monster, item]: [[u16; 2]; 3], rivals_move| {
            let text = format!(
                "ledger = '{ledger}'\n{ROCK}[[frog]]\nat = [3, 2]\n[[frog]]\nat = {frog:?}\n\
                 [[monster]]\nat = {monster:?}\nhp = 9\natk = 1\n[[monster]]\nat = [2, 3]\nhp = 4\n\
                 [[monster]]\nat = [6, 0]\natk = 9\nmoves = '{moves}'\nbites = true\n\
                 [[item]]\nat = {item:?}\nhp = 7\n"
            );
            rehearsals(&text).map(|mut local| {
                let first = learnt(&local);
                local.play(&[Stay, rivals_move]).unwrap();
                [first, learnt(&local)]
            })
        };
        let shaded = world([[3, 5], [3, 4], [4, 5]], Down);
        assert_eq!(shaded, world([[0, 0], [6, 2], [1, 0]], Down), "{ledger}");
        assert_eq!(shaded, world([[3, 1], [0, 1], [2, 2]], Stay), "{ledger}");
        if ledger == "sealed" {
            assert_eq!(shaded, world([[3, 5], [3, 4], [4, 5]], Up), "a strike shows");
            assert_eq!(shaded, world([[0, 0], [6, 2], [1, 0]], Right), "a pick shows");
        }
        let lit = world([[3, 5], [3, 4], [4, 3]], Down);
        assert!(shaded.iter().zip(&lit).all(|(unlit, lit)| unlit != lit), "{ledger}");
    }
}

#[test]
fn a_frog_that_dies_is_opened_nothing_of_its_surroundings() {
    let (struck, bitten) = (("", Left), ("moves = 'patrol'\nroute = 'R'\nbites = true\n", Stay));
    for ledger in ["sealed", "public"] {
        for (gait, last_move) in [struck, bitten] {
            let world = |hp: u8, [frog, item]: [[u16; 2]; 2]| {
                let text = format!(
                    "ledger = '{ledger}'\nsize = [9, 9]\n[[frog]]\nat = [2, 2]\nhp = {hp}\n[[frog]]\nat = {frog:?}\n\
                     [[monster]]\nat = [1, 2]\nhp = 9\natk = 2\n{gait}[[item]]\nat = {item:?}\n"
                );
                rehearsals(&text).map(|mut local| {
                    let view = &local.play(&[last_move, Stay]).unwrap().views[0];
                    assert_eq!(view.stats.hp, hp - 2);
                    learnt(&local)
                })
            };
            let (near, far) = ([[3, 3], [2, 1]], [[8, 8], [7, 1]]);
            assert_eq!(world(2, near), world(2, far), "{ledger} {gait}");
            assert!(world(3, near).iter().zip(&world(3, far)).all(|(near, far)| near != far));
        }
    }
}

#[test]
fn under_a_sealed_ledger_work_and_sizes_do_not_depend_on_the_moves() {
    let text = "size = [4, 3]\nsight = 'lantern'\n[[frog]]\nat = [0, 0]\nhp = 1\n[[frog]]\nat = [3, 2]\nhp = 200\n\
                [[monster]]\nat = [1, 0]\nhp = 2\natk = 1\npoints = 3\n[[monster]]\nat = [3, 0]\nhp = 99\natk = 1\nmoves = 'ambush'\nbites = true\n\
                [[item]]\nat = [2, 2]\natk = 2\n[[portal]]\nends = [[0, 2], [3, 1]]\ntoll = 1\n";
    let costs = |choose: fn(usize) -> [Move; 2]| {
        rehearsals(text).map(|mut local| {
            let turn = |turn| {
                let bootstraps = local.play(&choose(turn)).unwrap().bootstraps;
                let parcels = local.openings().iter().flatten();
                let sizes = parcels.map(|(_, sealed)| codec::encode(&sealed.samples).len());
                (bootstraps, sizes.collect::<Vec<_>>())
            };
            (0..16).map(turn).collect::<Vec<_>>()
        })
    };
    // Frog 0 dies at once in the one, and frog 1 picks, strikes and takes the portal in the other.
    let idle = costs(|turn| [Right, if turn == 0 { Left } else { Stay }]);
    assert_eq!(idle, costs(|turn| [Move::ALL[turn % 2], Move::ALL[turn * 3 % 5]]));
}

#[test]
fn a_turn_takes_one_opening_unless_a_public_ledger_meets_portals_or_moving_monsters() {
    for (name, openings) in [("classic", 1), ("zone", 1), ("maze", 2), ("dungeon", 2)] {
        let mut local = rehearse(Scenario::load(name).unwrap(), BackendName::Cmux);
        for _ in 0..3 {
            local.play(&[Up; 4]).unwrap();
            assert_eq!(local.openings().len(), openings, "{name}");
        }
    }
}

#[test]
fn every_code_is_a_move_and_a_late_one_stays() {
    let moves = (0..8).map(|code| Move::from_bits(&[0, 1, 2].map(|bit| code >> bit & 1 == 1)));
    let count = |choice| moves.clone().filter(|&other| other == choice).count();
    assert_eq!([Stay, Up, Down, Left, Right].map(count), [4, 1, 1, 1, 1]);
    for mut local in rehearsals("size = [3, 3]\n[[frog]]\nat = [1, 1]\n") {
        assert_eq!(<[u16; 2]>::from(local.play_some(&[None]).unwrap().views[0].at), [1, 1]);
    }
}
