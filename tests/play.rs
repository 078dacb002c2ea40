//! `frog play`, run as a program.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/frog-game/tests/cases");

/// The program, in the folder of the worked cases. `line` is split at its spaces.
fn frog(line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_frog"));
    command.args(line.split_whitespace()).current_dir(CASES);
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap()
}

fn succeed(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success(), "{}", text(&stderr));
    text(&stdout).into()
}

/// JSON lines, less what the worked cases leave out or leave free.
fn comparable(lines: &str) -> Vec<Value> {
    let tidy = |line| {
        let mut line: Value = serde_json::from_str(line).unwrap();
        line.as_object_mut().unwrap().remove("bootstraps");
        line.get_mut("ledger").map(|ledger| ledger.as_object_mut().unwrap().remove("events"));
        for view in line.get_mut("views").and_then(Value::as_array_mut).into_iter().flatten() {
            view["sees"].as_array_mut().unwrap().sort_by_key(Value::to_string);
        }
        line
    };
    lines.lines().map(tidy).collect()
}

#[test]
fn the_worked_cases_print_their_lines() {
    for case in ["contested", "ghosts", "sealed-portal", "torch"] {
        let line = format!("play {case}.toml --moves {case}.moves --json --backend clear");
        let expected = fs::read_to_string(format!("{CASES}/{case}.jsonl")).unwrap();
        assert_eq!(comparable(&succeed(&mut frog(&line))), comparable(&expected), "{case}");
    }
}

#[test]
fn stored_keys_play_a_worked_case_under_encryption() {
    let expected = fs::read_to_string(format!("{CASES}/torch.jsonl")).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let (keys, _) = keygen::KeySet::generate(2, &frog_net::console::progress()).unwrap();
    keys.save(folder.path()).unwrap();
    let mut command = frog("play torch.toml --moves torch.moves --json --keys");
    let lines = succeed(command.arg(folder.path()));
    assert_eq!(comparable(&lines), comparable(&expected));
    assert!(!lines.contains(r#""bootstraps":0"#), "{lines}");
}

#[test]
fn without_a_terminal_the_demo_plays_twenty_encrypted_turns() {
    let boards = succeed(&mut frog(""));
    assert_eq!(boards.matches("The host holds: ").count(), 21, "{boards}");
    assert!(boards.contains("Turn 20: ") && boards.contains("Scores\n"), "{boards}");
}

#[test]
fn boards_show_only_lit_cells() {
    let boards = succeed(&mut frog("play torch.toml --moves torch.moves --backend clear"));
    let first = boards.lines().skip_while(|line| !line.starts_with("Set-up")).skip(7).take(3);
    let first: Vec<_> = first.map(|row| &row[..16]).collect();
    assert_eq!(first, ["|      @0      |", "|    . . $$    |", "|              |"]);
    assert!(boards.contains("Scores\n"), "{boards}");
}

#[test]
fn a_seed_fixes_a_match_among_bots() {
    let play =
        |seed| succeed(&mut frog(&format!("play pond --json --backend clear --seed {seed}")));
    let lines = play(1);
    assert!(comparable(&lines).last().unwrap()["scores"].is_array());
    assert_eq!(lines, play(1));
    assert_ne!(lines, play(2));
}

#[test]
fn a_human_without_a_terminal_moves_through_standard_input() {
    let mut command = frog("play torch.toml --json --backend clear --bots human,reflex");
    let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut next = || comparable(&lines.next().unwrap().unwrap()).remove(0);
    assert_eq!(next()["views"][0]["at"], json!([3, 3]));
    writeln!(child.stdin.as_ref().unwrap(), "# a comment\nright").unwrap();
    assert_eq!(next()["views"][0]["at"], json!([4, 3]));
    drop(child.stdin.take());
    assert!(next()["scores"].is_array());
    assert!(child.wait().unwrap().success());
}

#[test]
fn bad_input_is_refused_before_any_key_is_made() {
    let refusals = [
        ("play torch.moves", "torch.moves, line "),
        ("play torch.toml --moves torch.toml", "torch.toml, line 1: `ledger` is not a move"),
        ("play torch.toml --moves absent", "absent: cannot be read"),
        ("play torch.toml --keys absent", "absent"),
        ("play torch.toml --bots greedy", "one name for each seat: 2, not 1"),
        ("play torch.toml --bots human,human --web", "a screen seats one human"),
        ("play torch.toml --bots mcts,mcts --moves torch.moves", "--moves needs a `human`"),
        ("play torch.toml --bots human,wizard", "\"wizard\" is not a bot"),
    ];
    for (line, cause) in refusals {
        let Output { status, stdout, stderr } = frog(line).output().unwrap();
        let stderr = text(&stderr);
        assert!(matches!(status.code(), Some(1 | 2)) && stdout.is_empty(), "{line}");
        assert!(stderr.starts_with("error: ") && stderr.contains(cause), "{line}: {stderr}");
    }
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    for line in ["play classic --json --backend clear", "completions bash"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let Output { status, stderr, .. } = frog(line).stdout(writer).output().unwrap();
        assert!(status.success() && !text(&stderr).contains("error"), "{}", text(&stderr));
    }
}

#[test]
fn a_record_replays_the_lines_of_its_match() {
    let folder = tempfile::tempdir().unwrap();
    let record = folder.path().join("match.json");
    let played = succeed(frog("play pond --json --backend clear --record").arg(&record));
    assert_eq!(comparable(&succeed(frog("replay --json").arg(&record))), comparable(&played));
}

#[test]
fn a_bot_stays_in_step_through_stray_late_and_bad_lines() {
    let folder = tempfile::tempdir().unwrap();
    let (scenario, script) = (folder.path().join("lawn.toml"), folder.path().join("bot.sh"));
    fs::write(&scenario, "turns = 6\nsize = [8, 8]\n[[frog]]\nat = [0, 0]").unwrap();
    let turns = [
        "echo hello; read v; echo thinking; printf 'right\\nright\\n'",
        "read v",
        "read v; echo right; echo down",
        "read v; echo hop",
        "read v; echo R",
        "read v; echo d",
    ];
    fs::write(&script, turns.join("\n")).unwrap();
    let mut command = frog("play --json --backend clear --bot-seconds 2 --bot-command");
    let output = command.arg(format!("sh '{}'", script.display())).arg(scenario).output().unwrap();
    let cells =
        comparable(text(&output.stdout)).into_iter().map(|line| line["views"][0]["at"].clone());
    let expected = json!([[0, 0], [1, 0], [1, 0], [1, 1], [1, 1], [2, 1], [2, 2], null]);
    let told = text(&output.stderr);
    assert_eq!(cells.collect::<Value>(), expected, "{told}");
    for remark in
        ["log on standard error", "Turn 2: the bot did not answer", "Turn 4: `hop` is not a move"]
    {
        assert!(told.contains(remark), "{told}");
    }
}

#[test]
fn a_record_replays_as_boards_through_one_frogs_eyes() {
    let folder = tempfile::tempdir().unwrap();
    let record = folder.path().join("match.json");
    let played = succeed(frog("play haunted --json --backend clear --record").arg(&record));
    let boards = succeed(frog("replay --frog 1").arg(&record));
    let turns = boards.lines().filter(|line| line.starts_with("Turn ")).count();
    assert_eq!(turns, played.lines().count() - 1);
    assert_eq!(boards.lines().filter(|line| line.starts_with("hp ")).count(), turns);
    assert!(boards.contains("Scores\n") && boards.contains("The match ended"), "{boards}");

    let refused = frog("replay --frog 9").arg(&record).output().unwrap();
    assert!(text(&refused.stderr).contains("this match has the frogs 0 to"));
}
