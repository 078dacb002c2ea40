//! The bot protocol: a program reads each turn as a line of JSON, and answers with a line.

use std::collections::VecDeque;
use std::io::{BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use std::{fs, io, iter, thread};

use anyhow::{Context, Result};
use frog_engine::agent::{Agent, Answer, Notify, StartAgent};
use frog_engine::{Game, ReportOf, printable};
use tempfile::TempDir;

use super::{Lines, is_leave};
use crate::frontend::parse_action;

/// The time that a program has to end once its input has.
pub(crate) const LAST_WORDS: Duration = Duration::from_secs(2);
/// The wait for a real answer after a line that is none, from a bot that has given no other before.
const AFTERTHOUGHT: Duration = Duration::from_millis(500);
/// The least time from an answer to the next question, so that a line on its heels is no answer.
const SETTLING: Duration = Duration::from_millis(2);
/// The bursts of lines that are read ahead. A program that prints more has to wait.
const READ_AHEAD: usize = 64;

/// A program that can play a seat.
pub(crate) struct Program {
    name: String,
    arguments: Vec<String>,
    /// The time that it has for each answer.
    patience: Duration,
}

impl Program {
    /// `command` is a name and arguments, quoted as in a shell.
    pub(crate) fn new(command: &str, patience: Duration) -> Result<Self> {
        let mut words =
            shlex::split(command).context("--bot-command has an open quote")?.into_iter();
        let name = words.next().context("--bot-command is empty")?;
        Ok(Self { name, arguments: words.collect(), patience })
    }

    /// Starts it once for each seat. The scenario's file goes into `folder`, or a temporary one.
    pub(crate) fn agent<G: Game>(
        self,
        scenario: fn(&G) -> (&'static str, String),
        folder: Option<PathBuf>,
    ) -> StartAgent<G> {
        Arc::new(move |game, seat| match self.start(game, seat, scenario(game), folder.clone()) {
            Ok(running) => Ok(Box::new(running)),
            Err(error) => Err(format!("{error:#}")),
        })
    }

    fn start<G: Game>(
        &self,
        game: &G,
        seat: usize,
        (file_name, scenario): (&str, String),
        folder: Option<PathBuf>,
    ) -> Result<Running<G>> {
        let (folder, scratch) = match folder {
            Some(folder) => (folder, None),
            None => TempDir::new().map(|scratch| (scratch.path().into(), Some(scratch)))?,
        };
        let file = std::path::absolute(folder.join(file_name))?;
        fs::write(&file, scenario).with_context(|| format!("cannot write {}", file.display()))?;

        let mut command = Command::new(&self.name);
        command.args(&self.arguments).env("FROG_SCENARIO", file).env("FROG_SEAT", seat.to_string());
        command.env_remove("FROG_INVITE");
        let mut process = Process::spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped()))
            .with_context(|| format!("cannot start the bot {}", self.name))?;
        let mut input = process.child.stdin.take().expect("it is piped");
        let mut output =
            Lines::new(BufReader::new(process.child.stdout.take().expect("it is piped")));

        let (turns, unwritten) = mpsc::channel::<String>();
        thread::spawn(move || {
            unwritten.iter().try_for_each(|line| input.write_all(line.as_bytes()))
        });
        let (read, bursts) = mpsc::sync_channel(READ_AHEAD);
        thread::spawn(move || iter::from_fn(|| output.next_burst()).try_for_each(|b| read.send(b)));
        Ok(Running {
            game: game.clone(),
            turns,
            bursts,
            lines: VecDeque::new(),
            answered_at: Instant::now(),
            patience: self.patience,
            owed: 0,
            answers_badly: false,
            has_strayed: false,
            _process: process,
            _scratch: scratch,
        })
    }
}

/// A program that has been started. Fields drop in order, so its input ends before it must.
struct Running<G> {
    game: G,
    turns: Sender<String>,
    bursts: Receiver<Vec<String>>,
    /// What is left of the last burst.
    lines: VecDeque<String>,
    answered_at: Instant,
    patience: Duration,
    /// The turns that it has yet to answer. Late answers are told from timely ones by counting.
    owed: usize,
    /// Whether its last turn brought only lines that are no action.
    answers_badly: bool,
    has_strayed: bool,
    _process: Process,
    _scratch: Option<TempDir>,
}

impl<G: Game> Running<G> {
    /// The answer in a line, or why there is none.
    fn parse(line: &str) -> Result<Answer<G>, String> {
        let answer = parse_action::<G>(line).map(Answer::Act);
        answer.or_else(|cause| if is_leave(line) { Ok(Answer::Leave) } else { Err(cause) })
    }

    /// The next line, unless it is late.
    fn next_line(&mut self, deadline: Instant) -> Result<Option<String>, String> {
        let time_left = deadline.checked_duration_since(Instant::now());
        if let Some(time_left) = time_left.filter(|_| self.lines.is_empty()) {
            match self.bursts.recv_timeout(time_left) {
                Ok(burst) => self.lines = burst.into(),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Err("the bot has ended before the match did".into());
                }
            }
        }
        Ok(self.lines.pop_front())
    }

    /// Mentions the first line that answers nothing.
    fn skip(&mut self, line: &str, notify: Notify) {
        if !std::mem::replace(&mut self.has_strayed, true) {
            notify(format!(
                "the bot's line \"{:.60}\" is no answer, and such lines are skipped; a bot must log \
                 on standard error, print one action a turn, and flush",
                printable(line)
            ));
        }
    }
}

impl<G: Game> Agent<G> for Running<G> {
    fn answer(&mut self, report: &ReportOf<G>, notify: Notify) -> Result<Answer<G>, String> {
        // What came before the question cannot be its answer.
        thread::sleep(SETTLING.saturating_sub(self.answered_at.elapsed()));
        self.lines.extend(self.bursts.try_iter().take(READ_AHEAD).flatten());
        while let Some(line) = self.lines.pop_front() {
            match Self::parse(&line) {
                Ok(_) if self.owed > 0 => self.owed -= 1,
                _ => self.skip(&line, notify),
            }
        }
        self.watch(report);
        self.owed += 1;

        let (mut deadline, mut bad_lines, mut fault) = (Instant::now() + self.patience, 0, None);
        while let Some(line) = self.next_line(deadline)? {
            match Self::parse(&line) {
                Ok(answer) if self.owed == 1 => {
                    (self.owed, self.answers_badly, self.answered_at) = (0, false, Instant::now());
                    return Ok(answer);
                }
                // Only now can the bot begin on the next turn, so its time starts again.
                Ok(_) => (self.owed, deadline) = (self.owed - 1, Instant::now() + self.patience),
                Err(cause) => {
                    self.skip(&line, notify);
                    (bad_lines, fault) = (bad_lines + 1, Some(cause));
                    if self.answers_badly {
                        deadline = deadline.min(Instant::now() + AFTERTHOUGHT);
                    }
                }
            }
        }
        // With nothing better to follow them, the bad lines were its answers.
        self.owed = self.owed.saturating_sub(bad_lines);
        self.answers_badly = fault.is_some();
        notify(match fault {
            Some(cause) => format!("{cause}; the bot passes"),
            None => "the bot did not answer in time, and passes; it must flush each line".into(),
        });
        Ok(Answer::Pass)
    }

    /// A program that has ended is noticed where its output does.
    fn watch(&mut self, report: &ReportOf<G>) {
        self.turns.send(self.game.line(report) + "\n").ok();
    }
}

/// A child that ends when this is dropped. On Unix it also ends when this process is killed, with
/// all that it has started.
struct Process {
    child: Child,
    /// Kills the child's process group when its input closes, which any end of this process does.
    #[cfg(unix)]
    watchdog: Child,
}

impl Process {
    #[cfg(unix)]
    fn spawn(command: &mut Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;
        let watchdog = (Command::new("/bin/sh").args(["-c", "read line; kill -s KILL 0"]))
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        Ok(Self { child: command.process_group(watchdog.id().cast_signed()).spawn()?, watchdog })
    }

    #[cfg(not(unix))]
    fn spawn(command: &mut Command) -> io::Result<Self> {
        Ok(Self { child: command.spawn()? })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let deadline = Instant::now() + LAST_WORDS;
        while matches!(self.child.try_wait(), Ok(None)) && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(5));
        }
        self.child.kill().and_then(|()| self.child.wait()).ok();
        // Waiting closes its input.
        #[cfg(unix)]
        self.watchdog.wait().ok();
    }
}
