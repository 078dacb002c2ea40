//! A `frog play` that runs only while it is being timed.
//!
//! The process reads its moves from a file, so it never waits, and it is stopped by a signal
//! between samples. All that it computes thus falls into some sample, work done ahead included.

use std::io::{BufRead, BufReader, Lines};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, Signal, System};
use wait4::Wait4;

/// Seconds on the clock, and of all cores together.
#[derive(Clone, Copy, Default)]
pub struct Took {
    pub wall: f64,
    pub cpu: f64,
}

/// One match in a process of its own.
struct Match {
    /// `None` once it has been waited for.
    child: Option<Child>,
    lines: Lines<BufReader<ChildStdout>>,
    errors: PathBuf,
    system: System,
}

impl Match {
    fn start(command: &mut Command, errors: PathBuf) -> Result<Self> {
        command.stdout(Stdio::piped()).stderr(std::fs::File::create(&errors)?);
        let mut child = command.spawn().with_context(|| format!("cannot run {command:?}"))?;
        let lines = BufReader::new(child.stdout.take().expect("it is piped")).lines();
        Ok(Self { child: Some(child), lines, errors, system: System::new()? })
    }

    /// Sends the signal, and returns the seconds of processor time that the process has used.
    fn signal(&mut self, signal: Signal) -> Result<f64> {
        let pid = Pid::from_u32(self.child.as_ref().expect("it has not been waited for").id());
        let only_cpu = ProcessRefreshKind::nothing().without_tasks().with_cpu();
        self.system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, only_cpu);
        let process = self.system.process(pid).context("the process has gone")?;
        process.kill_with(signal).context("this system cannot stop a process")?;
        Ok(process.accumulated_cpu_time() as f64 / 1e3)
    }

    /// Plays this many turns. `None` if the match ends first.
    fn play(&mut self, turns: usize) -> Result<Option<Took>> {
        let (cpu, start) = (self.signal(Signal::Continue)?, Instant::now());
        for _ in 0..turns {
            let Some(line) = self.lines.next().transpose()? else {
                bail!("the program stopped: {}", std::fs::read_to_string(&self.errors)?);
            };
            if serde_json::from_str::<serde_json::Value>(&line)?.get("turn").is_none() {
                return Ok(None);
            }
        }
        let cpu = self.signal(Signal::Stop)? - cpu;
        Ok(Some(Took { wall: start.elapsed().as_secs_f64(), cpu }))
    }

    /// Ends the process, and returns the most memory that it held, in bytes.
    fn end(&mut self) -> Result<u64> {
        let Some(mut child) = self.child.take() else { return Ok(0) };
        child.kill()?;
        Ok(child.wait4()?.rusage.maxrss)
    }
}

impl Drop for Match {
    fn drop(&mut self) {
        self.end().ok();
    }
}

/// A program that plays the same scenario and moves again whenever its match ends.
pub struct Player {
    command: Command,
    errors: PathBuf,
    current: Option<Match>,
    peak_bytes: u64,
    /// The seconds from the start of the process to the first view.
    pub first_view: f64,
}

impl Player {
    /// `folder` holds `scenario.toml` and `moves`.
    pub fn new(program: &Path, folder: &Path, backend: &str) -> Self {
        let mut command = Command::new(program);
        command.current_dir(folder).args(["play", "scenario.toml", "--moves", "moves", "--json"]);
        command.args(["--backend", backend]);
        Self {
            command,
            errors: folder.join("errors"),
            current: None,
            peak_bytes: 0,
            first_view: 0.0,
        }
    }

    /// The mean time of the next `turns`. A new match first plays `warm_up` turns off the clock.
    pub fn sample(&mut self, warm_up: usize, turns: usize) -> Result<Took> {
        let mut starts = 0;
        loop {
            if self.current.is_none() {
                starts += 1;
                ensure!(starts <= 5, "five matches in a row ended within {turns} turns");
                let new =
                    self.current.insert(Match::start(&mut self.command, self.errors.clone())?);
                self.first_view = new.play(1)?.context("the match had no first view")?.wall;
                if new.play(warm_up)?.is_none() {
                    self.peak_bytes()?;
                    continue;
                }
            }
            if let Some(Took { wall, cpu }) = self.current.as_mut().expect("it runs").play(turns)? {
                return Ok(Took { wall: wall / turns as f64, cpu: cpu / turns as f64 });
            }
            self.peak_bytes()?;
        }
    }

    /// Ends the present match, and returns the most memory that any match has held.
    pub fn peak_bytes(&mut self) -> Result<u64> {
        let last = self.current.take().map_or(Ok(0), |mut last| last.end())?;
        self.peak_bytes = self.peak_bytes.max(last);
        Ok(self.peak_bytes)
    }
}
