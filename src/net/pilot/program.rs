//! The bot protocol: a program reads each view as a line of JSON, and answers with a line.

use std::io::{self, BufRead, BufReader, Read};
use std::path::PathBuf;
use std::process::Stdio;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use frog_game::{Report, Scenario};
use tokio::io::AsyncWriteExt;
use tokio::process::{Child, Command};
use tokio::sync::mpsc;
use tokio::time::timeout;

/// The bytes of an answer that count. The rest of its line is skipped.
const ANSWER_LIMIT: u64 = 256;
/// The time that a program has to end once its input has.
const LAST_WORDS: Duration = Duration::from_secs(2);

/// A program that plays a seat.
pub struct Program {
    /// Its name and arguments, quoted as in a shell.
    pub command: String,
    /// The time that it has for each answer.
    pub patience: Duration,
    /// Where to write the scenario for it.
    pub scenario_file: PathBuf,
}

/// A program that has been started. Dropping it ends the program.
pub(super) struct Running {
    child: Child,
    answers: mpsc::Receiver<String>,
    /// The views that it has not answered yet. Late answers are told from timely ones by counting.
    owed: usize,
    patience: Duration,
}

impl Program {
    pub(super) fn start(self, scenario: &Scenario) -> Result<Running> {
        let words = shlex::split(&self.command).context("--bot-command has an open quote")?;
        let (name, arguments) = words.split_first().context("--bot-command is empty")?;
        std::fs::write(&self.scenario_file, scenario.to_toml())
            .with_context(|| format!("cannot write {}", self.scenario_file.display()))?;
        let (output, output_end) = io::pipe()?;
        let child = (Command::new(name).args(arguments))
            .env("FROG_SCENARIO", &self.scenario_file)
            .stdin(Stdio::piped())
            .stdout(output_end)
            .kill_on_drop(true)
            .spawn()
            .with_context(|| format!("cannot start the bot {name}"))?;
        let (sender, answers) = mpsc::channel(1);
        thread::spawn(move || forward_lines(BufReader::new(output), &sender));
        Ok(Running { child, answers, owed: 0, patience: self.patience })
    }
}

impl Running {
    /// The program's answer to `report`, unless it is late.
    pub(super) async fn ask(&mut self, report: &Report) -> Result<Option<String>> {
        let ended = "the bot has ended; the same command resumes the match";
        let line = serde_json::to_string(report)? + "\n";
        let input = self.child.stdin.as_mut().expect("it is piped");
        let writing = timeout(self.patience, input.write_all(line.as_bytes()));
        writing.await.ok().context("the bot does not read its input")?.ok().context(ended)?;

        self.owed += 1;
        let reading = async {
            loop {
                let answer = self.answers.recv().await.context(ended)?;
                self.owed -= 1;
                if self.owed == 0 {
                    return Ok(answer);
                }
            }
        };
        timeout(self.patience, reading).await.ok().transpose()
    }

    /// Closes the program's input, and gives it a moment to end by itself.
    pub(super) async fn finish(mut self) {
        timeout(LAST_WORDS, self.child.wait()).await.ok();
    }
}

/// Sends each line of `source`, cut to the limit, until either ends.
pub(super) fn forward_lines(
    mut source: impl BufRead,
    lines: &mpsc::Sender<String>,
) -> io::Result<()> {
    loop {
        let mut line = Vec::new();
        source.by_ref().take(ANSWER_LIMIT).read_until(b'\n', &mut line)?;
        if line.is_empty() || lines.blocking_send(String::from_utf8_lossy(&line).into()).is_err() {
            return Ok(());
        }
        if !line.ends_with(b"\n") {
            source.skip_until(b'\n')?;
        }
    }
}
