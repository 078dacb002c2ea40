//! `frog bench`, `compare`, `keygen` and `params`.

use std::process::Output;

use serde_json::Value;

use super::run;

fn json(output: Output) -> Value {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

fn refusal(output: Output) -> String {
    assert!(matches!(output.status.code(), Some(1 | 2)) && output.stdout.is_empty());
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn bench_filters_and_writes_each_format() {
    let folder = tempfile::tempdir().unwrap();
    let line = "bench --quick --json --threads 1 --case Collision-128 --backend cmux --variant table --csv a.csv --markdown a.md";
    let report = json(run(folder.path(), line));
    let [result] = &report["results"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!(
        ["case", "backend", "variant"].map(|key| result[key].as_str().unwrap()),
        ["collision-128", "cmux", "table"]
    );
    assert_eq!(
        ["bootstraps", "depth", "cmuxes"].map(|key| result[key].as_f64().unwrap()),
        [10.0, 1.0, 10.0]
    );
    assert!(report["unit_seconds"].is_f64() && result["seconds"].is_f64());

    let read = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(read("a.csv").starts_with(
        "case,backend,variant,seconds,B,bootstraps,depth,cmuxes\ncollision-128,cmux,table,"
    ));
    assert!(read("a.md").contains("threads: 1") && read("a.md").contains("| collision-128 | cmux"));
    assert!(refusal(run(folder.path(), "bench --variant nothing")).contains("no benchmark"));
    assert!(refusal(run(folder.path(), "bench --html no/folder.html")).contains("cannot write"));
}

#[test]
fn compare_counts_the_same_whether_it_runs_or_rehearses() {
    let folder = tempfile::tempdir().unwrap();
    let line =
        "compare --json --side 64 --backend integer --encoding binary,residue --operation move";
    for (extra, estimated) in [("", false), (" --quick", true)] {
        let report = json(run(folder.path(), &format!("{line}{extra}")));
        let row = |result: &Value| {
            (
                result["encoding"].clone(),
                result["bootstraps"].as_f64().unwrap(),
                result["estimated"] == estimated,
            )
        };
        let rows: Vec<_> = report["results"].as_array().unwrap().iter().map(row).collect();
        assert_eq!(rows, [("residue".into(), 6.0, true), ("binary".into(), 12.0, true)]);
        assert!(report["winners"][0].as_str().unwrap().starts_with("move on integer"));
    }
    assert!(
        refusal(run(folder.path(), "compare --backend boolean --encoding exponent"))
            .contains("such an encoding")
    );
}

#[test]
fn stored_keys_play_and_are_never_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let uploads =
        json(run(folder.path(), "keygen --players 4 --out keys --json"))["upload_bytes"].clone();
    let uploads: Vec<u64> = serde_json::from_value(uploads).unwrap();
    assert!(uploads.len() == 4 && uploads.iter().all(|&bytes| bytes <= 80_000_000), "{uploads:?}");
    assert!(
        refusal(run(folder.path(), "keygen --players 1 --out keys")).contains("never overwritten")
    );

    std::fs::write(folder.path().join("moves"), "U D L R\n").unwrap();
    let [encrypted, clear] = ["--keys keys", "--backend clear"].map(|how| {
        let lines = run(folder.path(), &format!("play classic --moves moves --json {how}")).stdout;
        serde_json::Deserializer::from_slice(&lines)
            .into_iter::<Value>()
            .map(|line| line.unwrap()["views"].clone())
            .collect::<Vec<_>>()
    });
    assert_eq!((encrypted.len(), encrypted), (3, clear));
    assert!(
        refusal(run(folder.path(), "play classic --moves moves --keys keys --backend integer"))
            .contains("stored keys")
    );
}

#[test]
fn params_lists_a_strong_set_for_each_number_of_players() {
    let sets = json(run(tempfile::tempdir().unwrap().path(), "params --json"))["sets"].clone();
    for (set, players) in (0..8).map(|index| (&sets[index], index + 1)) {
        assert!(
            set["players"] == players
                && set["security_bits"].as_u64().unwrap() >= 128
                && set["log2_failure"].as_f64().unwrap() <= -64.0,
            "{set}"
        );
    }
}
