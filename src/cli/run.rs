//! A run of `frog bench` or `frog compare`. It prints each row as it ends and keeps the exports up
//! to date, so that stopping it loses nothing.

use std::io::{Write, stdout};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::ProgressBar;
use itertools::Itertools;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use super::measure::Output;
use crate::bench::case::{Label, Sweep};
use crate::bench::compare::Estimator;
use crate::bench::noise::Noise;
use crate::bench::report::{Conditions, Kind, Layout, Report};
use crate::bench::{Case, Effort, Rig, Row, sampler};
use frog_net::console::note;

/// About what a ceremony and the measurement of its key's noise take.
const SECONDS_FOR_A_KEY: f64 = 4.0;

/// The cases of a run, at any point of a sweep.
pub type Cases<'a> = &'a dyn Fn(&Sweep) -> Vec<Case>;

/// What a run is to do.
pub struct Plan<'a> {
    pub kind: Kind,
    pub effort: Effort,
    pub sweep: Sweep,
    pub cases: Cases<'a>,
    /// The numbers of players whose keys' noise is measured.
    pub noise: Vec<usize>,
}

/// What has been found, and where it goes. A signal's thread shares it.
struct Findings {
    report: Report,
    /// The rows of the group that is being measured.
    unfinished: Vec<Row>,
    output: Output,
    layout: Layout,
    spinner: ProgressBar,
}

impl Findings {
    /// Prints text for people, which must make way for JSON.
    fn show(&self, text: &str) -> Result<()> {
        self.spinner.suspend(|| match self.output.json {
            true => {
                text.lines().for_each(note);
                Ok(())
            }
            false => Ok(write!(stdout(), "{text}")?),
        })
    }

    fn finish_rows(&mut self) -> Result<()> {
        let header = (self.report.rows.is_empty() && !self.unfinished.is_empty())
            .then(|| format!("\n{}", self.layout.text_header()));
        let lines =
            header.into_iter().chain(self.unfinished.iter().map(|row| self.layout.text_row(row)));
        let text = lines.map(|line| line + "\n").join("");
        self.report.rows.append(&mut self.unfinished);
        if let Some(last) = self.report.rows.last() {
            self.report.conditions.unit_seconds = last.unit_seconds;
        }
        let saved = self.output.save(&self.report);
        saved.and(self.show(&text))
    }

    fn conclude(mut self) -> Result<()> {
        self.spinner.finish_and_clear();
        let finished = self.finish_rows().and(self.show(&self.report.text_after_rows()));
        if self.output.json {
            writeln!(stdout(), "{}", self.report.json())?;
        }
        finished
    }
}

/// `None` once the run has been concluded.
type Shared = Arc<Mutex<Option<Findings>>>;

fn lock(shared: &Shared) -> MutexGuard<'_, Option<Findings>> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Concludes the run at once on Ctrl-C, in the middle of whatever it is computing.
fn conclude_on_signal(shared: Shared) -> Result<()> {
    let mut signals = Signals::new([SIGINT, SIGTERM])?;
    std::thread::spawn(move || {
        let Some(signal) = signals.forever().next() else { return };
        // The lock is held to the end, so that the run cannot go on or end the process first.
        let mut findings = lock(&shared);
        if let Some(Err(error)) = findings.take().map(Findings::conclude) {
            note(&format!("error: {error:#}"));
        }
        std::process::exit(128 + signal);
    });
    Ok(())
}

struct Run {
    shared: Shared,
    rig: Rig,
    start: Instant,
}

impl Run {
    fn with<T>(&self, work: impl FnOnce(&mut Findings) -> T) -> T {
        work(lock(&self.shared).as_mut().expect("the run has not been concluded"))
    }

    /// Says what comes next, and how many seconds are left.
    fn announce(&self, work: &str, left: f64) {
        let left = humantime::format_duration(Duration::from_secs(left.ceil().max(1.0) as u64));
        let message = format!("{work}; about {left} left");
        self.with(|findings| match findings.spinner.is_hidden() {
            true => note(&message),
            false => findings.spinner.set_message(message),
        });
    }

    /// A group that overruns its budget takes the time from those after it.
    fn time(&self, cases: &[Case], effort: Effort, afterwards: f64) -> Result<()> {
        let budget = |cases: &[Case]| cases.iter().map(|case| case.seconds(effort)).sum::<f64>();
        let (total, mut planned, mut done) = (budget(cases), 0.0, 0);
        for group in sampler::groups(cases, effort) {
            let elapsed = self.start.elapsed().as_secs_f64();
            // The making of keys at the start says little about the pace of the rest.
            let pace = ((elapsed + 30.0) / (planned + 30.0)).max(1.0);
            let work =
                format!("Measuring {}, with {done} of {} rows done", group[0].name, cases.len());
            self.announce(&work, (total - planned) * pace + afterwards);
            (planned, done) = (planned + budget(group), done + group.len());
            let so_far = &mut |rows| self.with(|findings| findings.unfinished = rows);
            sampler::sample(&self.rig, group, effort, planned - elapsed, so_far)?;
            self.with(Findings::finish_rows)?;
        }
        Ok(())
    }

    /// Does `work` for each case, and announces it whenever the name or the back end changes.
    fn each(
        &self,
        verb: &str,
        cases: &[Case],
        mut work: impl FnMut(&Case) -> Result<()>,
    ) -> Result<()> {
        let (start, mut done) = (Instant::now(), 0);
        for group in cases.chunk_by(|a, b| (a.name, &a.backend) == (b.name, &b.backend)) {
            let each = if done == 0 { 0.3 } else { start.elapsed().as_secs_f64() / done as f64 };
            self.announce(
                &format!("{verb} {} on {}", group[0].name, group[0].backend),
                each * (cases.len() - done) as f64,
            );
            group.iter().try_for_each(&mut work)?;
            done += group.len();
        }
        Ok(())
    }

    fn estimate(&self, cases: &[Case]) -> Result<()> {
        let mut estimator = Estimator::default();
        self.each("Estimating", cases, |case| {
            let row = estimator.estimate(&self.rig, case)?;
            self.with(|findings| {
                findings.unfinished.push(row);
                findings.finish_rows()
            })
        })
    }

    fn noise(&self, players: &[usize], keys: usize) -> Result<()> {
        for (index, &count) in players.iter().enumerate() {
            let (mut noise, earlier) =
                (Noise::new(count), self.with(|findings| findings.report.noise.clone()));
            for key in 0..keys {
                let work =
                    format!("Measuring the noise of key {} of {keys} for cmux-{count}", key + 1);
                self.announce(
                    &work,
                    ((players.len() - index) * keys - key) as f64 * SECONDS_FOR_A_KEY,
                );
                noise.sample()?;
                self.with(|findings| {
                    findings.report.noise = [earlier.clone(), noise.rows()].concat();
                    findings.finish_rows()
                })?;
            }
        }
        Ok(())
    }

    /// Counts the moves and turns among `measured` again on boards of every size.
    fn growth(&self, plan: &Plan, measured: &[Label]) -> Result<()> {
        let sweep = Sweep {
            sides: vec![8, 16, 32, 64, 128, 256],
            threads: vec![plan.sweep.threads()[0]],
            ..plan.sweep.clone()
        };
        let line = |label: &Label| (label.to_string(), label.setting.players);
        let mut cases = (plan.cases)(&sweep);
        let sides = cases.iter().map(|case| line(&case.label())).counts();
        cases.retain(|case| {
            let own = line(&case.label());
            ["move", "move-update", "turn"].contains(&case.name)
                && sides[&own] == sweep.sides.len()
                && measured.iter().any(|label| line(label) == own)
        });
        self.each("Counting the growth of", &cases, |case| {
            let counts = case.count()?;
            self.with(|findings| findings.report.growth.push((case.label(), counts)));
            Ok(())
        })
    }

    fn follow(&self, plan: &Plan, cases: &[Case], labels: &[Label]) -> Result<()> {
        let keys = if plan.effort == Effort::Quick { 3 } else { 8 };
        match (plan.kind, plan.effort) {
            (Kind::Compare, Effort::Quick) => self.estimate(cases)?,
            _ => {
                self.time(cases, plan.effort, (plan.noise.len() * keys) as f64 * SECONDS_FOR_A_KEY)?
            }
        }
        self.noise(&plan.noise, keys)?;
        // A sweep over sides has growth plots of its own.
        if self.with(|findings| findings.output.has_plots()) && plan.sweep.sides.len() <= 1 {
            self.growth(plan, labels)?;
        }
        self.with(|findings| findings.report.complete = true);
        Ok(())
    }
}

/// Runs the plan. Whatever ends it, the rows that it has measured are printed and saved.
pub fn run(plan: &Plan, output: Output) -> Result<()> {
    let (baseline, start, rig) = (output.prepare()?, Instant::now(), Rig::default());
    let (cases, axes) = ((plan.cases)(&plan.sweep), plan.sweep.axes());
    let labels: Vec<Label> = cases.iter().map(Case::label).collect();
    let noisy = plan.noise.iter().map(|&players| Label::joint("noise", "", players));
    let conditions = Conditions::new(
        &labels.iter().cloned().chain(noisy).collect_vec(),
        plan.sweep.threads().into_iter().max().unwrap_or(1),
        cases.iter().any(Case::has_limit).then(|| rig.speeds()),
        rig.unit_seconds(),
    );
    let (layout, spinner) =
        (Layout::new(plan.kind, &axes, labels.iter()), ProgressBar::new_spinner());
    let (rows, noise, growth) = Default::default();
    let report = Report {
        kind: plan.kind,
        conditions,
        axes,
        rows,
        noise,
        growth,
        baseline,
        complete: false,
    };
    let findings = Findings { report, unfinished: Vec::new(), output, layout, spinner };
    findings.show(&(findings.report.conditions.lines().join("\n") + "\n"))?;

    let run = Run { shared: Arc::new(Some(findings).into()), rig, start };
    conclude_on_signal(run.shared.clone())?;
    let outcome = run.follow(plan, &cases, &labels);
    let concluded = lock(&run.shared).take().map_or(Ok(()), Findings::conclude);
    outcome.and(concluded)
}
