//! The list of benchmarks.

use anyhow::Result;
use fhe_core::cmux::EvalKey;
use fhe_core::{BackendName, Board, Size, TerrainCheck};
use frog_game::Scenario;
use frog_game::scenario::BUILT_INS;

use super::lookups::{self, Lookup};
use super::primitives::{self, OneGate, Part};
use super::turn::{Turns, classic};
use super::walk::{Operation, Walk};
use super::{Rig, Workload};

type Preparation = dyn Fn(&Rig) -> Result<Workload>;

/// One benchmark.
pub struct Case {
    /// What is measured.
    pub name: &'static str,
    /// The back end, or `tfhe` for that library's own types.
    pub backend: String,
    /// Which way it is done.
    pub variant: String,
    /// The laps of a quick run, which leaves out a case with none, and of a full one.
    pub laps: [u32; 2],
    /// Makes the inputs.
    pub prepare: Box<Preparation>,
}

/// Laps that are whole cycles of `cmux`'s upkeep, on every size of board.
const CYCLES: [u32; 2] = [12, 72];

fn case(
    name: &'static str,
    backend: impl ToString,
    variant: impl ToString,
    laps: [u32; 2],
    prepare: impl Fn(&Rig) -> Result<Workload> + 'static,
) -> Case {
    Case {
        name,
        backend: backend.to_string(),
        variant: variant.to_string(),
        laps,
        prepare: Box::new(prepare),
    }
}

fn bootstrap() -> Vec<Case> {
    let gate = |backend, variant| {
        case("bootstrap", backend, variant, [10, 50], move |rig| {
            rig.build(backend, Board::NONE, OneGate)
        })
    };
    let part = |variant, part| {
        case("bootstrap", BackendName::Cmux, variant, [3, 12], move |rig| {
            primitives::part(rig, part)
        })
    };
    vec![
        gate(BackendName::Boolean, "gate"),
        gate(BackendName::Integer, "programmable"),
        part("circuit", Part::CircuitBootstrap(EvalKey::BATCH)),
        part("circuit-alone", Part::CircuitBootstrap(1)),
        part("key-switch", Part::KeySwitch),
        part("cmux", Part::Cmux),
    ]
}

fn lookup(name: &'static str, lookup: Lookup) -> impl Iterator<Item = Case> {
    BackendName::ENCRYPTED.into_iter().flat_map(move |backend| {
        let laps = if backend == BackendName::Cmux { [4, 20] } else { [1, 2] };
        let checks = if lookup == Lookup::EncryptedObstacles {
            vec![backend.terrain_check()]
        } else {
            TerrainCheck::ALL.to_vec()
        };
        checks.into_iter().map(move |terrain| {
            let board = Board { terrain, ..Board::new(lookups::SIZE, backend) };
            let prepare = move |rig: &Rig| rig.build(backend, board, lookup);
            match lookup {
                Lookup::EncryptedObstacles if backend != BackendName::Cmux => {
                    case(name, backend, "encrypted", [0, 1], prepare)
                }
                Lookup::EncryptedObstacles => case(name, backend, "encrypted", laps, prepare),
                _ => case(name, backend, terrain, laps, prepare),
            }
        })
    })
}

fn move_update() -> impl Iterator<Item = Case> {
    BackendName::ENCRYPTED.into_iter().flat_map(|backend| {
        backend.encodings().iter().map(move |&encoding| {
            let board = Board { encoding, ..Board::new(Size::new(64, 64), backend) };
            let laps = if backend == BackendName::Cmux { CYCLES } else { [1, 4] };
            case("move-update", backend, encoding, laps, move |rig| {
                rig.build(backend, board, Walk(board.size, Operation::Move))
            })
        })
    })
}

fn turn() -> Vec<Case> {
    let of = |variant: &str, laps, turns: Turns| {
        case("turn", turns.backend, variant, laps, move |rig| turns.clone().workload(rig))
    };
    let cmux = |scenario| Turns::new(scenario, BackendName::Cmux);
    let built_ins = BUILT_INS.iter().map(|built_in| {
        let laps = if built_in.name == "classic" { [36, CYCLES[1]] } else { [2, CYCLES[1]] };
        of(built_in.name, laps, cmux(Scenario::load(built_in.name).expect("it is built in")))
    });
    let mut cases: Vec<Case> = built_ins.collect();
    cases.extend([
        of("classic-after-thinking", CYCLES, Turns { thinking: true, ..cmux(classic(32, 4)) }),
        of("classic-one-thread", CYCLES, Turns { threads: Some(1), ..cmux(classic(32, 4)) }),
        of("classic-8-frogs", CYCLES, cmux(classic(32, 8))),
        of("classic-256x256", CYCLES, cmux(classic(256, 4))),
    ]);
    for backend in [BackendName::Boolean, BackendName::Integer] {
        cases.push(of("classic-1-frog", [1, 2], Turns::new(classic(32, 1), backend)));
        cases.push(of("classic", [0, 1], Turns::new(classic(32, 4), backend)));
    }
    cases
}

/// Every benchmark.
pub fn all() -> Vec<Case> {
    let plain = |variant, laps, encrypted| {
        case("collision-128", "tfhe", variant, laps, move |_| Ok(lookups::plain_tfhe(encrypted)))
    };
    let mut cases = bootstrap();
    cases.extend(
        lookup("collision-128", Lookup::PublicObstacles)
            .chain(lookup("collision-128", Lookup::EncryptedObstacles)),
    );
    cases.extend([plain("FheUint10", [1, 2], false), plain("FheUint10-encrypted", [0, 1], true)]);
    cases.extend(move_update().chain(lookup("map-function", Lookup::Terrain)).chain(turn()));
    cases
}
