//! Every back end against `clear`, on random boards with every feature.

use std::sync::Arc;

use fhe_core::{BackendName, Direction, Progress, Size};
use frog_game::scenario::*;
use frog_game::{EventKind, Local, Move, Options, Report, Scenario, predict};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn quiet() -> Progress {
    Arc::new(|_, _| {})
}

/// A crowded scenario, which may break a rule of the format.
fn attempt(rng: &mut ChaCha8Rng, frogs: usize, most_things: usize) -> Scenario {
    // On a large board the crowd keeps to one corner of a tile, so that it still meets.
    let (size, corner) = match rng.random_ratio(1, 5) {
        true => (Size::new(rng.random_range(45..80), rng.random_range(45..80)), 29),
        false => (Size::new(rng.random_range(2..9), rng.random_range(2..9)), 0),
    };
    let map = Map::from_fn(size, |_, _| {
        if rng.random_ratio(1, 3) { *Terrain::ALL.choose(rng).unwrap() } else { Terrain::Grass }
    });
    let near = |coordinate: u16| (corner..corner + 7).contains(&coordinate);
    let mut free: Vec<_> = size
        .cells()
        .filter(|&cell| near(cell.x) && near(cell.y) && map.at(cell).admits_monster(false))
        .collect();
    free.shuffle(rng);
    let stat = |rng: &mut ChaCha8Rng| *[0, 1, 1, 2, 3, 5, 130, 255].choose(rng).unwrap();
    let portals = (0..rng.random_range(0..3))
        .filter_map(|_| Some(Portal { ends: [free.pop()?, free.pop()?], toll: stat(rng) }))
        .collect();
    let mut at = |rng: &mut ChaCha8Rng| free.pop().filter(|_| rng.random_ratio(3, 4));
    let frogs = (0..frogs)
        .map(|_| Frog { name: None, at: at(rng), hp: stat(rng).max(4), atk: stat(rng) })
        .collect();
    let monsters = (0..rng.random_range(0..=most_things)).map(|_| Monster {
        name: None,
        at: at(rng),
        hp: stat(rng).max(1),
        atk: stat(rng) % 130,
        points: stat(rng),
        loot: stat(rng),
        moves: match rng.random_range(0..5) {
            0 => Gait::Still,
            1 => Gait::Patrol(Direction::ALL.choose_iter(rng).unwrap().take(3).copied().collect()),
            2 => Gait::Wander,
            _ => Gait::Ghost(
                *[Hunt::Chase, Hunt::Ambush, Hunt::Flank, Hunt::Shy].choose(rng).unwrap(),
            ),
        },
        pace: rng.random_range(1..3),
        flies: rng.random_ratio(1, 3),
        bites: rng.random(),
        goal: rng.random_ratio(1, 12),
    });
    let monsters = monsters.collect();
    let items = (0..rng.random_range(0..=most_things)).map(|_| Item {
        name: None,
        at: at(rng),
        hp: stat(rng),
        atk: stat(rng),
        points: stat(rng),
        goal: rng.random_ratio(1, 12),
    });
    Scenario {
        items: items.collect(),
        name: "Random".into(),
        turns: 100,
        ledger: *[Secrecy::Public, Secrecy::Sealed].choose(rng).unwrap(),
        sight: *[Sight::Square, Sight::Lantern, Sight::Torch].choose(rng).unwrap(),
        radius: rng.random_range(1..=4),
        shuffle_portals: rng.random(),
        map,
        frogs,
        monsters,
        portals,
    }
}

fn random_scenario(rng: &mut ChaCha8Rng, frogs: usize, most_things: usize) -> Arc<Scenario> {
    std::iter::repeat_with(|| {
        Scenario::parse(&attempt(rng, frogs, most_things).to_toml(), "random.toml", None)
    })
    .find_map(Result::ok)
    .unwrap()
    .into()
}

/// Plays random moves on `local`, which has seed 0, and on `clear`. Returns the turns played.
fn agree(scenario: &Arc<Scenario>, mut local: Local, turns: u32, rng: &mut ChaCha8Rng) -> u32 {
    let mut clear = Local::start(scenario.clone(), seeded(BackendName::Clear), quiet()).unwrap();
    loop {
        let report = Report { bootstraps: 0, ciphertext: Vec::new(), ..local.report().clone() };
        assert_eq!(
            (&report, local.is_over()),
            (clear.report(), clear.is_over()),
            "{}\n{}",
            local.protection(),
            scenario.to_toml()
        );
        if clear.is_over() || report.turn == turns {
            assert_eq!(local.scores().unwrap(), clear.scores().unwrap());
            return report.turn;
        }
        let moves: Vec<Move> =
            Move::ALL.choose_iter(rng).unwrap().take(scenario.frogs.len()).copied().collect();
        if rng.random() {
            local.prepare().unwrap();
        }
        local.play(&moves).unwrap();
        clear.play(&moves).unwrap();
    }
}

fn seeded(backend: BackendName) -> Options {
    Options { backend, seed: Some(0), ..Options::default() }
}

#[test]
fn every_circuit_agrees_with_clear_in_rehearsal() {
    for seed in 0..24 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let scenario = random_scenario(rng, 1 + seed as usize % 8, 5);
        for backend in BackendName::ENCRYPTED {
            let encoding = backend
                .encodings()
                .choose(rng)
                .filter(|_| seed % 3 == 0 && scenario.map.size().width < 9)
                .copied();
            let local = Local::rehearse(scenario.clone(), &Options { encoding, ..seeded(backend) })
                .unwrap();
            agree(&scenario, local, if backend == BackendName::Cmux { 30 } else { 10 }, rng);
        }
    }
}

/// A public ledger asks each monster whether it bit, and a sealed one reads a frog's four sides.
#[test]
fn a_crowd_at_the_corner_of_four_tiles_bites_alike_under_both_ledgers() {
    let mut text = String::from(
        "size = [70, 70]\nradius = 3\n[[terrain]]\nkind = 'safe'\nx = '0100000'\ny = '0100000'\n",
    );
    for at in [[31, 31], [32, 32]] {
        text += &format!("[[frog]]\nat = {at:?}\nhp = 200\n");
    }
    let ring =
        [[30, 31], [31, 30], [32, 31], [31, 32], [33, 32], [32, 33], [30, 30], [33, 33], [30, 32]];
    for (at, number) in ring.into_iter().zip(0..) {
        let (atk, moves) = (1 + number % 2, ["wander", "wander", "chase"][number % 3]);
        text += &format!(
            "[[monster]]\nat = {at:?}\nhp = 3\natk = {atk}\nmoves = '{moves}'\nbites = true\n"
        );
    }
    let sealed = Scenario::parse(&text, "crowd.toml", None).unwrap();
    let public = Scenario { ledger: Secrecy::Public, ..sealed.clone() };
    let mut sealed = Local::rehearse(Arc::new(sealed), &seeded(BackendName::Cmux)).unwrap();
    let mut public = Local::rehearse(Arc::new(public), &seeded(BackendName::Clear)).unwrap();
    let (rng, mut bites) = (&mut ChaCha8Rng::seed_from_u64(0), 0);
    for _ in 0..14 {
        let moves = [(); 2].map(|()| *Move::ALL.choose(rng).unwrap());
        let report = public.play(&moves).unwrap();
        assert_eq!(sealed.play(&moves).unwrap().views, report.views);
        let events = &report.ledger.as_ref().unwrap().events;
        bites += events.iter().filter(|event| event.kind == EventKind::Bite).count();
    }
    assert!(bites > 0);
}

#[test]
fn cmux_agrees_with_clear_under_encryption() {
    for (seed, frogs) in (0..).zip([1, 2, 2, 3, 1, 2, 5]) {
        let rng = &mut ChaCha8Rng::seed_from_u64(100 + seed);
        let scenario = random_scenario(rng, frogs, 3);
        agree(
            &scenario,
            Local::start(scenario.clone(), seeded(BackendName::Cmux), quiet()).unwrap(),
            if frogs < 5 { 14 } else { 3 },
            rng,
        );
    }
}

#[test]
fn a_classic_turn_keeps_to_its_budget_of_bootstraps() {
    let classic = Arc::new(Scenario::load("classic").unwrap());
    for (backend, budget) in
        [(BackendName::Cmux, 12), (BackendName::Boolean, 5000), (BackendName::Integer, 2500)]
    {
        let spent = predict(&classic, backend).unwrap().bootstraps;
        assert!((1..=budget).contains(&spent), "{backend} takes {spent}");
    }
}

#[test]
fn the_other_scenarios_keep_to_their_budgets_and_near_their_predictions() {
    for (name, budget) in [("zone", 160), ("haunted", 125), ("maze", 55), ("dungeon", 32)] {
        let scenario = Arc::new(Scenario::load(name).unwrap());
        let mut local = Local::rehearse(scenario.clone(), &seeded(BackendName::Cmux)).unwrap();
        let start = local.cost();
        for _ in 0..27 {
            local.play(&[Move::Stay; 4]).unwrap();
        }
        let spent = (local.cost() - start).per(27).bootstraps;
        let predicted = predict(&scenario, BackendName::Cmux).unwrap().bootstraps;
        assert!(spent <= budget, "{name} takes {spent}");
        assert!(predicted.abs_diff(spent) * 5 <= spent, "{name} takes {spent}, not {predicted}");
    }
}

#[test]
fn a_turn_that_would_take_hours_is_not_counted_to_its_end() {
    let mut scenario = Scenario::load("haunted").unwrap();
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let terrain = |_, _| if rng.random_ratio(1, 9) { Terrain::Rock } else { Terrain::Grass };
    scenario.map = Map::from_fn(Size::new(128, 128), terrain);
    let scenario = Arc::new(scenario);
    assert_eq!(predict(&scenario, BackendName::Boolean), None);
    assert!(predict(&scenario, BackendName::Cmux).is_some());
}

#[test]
#[ignore = "takes minutes"]
fn long_encrypted_matches_agree_with_clear() {
    for (name, turns) in [("classic", 1000), ("zone", 300)] {
        let scenario = Arc::new(Scenario::load(name).unwrap());
        let local = Local::start(scenario.clone(), seeded(BackendName::Cmux), quiet()).unwrap();
        assert_eq!(
            agree(&scenario, local, turns, &mut ChaCha8Rng::seed_from_u64(0)),
            turns,
            "{name} ended early"
        );
    }
}
