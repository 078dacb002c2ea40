//! Takes the samples of several cases in turn, within their time budgets.
//!
//! A machine's speed drifts over seconds. Samples taken back to back would share one speed and
//! give too narrow an interval, so each round takes one sample of every case in a group.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{self, Scope};
use std::time::Instant;

use anyhow::{Context, Result};

use super::{Case, Effort, Lap, Rig, Row, run};

/// The samples of a row that has time for them. Slow ones get fewer, but never under two.
fn rounds(effort: Effort) -> usize {
    match effort {
        Effort::Quick => 5,
        Effort::Full => 8,
    }
}

/// The cases that are sampled together. A group is short, since its rows all end with it, and a
/// group of turns is small, since each match holds a key.
pub fn groups(mut cases: &[Case], effort: Effort) -> impl Iterator<Item = &[Case]> {
    const MOST_SECONDS: f64 = 30.0;
    std::iter::from_fn(move || {
        let (first, mut seconds) = (cases.first()?, 0.0);
        let fits = |case: &&Case| {
            seconds += case.seconds(effort);
            case.name == first.name && seconds <= MOST_SECONDS
        };
        let most = if first.name == "turn" { 4 } else { 10 };
        cases.split_off(..cases.iter().take(most).take_while(fits).count().max(1))
    })
}

/// A case in a thread pool of its own size. Its workload cannot leave that pool's thread.
struct Runner {
    /// Asks for a sample of about so many seconds.
    requests: Sender<f64>,
    replies: Receiver<Result<Lap>>,
    samples: Vec<Lap>,
    /// The seconds that its samples have taken, with their checks, and the last one alone.
    spent: f64,
    last: f64,
}

fn serve(
    rig: &Rig,
    case: &Case,
    laps: u32,
    requests: Receiver<f64>,
    replies: &Sender<Result<Lap>>,
) -> Result<()> {
    let mut workload = (case.prepare)(rig)?;
    // A first lap faults memory in. That matters only where laps are short, and so come in cycles.
    replies.send(Ok(run(&mut workload, u32::from(laps > 1))?)).ok();
    for seconds in requests {
        let (start, mut sample) = (Instant::now(), Lap::default());
        for cycles in 1.. {
            sample += &run(&mut workload, laps)?;
            if start.elapsed().as_secs_f64() * f64::from(cycles + 1) / f64::from(cycles) > seconds {
                break;
            }
        }
        replies.send(Ok(sample)).ok();
    }
    Ok(())
}

impl Runner {
    fn start<'a>(
        scope: &'a Scope<'a, '_>,
        rig: &'a Rig,
        case: &'a Case,
        effort: Effort,
    ) -> Result<Self> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(case.threads()).build()?;
        let ((requests, asked), (answers, replies)) = (channel(), channel());
        scope.spawn(move || {
            let served = pool.install(|| serve(rig, case, case.laps(effort), asked, &answers));
            if let Err(error) = served {
                answers.send(Err(error)).ok();
            }
        });
        replies.recv()??;
        Ok(Self { requests, replies, samples: Vec::new(), spent: 0.0, last: 0.0 })
    }

    /// Takes the next sample, if there is time for it within `allowance`.
    fn sample(&mut self, effort: Effort, allowance: f64) -> Result<()> {
        let (left, start) = (allowance - self.spent, Instant::now());
        // Two samples give a very wide interval, so more are worth a short overrun.
        let least = match self.last {
            ..0.3 => rounds(effort),
            ..6.0 if effort == Effort::Full => 3,
            _ => 2,
        };
        if self.samples.len() < least || self.last <= left * 1.25 {
            self.requests.send(left / (rounds(effort) - self.samples.len()) as f64)?;
            self.samples.push(self.replies.recv()??);
            self.last = start.elapsed().as_secs_f64();
            self.spent += self.last;
        }
        Ok(())
    }
}

/// Measures a group in about `seconds`, or in the sum of its budgets if that is less. However late
/// the run is, each case gets a third of its budget. `so_far` sees the rows after every sample.
pub fn sample(
    rig: &Rig,
    group: &[Case],
    effort: Effort,
    seconds: f64,
    so_far: &mut dyn FnMut(Vec<Row>),
) -> Result<Vec<Row>> {
    let start = Instant::now();
    let rows = |runners: &[Runner]| -> Vec<Row> {
        let row = |(case, runner): (_, &Runner)| Row::measured(rig, case, &runner.samples);
        group.iter().zip(runners).filter_map(row).collect()
    };
    thread::scope(|scope| {
        let runner = |case| Runner::start(scope, rig, case, effort).with_context(|| case.label());
        let mut runners = group.iter().map(runner).collect::<Result<Vec<_>>>()?;
        let budget: f64 = group.iter().map(|case| case.seconds(effort)).sum();
        let share = ((seconds - start.elapsed().as_secs_f64()) / budget).clamp(1.0 / 3.0, 1.0);
        for _ in 0..rounds(effort) {
            rig.time_unit();
            for (index, case) in group.iter().enumerate() {
                let allowance = share * case.seconds(effort);
                runners[index].sample(effort, allowance).with_context(|| case.label())?;
                so_far(rows(&runners));
            }
        }
        Ok(rows(&runners))
    })
}
