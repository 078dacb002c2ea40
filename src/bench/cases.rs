//! The cases of `frog bench`, with their time budgets.
//!
//! A budget is a little more than the preparation and two samples take on two Zen 3 cores.

use fhe_core::cmux::{Candidate, EvalKey, Stage};
use fhe_core::{BackendName, Board, Encoding, Size, TerrainCheck};
use frog_game::Scenario;
use frog_game::scenario::BUILT_INS;
use itertools::iproduct;

use super::case::{PLAYERS, Setting, Sweep, distinct};
use super::lookups::{self, Lookup, Subject};
use super::plain_tfhe::Method;
use super::primitives::{OneGate, Stages};
use super::turn::{Pace, Turns, classic};
use super::walk::{Phase, Walk};
use super::{Case, Tier};

/// The laps after which the upkeep of `cmux` repeats, on every size of board.
pub(super) const CYCLE: u32 = 12;

/// The setting as it matters to one operation: only `cmux` has parameters that follow the players.
pub(super) fn on(backend: BackendName, setting: Setting) -> Setting {
    Setting { players: setting.players.filter(|_| backend == BackendName::Cmux), ..setting }
}

/// The bootstraps of a back end and their stages, the whole one first.
pub(crate) fn bootstraps(
    backend: BackendName,
    players: usize,
    searched: Option<Candidate>,
) -> Vec<Case> {
    let setting = on(backend, Setting { players: Some(players), side: None, threads: 1, searched });
    if backend != BackendName::Cmux {
        let variant = if backend == BackendName::Boolean { "gate" } else { "programmable" };
        let gate = move |rig: &super::Rig| rig.build(backend, PLAYERS, Board::NONE, OneGate);
        return vec![Case::new("bootstrap", backend, variant, setting, gate).cycle([2; 2])];
    }
    let circuit = &Stage::ALL[..4];
    let variants: [(_, &[Stage], _); _] = [
        ("circuit", circuit, EvalKey::BATCH),
        ("circuit-alone", circuit, 1),
        ("key-switch", &[Stage::KeySwitch], EvalKey::BATCH),
        ("rotation", &[Stage::Rotation], EvalKey::BATCH),
        ("trace", &[Stage::Trace], EvalKey::BATCH),
        ("scheme-switch", &[Stage::SchemeSwitch], EvalKey::BATCH),
        ("cmux", &[Stage::Cmux], EvalKey::BATCH),
    ];
    let case = |(variant, timed, batch)| {
        let stages = Stages { timed, batch, setting };
        let mut case =
            Case::new("bootstrap", backend, variant, setting, move |rig| stages.workload(rig));
        case.work = Some(stages.work());
        case
    };
    variants.map(case).into()
}

fn lookup(subject: Subject, backend: BackendName, terrain: TerrainCheck, setting: Setting) -> Case {
    let lookup = Lookup { subject, size: square(setting) };
    let board = Board { terrain, ..Board::new(lookup.size, backend) };
    let (players, hidden) =
        (setting.players.unwrap_or(PLAYERS), subject == Subject::EncryptedObstacles);
    let variant = if hidden { "encrypted".into() } else { terrain.to_string() };
    let prepare = move |rig: &super::Rig| rig.build(backend, players, board, lookup);
    let case = Case::new(subject.case(), backend, variant, on(backend, setting), prepare);
    match backend {
        BackendName::Cmux if hidden => case.cycle([2; 2]).budget(Tier::Quick, [5.0, 10.0]),
        BackendName::Cmux => case.cycle([2; 2]),
        _ if hidden => case.budget(Tier::Full, [35.0; 2]),
        _ if terrain == backend.terrain_check() => case.budget(Tier::Quick, [3.5, 8.0]),
        _ if (subject, terrain) == (Subject::Island, TerrainCheck::Scan) => {
            case.budget(Tier::Filtered, [20.0; 2])
        }
        _ => case.budget(Tier::Filtered, [5.0, 8.0]),
    }
}

fn square(setting: Setting) -> Size {
    let side = setting.side.expect("the case has a board");
    Size::new(side, side)
}

fn plain(method: Method, setting: Setting) -> Case {
    let (size, setting) = (square(setting), Setting { players: None, ..setting });
    let (name, variant, tier, seconds) = match method {
        Method::IsInClears => ("collision-128", "is_in_clears", Tier::Quick, [4.0, 12.0]),
        Method::MatchValue => ("collision-128", "match_value", Tier::Quick, [5.0, 12.0]),
        Method::Equalities => ("collision-128", "FheUint10", Tier::Filtered, [14.0; 2]),
        Method::Contains => ("collision-128", "contains-encrypted", Tier::Full, [30.0; 2]),
        Method::EncryptedEqualities => {
            ("collision-128", "FheUint10-encrypted", Tier::Full, [20.0; 2])
        }
        Method::MatchValueOr => ("map-function", "match_value_or", Tier::Full, [40.0; 2]),
        Method::Add => ("move-update", "add", Tier::Quick, [0.6, 2.0]),
    };
    let prepare = move |rig: &super::Rig| Ok(method.workload(rig, size));
    Case::new(name, "tfhe", variant, setting, prepare).budget(tier, seconds)
}

fn lookups(sweep: &Sweep, subjects: &[Subject], methods: &[Method]) -> Vec<Case> {
    let mut settings = sweep.settings(32);
    settings.retain(|&setting| {
        subjects == [Subject::Island] || square(setting).area() >= lookups::OBSTACLES
    });
    let ours = iproduct!(subjects, BackendName::ENCRYPTED, TerrainCheck::ALL, &settings)
        .filter(|&(&subject, backend, &terrain, _)| {
            subject != Subject::EncryptedObstacles || terrain == backend.terrain_check()
        })
        .map(|(&subject, backend, &terrain, &setting)| lookup(subject, backend, terrain, setting));
    ours.chain(iproduct!(methods, &settings).map(|(&method, &setting)| plain(method, setting)))
        .collect()
}

/// One phase of a walk.
pub(super) fn walk(
    phase: Phase,
    backend: BackendName,
    encoding: Encoding,
    size: Size,
    setting: Setting,
) -> Case {
    let (board, players) =
        (Board { encoding, ..Board::new(size, backend) }, setting.players.unwrap_or(PLAYERS));
    let prepare = move |rig: &super::Rig| rig.build(backend, players, board, Walk { size, phase });
    let case = Case::new(phase.into(), backend, encoding, on(backend, setting), prepare);
    match (backend, phase) {
        (BackendName::Cmux, _) => case.cycle([CYCLE; 2]).budget(Tier::Quick, [1.5, 4.0]),
        (_, Phase::Collision | Phase::View) => case.budget(Tier::Full, [15.0; 2]),
        _ if encoding == Encoding::OneHot => case.budget(Tier::Filtered, [10.0; 2]),
        _ => case.budget(Tier::Quick, [1.0, 3.0]),
    }
}

fn move_updates(sweep: &Sweep) -> Vec<Case> {
    let settings = &sweep.settings(64);
    let ours = BackendName::ENCRYPTED.into_iter().flat_map(|backend| {
        iproduct!(backend.encodings(), settings).map(move |(&encoding, &setting)| {
            walk(Phase::Update, backend, encoding, square(setting), setting)
        })
    });
    ours.chain(settings.iter().map(|&setting| plain(Method::Add, setting))).collect()
}

/// Whole turns on `threads`.
pub(super) fn turn(variant: impl ToString, turns: Turns, threads: usize) -> Case {
    let (backend, scenario) = (turns.backend, &turns.scenario);
    let side = scenario.map.size().sides().into_iter().max();
    let setting = Setting { players: Some(scenario.frogs.len()), side, threads, searched: None };
    let case = Case::new("turn", backend, variant, setting, move |rig| turns.clone().workload(rig));
    match backend {
        BackendName::Cmux => case.cycle([CYCLE; 2]).budget(Tier::Quick, [3.0, 8.0]),
        _ => case.budget(Tier::Full, [70.0; 2]),
    }
}

fn turns(sweep: &Sweep) -> Vec<Case> {
    let cmux = |scenario| Turns::new(scenario, BackendName::Cmux);
    let classics = |backend| {
        sweep.settings(32).into_iter().map(move |setting| {
            let scenario = classic(square(setting).width, setting.players.unwrap_or(PLAYERS));
            turn("classic", Turns::new(scenario, backend), setting.threads)
        })
    };
    // A whole cycle of a heavy scenario is too long for a sample of a quick run.
    let heavy = |case: Case, seconds| case.cycle([1, CYCLE]).budget(Tier::Quick, [3.0, seconds]);
    let paced = |pace| Turns { pace, ..cmux(classic(32, PLAYERS)) };
    let mut cases: Vec<Case> = classics(BackendName::Cmux).collect();
    for threads in sweep.threads() {
        let checkpoints = turn("classic-with-checkpoints", paced(Pace::Checkpoints), threads);
        cases.extend([
            checkpoints.cycle([4 * CYCLE; 2]).budget(Tier::Filtered, [6.0, 14.0]),
            turn("classic-after-thinking", paced(Pace::Thinking), threads),
            turn("classic-one-thread", cmux(classic(32, PLAYERS)), 1),
            heavy(turn("classic-8-frogs", cmux(classic(32, 8)), threads), 12.0)
                .budget(Tier::Filtered, [8.0, 12.0]),
            heavy(turn("classic-256x256", cmux(classic(256, PLAYERS)), threads), 10.0),
        ]);
        for name in BUILT_INS.map(|built_in| built_in.name) {
            let case = turn(name, cmux(Scenario::load(name).expect("it is built in")), threads);
            match name {
                "classic" => {}
                "pond" => cases.push(case),
                "haunted" | "zone" => cases.push(heavy(case, 24.0)),
                _ => cases.push(heavy(case, 12.0)),
            }
        }
    }
    for backend in [BackendName::Boolean, BackendName::Integer] {
        let alone = |threads| turn("classic-1-frog", Turns::new(classic(32, 1), backend), threads);
        let alone = sweep.threads().into_iter().map(alone);
        cases.extend(
            alone.map(|case| case.budget(Tier::Filtered, [20.0; 2])).chain(classics(backend)),
        );
    }
    cases
}

/// Every benchmark, at each point of a sweep that it can run at.
pub(crate) fn swept(sweep: &Sweep) -> Vec<Case> {
    use Method::*;
    let bootstraps = iproduct!(BackendName::ENCRYPTED, sweep.players())
        .flat_map(|(backend, players)| bootstraps(backend, players, None));
    let others = [
        lookups(sweep, &[Subject::Obstacles], &[IsInClears, MatchValue, Equalities]),
        lookups(sweep, &[Subject::EncryptedObstacles], &[Contains, EncryptedEqualities]),
        move_updates(sweep),
        lookups(sweep, &[Subject::Island], &[MatchValueOr]),
        turns(sweep),
    ];
    let cases = bootstraps.chain(others.into_iter().flatten());
    distinct(cases.filter(|case| sweep.admits(case.setting)))
}

/// Every benchmark.
pub fn all() -> Vec<Case> {
    swept(&Sweep::default())
}

#[cfg(test)]
mod tests {
    use super::super::Effort;
    use super::*;

    #[test]
    fn the_budgets_fit_the_times_that_the_manual_gives() {
        let total = |tier, effort| -> f64 {
            all().iter().filter(|case| case.tier <= tier).map(|case| case.seconds(effort)).sum()
        };
        let [quick, full] = [total(Tier::Quick, Effort::Quick), total(Tier::Full, Effort::Full)];
        assert!(quick <= 100.0 && full <= 13.0 * 60.0, "{quick} s and {full} s");
    }

    #[test]
    fn a_sweep_repeats_only_the_cases_that_it_changes() {
        let cases = swept(&Sweep { players: vec![2, 8], sides: vec![8, 16], threads: vec![1, 2] });
        let count =
            |label: &str| cases.iter().filter(|case| case.label().to_string() == label).count();
        let labels = [
            "bootstrap boolean gate",
            "bootstrap cmux trace",
            "collision-128 integer table",
            "turn cmux classic",
            "turn cmux zone",
        ];
        assert_eq!(labels.map(count), [1, 2, 2, 8, 0]);
    }
}
