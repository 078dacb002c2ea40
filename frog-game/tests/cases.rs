//! The worked examples, on every back end.

use std::sync::Arc;

use fhe_core::{BackendName, TerrainCheck};
use frog_game::{Local, Options, Report, Scenario, Seen, moves};

const CASES: [&str; 4] = ["contested", "ghosts", "sealed-portal", "torch"];

/// A report as the examples write it: without events and costs, and with `sees` in one order.
fn comparable(mut report: Report) -> Report {
    report
        .views
        .iter_mut()
        .for_each(|view| view.sees.sort_by_key(|seen: &Seen| format!("{seen:?}")));
    report.ledger.iter_mut().for_each(|ledger| (ledger.events, ledger.frogs) = Default::default());
    Report { bootstraps: 0, ciphertext: Vec::new(), asked: Vec::new(), ..report }
}

fn check(name: &str, label: &str, start: impl FnOnce(Arc<Scenario>) -> Local) {
    let path =
        |extension: &str| format!("{}/tests/cases/{name}.{extension}", env!("CARGO_MANIFEST_DIR"));
    let scenario = Arc::new(Scenario::load(&path("toml")).unwrap());
    let mut turns = moves::read(path("moves"), scenario.frogs.len()).unwrap().into_iter();
    let expected = std::fs::read_to_string(path("jsonl")).unwrap();
    let (reports, scores) = expected.trim_end().rsplit_once('\n').unwrap();

    let mut local = start(scenario);
    for (turn, line) in reports.lines().enumerate() {
        if turn > 0 {
            local.play(&turns.next().unwrap()).unwrap();
        }
        assert_eq!(
            comparable(local.report().clone()),
            comparable(serde_json::from_str(line).unwrap()),
            "{name} on {label}"
        );
    }
    assert!(local.is_over() || turns.next().is_none(), "{name} on {label} goes on too long");
    assert_eq!(serde_json::json!({ "scores": local.scores().unwrap() }).to_string(), scores);
}

#[test]
fn every_circuit_gives_the_expected_lines_in_rehearsal() {
    for backend in BackendName::ENCRYPTED {
        for &encoding in backend.encodings() {
            for &terrain in TerrainCheck::ALL {
                let options = Options {
                    backend,
                    encoding: Some(encoding),
                    terrain: Some(terrain),
                    ..Options::default()
                };
                for name in CASES {
                    check(name, &format!("{backend}, {encoding}, {terrain}"), |scenario| {
                        Local::rehearse(scenario, &options).unwrap()
                    });
                }
            }
        }
    }
}

fn check_all_on(backend: BackendName) {
    for name in CASES {
        let options = Options { backend, ..Options::default() };
        check(name, &backend.to_string(), |scenario| {
            Local::start(scenario, options, Arc::new(|_, _| {})).unwrap()
        });
    }
}

#[test]
fn clear_gives_the_expected_lines() {
    check_all_on(BackendName::Clear);
}

#[test]
fn cmux_gives_the_expected_lines() {
    check_all_on(BackendName::Cmux);
}

#[test]
#[ignore = "takes minutes"]
fn boolean_gives_the_expected_lines() {
    check_all_on(BackendName::Boolean);
}

#[test]
#[ignore = "takes minutes"]
fn integer_gives_the_expected_lines() {
    check_all_on(BackendName::Integer);
}
