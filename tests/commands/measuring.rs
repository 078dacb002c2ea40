//! `frog bench`, `compare`, `keygen` and `params`.

use std::collections::HashMap;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Output, Stdio};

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

fn results(report: &Value) -> &[Value] {
    report["results"].as_array().unwrap()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

fn numbers(list: &Value) -> Vec<f64> {
    list.as_array().unwrap().iter().map(number).collect()
}

fn csv_rows(path: &Path) -> Vec<HashMap<String, String>> {
    csv::Reader::from_path(path).unwrap().deserialize().map(Result::unwrap).collect()
}

#[test]
fn bench_filters_and_writes_the_same_figures_in_each_format() {
    let folder = tempfile::tempdir().unwrap();
    let line =
        "bench --quick --json --threads 1 --case Collision-128 --backend cmux --variant table";
    let report =
        json(run(folder.path(), &format!("{line} --csv a.csv --markdown a.md --html a.html")));
    let [result] = results(&report) else { panic!("{report}") };
    assert_eq!(
        ["case", "backend", "variant"].map(|key| &result[key]),
        ["collision-128", "cmux", "table"]
    );
    assert_eq!(["bootstraps", "depth"].map(|key| number(&result[key])), [10.0, 1.0]);
    let (samples, interval, seconds) =
        (numbers(&result["samples"]), numbers(&result["interval"]), number(&result["seconds"]));
    assert!((samples.iter().sum::<f64>() / samples.len() as f64 / seconds - 1.0).abs() < 1e-9);
    assert!(
        samples.len() >= 2 && interval.len() == 2 && interval[0] < seconds && seconds < interval[1]
    );
    assert!(number(&report["unit_seconds"]) > 0.0 && number(&result["log2_failure"]) <= -128.0);
    assert!(report["machine"]["threads"] == 1 && report["parameters"][0]["name"] == "cmux-4");
    assert!(report["complete"] == true && report["growth"].is_null());

    let read = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(read("a.csv").starts_with("case,backend,variant,seconds,B,bootstraps,depth,cmuxes,"));
    let [row] = &csv_rows(&folder.path().join("a.csv"))[..] else { panic!() };
    assert_eq!(row["samples"].split(' ').count(), samples.len());
    for (column, value) in [
        ("version", &report["version"]),
        ("date", &report["date"]),
        ("machine.cpu", &report["machine"]["cpu"]),
    ] {
        assert!(row[column] == *value && read("a.md").contains(&row[column]), "{column}");
    }
    assert!(
        read("a.md").contains("| collision-128 | cmux")
            && read("a.md").contains(&format!("{:.4e}", samples[0]))
    );
    assert_eq!(read("a.html").matches("<svg").count(), 1);
}

#[test]
fn bad_options_are_refused_before_any_work() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("old.json"), "[1]").unwrap();
    for (line, cause) in [
        ("bench --case turn --variant zone,nothing", "choose from classic"),
        ("bench --case noise --backend tfhe", "no benchmark"),
        ("bench --quick --backend integer --variant classic", "leave out --quick"),
        ("bench --html no/folder.html", "cannot write"),
        ("bench --baseline old.json", "is no baseline"),
        ("bench --baseline none.json", "none.json"),
        ("bench --case turn --failure 2^-64", "no key that could play"),
        ("bench --players 2,9", "9"),
        ("params --failure 2^-100000", "no set"),
        ("compare --backend boolean --encoding exponent", "such an encoding"),
        ("compare --encoding octal", "choose from binary"),
    ] {
        let message = refusal(run(folder.path(), line));
        assert!(message.contains(cause), "{line}: {message}");
    }
}

#[test]
fn a_run_prints_rows_as_they_end_and_keeps_them_when_it_is_stopped() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_frog"));
    command.current_dir(&folder).args(
        "bench --quick --json --backend cmux --csv a.csv --markdown a.md --html a.html".split(' '),
    );
    command.args(["--variant", "circuit-alone,classic,pond,dungeon,zone"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(
        lines.any(|line| line.contains("circuit-alone"))
            && lines.any(|line| line.ends_with("left"))
    );
    assert!(
        Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap().success()
    );

    let output = child.wait_with_output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(output.status.code() == Some(130) && report["complete"] == false);
    assert!(
        results(&report)[0]["variant"] == "circuit-alone"
            && number(&results(&report)[0]["limit"]["seconds"]) > 0.0
    );
    for name in ["a.csv", "a.md", "a.html"] {
        assert!(
            std::fs::read_to_string(folder.path().join(name)).unwrap().contains("circuit-alone"),
            "{name}"
        );
    }
}

#[test]
fn the_parts_and_the_scopes_of_a_turn_add_up() {
    let line = "bench --quick --json --case turn --backend cmux --variant classic --players 2";
    let report = json(run(tempfile::tempdir().unwrap().path(), line));
    let [turn] = results(&report) else { panic!("{report}") };
    let parts = ["bootstraps", "cmuxes", "tables", "openings", "other"]
        .map(|part| number(&turn["split"][part]));
    assert!(parts.iter().all(|&part| part > 0.0), "{turn}");
    assert!((parts.iter().sum::<f64>() / number(&turn["seconds"]) - 1.0).abs() < 1e-6, "{turn}");
    let scopes = turn["scopes"].as_object().unwrap();
    for count in ["bootstraps", "cmuxes"] {
        let sum: f64 = scopes.values().map(|scope| number(&scope[count])).sum();
        assert!(scopes.len() > 1 && (sum - number(&turn[count])).abs() < 1e-6, "{turn}");
    }
}

#[test]
fn compare_counts_the_same_whether_it_runs_or_rehearses() {
    let folder = tempfile::tempdir().unwrap();
    let line = "compare --json --side 8,16 --backend integer --encoding Residue --operation move";
    let [measured, estimated] = [("", false), (" --quick", true)].map(|(extra, estimated)| {
        let report = json(run(folder.path(), &format!("{line}{extra}")));
        assert!(results(&report).iter().all(|result| result["estimated"] == estimated));
        let row = |result: &Value| {
            ["encoding", "side", "bootstraps", "depth"].map(|key| result[key].clone())
        };
        results(&report).iter().map(row).collect::<Vec<_>>()
    });
    assert_eq!((measured.len(), measured), (2, estimated));
}

#[test]
fn plots_of_growth_follow_the_filters_and_their_data_is_exported() {
    let folder = tempfile::tempdir().unwrap();
    let line = "compare --quick --json --backend boolean --encoding binary,one-hot --operation move --html a.html --csv a.csv";
    let report = json(run(folder.path(), line));
    assert!(report["winners"][0].as_str().unwrap().starts_with("move on boolean: "), "{report}");
    let growth = report["growth"].as_array().unwrap();
    assert!(
        growth.len() == 12
            && growth
                .iter()
                .all(|point| point["backend"] == "boolean" && point["operation"] == "move")
    );
    assert_eq!(csv_rows(&folder.path().join("a.csv")).len(), 2 + 12);
    let page = std::fs::read_to_string(folder.path().join("a.html")).unwrap();
    assert!(page.matches("<svg").count() == 2 && page.contains("≈ "));
}

#[test]
fn a_searched_set_is_cheaper_and_can_be_timed() {
    let folder = tempfile::tempdir().unwrap();
    let sets =
        json(run(folder.path(), "params --players 2 --failure 2^-40 --json"))["sets"].clone();
    assert!(
        (-128.0..=-40.0).contains(&number(&sets[0]["log2_failure"]))
            && number(&sets[0]["relative_work"]) < 1.0
    );
    let report = json(run(
        folder.path(),
        "bench --quick --json --players 2 --failure -40 --variant rotation",
    ));
    let timed: Vec<_> =
        report["parameters"].as_array().unwrap().iter().map(|set| &set["name"]).collect();
    assert_eq!((results(&report).len(), timed), (2, vec![&sets[1]["name"], &sets[0]["name"]]));
}

#[test]
fn measured_noise_stays_near_the_model_at_each_stage() {
    let report = json(run(
        tempfile::tempdir().unwrap().path(),
        "bench --quick --json --case noise --players 1",
    ));
    assert!(results(&report).iter().any(|result| result["variant"] == "rotation"));
    for stage in results(&report) {
        let ratio = number(&stage["measured"]) / number(&stage["predicted"]);
        assert!(numbers(&stage["samples"]).len() == 3 && (0.2..1.5).contains(&ratio), "{stage}");
    }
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
                && set["log2_failure"].as_f64().unwrap() <= -128.0,
            "{set}"
        );
    }
}
