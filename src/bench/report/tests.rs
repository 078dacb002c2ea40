use itertools::Itertools;

use super::super::case::Setting;
use super::*;

/// A row whose samples stray from `seconds` by `spread` of it.
fn row(case: &'static str, names: &str, seconds: f64, spread: f64) -> Row {
    let (backend, variant) = names.split_once(' ').unwrap();
    let setting = Setting { players: Some(4), side: Some(32), threads: 2, searched: None };
    let label = Label { case, backend: backend.into(), variant: variant.into(), setting };
    let samples = [-1.0, 0.0, 0.0, 1.0].map(|sign| seconds * (1.0 + sign * spread));
    Row::new(label, samples.into(), Counts { bootstraps: 1.0, depth: 1.0, cmuxes: 0.0 }, 0.02)
        .unwrap()
}

fn report(kind: Kind, rows: Vec<Row>) -> Report {
    let labels = rows.iter().map(|row| row.label.clone()).collect_vec();
    let (axes, noise, growth, baseline) = Default::default();
    Report {
        kind,
        conditions: Conditions::new(&labels, 2, None, 0.02),
        axes,
        rows,
        noise,
        growth,
        baseline,
        complete: true,
    }
}

#[test]
fn a_winner_is_named_only_beyond_the_error() {
    let verdict = |binary, spread, estimated| {
        let rows =
            [row("turn", "cmux exponent", 1.0, spread), row("turn", "cmux binary", binary, spread)];
        report(Kind::Compare, rows.map(|row| Row { estimated, ..row }).into()).verdicts().remove(0)
    };
    let clear = verdict(4.2, 0.01, false);
    assert!(clear.starts_with("turn on cmux: the winner is exponent, 4.2 times as fast as binary (4.1 to 4.3); failure 2^-1"), "{clear}");
    assert!(verdict(1.2, 0.01, false).contains("winner"));
    for level in [verdict(1.2, 0.1, false), verdict(1.2, 0.01, true)] {
        assert!(
            level.contains("exponent, binary are level") && !level.contains("times"),
            "{level}"
        );
    }
}

#[test]
fn the_comparison_with_tfhe_takes_its_fastest_way_and_can_go_against_us() {
    let rows = [
        ("cmux table", 0.1),
        ("boolean table", 4.0),
        ("tfhe FheUint10", 8.0),
        ("tfhe match_value", 2.0),
        ("tfhe contains-encrypted", 1.0),
    ];
    let rows = rows.map(|(names, seconds)| row("collision-128", names, seconds, 0.01));
    let [ours, theirs] = &report(Kind::Bench, rows.into()).verdicts()[..] else { panic!() };
    assert!(ours.contains("cmux table is 20 times as fast as tfhe match_value"), "{ours}");
    assert!(
        theirs.contains("tfhe match_value is 2 times as fast as boolean table")
            && theirs.contains("2^-64"),
        "{theirs}"
    );
}

#[test]
fn a_baseline_shows_only_what_changed_beyond_the_noise() {
    let rows = |seconds: [f64; 4]| {
        let rows = ["cmux a", "cmux b", "cmux c", "cmux d"]
            .into_iter()
            .zip(seconds)
            .zip([0.01, 0.01, 0.3, 0.0]);
        report(
            Kind::Bench,
            rows.map(|((names, seconds), spread)| row("turn", names, seconds, spread)).collect(),
        )
    };
    let changes = |old: &str| {
        Report { baseline: Some(Baseline::parse(old).unwrap()), ..rows([0.5, 3.0, 1.3, 1.02]) }
            .changes()
    };
    let [summary, faster, slower] = &changes(&rows([1.0; 4]).json().to_string())[..] else {
        panic!()
    };
    assert!(summary.contains("2 changed beyond the noise, 2 within it, 0 not"), "{summary}");
    assert!(faster.starts_with("turn cmux a: faster, 2 times as fast"), "{faster}");
    assert!(slower.starts_with("turn cmux b: slower, 3 times as long"), "{slower}");

    let of_0_1_0 = r#"{"unit_seconds":0.02,"results":[{"case":"turn","backend":"cmux","variant":"a","seconds":2.0}]}"#;
    assert!(changes(of_0_1_0)[0].contains("1 changed beyond the noise, 0 within it, 3 not"));
    assert!(Baseline::parse(r#"{"unit_seconds":0.02,"results":[]}"#).is_err());
}

#[test]
fn any_number_of_encodings_get_colours_of_their_own() {
    assert!((0..100).map(plots::colour).map(|colour| (colour.0, colour.1, colour.2)).all_unique());
}

#[test]
fn a_page_shows_names_as_text_and_draws_work_that_is_free() {
    let free = Row { estimated: true, ..row("move", "cmux <b>", 0.0, 0.0) };
    let page =
        report(Kind::Compare, vec![free, row("move", "cmux binary", 1.0, 0.9)]).html().unwrap();
    assert!(page.contains("&lt;b&gt;") && !page.contains("<b>") && !page.contains("NaN"));
}
